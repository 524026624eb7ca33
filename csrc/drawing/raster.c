/* Blocks of cells to plain pixels, at any zoom. */
#include "drawing/shares.h"

static void paint_states(const PlacedRaster *view, const Block *block, int y, uint64_t cells,
                         uint8_t *line) {
    int64_t left = block->x - view->x;
    if (left >= 0 && left + BLOCK_SIDE <= view->raster.width) {
        for (int x = 0; x < BLOCK_SIDE; x += 8) {
            uint64_t states = bits_to_bytes(cells >> x); /* the planes above hold state - 1 */
            for (int plane = 1; plane < block->planes; plane++)
                states += bits_to_bytes(block->rows[plane * block->plane_stride + y] >> x)
                          << (plane - 1);
            states |= load_word(line + left + x);
            memcpy(line + left + x, &states, sizeof states);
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

static void paint_block(const PlacedRaster *view, const Block *block) {
    Raster raster = view->raster;
    int64_t left = block->x - view->x, top = block->y - view->y;
    uint64_t visible = columns_in_view(view, block), cells = 0;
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

void raster_add_block(void *placed_raster, const Block *block) {
    const PlacedRaster *view = placed_raster;
    (view->raster.shares && view->raster.zoom ? shade_block : paint_block)(view, block);
}
