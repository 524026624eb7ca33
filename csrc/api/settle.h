/* Settling: running a pattern on the plane until it is only objects that will never meet.
 *
 * A settler keeps its memory, and the shapes that it has met, from one pattern to the next. It
 * takes one caller at a time, and its stepper must outlive it. Places count from the tree's (0, 0).
 */

typedef struct Settler Settler;
typedef struct AshShape AshShape; /* cells, wherever they are; it lasts as long as its settler */

/* `symmetries` has xx, xy, yx and yy for each map that keeps the rule; there are at most 12. */
Settler *settler_new(const Stepper *stepper, const int8_t *symmetries, int symmetry_count);
void settler_free(Settler *settler);
uint64_t settler_bytes(const Settler *settler);
/* Begins a turn, whose calls pause after `seconds` unless that is 0. After a pause or a failure,
 * the same call may be made again in another turn. */
void settler_begin(Settler *settler, int threads, uint64_t budget, double seconds);
/* From any thread: makes the present call pause soon, and every later one too. */
void settler_interrupt(Settler *settler);

enum { MOST_CELLS_IN_ALL_PHASES = 20000000 }; /* a shape with more is not seen to recur */

typedef struct {
    uint32_t period; /* 0 if the cells were not seen to recur */
    int64_t dx, dy;
    size_t population;
    const int64_t *cells; /* x, y and state for each, in reading order, from the first of them */
} AshShapeFacts;

AshShapeFacts ash_shape_facts(const AshShape *shape);
/* What follows the `_` in the apgcode of a shape that recurs, until the settler's next call.
 * A phase is passed over if its box, with a border of one cell, has more than `most_area` cells.
 * It is NULL if all are, or if another is more than `widest` cells a side. */
Status settler_spell(Settler *settler, const AshShape *shape, int64_t widest, double most_area,
                     const char **text);

typedef struct {
    AshShape *shape;
    int64_t x, y;
} AshObject;

typedef enum { SETTLE_ACTIVE, SETTLE_SETTLED, SETTLE_REPLICATES, SETTLE_CROWDED } SettleOutcome;

typedef struct {
    uint64_t generations, cells;
    bool stop_at_replicators;
    uint64_t trials; /* generations of groups that are run alone and do not recur; 0 for no limit */
    bool last_look;  /* examine it once `generations` are up, since signs of settling come late */
} SettleLimits;

/* Where one pattern stands. `objects` last until the settler's next call. */
typedef struct {
    SettleOutcome outcome;
    uint64_t generation, population;
    uint64_t lifespan, final_population; /* after settler_find_lifespan */
    const AshObject *objects;
    size_t object_count;
} SettleReport;

const SettleReport *settler_report(const Settler *settler);
/* Starts on a pattern, from a tree of level 60 at most. */
Status settler_load(Settler *settler, const Tree *tree);
/* Runs it on until it has an outcome, or is past a limit. Once settled, it has `objects`. */
Status settler_run(Settler *settler, SettleLimits limits);
/* For a pattern that has settled: the first generation at which it was already its objects. */
Status settler_find_lifespan(Settler *settler);
/* Makes `objects` of the present cells, whether or not they will meet. Groups that do not recur
 * within `period` are tried with their neighbours, `tries` times in all, and then listed too. */
Status settler_separate(Settler *settler, uint32_t period, int tries);
/* The present cells as one shape, which recurs if they come back within `period`. */
Status settler_whole_shape(Settler *settler, uint32_t period, AshShape **shape);
/* Steps on by `count` generations, and writes the population after each. It counts `done` up. */
Status settler_populations(Settler *settler, uint64_t *populations, size_t count, size_t *done);
Status settler_snapshot(Settler *settler, Tree **tree, int64_t origin[2]);

/* Many patterns. */

enum { FATE_GROWTH = 100 };

/* Each may have FATE_GROWTH times the cells that it starts with, and the limit on cells besides.
 * `shapes` has the objects of each in turn, and lasts until the settler's next call. */
Status settler_fates(Settler *settler, const Tree *const *trees, size_t count, SettleLimits limits,
                     SettleReport *fates, AshShape *const **shapes);

enum { SOUP_BYTES = 32, CENSUS_SAMPLES = 10, CENSUS_LONGEST = 10 };

/* The bits of 16x16 soups from successive seeds, as tree_from_soup makes them at density 1/2: in
 * reading order, from the highest bit of each byte. */
void numbered_soups(uint64_t first_seed, size_t count, uint8_t *bits);

typedef struct {
    const uint8_t *bits; /* SOUP_BYTES for each soup */
    uint32_t count;
    const int16_t *layout; /* a bit's number, then the x and y of a cell that it brings to life */
    size_t layout_count;
    uint64_t least_lifespan; /* shorter lives are of no interest */
} SoupBatch;

/* Soups are numbered from 0 in their batch. */
typedef struct {
    AshShape *shape; /* NULL for replicators, which count once in a soup */
    uint64_t count;
    uint32_t sample_count, samples[CENSUS_SAMPLES];
} ShapeCount;

typedef struct {
    uint32_t soup;
    uint64_t lifespan;
} SoupLifespan;

/* Its lists last until the settler's next call. */
typedef struct {
    const ShapeCount *counts;
    size_t count_count;
    const uint32_t *unsettled;
    size_t unsettled_count;
    SoupLifespan longest[CENSUS_LONGEST]; /* longest first, and then earliest */
    size_t longest_count;
} SoupCounts;

Status settler_census(Settler *settler, SoupBatch batch, SettleLimits limits, SoupCounts *found);
