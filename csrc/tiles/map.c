/* Which tiles exist, and how they neighbour each other. */
#include "base/system.h"
#include "tiles/tiles.h"
#include <stdlib.h>

static const TileRange NO_TILES = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};

static size_t cell_bytes(const Layout *layout) { return 2 * layout->slot_words * sizeof(uint64_t); }

size_t tile_bytes(const Layout *layout) {
    return cell_bytes(layout) + pool_record_bytes(&(Pool){.record_size = sizeof(Tile)}) +
           sizeof(TileState) + sizeof(Links) + sizeof(Visit) + (2 + LIST_COUNT) * sizeof(uint32_t);
}

/* Keeps the array as it was, and sets `failed`, if there is no room. */
static void *resized(void *array, size_t bytes, bool *failed) {
    void *moved = *failed ? NULL : realloc(array, bytes);
    *failed = !moved;
    return moved ? moved : array;
}

static void *words_allocation(const Tiles *tiles) {
    return tiles->words ? (char *)tiles->words - tiles->words_offset : NULL;
}

static bool resize_words(Tiles *tiles, size_t capacity) {
    size_t each = cell_bytes(&tiles->layout);
    char *memory = realloc(words_allocation(tiles), capacity * each + CACHE_LINE);
    if (!memory)
        return false;
    size_t offset = -(uintptr_t)memory % CACHE_LINE;
    if (tiles->capacity && offset != tiles->words_offset)
        memmove(memory + offset, memory + tiles->words_offset, tiles->pool.count * each);
    prefer_huge_pages(memory, capacity * each);
    tiles->words = (uint64_t *)(memory + offset), tiles->words_offset = offset;
    return true;
}

static uint64_t *both_slots(const Tiles *tiles, uint32_t number) {
    return tiles->words + number * 2 * tiles->layout.slot_words;
}

/* Makes room for one more tile in every array and list, so that no other use of them can fail. */
static bool reserve(Tiles *tiles) {
    if (tiles->pool.count + 1 < tiles->capacity)
        return true;
    size_t count = tiles->pool.count, within_budget = tiles->budget / tile_bytes(&tiles->layout);
    size_t capacity = MAX(MIN(count + count / 2 + 16, within_budget), count) + 2;
    size_t list_bytes = capacity * sizeof(uint32_t);
    bool failed = !resize_words(tiles, capacity);
    tiles->states = resized(tiles->states, capacity * sizeof(TileState), &failed);
    tiles->links = resized(tiles->links, capacity * sizeof(Links), &failed);
    Round *round = &tiles->round;
    round->visits = resized(round->visits, capacity * sizeof(Visit), &failed);
    round->batches = resized(round->batches, capacity * sizeof(VisitBatch), &failed);
    round->spare_numbers = resized(round->spare_numbers, list_bytes, &failed);
    tiles->awake.numbers = resized(tiles->awake.numbers, list_bytes, &failed);
    for (TileList *list = tiles->lists; list < tiles->lists + LIST_COUNT; list++)
        list->numbers = resized(list->numbers, list_bytes, &failed);
    if (!failed)
        tiles->capacity = capacity;
    return !failed;
}

Status tiles_init_map(Tiles *tiles) {
    if (!pool_init(&tiles->pool, 2 * sizeof(int64_t), sizeof(Tile)) || !reserve(tiles))
        return STATUS_NO_MEMORY;
    tiles->states[0] = (TileState){0};
    memset(tiles->words, 0, cell_bytes(&tiles->layout));
    tiles->range = NO_TILES;
    return STATUS_OK;
}

void tiles_free_map(Tiles *tiles) {
    pool_free(&tiles->pool);
    free(words_allocation(tiles));
    free(tiles->states), free(tiles->links), free(tiles->awake.numbers);
    free(tiles->round.visits), free(tiles->round.batches), free(tiles->round.spare_numbers);
    for (int name = 0; name < LIST_COUNT; name++)
        free(tiles->lists[name].numbers);
}

