/* Cells to pixels, at any zoom. */
#include "tree/tree.h"

static void paint_states(const PlacedRaster *view, const Block *block, int y, uint64_t cells,
                         uint8_t *line) {
    int64_t left = block->x - view->x;
    if (block->planes == 1 && left >= 0 && left + BLOCK_SIDE <= view->raster.width) {
        for (int x = 0; x < BLOCK_SIDE; x += 8) {
            uint64_t eight = load_word(line + left + x) | bits_to_bytes(cells >> x);
            memcpy(line + left + x, &eight, sizeof eight);
        }
        return;
    }
    for (; cells; cells &= cells - 1) {
        int x = __builtin_ctzll(cells);
        line[left + x] = planes_state(block->rows + y, block->plane_stride, block->planes, x);
    }
}

static void paint_squares(int64_t left, int zoom, uint64_t cells, uint8_t *line) {
    while (cells) {
        int64_t pixel = (left + __builtin_ctzll(cells)) >> zoom;
        line[pixel] = 1;
        cells &= ~low_bits(((pixel + 1) << zoom) - left);
    }
}

void raster_add_block(void *placed_raster, const Block *block) {
    const PlacedRaster *view = placed_raster;
    Raster raster = view->raster;
    int64_t left = block->x - view->x, top = block->y - view->y;
    uint64_t visible = low_bits((raster.width << raster.zoom) - left) & ~low_bits(-left), cells = 0;
    int64_t end = MIN(block->height, (raster.height << raster.zoom) - top);
    for (int64_t y = MAX(-top, 0); y < end; y++) {
        cells |= block_occupied(block, y) & visible;
        int64_t row = (top + y) >> raster.zoom;
        if (!cells || (y + 1 < end && (top + y + 1) >> raster.zoom == row))
            continue;
        if (raster.zoom)
            paint_squares(left, raster.zoom, cells, raster.pixels + row * raster.width);
        else
            paint_states(view, block, y, cells, raster.pixels + row * raster.width);
        cells = 0;
    }
}

/* Far out, a pixel is as large as a node, but the view's grid cuts each such node into four parts
 * that belong to four pixels. The cut is at the same place in every node of a level, so what a node
 * has in each part can be remembered. */

typedef struct {
    const Tree *tree;
    Big x, y;
    Raster raster;
    Pool parts;
} FarView;

static int leaf_parts(const FarView *view, Node leaf) {
    const LeafRow *rows = tree_leaf(view->tree, leaf);
    uint64_t west = low_bits(big_low_bits(view->x, LEAF_LEVEL));
    int cut_y = big_low_bits(view->y, LEAF_LEVEL), parts = 0;
    for (int at = 0; at < view->tree->planes * LEAF_SIDE; at++) {
        int halves = !!(rows[at] & west) << NW | !!(rows[at] & ~west) << NE;
        parts |= halves << (at % LEAF_SIDE >= cut_y ? SW : NW);
    }
    return parts;
}

/* The parts of a node that some parts of one of its children lie in. */
static int lift_parts(int parts, int quadrant, int cut_column, int cut_row) {
    int column = quadrant % 2, row = quadrant / 2, lifted = 0;
    for (int part = 0; part < 4; part++)
        lifted |= (parts >> part & 1) << (2 * (row == cut_row ? part / 2 : row) +
                                          (column == cut_column ? part % 2 : column));
    return lifted;
}

/* A bit for each part of the node that holds a cell. */
static int occupied_parts(FarView *view, Node node, int level) {
    uint64_t parts = 0;
    bool shareable = level <= view->tree->level;
    if (!node || view->parts.failed || (shareable && memo_get(&view->parts, node, &parts)))
        return parts;
    if (level == LEAF_LEVEL)
        return leaf_parts(view, node);
    int cut_column = big_bit(view->x, level - 1), cut_row = big_bit(view->y, level - 1);
    for (int q = 0; q < 4; q++) {
        Node child = tree_child(view->tree, node, level, q);
        int possible = lift_parts(15, q, cut_column, cut_row);
        if (!child || !(possible & ~parts))
            continue;
        bool is_cut = possible & (possible - 1);
        parts |= is_cut ? lift_parts(occupied_parts(view, child, level - 1), q, cut_column, cut_row)
                        : possible;
    }
    return shareable ? memo_put(&view->parts, node, parts) : parts;
}

static void paint_node(void *context, Node node, int64_t x, int64_t y) {
    FarView *view = context;
    int parts = occupied_parts(view, node, view->raster.zoom);
    for (int part = 0; part < 4; part++) {
        int64_t column = x - 1 + part % 2, row = y - 1 + part / 2;
        if (parts >> part & 1 && column >= 0 && column < view->raster.width && row >= 0 &&
            row < view->raster.height)
            view->raster.pixels[row * view->raster.width + column] = 1;
    }
}

/* The pixel of the view's corner within its covering node: the bits of `corner` from the zoom up.
 */
static int64_t pixel_offset(Big corner, int zoom, int level) {
    int64_t offset = 0;
    while (level-- > zoom)
        offset = offset << 1 | big_bit(corner, level);
    return offset;
}

Status tree_raster(const Tree *tree, Big x, Big y, Raster raster) {
    int level = raster.zoom + MAX(BLOCK_LEVEL, bit_length(MAX(raster.width, raster.height)));
    bool near = raster.zoom < LEAF_LEVEL;
    int unit = near ? 0 : raster.zoom;
    int64_t side = (int64_t)1 << (level - unit);
    Quad cover = tree_cover(tree, x, y, level);
    FarView view = {tree, x, y, raster, {0}};
    memo_init(&view.parts);
    for (int q = 0; q < 4; q++) {
        int64_t left = q % 2 * side - pixel_offset(x, unit, level);
        int64_t top = q / 2 * side - pixel_offset(y, unit, level);
        if (near)
            tree_scan_node(tree, cover.child[q], level, left, top,
                           (Box){0, 0, raster.width << raster.zoom, raster.height << raster.zoom},
                           raster_add_block, &(PlacedRaster){raster, 0, 0});
        else
            tree_walk(tree, cover.child[q], level, left, top, raster.zoom,
                      (Box){0, 0, raster.width + 1, raster.height + 1}, paint_node, &view);
    }
    pool_free(&view.parts);
    return view.parts.failed ? STATUS_NO_MEMORY : STATUS_OK;
}
