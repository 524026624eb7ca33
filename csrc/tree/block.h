/* Blocks: how cells pass between trees, engines and readers.
 *
 * A row of 64 cells is a word, with the leftmost cell in the lowest bit. A cell's state is spread
 * over bit planes as its code: plane 0 marks state 1, the only state that counts as a neighbour,
 * and the planes above hold state - 1 for the decaying states. Two states need one plane. */
#pragma once
#include "base/edges.h"

enum { BLOCK_SIDE = 1 << BLOCK_LEVEL, MAX_PLANES = 9 };

static inline int state_to_code(int state) { return state <= 1 ? state : (state - 1) << 1; }
static inline int code_to_state(int code) { return code <= 1 ? code : (code >> 1) + 1; }
static inline int planes_for(int states) { return 1 + bit_length(states - 2); }

/* Up to 64 rows of 64 cells, anywhere, in someone else's memory. */
typedef struct {
    int64_t x, y;
    int height, planes;
    const uint64_t *rows;
    size_t plane_stride;
} Block;

/* The cells of a row that are not dead. */
static inline uint64_t block_occupied(const Block *block, int y) {
    uint64_t any = block->rows[y];
    for (int plane = 1; plane < block->planes; plane++)
        any |= block->rows[plane * block->plane_stride + y];
    return any;
}

static inline int planes_state(const uint64_t *word, size_t plane_stride, int planes, int bit) {
    int code = 0;
    for (int plane = 0; plane < planes; plane++)
        code |= (word[plane * plane_stride] >> bit & 1) << plane;
    return code_to_state(code);
}

static inline int block_state(const Block *block, int x, int y) {
    return planes_state(block->rows + y, block->plane_stride, block->planes, x);
}

static inline void planes_set_state(uint64_t *word, size_t plane_stride, int planes, int bit,
                                    int state) {
    uint64_t code = state_to_code(state);
    for (int plane = 0; plane < planes; plane++, word += plane_stride)
        *word = (*word & ~((uint64_t)1 << bit)) | (code >> plane & 1) << bit;
}

/* How many cells are not dead in `count` words of each plane, among the bits of `mask` if given. */
uint64_t count_occupied(const uint64_t *words, const uint64_t *mask, size_t count,
                        size_t plane_stride, int planes);

/* Takes the blocks of a scan. They may be empty, or reach outside the region that was asked for. */
typedef void (*BlockVisitor)(void *context, const Block *block);

/* A BlockVisitor, which widens some Edges to hold the block's cells. */
void edges_add_block(void *edges, const Block *block);

typedef struct {
    Raster raster;
    int64_t x, y;
} PlacedRaster;

void raster_add_block(void *placed_raster, const Block *block);

/* The sum modulo FINGERPRINT_PRIME, and the fingerprint of a block in its place. */
uint64_t fingerprint_add(uint64_t a, uint64_t b);
uint64_t block_fingerprint(const Block *block);
