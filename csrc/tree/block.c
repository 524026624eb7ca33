#include "tree/block.h"

/* Written without the popcount instruction, which x86-64 cannot assume and Arm has only for
 * vectors. Compilers vectorise this. */
ALWAYS_INLINE uint64_t ones_per_byte(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu;
}

static uint64_t count_masked(const uint64_t *words, const uint64_t *mask, size_t count) {
    enum { WORDS_BEFORE_OVERFLOW = 30 };
    uint64_t total = 0;
    for (size_t first = 0; first < count; first += WORDS_BEFORE_OVERFLOW) {
        uint64_t bytes = 0;
        for (size_t at = first; at < MIN(count, first + WORDS_BEFORE_OVERFLOW); at++)
            bytes += ones_per_byte(words[at] & mask[at]);
        uint64_t pairs = (bytes & 0x00ff00ff00ff00ffu) + (bytes >> 8 & 0x00ff00ff00ff00ffu);
        total += pairs * 0x0001000100010001u >> 48;
    }
    return total;
}

uint64_t count_occupied(const uint64_t *words, const uint64_t *mask, size_t count,
                        size_t plane_stride, int planes) {
    if (planes == 1)
        return count_masked(words, mask ? mask : words, count);
    uint64_t total = 0;
    for (size_t at = 0; at < count; at++) {
        Block block = {.planes = planes, .rows = words + at, .plane_stride = plane_stride};
        total += __builtin_popcountll(block_occupied(&block, 0) & (mask ? mask[at] : ~(uint64_t)0));
    }
    return total;
}
