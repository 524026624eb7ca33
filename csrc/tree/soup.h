/* Random cells that depend on the seed alone. Users keep seeds, so this must never change. */
#pragma once
#include "base/bits.h"

enum { DENSITY_BITS = 16 };

/* SplitMix64's output function. */
static inline uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    return word ^ word >> 31;
}

/* The 64 cells from (x, y), x being a multiple of 64. Each bit of the density, lowest first, either
 * halves the chance of life or halves the chance of death. */
static inline uint64_t soup_word(uint64_t seed, uint32_t density, uint64_t x, uint64_t y) {
    const uint64_t step = 0x9e3779b97f4a7c15u;
    if (density == 0 || density >> DENSITY_BITS)
        return density ? ~(uint64_t)0 : 0;
    uint64_t source = scramble(scramble(seed + step) + (y << 32 | x / 64) * step), cells = 0;
    for (int bit = __builtin_ctz(density); bit < DENSITY_BITS; bit++) {
        uint64_t coins = scramble(source + bit * step);
        cells = density >> bit & 1 ? cells | coins : cells & coins;
    }
    return cells;
}
