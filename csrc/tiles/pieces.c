/* Cutting a tile's surroundings into rectangles that each lie in one tile, across edges too. */
#include "tiles/tiles.h"

bool edges_allow_long_rounds(const Tiles *tiles) {
    const Grid *grid = &tiles->flat.grid;
    if (!grid->wraps) /* the outside must be cleared after each generation */
        return tiles->flat.stepper->method == METHOD_CIRCUIT;
    /* A halo that is mirrored or turned would not follow the rule by itself. */
    return !grid->sphere && !grid->mirror_x && !grid->mirror_y && !(grid->shift_x && grid->shift_y);
}

/* Limits a piece's extent to the next edge, both where it is seen and where it is kept. */
static int up_to_edge(int extent, int64_t seen, int64_t kept, int64_t length) {
    return length ? MIN(extent, length - MAX(kept, floor_mod(seen, length))) : extent;
}

/* Leaves the part of a window's side that is on the grid. */
static void clip(int64_t *start, int64_t *extent, int64_t origin, int64_t length) {
    if (!length)
        return;
    int64_t end = MIN(*start + *extent, length - origin);
    *start = MAX(*start, -origin), *extent = end - *start;
}

void tiles_each_piece(const Tiles *tiles, uint32_t number, Box window, bool only_across,
                      PieceVisitor visit, void *context) {
    const Grid *grid = &tiles->flat.grid;
    Box box = tile_box(tiles, number);
    if (!grid->wraps) {
        if (only_across)
            return;
        clip(&window.x, &window.width, box.x, grid->width);
        clip(&window.y, &window.height, box.y, grid->height);
    }
    bool by_row = tiles->states[number].marks & MARK_AT_EDGE && (grid->sphere || grid->mirror_y);
    int right = window.x + window.width, bottom = window.y + window.height;
    for (int y = window.y, height; y < bottom; y += height) {
        height = by_row ? 1 : bottom - y;
        for (int x = window.x, width; x < right; x += width) {
            int64_t seen_x = box.x + x, seen_y = box.y + y, kept_x = seen_x, kept_y = seen_y;
            bool across = !is_within(seen_x, grid->width) || !is_within(seen_y, grid->height);
            if (across)
                grid_locate(grid, &kept_x, &kept_y);
            Address at = tiles_address(tiles, kept_x, kept_y);
            width = across && (grid->sphere || grid->mirror_x) ? 1 : MIN(at.width, right - x);
            at.width = width = up_to_edge(width, seen_x, kept_x, grid->width);
            at.height = height = up_to_edge(MIN(at.height, height), seen_y, kept_y, grid->height);
            if (across || !only_across)
                visit(context, &(Piece){x, y, at, tiles_find(tiles, at.column, at.row)});
        }
    }
}
