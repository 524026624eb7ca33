/* A round: visit every tile that is awake, in parallel, then commit them all at once. */
#include "tiles/tiles.h"

enum { LEAST_TO_LIFT = 8, LEAST_FOR_PERIOD_4 = 128, LEAST_PER_BATCH = 16, BATCHES_PER_THREAD = 4 };
/* In cell steps of Life. A round with more work than this watches the clock. */
static const double LONG_ROUND = 2e8;

void tiles_visit(Tiles *tiles, Visit *visits, int count, int generations, int worker) {
    Method method = tiles->flat.stepper->method;
    if (method == METHOD_CIRCUIT)
        tiles_visit_circuit(tiles, visits, count, generations);
    for (int at = 0; method == METHOD_STATES && at < count; at++)
        tiles_visit_states(tiles, visits + at, generations);
    for (int at = 0; method == METHOD_COUNTING && at < count; at++)
        tiles_visit_counting(tiles, visits + at, &tiles->rooms[worker]);
}

static void visit_batch(void *context, size_t batch, int worker) {
    Tiles *tiles = context;
    const Round *round = &tiles->round;
    size_t first = batch * round->batch_size;
    tiles_visit(tiles, round->visits + first, MIN(round->batch_size, round->count - first),
                round->generations, worker);
}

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

/* Turns the tiles that are awake into the visits of a round. */
static void begin_round(Tiles *tiles, uint64_t most) {
    Round *round = &tiles->round;
    TileState *states = tiles->states;
    Visit *visits = round->visits;
    size_t count = tiles->awake.count;
    int marks = 0;
    for (size_t at = 0; at < count; at++) {
        uint32_t number = tiles->awake.numbers[at];
        visits[at] = (Visit){number, states[number].stirred, .bands = states[number].stirred};
        marks |= states[number].marks;
    }
    int generations = MIN(most, (uint64_t)tiles->layout.most_generations) & ~1;
    if (!generations || (marks & MARK_AT_EDGE && !edges_allow_long_rounds(tiles))) {
        const TileList *stale = &tiles->lists[LIST_STALE];
        for (size_t at = 0; at < stale->count; at++)
            if (!states[stale->numbers[at]].stirred)
                visits[count++] = (Visit){.number = stale->numbers[at]};
        for (size_t at = 0; stale->count && at < count; at++)
            if (states[visits[at].number].marks & MARK_STALE)
                visits[at].bands = all_bands(&tiles->layout);
        generations = 1;
    }
    for (size_t at = 0; at < tiles->awake.count; at++)
        states[visits[at].number].stirred = 0;
    tiles->awake.count = 0;
    *round = (Round){generations, visits, .count = count};
}

/* Circuits step many tiles at once, and do it best with many to choose from. */
static size_t batch_size(const Tiles *tiles, int threads) {
    if (tiles->flat.stepper->method != METHOD_CIRCUIT)
        return tiles->flat.stepper->method == METHOD_STATES ? 4 : 1;
    size_t share =
        threads == 1 ? MOST_PER_BATCH : tiles->round.count / threads / BATCHES_PER_THREAD;
    return MIN(MAX(share / LEAST_PER_BATCH, 1) * LEAST_PER_BATCH, MOST_PER_BATCH);
}

static Status finish_round(Tiles *tiles, uint64_t most, Slice *slice) {
    const Stepper *stepper = tiles->flat.stepper;
    const Layout *layout = &tiles->layout;
    Round *round = &tiles->round;
    double work = (double)round->count * layout->width * layout->height * (1 + stepper->cost);
    slice_recruit(slice, work * round->generations, work * most);
    int threads = 1 + slice->team.helper_count;
    for (int worker = 0; stepper->method == METHOD_COUNTING && worker < threads; worker++)
        if (!counting_room_prepare(&tiles->rooms[worker], tiles))
            return STATUS_NO_MEMORY;

    if (!round->batches_done)
        round->batch_size = batch_size(tiles, threads);
    Job job = {visit_batch, tiles, round->batches_done, ceil_div(round->count, round->batch_size),
               work * round->generations > LONG_ROUND ? slice->deadline : 0};
    round->batches_done = team_run(&slice->team, job);
    if (round->batches_done < job.count)
        return STATUS_PAUSED;
    tiles_commit_round(tiles);
    return STATUS_OK;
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
    /* If a sweep has made real room, try again. */
    return status == STATUS_OVER_BUDGET && tiles->pool.count < count - count / 8 ? STATUS_PAUSED
                                                                                 : status;
}

Status tiles_step(Flat *flat, uint64_t most, Slice *slice) {
    Tiles *tiles = (Tiles *)flat;
    if ((uint64_t)tiles->round.generations > most)
        tiles_cancel_round(tiles);
    if (tiles->round.generations)
        return finish_round(tiles, most, slice);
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
    begin_round(tiles, most);
    return finish_round(tiles, most, slice);
}
