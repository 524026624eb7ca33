/* Building a tree from a rectangle of cells that are held or made elsewhere. */
#ifndef PYLIFE_SOURCES_H
#define PYLIFE_SOURCES_H
#include "tree/tree.h"

/* Writes 64 words for each plane: the block whose top-left cell is (x, y). */
typedef void (*BlockSource)(const void *context, int64_t x, int64_t y, uint64_t *rows);

/* The smallest tree from (0, 0) that holds the rectangle. */
Tree *tree_from_blocks(int64_t width, int64_t height, int planes, BlockSource read,
                       const void *context);

#endif
