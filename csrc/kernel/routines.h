/* What a kernel offers for one circuit: routines for each layout of cells. */
#pragma once
#include "kernel/rows.h"
#include "kernel/settle.h"
#include "tree/tree.h"

/* A stack is a column of vectors in which each 32 bits hold rows of a different tile. */
enum { STACK_ROWS = 72 };

/* The 32 rows of four leaves in generations 0 to TRACED. Cells nearer to the rim than the number of
 * their generation are wrong. */
enum { TRACED = 4 };
typedef struct {
    uint32_t rows[TRACED + 1][2 * LEAF_SIDE];
} SquareTrace;

typedef struct {
    /* Steps and seals `rows` dense rows, whose neighbours are sealed. */
    void (*rows)(const Stepper *stepper, const RowLayout *layout, const uint64_t *from,
                 uint64_t *to, int64_t rows);
    /* Steps an even number of rows of a stack. Planes are STACK_ROWS vectors apart. */
    void (*stack)(const Stepper *stepper, const uint64_t *from, uint64_t *to, int rows);
    /* Finds the middle of four leaves, at most LEAF_SIDE / 2 generations on. */
    void (*leaves)(const Stepper *stepper, const LeafRow *const leaves[4], int generations,
                   LeafRow *middle);
    /* Of plane 0 alone. */
    void (*trace)(const Stepper *stepper, const LeafRow *const leaves[4], SquareTrace *trace);
    /* Steps what is awake by `stride`, 1 or 2 generations, up to `rounds` times, and wakes what is
     * near a change. It stops once the rim or a guarded pair wakes. Returns the rounds done. */
    int (*board)(const Stepper *stepper, Board *board, int stride, int rounds);
} Routines;
