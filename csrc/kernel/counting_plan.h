/* How the counting kernel counts one neighbourhood.
 *
 * Summing the cells along a direction d gives a table S from which any cell is S(p) - S(p - d), and
 * that can be repeated with more directions. Added over a neighbourhood, nearly all those terms
 * cancel, and the few left are its taps. Summing right and down leaves 4 for a square of any size;
 * summing along the diagonals leaves 8 for a diamond. */
#ifndef PYLIFE_COUNTING_PLAN_H
#define PYLIFE_COUNTING_PLAN_H
#include "kernel/stepper.h"

enum { MOST_PASSES = 3, TAP_REACH = 3 }; /* taps lie up to this far outside the neighbourhood */

/* The directions to sum in. Only the last pass may go down by more than one row. */
typedef struct {
    int row_step; /* along the row, to every cell or every other; 0 for not at all */
    int pass_count;
    struct {
        int dx, dy;
    } passes[MOST_PASSES];
} Scheme;

typedef struct {
    int16_t dx, dy, weight;
} Tap;

/* Taps of weight 1 and -1 come first, in pairs. */
typedef struct {
    Tap *list;
    size_t paired, count;
} Taps;

/* The byte tables hold, for each byte of cells: the cells, their running sum, and their total. */
enum { CELLS = 0, RUNNING = 256, TOTAL = 512, TABLE_ENTRIES = 768 };

struct CountingPlan {
    Scheme scheme;
    Taps taps;
    Taps row_edges; /* the taps for sums along rows alone, unless they are very many */
    bool births_from_nothing;
    bool weighs_states;
    uint8_t state_weights[256];
    /* A dead cell's key is its count, and a live cell's follows all of those. */
    bool short_keys; /* whether keys fit in 16 bits, with one to spare */
    int32_t alive_key;
    int32_t *thresholds; /* the keys at which a cell's fate changes */
    size_t threshold_count;
    union {
        uint16_t tables_16[TABLE_ENTRIES][8];
        uint32_t tables_32[TABLE_ENTRIES][8];
    };
};

void counting_plan_free(CountingPlan *plan);

#endif
