/* Blocks of cells to pixels, at any zoom. A shaded pixel gets the share of its cells that are not
 * dead, and their commonest state. */
#include "drawing/shares.h"

enum { CLOSE_ZOOM = 3 }; /* up to which a pixel is no wider than a byte of cells */

/* A bit for each of the block's columns that the raster shows. */
static uint64_t columns_in_view(const PlacedRaster *view, const Block *block) {
    int64_t left = block->x - view->x;
    return low_bits((view->raster.width << view->raster.zoom) - left) & ~low_bits(-left);
}

/* Some rows of a block that lie in one row of pixels. */
typedef struct {
    const Block *block;
    const uint64_t *cells; /* those that are in view and not dead */
    int first, rows;
    uint64_t lit; /* the columns that have any */
} Band;

/* One pixel at a time. `left` is the band's first column, counted from the view's. */
static void shade_far(const Raster *raster, Band band, int64_t left, int64_t row) {
    const Block *block = band.block;
    float each = cell_share(raster->zoom);
    for (uint64_t lit = band.lit, cells[BLOCK_SIDE]; lit;) {
        int64_t column = (left + __builtin_ctzll(lit)) >> raster->zoom;
        uint64_t columns = lit & low_bits(((column + 1) << raster->zoom) - left);
        for (int y = 0; y < band.rows; y++)
            cells[y] = band.cells[y] & columns;
        int count = count_occupied(cells, NULL, band.rows, 0, 1);
        int state = commonest_state(cells, band.rows, block->rows + band.first, block->plane_stride,
                                    block->planes);
        raster_add_share(raster, row * raster->width + column, state, count * each);
        lit &= ~columns;
    }
}

/* Eight pixels, each in a byte of both words. */
typedef struct {
    uint64_t counts, states;
} EightPixels;

/* As `commonest_state`, but for each byte apart. The band is moved by `shift`, and only `columns`
 * are counted. */
ALWAYS_INLINE EightPixels count_each_byte(Band band, int shift, uint64_t columns) {
    const Block *block = band.block;
    uint64_t cells[1 << CLOSE_ZOOM], counts = 0, states = 0;
    for (int y = 0; y < band.rows; y++)
        counts += ones_per_byte(cells[y] = shifted(band.cells[y], shift) & columns);
    uint64_t remaining = counts;
    for (int plane = block->planes - 1; plane > 0; plane--) {
        const uint64_t *rows = block->rows + plane * block->plane_stride + band.first;
        uint64_t set = 0;
        for (int y = 0; y < band.rows; y++)
            set += ones_per_byte(cells[y] & shifted(rows[y], shift));
        uint64_t most_are_set = (2 * set + 127 * EACH_BYTE - remaining) >> 7 & EACH_BYTE;
        uint64_t keep_set = 255 * most_are_set;
        for (int y = 0; y < band.rows; y++)
            cells[y] &= ~(shifted(rows[y], shift) ^ keep_set);
        remaining = (set & keep_set) | ((remaining - set) & ~keep_set);
        states |= most_are_set << (plane - 1);
    }
    return (EightPixels){counts, states + EACH_BYTE};
}

/* Eight pixels at a time. The band is moved so that pixels line up with bytes, and what that pushes
 * out of the word takes a second turn. */
static void shade_close(const Raster *raster, Band band, int64_t left, int64_t row) {
    int zoom = raster->zoom, side = 1 << zoom;
    float each = cell_share(zoom);
    for (int shift = left & (side - 1); shift > -BLOCK_SIDE; shift -= BLOCK_SIDE)
        for (int bit = 0; bit < 8; bit += side) {
            uint64_t columns = shifted(band.lit, shift) & EACH_BYTE * low_bits(side) << bit;
            if (!columns)
                continue;
            EightPixels eight = count_each_byte(band, shift, columns);
            int64_t first = row * raster->width + ((left - shift + bit) >> zoom);
            for (uint64_t rest = eight.counts; rest;) {
                int at = __builtin_ctzll(rest) & ~7;
                raster_add_share(raster, first + (at >> zoom), eight.states >> at & 255,
                                 (int)(rest >> at & 255) * each);
                rest &= ~((uint64_t)255 << at);
            }
        }
}

static void shade_block(const PlacedRaster *view, const Block *block) {
    const Raster raster = view->raster;
    int64_t left = block->x - view->x, top = block->y - view->y;
    uint64_t visible = columns_in_view(view, block), cells[BLOCK_SIDE];
    for (int y = 0; y < block->height; y++)
        cells[y] = block->rows[y] & visible;
    for (int y = 0; block->planes > 1 && y < block->height; y++)
        cells[y] = block_occupied(block, y) & visible;
    int64_t end = MIN(block->height, (raster.height << raster.zoom) - top);
    for (int64_t y = MAX(-top, 0), next; y < end; y = next) {
        int64_t row = (top + y) >> raster.zoom;
        next = MIN(((row + 1) << raster.zoom) - top, end);
        Band band = {block, cells + y, y, next - y, 0};
        for (int at = 0; at < band.rows; at++)
            band.lit |= band.cells[at];
        if (raster.zoom <= CLOSE_ZOOM)
            shade_close(&raster, band, left, row);
        else
            shade_far(&raster, band, left, row);
    }
}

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
        line[left + x] = block_state(block, x, y);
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
