/* Making dense grids, and getting cells in and out of them. */
#include "engines/dense.h"
#include "base/system.h"
#include "engines/tiles.h"
#include <stdlib.h>

static int64_t row_words(const Dense *dense) { return dense->layout.vectors * dense->lanes; }

static void dense_free(Flat *flat) {
    free(((Dense *)flat)->memory);
    free(flat);
}

static int dense_state_at(const Flat *flat, int64_t x, int64_t y) {
    const Dense *dense = (const Dense *)flat;
    Slot slot = dense_slot(dense, x);
    return planes_state(dense_row(dense, 0, y) + slot.word, dense->layout.plane_stride,
                        flat->stepper->planes, slot.bit);
}

static Status dense_set_state(Flat *flat, int64_t x, int64_t y, int state) {
    Dense *dense = (Dense *)flat;
    Slot slot = dense_slot(dense, x);
    planes_set_state(dense_row(dense, 0, y) + slot.word, dense->layout.plane_stride,
                     flat->stepper->planes, slot.bit, state);
    dense->sealed = false;
    return STATUS_OK;
}

/* Rows and blocks deal their cells out differently, but both are a transposition away from plain
 * columns. So cells pass through `columns`, up to 64 rows at a time. */

static void exchange_columns(const Dense *dense, int64_t top, int height, bool into_rows) {
    int64_t words = row_words(dense), pitch = dense->layout.pitch;
    for (int plane = 0; plane < dense->flat.stepper->planes; plane++)
        for (int64_t x = 0; x < words; x++) {
            uint64_t *column = dense->columns + plane * 64 * words + x, square[64] = {0};
            uint64_t *word = dense_row(dense, 0, top) + plane * dense->layout.plane_stride +
                             dense_slot(dense, x).word;
            for (int at = 0; at < (into_rows ? 64 : height); at++)
                square[at] = into_rows ? column[at * words] : word[at * pitch];
            transpose_bits(square);
            for (int at = 0; at < (into_rows ? height : 64); at++)
                *(into_rows ? &word[at * pitch] : &column[at * words]) = square[at];
        }
}

static void dense_scan(const Flat *flat, Box region, BlockVisitor visit, void *context) {
    const Dense *dense = (const Dense *)flat;
    int planes = flat->stepper->planes;
    int64_t right = MIN(region.x + region.width, flat->grid.width);
    int64_t bottom = MIN(region.y + region.height, flat->grid.height);
    for (int64_t top = MAX(region.y, 0); top < bottom; top += BLOCK_SIDE) {
        int height = MIN(BLOCK_SIDE, bottom - top);
        exchange_columns(dense, top, height, false);
        for (int64_t left = MAX(region.x, 0) & -BLOCK_SIDE; left < right; left += BLOCK_SIDE) {
            uint64_t rows[MAX_PLANES][BLOCK_SIDE];
            for (int plane = 0; plane < planes; plane++) {
                const uint64_t *columns = dense->columns + plane * 64 * row_words(dense) + left;
                for (int x = 0; x < BLOCK_SIDE; x++)
                    rows[plane][x] = left + x < right ? columns[x] : 0;
                transpose_bits(rows[plane]);
            }
            visit(context, &(Block){left, top, height, planes, (uint64_t *)rows, BLOCK_SIDE});
        }
    }
}

typedef struct {
    Dense *dense;
    int64_t x, y;
} Loading;

static Status load_strip(void *context, const Block *blocks, size_t count) {
    const Loading *loading = context;
    const Dense *dense = loading->dense;
    int planes = dense->flat.stepper->planes;
    int64_t plane_columns = 64 * row_words(dense), top = loading->y + blocks->y;
    int above_grid = MAX(-top, 0);
    memset(dense->columns, 0, planes * plane_columns * sizeof *dense->columns);
    for (const Block *block = blocks; block < blocks + count; block++)
        for (int plane = 0; plane < MIN(planes, block->planes); plane++) {
            uint64_t square[64];
            memcpy(square, block->rows + plane * block->plane_stride, sizeof square);
            transpose_bits(square);
            int64_t left = loading->x + block->x;
            for (int64_t x = MAX(-left, 0); x < MIN(64, plane_columns - left); x++)
                dense->columns[plane * plane_columns + left + x] = square[x] >> above_grid;
        }
    int height = MIN(BLOCK_SIDE, dense->flat.grid.height - top) - above_grid;
    exchange_columns(dense, top + above_grid, height, true);
    return STATUS_OK;
}

