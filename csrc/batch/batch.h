/* A batch's grids are stored in groups, in which a vector is one cell of many grids: each of its
 * bits, called a slot here, is a different grid. So a cell's neighbours are whole vectors, whatever
 * the grid's size, and a group steps as the dense engine's rows do. A ring of ghost vectors holds
 * what lies beyond the edges.
 *
 * Where grids are few or large, each is cut into bands of rows, which take adjacent slots. With 3
 * bands of 2 rows, grids A and B of 5 rows lie like this, where ? is rubbish:
 *
 *     slot       0   1   2   3   4   5
 *     ghost     A4  A1  A3  B4  B1  B3
 *     row 0     A0  A2  A4  B0  B2  B4
 *     row 1     A1  A3  A0  B1  B3  B0
 *     ghost     A2  A4   ?  B2  B4   ?
 */
#pragma once
#include "kernel/stepper.h"

typedef struct DiagramPlan DiagramPlan;

struct Batch {
    const Stepper *stepper;
    Grid grid;
    RowLayout layout;
    int lanes, workers, bands;
    int64_t band_rows;
    size_t count, group_size, groups, group_words, scratch_words;
    uint64_t generation;
    void *memory;
    uint64_t *words;  /* each group, a spare one for each worker, and then their scratch */
    Pool moves;       /* fill the ghosts, all but those that the layout wraps */
    int32_t *sources; /* for a rule that counts: the word of each cell of a grid and its margin */
    DiagramPlan *diagram;          /* NULL, unless the rule is a small state table */
    uint64_t last_band[MAX_LANES]; /* its slots */
    uint64_t *rules;               /* NULL, or MIXED_RULE_VECTORS for each group */
};

/* Cell (0, 0) of a group, or of a spare one. */
static inline uint64_t *batch_group(const Batch *batch, size_t group) {
    return batch->words + group * batch->group_words + batch->layout.pitch + batch->lanes;
}

/* Where a cell is in a group. Beyond a dead edge, that is a ghost, which is dead. */
typedef struct {
    int64_t word, band;
} Place;

static inline Place place_of(const Batch *batch, int64_t x, int64_t y) {
    if (!grid_locate(&batch->grid, &x, &y))
        return (Place){-batch->lanes, 0};
    return (Place){y % batch->band_rows * batch->layout.pitch + x * batch->lanes,
                   y / batch->band_rows};
}

/* Gets ready for a state table, and sets `scratch_words`. False if there is no memory. */
bool batch_plan_table(Batch *batch);
/* `scratch` starts as that many zeroed words, which no two threads share. */
void batch_step_group(const Batch *batch, size_t group, uint64_t *from, uint64_t *to,
                      uint64_t *scratch);

/* The same two, for a rule that counts. */
bool batch_plan_counting(Batch *batch);
void batch_step_counting(const Batch *batch, int grids, const uint64_t *from, uint64_t *to,
                         uint64_t *scratch);

/* Each moves the first `grids` of a group from or to an array. Packing is false for a bad state. */
bool batch_pack(const Batch *batch, uint64_t *cells, int grids, const uint8_t *states);
void batch_unpack(const Batch *batch, uint64_t *cells, int grids, uint8_t *states);
