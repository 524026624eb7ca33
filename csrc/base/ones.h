/* Counting bits without the popcount instruction, which x86-64 cannot assume and Arm has only for
 * vectors. Compilers vectorise these. */
#ifndef PYLIFE_ONES_H
#define PYLIFE_ONES_H
#include "base/bits.h"

/* Up to 31 of these can be added before a byte overflows. */
ALWAYS_INLINE uint64_t ones_per_byte(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu;
}

ALWAYS_INLINE int sum_of_bytes(uint64_t bytes) {
    uint64_t pairs = (bytes & 0x00ff00ff00ff00ffu) + (bytes >> 8 & 0x00ff00ff00ff00ffu);
    return pairs * 0x0001000100010001u >> 48;
}

ALWAYS_INLINE int ones_in(uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__) /* where GCC's builtin is a library call */
    return ones_per_byte(word) * 0x0101010101010101u >> 56;
#else
    return __builtin_popcountll(word);
#endif
}

#endif
