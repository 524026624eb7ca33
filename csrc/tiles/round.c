/* A round: visit every tile that is awake, in parallel, then make the results the present.
 *
 * Every pass over the visits gives each thread the same share, and the awake list keeps its order
 * from round to round, so that a tile stays in one core's cache. Each round goes through a share in
 * the opposite direction to the last, and so starts with the tiles that are still cached. */
#include "tiles/tiles.h"

enum { LEAST_PER_BATCH = 16 }; /* of a circuit: the lanes of the widest kernel */
enum { STRIPS = 256, ROUNDS_PER_SORT = 32 };
/* In cell steps of Life. A round with more work than this watches the clock. */
static const double LONG_ROUND = 2e8;

/* What one thread's visits work in, which would be too much for a small stack. */
static void *new_workspace(const Tiles *tiles) {
    const Stepper *stepper = tiles->flat.stepper;
    return stepper->method == METHOD_COUNTING
               ? counter_new(stepper, tiles->layout.width)
               : malloc((3 * stepper->planes * STACK_ROWS + 1) * MAX_VECTOR_BYTES);
}

/* Cuts each thread's share into batches that get smaller, so that threads finish together. Circuits
 * step many tiles at once, and do it best with many to choose from. */
static void plan_batches(Round *round, Method method, size_t threads) {
    size_t least = method == METHOD_CIRCUIT ? LEAST_PER_BATCH : 1;
    size_t most = method == METHOD_CIRCUIT ? MOST_PER_BATCH : method == METHOD_STATES ? 8 : 1;
    size_t share = round->share = MAX(ceil_div(round->count, threads), 1);
    round->batch_count = round->batches_done = 0;
    for (size_t first = 0, size; first < round->count; first += size) {
        size_t left = MIN(share - first % share, round->count - first);
        size = threads == 1 ? most : MIN(MAX(left / 2 / least, 1) * least, most);
        size = MIN(size, left);
        round->batches[round->batch_count++] = (VisitBatch){first, size, 0, 0};
    }
}

static void for_each_share(Tiles *tiles, Team *team, Task task) {
    team_run(team, (Job){task, tiles, .count = ceil_div(tiles->round.count, tiles->round.share)});
}

/* Copies each tile's state to its visit, and clears it for the next round. */
static void begin_visits(void *context, size_t item, int worker) {
    (void)worker;
    const Tiles *tiles = context;
    size_t first = item * tiles->round.share;
    size_t end = MIN(first + tiles->round.share, tiles->round.count);
    int spent = MARK_EDITED | (tiles->round.generations == 1 ? MARK_STALE : 0);
    Bands all = all_bands(&tiles->layout);
    for (size_t at = first; at < end; at++) {
        uint32_t number = tiles->awake.numbers[first + end - 1 - at];
        TileState *state = &tiles->states[number];
        Bands bands = state->marks & spent & MARK_STALE ? all : state->stirred;
        tiles->round.visits[at] = (Visit){number, bands, {0}, state->stirred, state->marks};
        state->stirred = 0, state->marks &= ~spent;
    }
}

static void visit_batch(void *context, size_t item, int worker) {
    Tiles *tiles = context;
    VisitBatch *batch = &tiles->round.batches[item];
    Visit *visits = tiles->round.visits + batch->first;
    Method method = tiles->flat.stepper->method;
    if (method == METHOD_CIRCUIT)
        tiles_visit_circuit(tiles, visits, batch->count, tiles->workspaces[worker]);
    else if (method == METHOD_COUNTING) /* whose batches are of one */
        tiles_visit_counting(tiles, visits, tiles->workspaces[worker]);
    for (uint32_t at = 0; method == METHOD_STATES && at < batch->count; at++)
        tiles_visit_states(tiles, visits + at);
    spin_lock(&tiles->lists_locked);
    batch->first_woken = tiles->awake.count;
    tiles_wake_around(tiles, visits, batch->count);
    batch->woken_count = tiles->awake.count - batch->first_woken;
    spin_unlock(&tiles->lists_locked);
}

static void swap_slots(void *context, size_t item, int worker) {
    (void)worker;
    const Tiles *tiles = context;
    size_t first = item * tiles->round.share;
    size_t end = MIN(first + tiles->round.share, tiles->round.count);
    for (size_t at = first; at < end; at++)
        tiles->states[tiles->round.visits[at].number].even_slot ^= 1;
}

