/* The tiled engine's layout, and what kernels do with it. */
#ifndef PYLIFE_STACK_H
#define PYLIFE_STACK_H
#include "base/bits.h"

/* A stack is a column of vectors in which each 32 bits hold rows of a different tile. */
enum { STACK_ROWS = 72 };

typedef struct {
    /* Steps an even number of rows of a stack. Planes are STACK_ROWS vectors apart. */
    void (*step)(const Stepper *stepper, const uint64_t *from, uint64_t *to, int rows);
} StackRoutines;

#endif
