/* Stepping rules that see every state of their neighbours, in any engine's layout.
 *
 * Strides are in words. Bits that hold no valid state do no harm, and give rubbish. */
#ifndef PYLIFE_STATES_H
#define PYLIFE_STATES_H
#include "base/bits.h"

/* A column of words. A cell's neighbours in its row are the same bit of the words `sideways` away.
 */
typedef struct {
    const uint64_t *from;
    uint64_t *to;
    ptrdiff_t pitch, plane_stride, sideways;
    int64_t rows;
} Strip;

/* Steps one generation, reading also the rows above and below the strip. */
void states_step(const Stepper *stepper, Strip strip);

/* Up to 64 rows of up to 64 cells, with cell x in bit x. */
typedef struct {
    uint64_t *words;
    ptrdiff_t pitch, plane_stride;
    int width, height;
} Square;

/* Steps in place, which leaves right the cells at least `generations` from the rim. It follows only
 * what changes, so it is much faster than as many single steps. Unless `earlier` is NULL, its two
 * buffers, laid out like the square, get the generation before the last and, if there is one, the
 * generation before that. */
void states_advance(const Stepper *stepper, Square square, int generations,
                    uint64_t *const earlier[2]);

#endif