static void order_awake_list(Tiles *tiles) {
    Round *round = &tiles->round;
    uint32_t *ordered = round->spare_numbers, *next = ordered;
    for (VisitBatch *batch = round->batches; batch < round->batches + round->batch_count; batch++) {
        memcpy(next, tiles->awake.numbers + batch->first_woken, batch->woken_count * sizeof *next);
        next += batch->woken_count;
    }
    round->spare_numbers = tiles->awake.numbers, tiles->awake.numbers = ordered;
}

/* Which of STRIPS across the longer side of all the tiles holds this one. */
static size_t strip_of(const Tiles *tiles, uint32_t number) {
    const Tile *tile = tile_at(tiles, number);
    Edges range = tiles->range;
    uint64_t columns = range.right - range.left, rows = range.bottom - range.top;
    return columns * tiles->layout.width > 2 * rows * tiles->layout.height
               ? (tile->column - range.left) / (columns / STRIPS + 1)
               : (tile->row - range.top) / (rows / STRIPS + 1);
}

/* As activity moves, the threads' shares get mixed. A counting sort gives each a region again. */
static void sort_awake_list(Tiles *tiles) {
    uint32_t starts[STRIPS + 1] = {0}, *numbers = tiles->awake.numbers;
    for (size_t at = 0; at < tiles->awake.count; at++)
        starts[strip_of(tiles, numbers[at]) + 1]++;
    for (int strip = 1; strip < STRIPS; strip++)
        starts[strip] += starts[strip - 1];
    for (size_t at = 0; at < tiles->awake.count; at++)
        tiles->round.spare_numbers[starts[strip_of(tiles, numbers[at])]++] = numbers[at];
    tiles->awake.numbers = tiles->round.spare_numbers, tiles->round.spare_numbers = numbers;
}

/* For one generation, in cell steps of Life. */
static double work_of(const Tiles *tiles) {
    const Layout *layout = &tiles->layout;
    return tiles->round.count * (1.0 + tiles->flat.stepper->cost) * layout->width * layout->height;
}

void tiles_begin_round(Tiles *tiles, int generations, uint64_t most, Team *team) {
    Round *round = &tiles->round;
    TileList *awake = &tiles->awake, *stale = &tiles->lists[LIST_STALE];
    while (generations == 1 && stale->count) {
        uint32_t number = stale->numbers[--stale->count];
        if (!tiles->states[number].stirred)
            awake->numbers[awake->count++] = number;
    }
    round->generations = generations, round->count = awake->count;
    team_recruit_for(team, work_of(tiles) * generations, work_of(tiles) * most);
    if (team->helper_count && round->begun_with_help++ % ROUNDS_PER_SORT == 0)
        sort_awake_list(tiles);
    plan_batches(round, tiles->flat.stepper->method, 1 + team->helper_count);
    for_each_share(tiles, team, begin_visits);
    awake->count = 0;
}

Status tiles_finish_round(Tiles *tiles, Team *team) {
    Round *round = &tiles->round;
    double work = work_of(tiles) * round->generations;
    team_recruit_for(team, work, work);
    for (int worker = 0; worker <= team->helper_count; worker++)
        if (!tiles->workspaces[worker] && !(tiles->workspaces[worker] = new_workspace(tiles)))
            return STATUS_NO_MEMORY;
    round->batches_done = team_run(team, (Job){visit_batch, tiles, round->batches_done,
                                               round->batch_count, work > LONG_ROUND});
    if (round->batches_done < round->batch_count)
        return STATUS_PAUSED;
    if (round->generations % 2 == 0)
        for_each_share(tiles, team, swap_slots);
    order_awake_list(tiles);
    tiles->flat.generation += round->generations;
    round->generations = 0, round->has_past = true;
    return STATUS_OK;
}

void tiles_cancel_round(Tiles *tiles) {
    Round *round = &tiles->round;
    for (size_t at = 0; round->generations && at < round->count; at++) {
        wake(tiles->states, &tiles->awake, round->visits[at].number, round->visits[at].stirred);
        tiles_list(tiles, LIST_STALE, round->visits[at].number);
        round->has_past = false;
    }
    round->generations = 0;
}
