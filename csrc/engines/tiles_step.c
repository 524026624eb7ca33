/* A round: visit every tile that is awake, in parallel, then commit them all at once. */
#include "engines/tiles.h"

enum { WIDE_CELL_WORK = 50, LEAST_TO_LIFT = NARROW_HALO };

typedef struct {
    Tiles *tiles;
    int generations;
} Round;

static void visit_narrow_batch(void *context, size_t batch, int worker) {
    (void)worker;
    const Round *round = context;
    const TileList *awake = &round->tiles->awake;
    size_t first = batch * NARROW_BATCH;
    tiles_visit_narrow(round->tiles, awake->numbers + first,
                       MIN(NARROW_BATCH, awake->count - first), round->generations);
}

static void visit_wide_tile(void *context, size_t at, int worker) {
    Tiles *tiles = ((const Round *)context)->tiles;
    tiles_visit_wide(tiles, tiles->awake.numbers[at], &tiles->counters[worker]);
}

static Status visit_all(Tiles *tiles, int generations, uint64_t most, Slice *slice) {
    const Stepper *stepper = tiles->flat.stepper;
    bool narrow = stepper->range == 1;
    double work = (double)tiles->flat.activity * (narrow ? 2 : WIDE_CELL_WORK);
    slice_recruit(slice, work * generations, work * most);
    for (int worker = 0; !narrow && worker <= slice->team.helper_count; worker++)
        if (!tiles->counters[worker].side &&
            !counter_init(&tiles->counters[worker], stepper, tiles->side))
            return STATUS_NO_MEMORY;

    Job job = {narrow ? visit_narrow_batch : visit_wide_tile, &(Round){tiles, generations},
               tiles->paused_generations == generations ? tiles->batches_done : 0,
               ceil_div(tiles->awake.count, narrow ? NARROW_BATCH : 1),
               !narrow || work > 2e8 ? slice->deadline : 0};
    tiles->batches_done = team_run(&slice->team, job);
    tiles->paused_generations = tiles->batches_done < job.count ? generations : 0;
    return tiles->paused_generations ? STATUS_PAUSED : STATUS_OK;
}

static Status commit(Tiles *tiles) {
    for (size_t at = 0; at < tiles->awake.count; at++) {
        Status status = tiles_spread(tiles, tiles->awake.numbers[at], false);
        if (status)
            return status;
    }
    TileList visited = tiles->awake;
    tiles->awake = (TileList){tiles->visited.numbers, 0};
    tiles->visited = visited;
    tiles->edge_awake = false;
    for (size_t at = 0; at < visited.count; at++) {
        Tile *tile = tile_at(tiles, visited.numbers[at]);
        tile->bank = !tile->bank;
        tile->edited = false;
        tile->stirred = (Rows){0};
        tile->population[0] = tile->population[1] = 0;
    }
    for (size_t at = 0; at < visited.count; at++)
        tiles_spread(tiles, visited.numbers[at], true);
    return STATUS_OK;
}

Status tiles_step(Flat *flat, uint64_t most, Slice *slice) {
    Tiles *tiles = (Tiles *)flat;
    Flock *flock = &tiles->flock;
    /* Lifting gliders pays only on a long step, and once they are up they must be watched. */
    if (flat->generation >= flock->next_review && (flock->count || most >= LEAST_TO_LIFT)) {
        Status status = flock_review(tiles);
        if (status)
            return status;
    }
    if (flock->count)
        most = MIN(most, flock->next_review - flat->generation);
    flat->activity = tiles->awake.count * tiles->side * tiles->side;
    if (!tiles->awake.count) {
        flat->generation += most;
        return STATUS_OK;
    }
    /* A halo across an edge would not follow the rule by itself, so edges go one at a time. */
    int generations = flat->stepper->range > 1 || tiles->edge_awake ? 1 : MIN(most, NARROW_HALO);
    Status status = visit_all(tiles, generations, most, slice);
    if (!status)
        status = commit(tiles);
    if (!status)
        flat->generation += generations;
    uint32_t count = tiles->pool.count;
    if (status == STATUS_OVER_BUDGET || (!status && count >= tiles->sweep_at))
        tiles_sweep(tiles);
    /* If a sweep has made real room, try the round again. */
    return status == STATUS_OVER_BUDGET && tiles->pool.count < count - count / 4 ? STATUS_PAUSED
                                                                                 : status;
}
