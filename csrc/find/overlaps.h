/* Visiting each block with the three blocks to its right and below, so that anything up to a block
 * across is seen whole. Each distinct four are visited once. */
#ifndef PYLIFE_FIND_OVERLAPS_H
#define PYLIFE_FIND_OVERLAPS_H
#include "tree/tree.h"

typedef struct {
    uint64_t blocks[4][MAX_PLANES * BLOCK_SIDE];
} Overlap;

/* The 64 cells from (x, y) rightward in one plane, for an x below 64 and a y below 128. */
static inline uint64_t overlap_row(const Overlap *overlap, int plane, int x, int y) {
    int west = y / BLOCK_SIDE * 2, row = plane * BLOCK_SIDE + y % BLOCK_SIDE;
    return overlap->blocks[west][row] >> x | overlap->blocks[west + 1][row] << 1 << (63 - x);
}

/* It may mark cells of the top-left block in `marks`, which start clear, and says if it did. */
typedef bool (*OverlapVisitor)(void *context, const Overlap *overlap, uint64_t marks[BLOCK_SIDE]);

/* The marks, as a tree a level above the source, which fills its bottom-right quarter. The planes
 * that the source lacks are clear. NULL on failure. */
Tree *mark_overlaps(const Tree *source, OverlapVisitor visit, void *context);

#endif
