/* Searching a box for patterns that recur, cell by cell. */

typedef struct Search Search;

enum { SEARCH_MAX_CELLS = 262144, SEARCH_MAX_PERIOD = 1000, SEARCH_MAX_SYMMETRIES = 12 };

/* (x, y) becomes (xx * x + xy * y, yx * x + yy * y). */
typedef struct {
    int xx, xy, yx, yy;
} Matrix;

/* What is looked for, in every box. */
typedef struct {
    uint8_t tables[2][64]; /* for even and odd generations; under both, nothing stays nothing */
    bool flashes;          /* whether they take turns, in which case the period is even */
    int period, dx, dy, max_population;
    int symmetry_count; /* of the rule */
    Matrix symmetries[SEARCH_MAX_SYMMETRIES];
} Goal;

/* A box that holds generations 0 to `period`. With a border of one cell, and in all of a period's
 * generations, it has at most SEARCH_MAX_CELLS. */
typedef struct {
    int x, y, width, height;
    int symmetry_count; /* of the pattern, about the box's centre: a group, less its identity */
    Matrix symmetries[7];
    int given_count;  /* without given cells, copies in other places and phases may be left out */
    const int *given; /* x, y and state in generation 0; those outside the box are ignored */
} Room;

/* `memory` is the bytes that it may spend on threads and on remembering dead ends. */
Search *search_new(const Goal *goal, int threads, uint64_t memory);
void search_free(Search *search);
/* Starts on a box, and drops what is left of any other. */
Status search_begin(Search *search, const Room *room);
/* STATUS_OK once the box has no more finds. It pauses early when there are some to take. */
Status search_run(Search *search, double seconds);
/* The next finds, in an order that does not depend on the threads, and valid until the next call.
 * Each is two words that are the same in any place, phase and orientation, a count of cells, and
 * then x, y and 1 for each cell. */
const int64_t *search_take(Search *search, size_t *words);
/* How far through the box's branches it is, from 0 to 1. */
double search_progress(const Search *search);
