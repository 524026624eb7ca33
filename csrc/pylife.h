/* The whole border between the C core and Python. cffi reads this file, less its # lines.
 *
 * Nothing here aborts, prints or keeps global state. Trees never change once made, so threads may
 * share them; an engine takes one caller at a time. x grows rightward and y downward. */
#ifndef PYLIFE_H
#define PYLIFE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    STATUS_OK,
    STATUS_PAUSED,      /* out of time: call again to go on */
    STATUS_NO_MEMORY,   /* an allocation failed */
    STATUS_OVER_BUDGET, /* the job does not fit in the memory that it was given */
    STATUS_TOO_FAR      /* cells lie further apart than can be held */
} Status;

enum {
    BLOCK_LEVEL = 6, /* no tree is smaller than 2^6 cells a side */
    MAX_LEVEL = 4096 /* nor larger than 2^4096 */
};

/* An integer of any size: little-endian two's complement, at least one byte. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} Big;

typedef struct {
    int64_t x, y, width, height;
} Box;

/* ---- Grids ---- */

typedef struct {
    int64_t width, height;    /* 0 is endless */
    bool wraps;               /* otherwise the outside is dead */
    bool sphere;              /* top joins left, and bottom joins right */
    bool mirror_x, mirror_y;  /* x is mirrored across top and bottom, y across the sides */
    int64_t shift_x, shift_y; /* added on the same crossings */
} Grid;

/* Moves (x, y) to the cell that it stands for; false beyond a dead edge. */
bool grid_locate(const Grid *grid, int64_t *x, int64_t *y);

/* ---- Trees: immutable squares of cells, from (0, 0) to 2^level. Makers return NULL on failure. */

typedef struct Tree Tree;
typedef enum { COMBINE_OR, COMBINE_AND, COMBINE_MINUS, COMBINE_XOR, COMBINE_DIFFER } Combination;

/* `cells` holds x, y and state for each. `origin` receives the place of the tree's (0, 0). */
Tree *tree_from_cells(const int64_t *cells, size_t count, int64_t origin[2]);
Tree *tree_from_bytes(const uint8_t *states, int64_t width, int64_t height);
/* Each cell lives with a chance of `density` in 65536. */
Tree *tree_from_soup(int64_t width, int64_t height, uint32_t density, uint64_t seed);
/* The square of side 2^level whose top-left cell is the source's (x, y). */
Tree *tree_window(const Tree *tree, Big x, Big y, int level);
/* Keeps the cells from (left, top) to (right, bottom) inclusive, all within the tree. */
Tree *tree_crop(const Tree *tree, Big left, Big top, Big right, Big bottom);
/* Transposes first, then mirrors. */
Tree *tree_orient(const Tree *tree, bool transpose, bool mirror_x, bool mirror_y);
/* Combines a window of each tree. Where both have a cell, its state comes from `left`. */
Tree *tree_combine(const Tree *left, Big left_x, Big left_y, const Tree *right, Big right_x,
                   Big right_y, int level, Combination how);
void tree_free(Tree *tree);

/* Returns the packed size, and writes that many bytes unless `bytes` is NULL. */
size_t tree_pack(const Tree *tree, uint8_t *bytes);
/* Makes NULL if the bytes are not a packed tree. */
Status tree_unpack(const uint8_t *bytes, size_t size, Tree **made);

int tree_level(const Tree *tree);
bool tree_is_empty(const Tree *tree);
uint64_t tree_bytes(const Tree *tree);
int tree_state_at(const Tree *tree, Big x, Big y);
Status tree_highest_state(const Tree *tree, int *state);
/* Each writes level / 32 + 1 words, lowest first: of cells, or of 64x64 blocks that hold any. */
Status tree_population(const Tree *tree, uint64_t *count);
Status tree_block_count(const Tree *tree, uint64_t *count);
/* Sets the bits of the outermost coordinate in level / 8 + 1 zeroed bytes. Not for empty trees. */
Status tree_extreme(const Tree *tree, bool vertical, bool highest, uint8_t *coordinate);
/* Writes x, y and state for every cell, in reading order. The level is at most 62. */
Status tree_list_cells(const Tree *tree, int64_t *cells);

