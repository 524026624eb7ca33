/* Sweeping: dropping the tiles that are empty and asleep, between rounds. */
#include "base/system.h"
#include "tiles/tiles.h"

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
