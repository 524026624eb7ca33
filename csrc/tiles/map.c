/* Which tiles exist, and how they neighbour each other. */
#include "tiles/tiles.h"

enum { KEY_BYTES = 2 * sizeof(int64_t) };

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

static bool resize_words(Tiles *tiles, size_t capacity) {
    size_t each = cell_bytes(&tiles->layout), kept = tiles->capacity ? tiles->pool.count : 0;
    uint64_t *words =
        aligned_realloc(tiles->words, &tiles->words_offset, kept * each, capacity * each);
    if (!words)
        return false;
    prefer_huge_pages(tiles->words = words, capacity * each);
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
        tiles->capacity = capacity, tiles->flat.bytes = capacity * tile_bytes(&tiles->layout);
    return !failed;
}

Status tiles_init_map(Tiles *tiles) {
    if (!pool_init(&tiles->pool, KEY_BYTES, sizeof(Tile)) || !reserve(tiles))
        return STATUS_NO_MEMORY;
    tiles->states[0] = (TileState){0};
    memset(tiles->words, 0, cell_bytes(&tiles->layout));
    tiles->range = NO_EDGES;
    return STATUS_OK;
}

void tiles_free(Tiles *tiles) {
    pool_free(&tiles->pool);
    aligned_free(tiles->words, tiles->words_offset);
    free(tiles->states), free(tiles->links), free(tiles->awake.numbers);
    free(tiles->round.visits), free(tiles->round.batches), free(tiles->round.spare_numbers);
    for (int name = 0; name < LIST_COUNT; name++)
        free(tiles->lists[name].numbers);
    for (int worker = 0; worker < MAX_THREADS; worker++)
        free(tiles->workspaces[worker]);
    free(tiles->flock.flights), free(tiles);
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
    tiles->range = edges_with(tiles->range, column, row);
    return STATUS_OK;
}

static uint32_t *index_slot(const Tiles *tiles, uint32_t number) {
    const Tile *key = tile_at(tiles, number);
    return pool_probe(&tiles->pool, key, pool_hash(key, KEY_BYTES), KEY_BYTES, sizeof *key);
}

/* Takes a tile's key out of the index, and moves up the keys whose search went past it. */
static void unindex(Tiles *tiles, uint32_t number) {
    uint32_t *slots = tiles->pool.slots, mask = tiles->pool.mask;
    uint32_t gap = index_slot(tiles, number) - slots;
    for (uint32_t at = (gap + 1) & mask; slots[at]; at = (at + 1) & mask) {
        uint32_t home = pool_hash(tile_at(tiles, slots[at] & mask), KEY_BYTES);
        if (((at - home) & mask) >= ((at - gap) & mask))
            slots[gap] = slots[at], gap = at;
    }
    slots[gap] = 0;
}

/* Makes a tile and its neighbours know it by another number. */
static void relink(Tiles *tiles, uint32_t number, uint32_t renumbered) {
    Links links = tiles->links[number];
    for (int way = 0; way < 9; way++)
        tiles->links[links.around[way]].around[8 - way] = renumbered;
}

void tiles_remove(Tiles *tiles, uint32_t number) {
    for (int parity = 0; parity < 2; parity++)
        tiles->population[parity] -= tile_at(tiles, number)->population[parity];
    unindex(tiles, number);
    relink(tiles, number, 0);
    uint32_t last = --tiles->pool.count;
    if (last == number)
        return;
    *index_slot(tiles, last) -= last - number;
    relink(tiles, last, number);
    *tile_at(tiles, number) = *tile_at(tiles, last);
    tiles->links[number] = tiles->links[last];
    tiles->states[number] = tiles->states[last];
    tiles->states[number].even_slot -= 2 * (last - number);
    memcpy(both_slots(tiles, number), both_slots(tiles, last), cell_bytes(&tiles->layout));
}

void tiles_relist(Tiles *tiles) {
    tiles->range = NO_EDGES;
    tiles->awake.count = tiles->round.count = tiles->watch.count = 0;
    for (int name = 0; name < LIST_COUNT; name++)
        tiles->lists[name].count = 0;
    for (uint32_t number = 1; number < tiles->pool.count; number++) {
        TileState state = tiles->states[number];
        const Tile *tile = tile_at(tiles, number);
        tiles->range = edges_with(tiles->range, tile->column, tile->row);
        if (state.stirred)
            tiles->awake.numbers[tiles->awake.count++] = number;
        for (int name = 0; name < LIST_COUNT; name++)
            if (state.marks >> name & 1)
                tiles->lists[name].numbers[tiles->lists[name].count++] = number;
    }
}
