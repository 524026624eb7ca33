/* Macrocell's small nodes. Up to 8x8 cells are a word for each plane, with a byte for each row. */
#ifndef PYLIFE_PATCH_H
#define PYLIFE_PATCH_H
#include "tree/tree.h"

#define EACH_BYTE 0x0101010101010101u

enum { PATCH_LEVEL = 3, PATCH_SIDE = 1 << PATCH_LEVEL };

/* The bit at which a quadrant of a small node starts. */
static inline int patch_quadrant_bit(int level, int quadrant) {
    return (quadrant / 2 * PATCH_SIDE + quadrant % 2) << (level - 1);
}

#endif
