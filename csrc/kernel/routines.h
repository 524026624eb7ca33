/* What a kernel offers for one circuit: routines for each layout of cells. */
#ifndef PYLIFE_ROUTINES_H
#define PYLIFE_ROUTINES_H
#include "kernel/rows.h"
#include "kernel/settle.h"
#include "tree/tree.h"

/* A stack is a column of vectors in which each 32 bits hold rows of a different tile. */
enum { STACK_ROWS = 72 };

typedef struct {
    /* Steps an even number of rows of a stack. Planes are STACK_ROWS vectors apart. */
    void (*step)(const Stepper *stepper, const uint64_t *from, uint64_t *to, int rows);
} StackRoutines;

/* The 32 rows of four leaves in generations 0 to TRACED. Cells nearer to the rim than the number of
 * their generation are wrong. */
enum { TRACED = 4 };
typedef struct {
    uint32_t rows[TRACED + 1][2 * LEAF_SIDE];
} SquareTrace;

typedef struct {
    /* The middle of four leaves, at most LEAF_SIDE / 2 generations on. */
    void (*step)(const Stepper *stepper, const LeafRow *const leaves[4], int generations,
                 LeafRow *middle);
    /* Of plane 0 alone. */
    void (*trace)(const Stepper *stepper, const LeafRow *const leaves[4], SquareTrace *trace);
} LeafRoutines;

typedef struct {
    RowRoutines rows;
    StackRoutines stack;
    LeafRoutines leaves;
    BoardRoutines board;
} Routines;

#endif
