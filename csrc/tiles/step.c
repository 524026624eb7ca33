/* Between rounds: dropping idle tiles, and choosing the period and the next round. */
#include "tiles/tiles.h"

/* Sweeping: dropping the tiles that are empty and asleep. */

/* A pause takes a pass over every tile's state, so a sweep has only so many. */
enum { LEAST_PER_CLOCK_READING = 256, MOST_PAUSES = 64 };

static bool is_empty(const Tiles *tiles, const uint64_t *slot) {
    return all_zeros(slot, tiles->layout.slot_words * sizeof *slot);
}

static bool has_cells(const Tiles *tiles, uint32_t number, bool in_either_slot) {
    return !is_empty(tiles, tile_cells(tiles, number)) ||
           (in_either_slot && !is_empty(tiles, tile_spare(tiles, number)));
}

static bool is_needed(const Tiles *tiles, uint32_t number) {
    TileState state = tiles->states[number];
    if (state.stirred || state.marks & MARK_UNSPREAD)
        return true;
    if (!(state.marks & MARK_STALE))
        return has_cells(tiles, number, true);
    /* It may yet be woken, or a neighbour's oscillator may reach into it at another phase. */
    bool needed = tiles->lists[LIST_UNSPREAD].count || state.marks & MARK_AT_EDGE;
    for (int way = 0; way < 9 && !needed; way++)
        needed = has_cells(tiles, tiles->links[number].around[(4 + way) % 9], tiles->period == 6);
    return needed;
}

void tiles_begin_sweep(Tiles *tiles, bool must_make_room) {
    uint32_t count = tiles->pool.count;
    tiles->sweep.next = count - 1;
    tiles->sweep.most_to_keep = must_make_room ? count - count / 8 - 1 : UINT32_MAX;
}

Status tiles_finish_sweep(Tiles *tiles, double deadline) {
    Sweep *sweep = &tiles->sweep;
    uint32_t count = tiles->pool.count, per_reading = LEAST_PER_CLOCK_READING + count / MOST_PAUSES;
    do {
        for (uint32_t left = per_reading; sweep->next && left; sweep->next--, left--)
            if (!is_needed(tiles, sweep->next))
                tiles_remove(tiles, sweep->next);
    } while (sweep->next && seconds_now() <= deadline);
    if (tiles->pool.count < count)
        tiles_relist(tiles);
    if (sweep->next)
        return STATUS_PAUSED;
    sweep->due_at = tiles->pool.count / 2 * 3 + 64;
    return tiles->pool.count > sweep->most_to_keep ? STATUS_OVER_BUDGET : STATUS_OK;
}

/* Choosing the period at which cells sleep, and so the length of a round.
 *
 * No one period suits all ash, and a change of period wakes every stale tile. So a few of the tiles
 * that are changing are watched: those that are the same 12 generations later might sleep at
 * another period. It is changed once that would have saved more visits than the change costs. */

enum { LEAST_FOR_LONG_PERIOD = 128, LEAST_TO_KEEP_PERIOD = 8 }; /* generations still to step */
enum { WATCH_FOR = 12, WATCH_EVERY = 96 };                      /* generations */
enum { ROUNDS_PER_CHANGE = 4 };                                 /* over the stale tiles */

static bool has_long_periods(const Tiles *tiles) {
    return tiles->flat.stepper->method == METHOD_CIRCUIT && edges_allow_long_rounds(tiles);
}

/* Changing to 6 may add every stale tile's neighbours. */
static bool has_room_for(const Tiles *tiles, int period) {
    return period != 6 || tiles->period == 6 ||
           9 * tiles->pool.count * tile_bytes(&tiles->layout) < tiles->budget;
}

static uint64_t hash_of_cells(const Tiles *tiles, uint32_t number) {
    return pool_hash(tile_cells(tiles, number), tiles->layout.slot_words * sizeof(uint64_t));
}

