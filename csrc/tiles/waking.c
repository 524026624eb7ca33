/* Changes, and the tiles that they wake. */
#include "tiles/tiles.h"

enum { SPREADS_PER_CLOCK_READING = 1024 };

void changes_add(Changes *changes, const Layout *layout, int x, uint64_t columns, int top,
                 int bottom) {
    Bands bands = (2 << (bottom - 1) / layout->band_rows) - (1 << top / layout->band_rows);
    changes->left |= columns & low_bits(layout->reach - x) ? bands : 0;
    changes->any |= columns ? bands : 0;
    changes->right |= columns & ~low_bits(layout->width - layout->reach - x) ? bands : 0;
}

static Changes joined(Changes a, Changes b) {
    return (Changes){a.left | b.left, a.any | b.any, a.right | b.right};
}

/* The bands of a neighbour that changes reach. */
ALWAYS_INLINE Bands reached(Changes changes, int band_count, int way) {
    unsigned bands = way % 3 == 0 ? changes.left : way % 3 == 1 ? changes.any : changes.right;
    return way < 3   ? (bands & 1) << (band_count - 1)
           : way < 6 ? (bands | bands << 1 | bands >> 1) & ((1 << band_count) - 1)
                     : bands >> (band_count - 1);
}

/* Tile 0 stands for missing neighbours, so it may just have been listed as awake. */
ALWAYS_INLINE void unwake_missing_tile(TileState *states, TileList *awake) {
    if (!states[0].stirred)
        return;
    uint32_t *place = awake->numbers + --awake->count;
    while (*place)
        place--;
    *place = awake->numbers[awake->count];
    states[0].stirred = 0;
}

void tiles_wake_stale(Tiles *tiles) {
    const TileList *stale = &tiles->lists[LIST_STALE];
    for (size_t at = 0; at < stale->count; at++)
        wake(tiles->states, &tiles->awake, stale->numbers[at], all_bands(&tiles->layout));
}

void tiles_note_edit(Tiles *tiles, uint32_t number, Changes changes) {
    Tile *tile = tile_at(tiles, number);
    tiles_cancel_round(tiles);
    bool has_changes = tiles->states[number].marks & (MARK_EDITED | MARK_UNSPREAD);
    tile->changes = has_changes ? joined(tile->changes, changes) : changes;
    tiles->states[number].marks |= MARK_EDITED;
    tiles_list(tiles, LIST_UNSPREAD, number);
    tiles_list(tiles, LIST_UNCOUNTED + tiles->flat.generation % 2, number);
}

typedef struct {
    Tiles *tiles;
    Status status;
} Spreading;

/* `number` is 0 if the tile must first be added. */
static void add_and_wake(Spreading *spreading, uint32_t number, int64_t column, int64_t row,
                         Bands bands) {
    Tiles *tiles = spreading->tiles;
    if (!number && !spreading->status)
        spreading->status = tiles_add(tiles, column, row, &number);
    if (number)
        wake(tiles->states, &tiles->awake, number, bands);
}

static void wake_across_edge(void *context, const Piece *piece) {
    const Layout *layout = &((Spreading *)context)->tiles->layout;
    Changes rows = {0};
    changes_add(&rows, layout, 0, 1, piece->at.y, piece->at.y + piece->at.height);
    add_and_wake(context, piece->source, piece->at.column, piece->at.row, rows.any);
}

static Status spread_from(Tiles *tiles, uint32_t number) {
    const Layout *layout = &tiles->layout;
    const Grid *grid = &tiles->flat.grid;
    const Tile tile = *tile_at(tiles, number);
    Spreading spreading = {tiles, STATUS_OK};
    for (int way = 0; way < 9; way++) {
        int64_t column = tile.column + way % 3 - 1, row = tile.row + way / 3 - 1;
        Bands bands = reached(tile.changes, layout->band_count, way);
        if (bands && is_within(column * layout->width, grid->width) &&
            is_within(row * layout->height, grid->height))
            add_and_wake(&spreading, tiles->links[number].around[way], column, row, bands);
    }
    if (tiles->states[number].marks & MARK_AT_EDGE) {
        Box box = tile_box(tiles, number);
        int top = __builtin_ctz(tile.changes.any) * layout->band_rows, reach = layout->reach;
        int bottom = MIN(bit_length(tile.changes.any) * layout->band_rows, box.height);
        Box window = {-reach, top - reach, box.width + 2 * reach, bottom - top + 2 * reach};
        tiles_each_piece(tiles, number, window, true, wake_across_edge, &spreading);
    }
    return spreading.status;
}

Status tiles_spread(Tiles *tiles, double deadline) {
    TileList *unspread = &tiles->lists[LIST_UNSPREAD];
    while (unspread->count) {
        uint32_t number = unspread->numbers[unspread->count - 1];
        Status status = spread_from(tiles, number);
        if (status)
            return status;
        tiles->states[number].marks &= ~MARK_UNSPREAD;
        if (--unspread->count % SPREADS_PER_CLOCK_READING == 1 && unspread->count > 1 &&
            seconds_now() > deadline)
            return STATUS_PAUSED;
    }
    return STATUS_OK;
}

/* A round of odd length finds its changes by comparing with the spare slot. If that was out of
 * date, every stirred band counts as changed. Edits do not show in it either, so they are added. */
static Changes all_changes(const Tiles *tiles, const Visit *visit) {
    const Round *round = &tiles->round;
    if (round->generations % 2 == 0)
        return visit->changes;
    if (round->generations == 1 ? visit->marks & MARK_STALE : !round->has_past)
        return (Changes){visit->stirred, visit->stirred, visit->stirred};
    if (!(visit->marks & MARK_EDITED))
        return visit->changes;
    return joined(visit->changes, tile_at(tiles, visit->number)->changes);
}

void tiles_wake_around(Tiles *tiles, const Visit *visits, size_t count) {
    TileState *states = tiles->states;
    TileList awake = tiles->awake;
    int band_count = tiles->layout.band_count, generations = tiles->round.generations;
    ListName uncounted = LIST_UNCOUNTED + (tiles->flat.generation + generations) % 2;
    for (const Visit *visit = visits; visit < visits + count; visit++) {
        Changes changes = all_changes(tiles, visit);
        const uint32_t *around = tiles->links[visit->number].around;
#pragma GCC unroll 9
        for (int way = 0; way < 9; way++)
            wake(states, &awake, around[way], reached(changes, band_count, way));
        if (states[0].stirred || (visit->marks & MARK_AT_EDGE && changes.any)) {
            unwake_missing_tile(states, &awake);
            tile_at(tiles, visit->number)->changes = changes;
            tiles_list(tiles, LIST_UNSPREAD, visit->number);
        }
        tiles_list(tiles, uncounted, visit->number);
        if (generations > 1)
            tiles_list(tiles, LIST_STALE, visit->number);
    }
    tiles->awake = awake;
}
