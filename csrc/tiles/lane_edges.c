/* The cells of a stack's lane that lie beyond an edge of the grid. */
#include "kernel/stack.h"
#include "tiles/tiles.h"

static uint32_t *row_at(const EdgeLane *lane, int plane, int y) {
    return lane->first + (plane * STACK_ROWS + y - lane->top) * lane->pitch;
}

static void add_piece(void *context, const Piece *piece) {
    const EdgeLane *lane = context;
    const Tiles *tiles = lane->tiles;
    Address at = piece->at;
    const uint64_t *words = tile_cells(tiles, piece->source);
    uint32_t columns = low_bits(at.width);
    for (int plane = 0; plane < tiles->flat.stepper->planes; plane++)
        for (int y = 0; y < at.height; y++) {
            uint32_t cells =
                circuit_row(words, plane * CIRCUIT_HEIGHT + at.y + y) >> at.x & columns;
            *row_at(lane, plane, piece->y + y) |= cells << (piece->x + CIRCUIT_HALO);
        }
}

void lane_fill_across_edges(EdgeLane lane, int halo) {
    Box box = tile_box(lane.tiles, lane.number);
    int top = lane.top + CIRCUIT_HALO - halo;
    int bottom = MIN(lane.bottom - CIRCUIT_HALO, box.height) + halo;
    Box window = {-halo, top, box.width + 2 * halo, bottom - top};
    tiles_each_piece(lane.tiles, lane.number, window, true, add_piece, &lane);
}

void lane_clear_outside(EdgeLane lane) {
    const Flat *flat = &lane.tiles->flat;
    Box box = tile_box(lane.tiles, lane.number);
    int64_t left = box.x - CIRCUIT_HALO, width = flat->grid.width, height = flat->grid.height;
    uint32_t columns = width ? low_bits(width - left) & ~low_bits(-left) : UINT32_MAX;
    for (int plane = 0; plane < flat->stepper->planes; plane++)
        for (int y = lane.top; y < lane.bottom; y++)
            *row_at(&lane, plane, y) &= is_within(box.y + y, height) ? columns : 0;
}
