/* Batches and bitmaps, with each allocation failed in turn. */
#include "tests/failures.h"

enum { WIDTH = 70, HEIGHT = 9, GRIDS = 5 };

static uint8_t *some_cells(int states) {
    static uint8_t cells[GRIDS * WIDTH * HEIGHT];
    for (size_t at = 0; at < sizeof cells; at++)
        cells[at] = scramble(at) % states;
    return cells;
}

static uint64_t use_batches(void) {
    Stepper *stepper;
    Batch *batch;
    uint8_t *cells = some_cells(2);
    REMAKE(stepper, life_stepper());
    Grid grid = {WIDTH, HEIGHT, .wraps = true, .mirror_x = true};
    REMAKE(batch, batch_new(stepper, &grid, GRIDS, 1));
    RETRY(batch_set_rules(batch, (uint32_t[GRIDS]){06010, 06110, 4, 0777, 9}));
    CHECK(batch_load(batch, 0, GRIDS, cells));
    batch_run(batch, 5, 1, cells, NULL, GRIDS);
    batch_free(batch), stepper_free(stepper);
    return pool_hash(cells, GRIDS * WIDTH * HEIGHT / 8 * 8);
}

/* Frees the stepper, which has three states. */
static uint64_t step_batch(Stepper *stepper) {
    Batch *batch;
    uint8_t *cells = some_cells(3);
    REMAKE(batch, batch_new(stepper, &(Grid){.width = WIDTH, .height = HEIGHT}, GRIDS, 1));
    CHECK(batch_load(batch, 0, GRIDS, cells));
    batch_run(batch, 3, 1, cells, NULL, GRIDS);
    batch_free(batch), stepper_free(stepper);
    return pool_hash(cells, GRIDS * WIDTH * HEIGHT / 8 * 8);
}

static uint64_t use_other_rules(void) {
    const int16_t weights[25] = {1, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    const Counts counts = {(int32_t[]){4, 9}, 1};
    const uint32_t entries[] = {1, 2, 1, 0, 2, 1, 1, 1, 0};
    Stepper *stepper;
    REMAKE(stepper, stepper_from_weights(3, 2, weights, NULL, counts, counts));
    uint64_t result = step_batch(stepper);
    REMAKE(stepper, stepper_from_diagram(0, 3, (uint8_t[]){8, 4}, 2, entries, 3));
    return result + step_batch(stepper);
}

static uint64_t use_bitmaps(void) {
    Stepper *stepper;
    Bitmap *bitmap;
    Tree *trees[3];
    Flat *flat;
    int64_t origin[2];
    Grid grid = {WIDTH, GRIDS * HEIGHT, .wraps = true};
    REMAKE(bitmap, bitmap_from_array(some_cells(5), grid.width, grid.height, &(int){0}));
    REMAKE(trees[0], bitmap_to_tree(bitmap));
    REMAKE(trees[1], tree_select(trees[0], (bool[256]){[1] = true, [3] = true}));
    REMAKE(trees[2], tree_fold(trees[1], -9, 20, &grid, origin));
    REMAKE(stepper, life_stepper());
    RETRY(dense_new(stepper, &grid, PLENTY, &flat));
    RETRY(flat_paste_tree(flat, trees[2], origin[0], origin[1], PASTE_OR));
    RETRY(flat_paste_bitmap(flat, bitmap, 0, 0, PASTE_ERASE));
    uint8_t states[8 * 8];
    Bitmap *part;
    RETRY(flat_to_array(flat, (Box){3, 2, 8, 8}, states));
    REMAKE(part, bitmap_from_tree(trees[0], (Box){-3, 2, 70, 8}));
    uint64_t result = digest(trees[2]) + flat_population(flat) + bitmap_population(part) +
                      pool_hash(states, sizeof states);
    bitmap_free(part);
    for (int at = 0; at < 3; at++)
        tree_free(trees[at]);
    bitmap_free(bitmap), flat_free(flat), stepper_free(stepper);
    return result;
}

int main(void) {
    fail_each_allocation("batches", use_batches);
    fail_each_allocation("batches of other rules", use_other_rules);
    fail_each_allocation("bitmaps", use_bitmaps);
    return 0;
}