static Status dense_load(Flat *flat, const Tree *tree, int64_t x, int64_t y) {
    return tree_strips(tree, load_strip, &(Loading){(Dense *)flat, x, y});
}

static uint64_t dense_population(Flat *flat) {
    const Dense *dense = (const Dense *)flat;
    int64_t words = row_words(dense);
    uint64_t population = 0;
    for (int64_t y = 0; y < flat->grid.height; y++)
        population += count_occupied(dense_row(dense, 0, y), dense->on_grid, words,
                                     dense->layout.plane_stride, flat->stepper->planes);
    return population;
}

static uint64_t dense_quick_hash(const Flat *flat) {
    const Dense *dense = (const Dense *)flat;
    uint64_t hash = 0, salt = 0;
    for (int plane = 0; plane < flat->stepper->planes; plane++)
        for (int64_t y = 0; y < flat->grid.height; y++) {
            const uint64_t *row = dense_row(dense, 0, y) + plane * dense->layout.plane_stride;
            for (int64_t at = 0; at < row_words(dense); at += 2) {
                salt += 0x9e3779b97f4a7c15u;
                hash += mix((row[at] & dense->on_grid[at]) ^ salt,
                            (row[at + 1] & dense->on_grid[at + 1]) ^ salt * 0xbf58476d1ce4e5b9u);
            }
        }
    return hash;
}

static const FlatMethods DENSE_METHODS = {dense_free,       dense_load,       dense_step,
                                          dense_state_at,   dense_set_state,  dense_scan,
                                          dense_population, dense_quick_hash, NULL};

static void lay_out(Dense *dense) {
    const Grid *grid = &dense->flat.grid;
    RowLayout *layout = &dense->layout;
    layout->vectors = ceil_div(grid->width, 64 * dense->lanes);
    layout->pitch = (layout->vectors + 2) * dense->lanes;
    layout->plane_stride = layout->pitch * (grid->height + 2);
    Slot last = dense_slot(dense, grid->width - 1), beyond = dense_slot(dense, grid->width);
    layout->last_word = last.word, layout->last_bit = last.bit;
    layout->beyond_word = beyond.word, layout->beyond_mask = shifted(1, beyond.bit);
    layout->wraps = grid->wraps;
}

static Dense plan_for(const Stepper *stepper, const Grid *grid) {
    Dense plan = {.flat = {&DENSE_METHODS, stepper, *grid}, .lanes = stepper->kernel->lanes};
    lay_out(&plan);
    return plan;
}

double dense_bytes(const Stepper *stepper, const Grid *grid) {
    if (stepper->range > 1)
        return (grid->width + 96.0) * (grid->height + 96.0) * stepper->planes / 2;
    /* Two buffers, the scratch columns, the mask row, and room to align them. */
    double rows = stepper->planes * (2 * (grid->height + 2.0) + 64) + 2;
    return rows * plan_for(stepper, grid).layout.pitch * sizeof(uint64_t) + MAX_VECTOR_BYTES;
}

Status dense_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made) {
    if (stepper->range > 1) /* the counting kernel works on squares, so cover the grid in them */
        return tiles_new_covering(stepper, grid, budget, made);
    Dense plan = plan_for(stepper, grid);
    double bytes = dense_bytes(stepper, grid);
    if (bytes > budget)
        return STATUS_OVER_BUDGET;
    Dense *dense = malloc(sizeof *dense);
    plan.memory = dense ? calloc(bytes, 1) : NULL;
    if (!plan.memory) {
        free(dense);
        return STATUS_NO_MEMORY;
    }
    prefer_huge_pages(plan.memory, bytes);
    size_t buffer_words = stepper->planes * plan.layout.plane_stride;
    uint64_t *words = (uint64_t *)(((uintptr_t)plan.memory + MAX_VECTOR_BYTES) & -MAX_VECTOR_BYTES);
    for (int buffer = 0; buffer < 2; buffer++, words += buffer_words)
        plan.buffers[buffer] = words + plan.layout.pitch + plan.lanes;
    plan.on_grid = words;
    plan.columns = words + plan.layout.pitch;
    for (int64_t x = 0; x < row_words(&plan); x++)
        plan.on_grid[dense_slot(&plan, x).word] =
            low_bits(ceil_div(grid->width - x, row_words(&plan)));
    plan.flat.activity = grid->width * grid->height;
    *dense = plan;
    *made = &dense->flat;
    return STATUS_OK;
}
