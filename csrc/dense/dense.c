/* Making dense grids, and what can be read from their rows as they are. */
#include "dense/dense.h"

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

static uint64_t dense_population(Flat *flat) {
    const Dense *dense = (const Dense *)flat;
    int64_t words = dense_row_words(dense);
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
            for (int64_t at = 0; at < dense_row_words(dense); at += 2) {
                salt += 0x9e3779b97f4a7c15u;
                hash += mix((row[at] & dense->on_grid[at]) ^ salt,
                            (row[at + 1] & dense->on_grid[at + 1]) ^ salt * 0xbf58476d1ce4e5b9u);
            }
        }
    return hash;
}

static const FlatMethods DENSE_METHODS = {
    .free = dense_free,
    .step = dense_step,
    .state_at = dense_state_at,
    .set_state = dense_set_state,
    .scan = dense_scan,
    .population = dense_population,
    .quick_hash = dense_quick_hash,
    .paste = dense_paste,
};

const Dense *as_dense(const Flat *flat) {
    return flat->methods == &DENSE_METHODS ? (const Dense *)flat : NULL;
}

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

/* Two buffers, a strip of each plane and one of columns, the mask row, and room to align them. */
static double bytes_for(const Dense *plan) {
    int planes = plan->flat.stepper->planes;
    double rows = planes * (2 * (plan->flat.grid.height + 2.0) + BLOCK_SIDE) + BLOCK_SIDE + 2;
    return rows * plan->layout.pitch * sizeof(uint64_t) + MAX_VECTOR_BYTES;
}

/* Only circuits are faster on rows than on squares, and a tall thin grid would be nearly all
 * ghosts. */
static bool suits_tiles(const Stepper *stepper, const Grid *grid) {
    return stepper->method != METHOD_CIRCUIT || (grid->width <= 20 && grid->height > 1 << 16);
}

double dense_bytes(const Stepper *stepper, const Grid *grid) {
    if (suits_tiles(stepper, grid))
        return tiles_covering_bytes(stepper, grid);
    Dense plan = plan_for(stepper, grid);
    return bytes_for(&plan);
}

static Dense *allocate(Dense plan) {
    size_t bytes = bytes_for(&plan), pitch = plan.layout.pitch;
    Dense *dense = malloc(sizeof *dense);
    plan.memory = dense ? calloc(bytes, 1) : NULL;
    if (!plan.memory) {
        free(dense);
        return NULL;
    }
    prefer_huge_pages(plan.memory, bytes);
    int planes = plan.flat.stepper->planes;
    uint64_t *words = vector_aligned(plan.memory);
    for (int buffer = 0; buffer < 2; buffer++, words += planes * plan.layout.plane_stride)
        plan.buffers[buffer] = words + pitch + plan.lanes;
    plan.on_grid = words;
    plan.columns = plan.on_grid + pitch;
    plan.strip = plan.columns + BLOCK_SIDE * pitch;
    for (int64_t x = 0; x < dense_row_words(&plan); x++)
        plan.on_grid[dense_slot(&plan, x).word] =
            low_bits(ceil_div(plan.flat.grid.width - x, dense_row_words(&plan)));
    plan.short_rows = (ShortRows){plan.flat.grid.width, dense_row_words(&plan), pitch, {0}, {0}};
    for (int x = 0; plan.short_rows.words <= SHORT_ROW_WORDS && x < 16 * plan.short_rows.words;
         x++) {
        Slot slot = dense_slot(&plan, x);
        plan.short_rows.bytes[x] = 2 * slot.word + slot.bit / 8;
        plan.short_rows.bits[x] = 1 << slot.bit % 8;
    }
    plan.flat.bytes = bytes;
    plan.flat.activity = plan.flat.grid.width * plan.flat.grid.height;
    *dense = plan;
    return dense;
}

Status dense_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made) {
    if (suits_tiles(stepper, grid))
        return tiles_new_covering(stepper, grid, budget, made);
    if (dense_bytes(stepper, grid) > budget)
        return STATUS_OVER_BUDGET;
    *made = (Flat *)allocate(plan_for(stepper, grid));
    return *made ? STATUS_OK : STATUS_NO_MEMORY;
}
