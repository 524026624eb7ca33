/* A batch gives the same frames on any number of threads. */
#include "tests/support.h"

enum { SIDE = 50, GRIDS = 1500, FRAMES = 2, CELLS = GRIDS * SIDE * SIDE };

static uint64_t recorded(const Stepper *stepper, const uint8_t *start, int threads) {
    static uint8_t frames[FRAMES * CELLS];
    static int64_t populations[FRAMES * GRIDS];
    Batch *batch;
    CHECK((batch = batch_new(stepper, &(Grid){SIDE, SIDE, .wraps = true}, GRIDS, threads)));
    CHECK(batch_load(batch, 0, GRIDS, start));
    batch_run(batch, 3, FRAMES, frames, populations, GRIDS);
    batch_free(batch);
    return pool_hash(frames, sizeof frames) + pool_hash(populations, sizeof populations);
}

int main(void) {
    static uint8_t start[CELLS];
    for (size_t at = 0; at < CELLS; at++)
        start[at] = scramble(at) & 1;
    Stepper *stepper = life_stepper();
    CHECK(recorded(stepper, start, 4) == recorded(stepper, start, 1));
    stepper_free(stepper);
    puts("batch threads: ok");
    return 0;
}
