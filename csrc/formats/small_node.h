/* Macrocell's small nodes. Up to 8x8 cells are a word for each plane, with a byte for each row. */
#pragma once
#include "tree/tree.h"

enum { SMALL_LEVEL = 3, SMALL_SIDE = 1 << SMALL_LEVEL };

/* The bit at which a quadrant of a small node starts. */
static inline int quadrant_bit(int level, int quadrant) {
    return (quadrant / 2 * SMALL_SIDE + quadrant % 2) << (level - 1);
}
