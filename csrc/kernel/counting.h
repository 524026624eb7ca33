/* The kernel for rules that count beyond range 1, or weigh states.
 *
 * Summing the cells along a direction d gives a table S from which any cell is S(p) - S(p - d), and
 * that can be repeated with more directions. Added over a neighbourhood, nearly all those terms
 * cancel, and the few left are its taps. Summing right and down leaves 4 for a square of any size;
 * summing along the diagonals leaves 8 for a diamond. */
#pragma once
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
    Taps row_edges; /* the taps for summing along rows alone; no list if they are too many */
    bool births_from_nothing;
    bool weighs_states;
    uint8_t state_weights[256];
    /* A dead cell's key is its count, and a live cell's follows all of those. */
    bool short_keys; /* whether keys fit in 16 bits, with one to spare */
    int32_t alive_key;
    size_t threshold_count;
    union {
        uint16_t tables_16[TABLE_ENTRIES][8];
        uint32_t tables_32[TABLE_ENTRIES][8];
    };
    int32_t thresholds[]; /* the keys at which a cell's fate changes */
};

/* The live cells of a square of side `side`, a multiple of 64, and of a margin around it. */
typedef struct {
    int side, margin;
    int planes;     /* how many of a neighbour's planes must be added */
    size_t pitch;   /* words to a row of bits */
    uint64_t *bits; /* side + 2 * margin rows */
    ptrdiff_t sums_pitch;
    void *sums;
    ptrdiff_t *offsets; /* of the taps within `sums` */
    uint64_t *next;     /* the result */
} Counter;

/* It is one allocation. NULL on failure. */
Counter *counter_new(const Stepper *stepper, int side);
void counter_clear(Counter *counter);
/* Adds 64 cells from (x, y), counted from the square's corner. They may stray past the margin. */
void counter_add(Counter *counter, int plane, int64_t x, int64_t y, uint64_t cells);
/* Steps as much of the square as the box is wide and high. `from` and `next` hold each plane as
 * columns of `side` words, and `next` is zero elsewhere in the square. */
void counter_step(Counter *counter, const Stepper *stepper, Box box, const uint64_t *from);
