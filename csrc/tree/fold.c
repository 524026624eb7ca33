/* Bringing the cells that lie beyond a grid's joined edges onto the grid. */
#include "tree/canvas.h"

typedef struct {
    Canvas canvas;
    const Grid *grid;
} Fold;

static void fold_block(void *context, const Block *block) {
    Fold *fold = context;
    for (int row = 0; row < block->height; row++)
        for (uint64_t cells = block_occupied(block, row); cells; cells &= cells - 1) {
            int bit = __builtin_ctzll(cells);
            int64_t x = block->x + bit, y = block->y + row;
            grid_locate(fold->grid, &x, &y);
            canvas_set_state(
                &fold->canvas, x, y,
                planes_state(block->rows + row, block->plane_stride, block->planes, bit));
        }
}

Tree *tree_fold(const Tree *tree, int64_t x, int64_t y, const Grid *grid, int64_t origin[2]) {
    Fold fold = {.grid = grid};
    int64_t side = (int64_t)1 << tree->level;
    if (canvas_init(&fold.canvas, tree->planes))
        tree_scan_node(tree, tree->root, tree->level, x, y, (Box){x, y, side, side}, fold_block,
                       &fold);
    return canvas_finish(&fold.canvas, origin);
}
