/* Choosing the next round, and getting the tiles ready for it. */
#include "tiles/tiles.h"

enum { LEAST_TO_LIFT = 8, LEAST_FOR_PERIOD_4 = 128 }; /* generations still to step */

/* Life leaves almost nothing of period 4, and changes cover less ground with a period of 2. */
static bool gains_by_period_4(const Tiles *tiles) {
    const Flat *flat = &tiles->flat;
    return flat->stepper->method == METHOD_CIRCUIT && flat->stepper->circuit != CIRCUIT_LIFE &&
           edges_allow_long_rounds(tiles);
}

/* The period goes back to 2 a round before it must, in which most tiles fall asleep again. */
static void choose_period(Tiles *tiles, uint64_t most) {
    if (tiles->period == 4 && most < 8 && most != 4) {
        tiles_wake_stale(tiles);
        tiles->period = 2;
    } else if (most >= LEAST_FOR_PERIOD_4 && gains_by_period_4(tiles)) {
        tiles->period = 4;
    }
}

static int generations_for_round(const Tiles *tiles, uint64_t most) {
    int generations = MIN(most, (uint64_t)tiles->layout.most_generations) & ~1;
    if (has_edges(&tiles->flat.grid) && !edges_allow_long_rounds(tiles))
        for (size_t at = 0; generations && at < tiles->awake.count; at++)
            if (tiles->states[tiles->awake.numbers[at]].marks & MARK_AT_EDGE)
                generations = 0;
    return MAX(generations, 1);
}

/* Brings up to date which tiles exist and which are awake. */
static Status prepare(Tiles *tiles, uint64_t most, double deadline) {
    Status status = flock_review(tiles, most >= LEAST_TO_LIFT);
    if (!status)
        status = tiles_spread(tiles, deadline);
    uint32_t count = tiles->pool.count;
    if (!status && !tiles->sweep_at) /* nothing has had time to die */
        tiles->sweep_at = count + count / 2;
    else if (status == STATUS_OVER_BUDGET || (!status && count > tiles->sweep_at))
        tiles_sweep(tiles);
    /* If a sweep has made room, try again. */
    return status == STATUS_OVER_BUDGET && tiles->pool.count < count ? STATUS_PAUSED : status;
}

Status tiles_step(Flat *flat, uint64_t most, Slice *slice) {
    Tiles *tiles = (Tiles *)flat;
    if ((uint64_t)tiles->round.generations > most)
        tiles_cancel_round(tiles);
    if (tiles->round.generations)
        return tiles_finish_round(tiles, slice);
    Status status = prepare(tiles, most, slice->deadline);
    if (status)
        return status;
    flat->activity = tiles->awake.count * tiles->layout.width * tiles->layout.height;
    if (!tiles->awake.count && most >= 8) {
        uint64_t safe = tiles->flock.count ? tiles->flock.safe_until - flat->generation : most;
        flat->generation += MIN(most - 4, safe) / 4 * 4;
        return STATUS_OK;
    }
    choose_period(tiles, most);
    tiles_begin_round(tiles, generations_for_round(tiles, most), most, slice);
    return tiles_finish_round(tiles, slice);
}
