/* A boundless sheet that is painted in any order and then becomes a tree. */
#ifndef PYLIFE_CANVAS_H
#define PYLIFE_CANVAS_H
#include "tree/tree.h"

typedef struct {
    Pool blocks;
    int planes;
} Canvas;

bool canvas_init(Canvas *canvas, int planes);
void canvas_free(Canvas *canvas);

/* The words of the block that holds cell (x, y): 64 rows for each plane. They stay in place until
 * another block is asked for. NULL if there is no memory, and then canvas_finish fails too. */
uint64_t *canvas_block(Canvas *canvas, int64_t x, int64_t y);
void canvas_set_state(Canvas *canvas, int64_t x, int64_t y, int state);
/* A BlockVisitor. It adds bits, so it must not paint over cells of another state. */
void canvas_add_block(void *canvas, const Block *block);

/* Frees the canvas. `origin` receives the place of the tree's (0, 0). */
Tree *canvas_finish(Canvas *canvas, int64_t origin[2]);

#endif
