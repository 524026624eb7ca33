/* Making dense grids, and what can be read from their rows as they are. */
#include "dense/dense.h"
#include "tiles/tiles.h"

int dense_state_at(const Flat *flat, int64_t x, int64_t y) {
    const Dense *dense = (const Dense *)flat;
    Slot slot = dense_slot(dense, x);
    return planes_state(dense_row(dense, 0, y) + slot.word, dense->layout.plane_stride,
                        flat->stepper->planes, slot.bit);
}

Status dense_set_state(Flat *flat, int64_t x, int64_t y, int state) {
    Dense *dense = (Dense *)flat;
    Slot slot = dense_slot(dense, x);
    planes_set_state(dense_row(dense, 0, y) + slot.word, dense->layout.plane_stride,
                     flat->stepper->planes, slot.bit, state);
    dense->sealed = false;
    return STATUS_OK;
}

uint64_t dense_population(Flat *flat) {
    const Dense *dense = (const Dense *)flat;
    int64_t words = dense_row_words(dense);
    uint64_t population = 0;
    for (int64_t y = 0; y < flat->grid.height; y++)
        population += count_occupied(dense_row(dense, 0, y), dense->on_grid, words,
                                     dense->layout.plane_stride, flat->stepper->planes);
    return population;
}

uint64_t dense_quick_hash(const Flat *flat) {
    const Dense *dense = (const Dense *)flat;
    uint64_t hash = 0, salt = 0;
    for (int plane = 0; plane < flat->stepper->planes; plane++)
        for (int64_t y = 0; y < flat->grid.height; y++) {
            const uint64_t *row = dense_row(dense, 0, y) + plane * dense->layout.plane_stride;
            for (int64_t at = 0; at < dense_row_words(dense); at += 2) {
                salt += 0x9e3779b97f4a7c15u;
                hash += mix((row[at] & dense->on_grid[at]) ^ salt,
                            (row[at + 1] & dense->on_grid[at + 1]) ^ salt * 0xbf58476d1ce4e5b9u);
            }
        }
    return hash;
}

static RowLayout layout_for(const Stepper *stepper, const Grid *grid) {
    int64_t lanes = stepper->kernel->lanes, vectors = ceil_div(grid->width, 64 * lanes);
    size_t pitch = (vectors + 2) * lanes;
    return (RowLayout){vectors, pitch, pitch * (grid->height + 2), .wraps = grid->wraps};
}

/* Only circuits are faster on rows than on squares, and a tall thin grid would be nearly all
 * ghosts. */
static bool suits_tiles(const Stepper *stepper, const Grid *grid) {
    return stepper->method != METHOD_CIRCUIT || (grid->width <= 20 && grid->height > 1 << 16);
}

double dense_bytes(const Stepper *stepper, const Grid *grid) {
    if (suits_tiles(stepper, grid))
        return tiles_covering_bytes(stepper, grid);
    /* Two buffers, a strip of each plane and one of columns, the mask row, and room to align them.
     */
    double rows = stepper->planes * (2 * (grid->height + 2.0) + BLOCK_SIDE) + BLOCK_SIDE + 2;
    return rows * layout_for(stepper, grid).pitch * sizeof(uint64_t) + MAX_VECTOR_BYTES;
}

/* Shares out the memory that follows it, and finds where a row's cells are. */
static void lay_out(Dense *dense) {
    RowLayout *layout = &dense->layout;
    int64_t width = dense->flat.grid.width, row_words = dense_row_words(dense);
    uint64_t *words = vector_aligned(dense + 1);
    for (int buffer = 0; buffer < 2;
         buffer++, words += dense->flat.stepper->planes * layout->plane_stride)
        dense->buffers[buffer] = words + layout->pitch + dense->lanes;
    dense->on_grid = words;
    dense->columns = dense->on_grid + layout->pitch;
    dense->strip = dense->columns + BLOCK_SIDE * layout->pitch;
    Slot last = dense_slot(dense, width - 1), beyond = dense_slot(dense, width);
    layout->last_word = last.word, layout->last_bit = last.bit;
    layout->beyond_word = beyond.word, layout->beyond_mask = shifted(1, beyond.bit);
    for (int64_t x = 0; x < row_words; x++)
        dense->on_grid[dense_slot(dense, x).word] = low_bits(ceil_div(width - x, row_words));
    dense->short_rows = (ShortRows){width, row_words, layout->pitch, {0}, {0}};
    for (int x = 0; row_words <= SHORT_ROW_WORDS && x < 16 * row_words; x++) {
        Slot slot = dense_slot(dense, x);
        dense->short_rows.bytes[x] = 2 * slot.word + slot.bit / 8;
        dense->short_rows.bits[x] = 1 << slot.bit % 8;
    }
}

Status dense_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made) {
    double bytes = dense_bytes(stepper, grid);
    if (bytes > budget)
        return STATUS_OVER_BUDGET;
    if (suits_tiles(stepper, grid))
        return tiles_new_covering(stepper, grid, budget, made);
    Dense *dense = calloc(1, sizeof *dense + bytes);
    if (!dense)
        return STATUS_NO_MEMORY;
    prefer_huge_pages(dense, bytes);
    dense->flat = (Flat){false, stepper, *grid, 0, grid->width * grid->height, bytes};
    dense->layout = layout_for(stepper, grid), dense->lanes = stepper->kernel->lanes;
    lay_out(dense);
    *made = &dense->flat;
    return STATUS_OK;
}
