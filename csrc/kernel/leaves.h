/* What kernels do for HashLife. */
#ifndef PYLIFE_LEAVES_H
#define PYLIFE_LEAVES_H
#include "tree/tree.h"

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

#endif
