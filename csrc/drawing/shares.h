/* Adding up what a zoomed-out pixel holds, piece by piece and in any order. */
#pragma once
#include "tree/block.h"

/* Boyer and Moore's vote: it needs no count for each state, and finds any that has a majority. */
ALWAYS_INLINE void vote(uint8_t *leader, float *lead, int state, float weight) {
    if (!*leader || *leader == state) {
        *leader = state, *lead += weight;
        return;
    }
    *lead -= weight;
    if (*lead < 0 || (*lead == 0 && state < *leader))
        *leader = state, *lead = -*lead;
}

ALWAYS_INLINE void raster_add_share(const Raster *raster, int64_t pixel, int state, float share) {
    raster->shares[2 * pixel] += share;
    vote(raster->pixels + pixel, raster->shares + 2 * pixel + 1, state, share);
}

ALWAYS_INLINE int count_ones(uint64_t word) { return sum_of_bytes(ones_per_byte(word)); }

/* 4^-zoom, for a zoom of at most 63. */
static inline float cell_share(int zoom) {
    float side = (uint64_t)1 << zoom;
    return 1 / side / side;
}

/* The commonest state among the chosen `cells` of `count` words, which it uses up. Each plane in
 * turn splits them, and the larger part stays. */
ALWAYS_INLINE int commonest_state(uint64_t *cells, int count, const uint64_t *words,
                                  size_t plane_stride, int planes) {
    int code = 0;
    for (int plane = planes - 1; plane > 0; plane--) {
        const uint64_t *bits = words + plane * plane_stride;
        int margin = 0;
        for (int at = 0; at < count; at++)
            margin += count_ones(cells[at] & bits[at]) - count_ones(cells[at] & ~bits[at]);
        uint64_t flip = (uint64_t)(margin > 0) - 1; /* a branch here could not be predicted */
        for (int at = 0; at < count; at++)
            cells[at] &= bits[at] ^ flip;
        code |= (margin > 0) << plane;
    }
    return code ? code_to_state(code) : 1;
}
