/* Building a tree from cells that are held or made elsewhere. A canvas is a boundless area that is
 * painted in any order. */
#pragma once
#include "tree/tree.h"

typedef struct {
    Pool blocks, sheets;
    int planes;
} Canvas;

bool canvas_init(Canvas *canvas, int planes);
void canvas_free(Canvas *canvas);

/* If painting runs out of memory, `blocks.failed` is set and canvas_finish fails. */
void canvas_set_state(Canvas *canvas, int64_t x, int64_t y, int state);
/* A BlockVisitor. It adds bits, so it must not paint over cells of another state. */
void canvas_add_block(void *canvas, const Block *block);
/* The same for 64 cells of a row, with a word for each plane. x is a multiple of 64. */
void canvas_add_word(Canvas *canvas, int64_t x, int64_t y, const uint64_t *planes);

/* Frees the canvas. `origin` receives the place of the tree's (0, 0). */
Tree *canvas_finish(Canvas *canvas, int64_t origin[2]);

/* Writes 64 words for each plane: the block whose top-left cell is (x, y). */
typedef void (*BlockSource)(const void *context, int64_t x, int64_t y, uint64_t *rows);

/* The smallest tree from (0, 0) that holds the rectangle. */
Tree *tree_from_blocks(int64_t width, int64_t height, int planes, BlockSource read,
                       const void *context);
