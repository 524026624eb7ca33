/* What kernels do for HashLife. */
#ifndef PYLIFE_LEAVES_H
#define PYLIFE_LEAVES_H
#include "tree/tree.h"

typedef struct {
    /* The middle of four leaves, at most LEAF_SIDE / 2 generations on. */
    void (*step)(const Stepper *stepper, const LeafRow *const leaves[4], int generations,
                 LeafRow *middle);
} LeafRoutines;

#endif
