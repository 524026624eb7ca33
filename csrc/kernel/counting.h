/* The kernel for rules that count beyond range 1, or weigh states. */
#ifndef PYLIFE_COUNTING_H
#define PYLIFE_COUNTING_H
#include "kernel/stepper.h"

/* The live cells of a square of side `side`, a multiple of 64, and of a margin around it. */
typedef struct {
    int side, margin;
    int planes;     /* how many of a neighbour's planes must be added */
    size_t pitch;   /* words to a row of bits */
    uint64_t *bits; /* side + 2 * margin rows */
    ptrdiff_t sums_pitch;
    void *sums;
    ptrdiff_t *offsets; /* of the taps within `sums` */
} Counter;

bool counter_init(Counter *counter, const Stepper *stepper, int side);
void counter_free(Counter *counter);
void counter_clear(Counter *counter);
/* Adds 64 cells from (x, y), counted from the square's corner. They may stray past the margin. */
void counter_add(Counter *counter, int plane, int64_t x, int64_t y, uint64_t cells);
/* Steps the square's first `width` x `height` cells. `from` and `to` hold each plane as columns of
 * `side` words, and `to` is zero elsewhere in the square. */
void counter_step(Counter *counter, const Stepper *stepper, int width, int height,
                  const uint64_t *from, uint64_t *to);

#endif
