/* Blocks of cells to pixels, at any zoom. */
#include "drawing/shares.h"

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

/* Some rows of a block that lie in one row of pixels. */
typedef struct {
    const Block *block;
    const uint64_t *cells; /* those that are in view and not dead */
    int first, rows;
} Band;

/* How many cells of the band are in the columns. */
ALWAYS_INLINE int count_in_columns(Band band, uint64_t columns) {
    enum { ROWS_BEFORE_OVERFLOW = 16 };
    int total = 0;
    for (int first = 0; first < band.rows; first += ROWS_BEFORE_OVERFLOW) {
        uint64_t bytes = 0;
        for (int y = first; y < MIN(band.rows, first + ROWS_BEFORE_OVERFLOW); y++)
            bytes += ones_per_byte(band.cells[y] & columns);
        total += sum_of_bytes(bytes);
    }
    return total;
}

static int band_state(Band band, uint64_t columns) {
    uint64_t cells[BLOCK_SIDE];
    for (int y = 0; y < band.rows; y++)
        cells[y] = band.cells[y] & columns;
    return commonest_state(cells, band.rows, band.block->rows + band.first,
                           band.block->plane_stride, band.block->planes);
}

/* A pixel's cells in one word for each plane, so that they are counted at once. */
ALWAYS_INLINE void shade_small_pixel(const Raster *raster, Band band, uint64_t columns,
                                     int64_t pixel, float each) {
    const Block *block = band.block;
    int first = __builtin_ctzll(columns);
    uint64_t cells = 0, words[MAX_PLANES];
    for (int y = 0; y < band.rows; y++)
        cells |= (band.cells[y] & columns) >> first << 8 * y;
    for (int plane = 1; plane < block->planes; plane++) {
        const uint64_t *rows = block->rows + plane * block->plane_stride + band.first;
        words[plane] = 0;
        for (int y = 0; y < band.rows; y++)
            words[plane] |= (rows[y] & columns) >> first << 8 * y;
    }
    float share = count_ones(cells) * each;
    raster_add_share(raster, pixel, commonest_state(&cells, 1, words, 1, block->planes), share);
}

static void shade_band(const Raster *raster, Band band, int64_t left, int64_t row) {
    uint64_t lit = 0;
    for (int y = 0; y < band.rows; y++)
        lit |= band.cells[y];
    float each = cell_share(raster->zoom);
    while (lit) {
        int64_t column = (left + __builtin_ctzll(lit)) >> raster->zoom;
        uint64_t columns = lit & low_bits(((column + 1) << raster->zoom) - left);
        int64_t pixel = row * raster->width + column;
        if (band.block->planes == 1)
            raster_add_share(raster, pixel, 1, count_in_columns(band, columns) * each);
        else if (raster->zoom <= 3)
            shade_small_pixel(raster, band, columns, pixel, each);
        else
            raster_add_share(raster, pixel, band_state(band, columns),
                             count_in_columns(band, columns) * each);
        lit &= ~columns;
    }
}

static void shade_block(const PlacedRaster *view, const Block *block) {
    const Raster *raster = &view->raster;
    int64_t left = block->x - view->x, top = block->y - view->y;
    uint64_t visible = low_bits((raster->width << raster->zoom) - left) & ~low_bits(-left);
    uint64_t cells[BLOCK_SIDE];
    for (int y = 0; y < block->height; y++)
        cells[y] = block->rows[y] & visible;
    for (int y = 0; block->planes > 1 && y < block->height; y++)
        cells[y] = block_occupied(block, y) & visible;
    int64_t end = MIN(block->height, (raster->height << raster->zoom) - top);
    for (int64_t y = MAX(-top, 0), next; y < end; y = next) {
        int64_t row = (top + y) >> raster->zoom;
        next = MIN(((row + 1) << raster->zoom) - top, end);
        shade_band(raster, (Band){block, cells + y, y, next - y}, left, row);
    }
}

static void paint_block(const PlacedRaster *view, const Block *block) {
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

void raster_add_block(void *placed_raster, const Block *block) {
    const PlacedRaster *view = placed_raster;
    (view->raster.shares && view->raster.zoom ? shade_block : paint_block)(view, block);
}