static void begin_watch(Tiles *tiles) {
    Watch *watch = &tiles->watch;
    const Round *round = &tiles->round; /* the last one */
    size_t stride = ceil_div(round->count, MOST_WATCHED);
    watch->since = tiles->flat.generation, watch->count = 0;
    for (size_t at = 0; at < round->count; at += stride)
        if (round->visits[at].changes.any) {
            watch->numbers[watch->count] = round->visits[at].number;
            watch->hashes[watch->count++] = hash_of_cells(tiles, round->visits[at].number);
        }
}

/* The visits in each round that a period is thought to waste. With a longer one, changes cover more
 * ground, and with 6 the rounds are shorter too. One not yet tried is assumed to waste no more. */
static int64_t waste_at(const Tiles *tiles, int period) {
    size_t slower = period == 2 ? 0 : tiles->awake.count / (period == 4 ? 12 : 3);
    return tiles->watch.repeating[period / 2 - 1] + slower;
}

static void end_watch(Tiles *tiles) {
    Watch *watch = &tiles->watch;
    size_t repeats = 0;
    for (int at = 0; at < watch->count; at++)
        repeats += tiles->states[watch->numbers[at]].stirred &&
                   watch->hashes[at] == hash_of_cells(tiles, watch->numbers[at]);
    watch->repeating[tiles->period / 2 - 1] = tiles->awake.count * repeats / watch->count;
    watch->count = 0;
    int other = tiles->period == 2 ? 4 : 2;
    for (int period = other; period <= 6; period += 2)
        if (period != tiles->period && waste_at(tiles, period) < waste_at(tiles, other))
            other = period;
    int64_t excess = waste_at(tiles, tiles->period) - waste_at(tiles, other);
    watch->wasted = MAX(watch->wasted + excess * (WATCH_EVERY / CIRCUIT_HALO), 0);
    if (watch->wasted > ROUNDS_PER_CHANGE * (int64_t)tiles->lists[LIST_STALE].count)
        watch->best_period = other, watch->wasted = 0;
}

static int longest_round(const Tiles *tiles) {
    return tiles->period == 6 ? 3 : tiles->layout.most_generations;
}

static void set_period(Tiles *tiles, int period) {
    if (period != tiles->period && (period == 6 || tiles->period != 2))
        tiles_wake_stale(tiles), tiles->round.has_past = false;
    tiles->period = period;
}

/* `most` generations are to come. Watches begin when that is a multiple of WATCH_FOR, which every
 * period divides, so that the step still ends on a whole round if the period changes. */
static void choose_period(Tiles *tiles, uint64_t most) {
    uint64_t length = longest_round(tiles), waited = tiles->flat.generation - tiles->watch.since;
    if (most >= LEAST_FOR_LONG_PERIOD && has_long_periods(tiles)) {
        if (tiles->watch.count && waited == WATCH_FOR)
            end_watch(tiles);
        else if (waited >= WATCH_EVERY && most % WATCH_FOR < length)
            begin_watch(tiles);
        if (has_room_for(tiles, tiles->watch.best_period))
            set_period(tiles, tiles->watch.best_period);
    } else if (most < LEAST_TO_KEEP_PERIOD && most % length) {
        set_period(tiles, 2); /* one round early, so that most of the tiles woken can sleep again */
    }
}

/* The round itself. */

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

Status tiles_step(Flat *flat, uint64_t most, Team *team) {
    Tiles *tiles = (Tiles *)flat;
    if ((uint64_t)tiles->round.generations > most)
        tiles_cancel_round(tiles);
    if (tiles->round.generations)
        return tiles_finish_round(tiles, team);
    Status status = prepare(tiles, most, team->deadline);
    if (status)
        return status;
    flat->activity = tiles->awake.count * tiles->layout.width * tiles->layout.height;
    uint64_t idle = tiles->awake.count ? 0 : generations_to_skip(tiles, most);
    if (idle) {
        flat->generation += idle;
        return STATUS_OK;
    }
    choose_period(tiles, most);
    tiles_begin_round(tiles, generations_for_round(tiles, most), most, team);
    return tiles_finish_round(tiles, team);
}
