/* Choosing the period at which cells sleep, and so the length of a round.
 *
 * No one period suits all ash, and a change of period wakes every stale tile. So a few of the tiles
 * that are changing are watched: those that are the same 12 generations later might sleep at
 * another period. It is changed once that would have saved more visits than the change costs. */
#include "tiles/tiles.h"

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
 * ground, and with 6 the rounds are shorter too. A period not yet tried is given the benefit. */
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

/* A step that is a multiple of WATCH_FOR stays one at each change, and so ends on a whole round. */
void tiles_choose_period(Tiles *tiles, uint64_t most) {
    uint64_t length = longest_round(tiles), waited = tiles->flat.generation - tiles->watch.since;
    if (most >= LEAST_FOR_LONG_PERIOD && has_long_periods(tiles)) {
        if (tiles->watch.count && waited == WATCH_FOR)
            end_watch(tiles);
        else if (waited >= WATCH_EVERY && most % WATCH_FOR < length)
            begin_watch(tiles);
        if (has_room_for(tiles, tiles->watch.best_period))
            set_period(tiles, tiles->watch.best_period);
    } else if (most < LEAST_TO_KEEP_PERIOD && most % length) {
        set_period(tiles, 2); /* a round before it must, in which most tiles fall asleep again */
    }
}
