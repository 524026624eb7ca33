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
    Sweep *sweep = &tiles->sweep;
    Status status = sweep->next ? tiles_finish_sweep(tiles, deadline) : STATUS_OK;
    if (status)
        return status;
    if (!(status = flock_review(tiles, most >= LEAST_TO_LIFT)))
        status = tiles_spread(tiles, deadline);
    uint32_t count = tiles->pool.count;
    if (!status && !sweep->due_at) /* nothing has had time to die */
        sweep->due_at = count + count / 2;
    bool is_full = status == STATUS_OVER_BUDGET;
    if (tiles->covering || !(is_full || (!status && count > sweep->due_at)))
        return status;
    tiles_begin_sweep(tiles, is_full);
    status = tiles_finish_sweep(tiles, deadline);
    return is_full && !status ? STATUS_PAUSED : status; /* there is room now, so try again */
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