static void widen_range(TileRange *range, const Tile *tile) {
    *range = (TileRange){MIN(range->left, tile->column), MIN(range->top, tile->row),
                         MAX(range->right, tile->column), MAX(range->bottom, tile->row)};
}

static bool near_edge(int64_t index, int64_t side, int64_t length, int64_t reach) {
    return length && (index * side < reach || (index + 1) * side + reach > length);
}

Status tiles_add(Tiles *tiles, int64_t column, int64_t row, uint32_t *number) {
    const Layout *layout = &tiles->layout;
    if ((*number = tiles_find(tiles, column, row)))
        return STATUS_OK;
    if ((llabs(column) + 2) * layout->width >= FLAT_LIMIT ||
        (llabs(row) + 2) * layout->height >= FLAT_LIMIT)
        return STATUS_TOO_FAR;
    if (tiles->pool.count * tile_bytes(layout) > tiles->budget)
        return STATUS_OVER_BUDGET;
    if (!reserve(tiles) || !(*number = pool_intern(&tiles->pool, (int64_t[]){column, row}))) {
        tiles->pool.failed = false;
        return STATUS_NO_MEMORY;
    }
    for (int way = 0; way < 9; way++) {
        uint32_t other = tiles_find(tiles, column + way % 3 - 1, row + way / 3 - 1);
        tiles->links[*number].around[way] = other;
        tiles->links[other].around[8 - way] = *number;
    }
    bool at_edge = near_edge(column, layout->width, tiles->flat.grid.width, layout->reach) ||
                   near_edge(row, layout->height, tiles->flat.grid.height, layout->reach);
    tiles->states[*number] = (TileState){2 * *number, .marks = at_edge * MARK_AT_EDGE};
    memset(both_slots(tiles, *number), 0, cell_bytes(layout));
    widen_range(&tiles->range, tile_at(tiles, *number));
    return STATUS_OK;
}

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

static void renumber_list(TileList *list, const Visit *renumbered) {
    size_t kept = 0;
    for (size_t at = 0; at < list->count; at++)
        if ((list->numbers[kept] = renumbered[list->numbers[at]].number))
            kept++;
    list->count = kept;
}

void tiles_sweep(Tiles *tiles) {
    Pool *pool = &tiles->pool;
    if (tiles->covering)
        return;
    Visit *renumbered = tiles->round.visits; /* which is free between rounds */
    uint32_t kept = 1;
    tiles->round.count = tiles->watch.count = 0;
    renumbered[0].number = 0;
    for (uint32_t number = 1; number < pool->count; number++)
        renumbered[number].number = is_needed(tiles, number) ? kept++ : 0;
    bool is_worth_it = kept < pool->count - pool->count / 8; /* since nearly all must move */
    tiles->sweep_at = (is_worth_it ? kept : pool->count) / 2 * 3 + 64;
    if (!is_worth_it)
        return;
    tiles->range = NO_TILES;
    for (uint32_t number = 1; number < pool->count; number++) {
        const Tile *tile = tile_at(tiles, number);
        uint32_t to = renumbered[number].number;
        if (!to) {
            tiles->population[0] -= tile->population[0];
            tiles->population[1] -= tile->population[1];
            continue;
        }
        widen_range(&tiles->range, tile);
        for (int way = 0; way < 9; way++)
            tiles->links[to].around[way] = renumbered[tiles->links[number].around[way]].number;
        if (to == number)
            continue;
        tiles->states[to] = tiles->states[number];
        tiles->states[to].even_slot -= 2 * (number - to);
        *tile_at(tiles, to) = *tile;
        memcpy(both_slots(tiles, to), both_slots(tiles, number), cell_bytes(&tiles->layout));
    }
    renumber_list(&tiles->awake, renumbered);
    for (int name = 0; name < LIST_COUNT; name++)
        renumber_list(&tiles->lists[name], renumbered);
    pool->count = kept;
    pool_reindex(pool);
}
