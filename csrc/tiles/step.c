/* Choosing the next round, and getting the tiles ready for it. */
#include "tiles/tiles.h"

enum { LEAST_TO_LIFT = 8 }; /* generations still to step */

static int generations_for_round(const Tiles *tiles, uint64_t most) {
    if (tiles->period == 6)
        return 3;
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

/* While every tile sleeps: whole periods, short of the end and of any glider's landing. */
static uint64_t generations_to_skip(const Tiles *tiles, uint64_t most) {
    uint64_t safe = tiles->flock.count ? tiles->flock.safe_until - tiles->flat.generation : most;
    return MIN(most - MIN(most, 4), safe) / tiles->period * tiles->period;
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
    uint64_t idle = tiles->awake.count ? 0 : generations_to_skip(tiles, most);
    if (idle) {
        flat->generation += idle;
        return STATUS_OK;
    }
    tiles_choose_period(tiles, most);
    tiles_begin_round(tiles, generations_for_round(tiles, most), most, slice);
    return tiles_finish_round(tiles, slice);
}
