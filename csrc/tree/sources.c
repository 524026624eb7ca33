/* Trees from lists of cells, rectangles of blocks, soups, and cells beyond a grid's joined edges.
 */
#include "tree/canvas.h"
#include "tree/soup.h"

Tree *tree_from_cells(const int64_t *cells, size_t count, int64_t origin[2]) {
    int64_t highest = 1;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, cells[3 * i + 2]);
    Canvas canvas;
    if (canvas_init(&canvas, planes_for(highest + 1)))
        for (size_t i = 0; i < count; i++)
            canvas_set_state(&canvas, cells[3 * i], cells[3 * i + 1], cells[3 * i + 2]);
    return canvas_finish(&canvas, origin);
}

typedef struct {
    Tree *tree;
    int64_t width, height;
    BlockSource read;
    const void *context;
} Rectangle;

NEVER_INLINE Node add_block(const Rectangle *source, int64_t x, int64_t y) {
    uint64_t rows[MAX_PLANES * BLOCK_SIDE];
    source->read(source->context, x, y, rows);
    return tree_add_block(source->tree, rows);
}

static Node add_square(const Rectangle *source, int64_t x, int64_t y, int level) {
    if (x >= source->width || y >= source->height || tree_failed(source->tree))
        return 0;
    if (level == BLOCK_LEVEL)
        return add_block(source, x, y);
    int64_t half = (int64_t)1 << (level - 1);
    Quad quad;
    for (int q = 0; q < 4; q++)
        quad.child[q] = add_square(source, x + q % 2 * half, y + q / 2 * half, level - 1);
    return tree_add_branch(source->tree, quad);
}

Tree *tree_from_blocks(int64_t width, int64_t height, int planes, BlockSource read,
                       const void *context) {
    Rectangle source = {tree_new(planes), width, height, read, context};
    int level = MAX(BLOCK_LEVEL, bit_length(MAX(MAX(width, height), 1) - 1));
    return source.tree ? tree_finish(source.tree, add_square(&source, 0, 0, level), level) : NULL;
}

typedef struct {
    int64_t width, height;
    uint64_t seed;
    uint32_t density;
} Soup;

static void read_soup(const void *context, int64_t x, int64_t y, uint64_t *rows) {
    const Soup *soup = context;
    memset(rows, 0, BLOCK_SIDE * sizeof *rows);
    for (int row = 0; row < MIN(BLOCK_SIDE, soup->height - y); row++)
        rows[row] = soup_word(soup->seed, soup->density, x, y + row) & low_bits(soup->width - x);
}

Tree *tree_from_soup(int64_t width, int64_t height, uint32_t density, uint64_t seed) {
    return tree_from_blocks(width, height, 1, read_soup, &(Soup){width, height, seed, density});
}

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
            canvas_set_state(&fold->canvas, x, y, block_state(block, bit, row));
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