/* A fingerprint is the sum of code * 2^x * ROW_BASE^y modulo PRIME over all cells, so it does not
 * depend on how they are stored, and moving them multiplies it by a known factor. */
extern const uint64_t FINGERPRINT_PRIME, FINGERPRINT_ROW_BASE;
Status tree_fingerprint(const Tree *tree, uint64_t *fingerprint);

/* A zeroed byte for each square of 2^zoom cells a side. It receives the cell's state at zoom 0,
 * and otherwise 1 if the square holds any cell. */
typedef struct {
    uint8_t *pixels;
    int64_t width, height;
    int zoom;
} Raster;

Status tree_raster(const Tree *tree, Big x, Big y, Raster raster);

/* ---- Rules ---- */

typedef struct Stepper Stepper; /* a rule, compiled for one instruction set */
typedef enum { SHAPE_OTHER, SHAPE_MOORE, SHAPE_VON_NEUMANN, SHAPE_HEXAGONAL } Shape;

/* The name of the index-th kernel that this processor runs, fastest first; NULL past the last. */
const char *kernel_name(int index);

/* A range-1 rule. Bit i of the 64-byte `table` is the next state of neighbourhood i, whose bits
 * are in reading order. Any shape but SHAPE_OTHER promises that only the count matters. */
Stepper *stepper_from_table(int kernel, int states, Shape shape, const uint8_t *table);
/* A rule that counts the cells in `spans`: dy, first dx and last dx for each. `fates` has a byte
 * for each count: bit 0 for birth, bit 1 for survival. */
Stepper *stepper_from_spans(int states, int range, const int32_t *spans, size_t span_count,
                            const uint8_t *fates, size_t fate_count);
void stepper_free(Stepper *stepper);

/* ---- Flat engines: dense and tiles. The stepper must outlive the engine. ---- */

typedef struct Flat Flat;

Status dense_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);
Status tiles_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);
void flat_free(Flat *flat);

/* Fills a new engine with a tree whose (0, 0) is at (x, y). Its cells lie on the grid. */
Status flat_load(Flat *flat, const Tree *tree, int64_t x, int64_t y);
/* Steps until `generations` are done or about `seconds` have passed. A step that fails also
 * leaves a whole generation; flat_generation tells which. */
Status flat_step(Flat *flat, uint64_t generations, int threads, double seconds);
/* The generations stepped since it was made, modulo 2^64. */
uint64_t flat_generation(const Flat *flat);
int flat_state_at(const Flat *flat, int64_t x, int64_t y);
Status flat_set_state(Flat *flat, int64_t x, int64_t y, int state);
uint64_t flat_population(Flat *flat);
/* The cells stepped in the latest generation: a measure of its cost. */
uint64_t flat_activity(const Flat *flat);
Box flat_bounds(const Flat *flat);
/* With `movable`, it is the fingerprint that a tree would have; otherwise any quick hash. */
uint64_t flat_fingerprint(const Flat *flat, bool movable);
void flat_raster(const Flat *flat, int64_t x, int64_t y, Raster raster);
Tree *flat_to_tree(const Flat *flat, int64_t origin[2]);

/* ---- Ash: what is left when a pattern on a flat engine settles ---- */

enum { STEADY_STRIDE = 16, STEADY_PERIODS = 64 };

/* Populations every STEADY_STRIDE generations. Zero it to start afresh. */
typedef struct {
    uint32_t recent[STEADY_PERIODS];  /* the latest first */
    uint32_t matches[STEADY_PERIODS]; /* how many in a row equal the one index + 1 before */
    int period;                       /* in generations, once they seem to repeat; else 0 */
} Steadiness;

/* Steps until the population seems periodic or passes `most_cells`, or until generation `end`. */
Status ash_await_steady(Flat *flat, Steadiness *steadiness, uint64_t end, uint64_t most_cells,
                        double seconds);

