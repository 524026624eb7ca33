#include "tree/block.h"

#ifdef __ARM_NEON
#include <arm_neon.h>

static uint64_t count_masked(const uint64_t *words, const uint64_t *mask, size_t count) {
    uint64x2_t totals = {0};
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        uint8x16_t ones = {0};
        for (size_t pair = at; pair < at + 8; pair += 2)
            ones += vcntq_u8((uint8x16_t)(vld1q_u64(words + pair) & vld1q_u64(mask + pair)));
        totals = vpadalq_u32(totals, vpaddlq_u16(vpaddlq_u8(ones)));
    }
    uint64_t total = vaddvq_u64(totals);
    for (; at < count; at++)
        total += ones_in(words[at] & mask[at]);
    return total;
}
#else
static uint64_t count_masked(const uint64_t *words, const uint64_t *mask, size_t count) {
    enum { WORDS_BEFORE_OVERFLOW = 30 };
    uint64_t total = 0;
    for (size_t first = 0; first < count; first += WORDS_BEFORE_OVERFLOW) {
        uint64_t bytes = 0;
        for (size_t at = first; at < MIN(count, first + WORDS_BEFORE_OVERFLOW); at++)
            bytes += ones_per_byte(words[at] & mask[at]);
        total += sum_of_bytes(bytes);
    }
    return total;
}
#endif

uint64_t count_occupied(const uint64_t *words, const uint64_t *mask, size_t count,
                        size_t plane_stride, int planes) {
    if (planes == 1)
        return count_masked(words, mask ? mask : words, count);
    uint64_t total = 0;
    for (size_t at = 0; at < count; at++) {
        Block block = {.planes = planes, .rows = words + at, .plane_stride = plane_stride};
        total += ones_in(block_occupied(&block, 0) & (mask ? mask[at] : ~(uint64_t)0));
    }
    return total;
}

void edges_add_block(void *context, const Block *block) {
    Edges *edges = context;
    if (block->x >= edges->left && block->x + BLOCK_SIDE - 1 <= edges->right &&
        block->y >= edges->top && block->y + block->height - 1 <= edges->bottom)
        return;
    uint64_t columns = 0, rows = 0;
    for (int y = 0; y < block->height; y++) {
        uint64_t cells = block_occupied(block, y);
        columns |= cells, rows |= (uint64_t)(cells != 0) << y;
    }
    if (!rows)
        return;
    Edges own = {__builtin_ctzll(columns), __builtin_ctzll(rows), bit_length(columns) - 1,
                 bit_length(rows) - 1};
    *edges = edges_around(*edges, edges_moved(own, block->x, block->y));
}
