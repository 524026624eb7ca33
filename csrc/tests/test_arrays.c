/* Batches, bitmaps and the dense engine's arrays, on every kernel, against the tiled engine. Each
 * array has exactly its own size, so that the sanitizer sees any overrun. */
#include "tests/support.h"

enum { ROUNDS = 36, GENERATIONS = 3 };

static uint8_t *random_states(size_t count, int states) {
    uint8_t *cells = malloc(count);
    CHECK(cells);
    for (size_t at = 0; at < count; at++)
        cells[at] = random_below(4) ? random_below(2) : random_below(states);
    return cells;
}

static Flat *pasted(const Stepper *stepper, const Grid *grid, const uint8_t *cells, bool tiled) {
    Flat *flat;
    CHECK(!(tiled ? tiles_new : dense_new)(stepper, grid, PLENTY, &flat));
    if (tiled || !dense_from_array(flat, 0, grid->height, cells)) {
        Bitmap *bitmap = bitmap_from_array(cells, grid->width, grid->height, &(int){0});
        CHECK(bitmap && !flat_paste_bitmap(flat, bitmap, 0, 0, PASTE_XOR));
        bitmap_free(bitmap);
    }
    return flat;
}

static void check_grid(const Stepper *stepper, const Grid *grid, const uint8_t *start,
                       const uint8_t *end, int64_t population) {
    size_t area = grid->width * grid->height;
    for (int tiled = 0; tiled < 2; tiled++) {
        Flat *flat = pasted(stepper, grid, start, tiled);
        int64_t counts[2];
        Recording recording = {.every = GENERATIONS, .count = 2, .stride = 1, counts};
        recording.states = malloc(2 * area);
        recording.box = (Box){0, 0, grid->width, grid->height};
        CHECK(recording.states);
        while (recording.done < 2)
            CHECK(flat_record(flat, &recording, 1, 1) <= STATUS_PAUSED);
        CHECK(!memcmp(recording.states, start, area) &&
              !memcmp(recording.states + area, end, area));
        CHECK(counts[1] == population);
        free(recording.states), flat_free(flat);
    }
}

static void check_batch(int kernel, int round) {
    const int64_t widths[] = {1, 3, 17, 64, 130, 300, 700, 2700, 8300};
    Grid grid = {widths[round % 9], 1 + random_below(round % 9 < 5 ? 70 : 4),
                 .wraps = random_below(4)};
    grid.mirror_x = grid.wraps && round % 5 == 0, grid.mirror_y = grid.wraps && round % 7 == 0;
    size_t area = grid.width * grid.height, count = 1 + random_below(MIN(600, 60000 / area));
    int states = round % 4 == 3 ? 3 + random_below(254) : 2, birth = round % 4 ? 0154 : 8;
    uint8_t table[64];
    counting_table(table, 0757, birth, 12);
    Stepper *stepper = stepper_from_table(kernel, states, SHAPE_MOORE, table);
    uint8_t *start = random_states(count * area, states), *end = malloc(count * area);
    int64_t *populations = malloc(count * sizeof *populations);
    uint32_t *rules = malloc(count * sizeof *rules);
    Batch *batch;
    CHECK(stepper && end && populations && rules && (batch = batch_new(stepper, &grid, count, 1)));
    for (size_t at = 0; at < count; at++) /* the first and the last are checked */
        rules[at] = at % MAX(count - 1, 1) ? random_below(1 << 18) : birth | 12 << 9;
    CHECK(round % 4 != 2 || !batch_set_rules(batch, rules));
    CHECK(batch_load(batch, 0, count, start));
    /* Takes the last grid's cells out, and puts them back. */
    Box box = {0, 0, grid.width, grid.height};
    for (int turn = 0; turn < 2; turn++)
        batch_paste(batch, &(int64_t){count - 1}, 1, box, start + (count - 1) * area, 0, PASTE_XOR,
                    false);
    batch_run(batch, GENERATIONS, 1, NULL, populations, count);
    batch_store(batch, 0, count, end);
    for (size_t at = 0; at < count; at += MAX(count - 1, 1))
        check_grid(stepper, &grid, start + at * area, end + at * area, populations[at]);
    start[count * area - 1] = states;
    CHECK(states == 256 || !batch_load(batch, 0, count, start));
    batch_free(batch), stepper_free(stepper);
    free(start), free(end), free(populations), free(rules);
}

int main(void) {
    for (int kernel = 0; kernel_name(kernel); kernel++)
        for (int round = 0; round < ROUNDS; round++)
            check_batch(kernel, round);
    puts("arrays: ok");
    return 0;
}