/* Cells grouped so that, now and one generation ago, no group affects another. */
typedef struct {
    size_t count;
    int64_t *corners; /* x and y of each group's box */
    size_t *ends;     /* where each group ends in `cells`, in bytes */
    int32_t *cells;   /* x, y and state, from the group's corner, in reading order */
} Clusters;

/* Steps one generation, then groups the cells. `crowd` is the fewest neighbours that give birth. */
Status ash_cluster(Flat *flat, int crowd, Clusters *clusters);
void ash_free_clusters(Clusters *clusters);

/* ---- HashLife, for range-1 rules on the plane ---- */

typedef struct HashLife HashLife;

Status hashlife_new(const Stepper *stepper, const Tree *tree, uint64_t budget, HashLife **made);
void hashlife_free(HashLife *life);
/* The present cells, valid until the next call that changes them. Every call that changes its
 * level keeps its centre in place. */
const Tree *hashlife_tree(const HashLife *life);
/* Takes the whole step or none of it. After STATUS_PAUSED the same call resumes the work. */
Status hashlife_step(HashLife *life, Big generations, int threads, double seconds);
/* How many steps have been taken. */
uint64_t hashlife_steps(const HashLife *life);
Status hashlife_grow(HashLife *life);
Status hashlife_set_state(HashLife *life, Big x, Big y, int state);

/* ---- Formats: the cells of pattern files. Python reads and writes the headers. ---- */

typedef enum {
    SYNTAX_RLE,
    SYNTAX_MCELL,
    SYNTAX_PLAINTEXT,
    SYNTAX_LIFE_105,
    SYNTAX_LIFE_106,
    SYNTAX_MACROCELL
} Syntax;

typedef enum {
    FAULT_NONE,
    FAULT_CHARACTER,
    FAULT_STATE, /* `value` is the state */
    FAULT_ZERO_COUNT,
    FAULT_HUGE_COUNT,
    FAULT_LONE_COUNT, /* a count ends the data, or a row of a picture */
    FAULT_TOO_LARGE,  /* the cells take far more room than their text warrants */
    FAULT_TOO_FAR,
    FAULT_NOT_A_PAIR,
    FAULT_NOT_A_NODE,
    FAULT_LEVEL,
    FAULT_UNDEFINED_CHILD, /* `value` is the child, here and in the next */
    FAULT_CHILD_LEVEL,
    FAULT_NO_ROOT
} Fault;

enum { MAX_TEXT_COORDINATE_BITS = 60 };

typedef struct {
    Tree *tree;        /* NULL after a fault; otherwise the caller's to free */
    int64_t origin[2]; /* the place of the tree's (0, 0) */
    int root_level;    /* of a macrocell, whose root has its top-left cell at (0, 0) */
    int64_t rows;      /* that RLE data reached */
    bool finished;     /* RLE data ended in '!' */
    Fault fault;
    size_t at; /* the offset of the fault */
    int64_t value;
} Reading;

/* `text` has LF line ends. `states` maps each of 256 written states to the state that it is read
 * as, or to -1 to refuse it; it maps 0 to 0. Bad text is a fault, not a failed status. */
Status text_read(Syntax syntax, const char *text, size_t size, const int16_t *states,
                 Reading *reading);

typedef struct {
    char *bytes; /* for text_free, whatever the status */
    size_t size, capacity;
    size_t limit; /* set by the caller, like no other field; more is STATUS_OVER_BUDGET */
    Status status;
} Text;

/* Writes the cells of a tree of level 62 at most, whose own (0, 0) is at (x, y). RLE and plaintext
 * start at (0, 0), and plaintext rows are `width` long. Only RLE can be `multistate`. */
Status text_write_runs(Syntax syntax, const Tree *tree, int64_t x, int64_t y, int64_t width,
                       bool multistate, Text *text);
Status text_write_macrocell(const Tree *tree, bool multistate, Text *text);
void text_free(Text *text);

#endif
