/* Which tiles exist, how they neighbour each other, and which are awake. */
#include "engines/tiles.h"
#include <stdlib.h>

static void link_tile(Tiles *tiles, uint32_t number) {
    Tile *tile = tile_at(tiles, number);
    for (int way = 0; way < 9; way++) {
        uint32_t other = tiles_find(tiles, tile->column + way % 3 - 1, tile->row + way / 3 - 1);
        tile->around[way] = other;
        if (other)
            tile_at(tiles, other)->around[8 - way] = number;
    }
}

static bool lengthen(TileList *list, size_t capacity) {
    uint32_t *numbers = realloc(list->numbers, capacity * sizeof *numbers);
    if (numbers)
        list->numbers = numbers;
    return numbers;
}

static bool near_edge(int64_t start, int64_t side, int64_t length, int64_t reach) {
    return length && (start < reach || start + side + reach > length);
}

Status tiles_add(Tiles *tiles, int64_t column, int64_t row, uint32_t *number) {
    if ((*number = tiles_find(tiles, column, row)))
        return STATUS_OK;
    if (MAX(llabs(column), llabs(row)) >= FLAT_LIMIT / tiles->side - 2)
        return STATUS_TOO_FAR;
    if (pool_bytes(&tiles->pool) > tiles->budget)
        return STATUS_OVER_BUDGET;
    if (tiles->pool.count >= tiles->list_capacity) {
        size_t capacity = 2 * (size_t)tiles->pool.count + 30;
        if (!lengthen(&tiles->awake, capacity) || !lengthen(&tiles->visited, capacity))
            return STATUS_NO_MEMORY;
        tiles->list_capacity = capacity;
    }
    if (!(*number = pool_intern(&tiles->pool, (int64_t[]){column, row}))) {
        tiles->pool.failed = false;
        return STATUS_NO_MEMORY;
    }
    link_tile(tiles, *number);
    const Grid *grid = &tiles->flat.grid;
    tile_at(tiles, *number)->at_edge =
        near_edge(column * tiles->side, tiles->side, grid->width, tiles->reach) ||
        near_edge(row * tiles->side, tiles->side, grid->height, tiles->reach);
    return STATUS_OK;
}

static inline void wake_tile(Tiles *tiles, uint32_t number, Rows rows) {
    Tile *tile = tile_at(tiles, number);
    if (tile->stirred.top == tile->stirred.bottom) {
        tiles->awake.numbers[tiles->awake.count++] = number;
        tiles->edge_awake |= tile->at_edge;
        tile->stirred = rows;
    } else {
        tile->stirred =
            (Rows){MIN(tile->stirred.top, rows.top), MAX(tile->stirred.bottom, rows.bottom)};
    }
}

static bool on_grid(const Tiles *tiles, int64_t x, int64_t y) {
    const Grid *grid = &tiles->flat.grid;
    return (!grid->width || (x >= 0 && x < grid->width)) &&
           (!grid->height || (y >= 0 && y < grid->height));
}

void tiles_each_margin_run(const Tiles *tiles, const Tile *tile, MarginVisitor visit,
                           void *context) {
    const Grid *grid = &tiles->flat.grid;
    if (!tile->at_edge || !grid->wraps)
        return;
    Box box = tile_box(tiles, tile);
    int range = tiles->flat.stepper->range, right = box.width + range;
    bool rows_stay_rows = !grid->sphere && !grid->mirror_x;
    for (int y = -range; y < box.height + range; y++)
        for (int x = -range, length; x < right; x += length) {
            int64_t cell_x = box.x + x, cell_y = box.y + y;
            if (on_grid(tiles, cell_x, cell_y)) {
                length = grid->width ? MIN(right - x, grid->width - cell_x) : right - x;
                continue;
            }
            int64_t unshifted_x = cell_x;
            grid_locate(grid, &cell_x, &cell_y);
            Address at = tiles_address(tiles, cell_x, cell_y);
            length = rows_stay_rows ? MIN(right - x, tiles->word_side - at.bit) : 1;
            if (grid->width && length > 1)
                length =
                    MIN(length, grid->width - MAX(cell_x, floor_mod(unshifted_x, grid->width)));
            visit(context, x, y, length, at);
        }
}

typedef struct {
    Tiles *tiles;
    bool wake;
    Status status;
    uint32_t latest;
} Spreading;

static void spread_across_edge(void *context, int x, int y, int length, Address at) {
    (void)x, (void)y, (void)length;
    Spreading *spreading = context;
    Tiles *tiles = spreading->tiles;
    const Tile *latest = tile_at(tiles, spreading->latest);
    if (spreading->status ||
        (spreading->latest && latest->column == at.column && latest->row == at.row))
        return;
    spreading->status = tiles_add(tiles, at.column, at.row, &spreading->latest);
    if (spreading->wake)
        wake_tile(tiles, spreading->latest, (Rows){0, tiles->side});
}

static Status add_neighbor(Tiles *tiles, uint32_t number, int way) {
    const Tile *tile = tile_at(tiles, number);
    int64_t column = tile->column + way % 3 - 1, row = tile->row + way / 3 - 1;
    return on_grid(tiles, column * tiles->side, row * tiles->side)
               ? tiles_add(tiles, column, row, &number)
               : STATUS_OK;
}

Status tiles_spread(Tiles *tiles, uint32_t number, bool wake) {
    int side = tiles->side, reach = tiles->reach;
    Tile *tile = tile_at(tiles, number);
    if (tile->changed[1].top == tile->changed[1].bottom)
        return STATUS_OK;
    for (int column = 0; column < 3; column++) {
        Rows rows = tile->changed[column];
        if (rows.top == rows.bottom)
            continue;
        for (int row = rows.top >= reach; row < 2 + (rows.bottom > side - reach); row++) {
            int way = 3 * row + column, down = (row - 1) * side;
            if (wake && tile->around[way]) {
                wake_tile(tiles, tile->around[way], (Rows){rows.top - down, rows.bottom - down});
            } else if (!wake && !tile->around[way]) {
                Status status = add_neighbor(tiles, number, way);
                if (status)
                    return status;
                tile = tile_at(tiles, number);
            }
        }
    }
    if (!tile->at_edge)
        return STATUS_OK;
    Spreading spreading = {tiles, wake, STATUS_OK, 0};
    tiles_each_margin_run(tiles, tile, spread_across_edge, &spreading);
    return spreading.status;
}

Status tiles_edit(Tiles *tiles, uint32_t number) {
    Tile *tile = tile_at(tiles, number);
    tile->population[0] = tile->population[1] = 0;
    tiles->paused_generations = 0;
    if (tile->edited)
        return STATUS_OK;
    tile->changed[0] = tile->changed[1] = tile->changed[2] = (Rows){0, tiles->side};
    Status status = tiles_spread(tiles, number, false);
    if (status)
        return status;
    tile_at(tiles, number)->edited = true;
    return tiles_spread(tiles, number, true);
}

Status tiles_stir(Tiles *tiles, Box box) {
    Address first = tiles_address(tiles, box.x - tiles->reach, box.y - tiles->reach);
    Address last = tiles_address(tiles, box.x + box.width - 1 + tiles->reach,
                                 box.y + box.height - 1 + tiles->reach);
    for (int64_t row = first.row; row <= last.row; row++)
        for (int64_t column = first.column; column <= last.column; column++) {
            uint32_t number;
            Status status = tiles_add(tiles, column, row, &number);
            if (status)
                return status;
            int top = box.y - row * tiles->side;
            wake_tile(tiles, number, (Rows){top, top + box.height});
        }
    tiles->paused_generations = 0;
    return STATUS_OK;
}

static bool is_needed(const Tiles *tiles, Tile *tile) {
    const uint64_t *words = tile_phase(tiles, tile, tile->bank, 0);
    uint64_t any = tile->stirred.top != tile->stirred.bottom;
    for (size_t at = 0; !any && at < 2 * tiles->phase_words; at++)
        any = words[at];
    return any;
}

/* Drops empty, sleeping tiles. The list of visited tiles is free between rounds, so it holds each
 * tile's new number. */
void tiles_sweep(Tiles *tiles) {
    Pool *pool = &tiles->pool;
    uint32_t *renumbered = tiles->visited.numbers, kept = 1;
    if (tiles->covering || pool->count == 1)
        return;
    renumbered[0] = 0;
    for (uint32_t number = 1; number < pool->count; number++)
        renumbered[number] = is_needed(tiles, tile_at(tiles, number)) ? kept++ : 0;
    for (uint32_t number = 1; number < pool->count; number++) {
        Tile *tile = tile_at(tiles, number);
        for (int way = 0; way < 9; way++)
            tile->around[way] = renumbered[tile->around[way]];
        if (renumbered[number] && renumbered[number] != number)
            memcpy(tile_at(tiles, renumbered[number]), tile, pool->record_size);
    }
    for (size_t at = 0; at < tiles->awake.count; at++)
        tiles->awake.numbers[at] = renumbered[tiles->awake.numbers[at]];
    pool->count = kept;
    pool_reindex(pool);
    tiles->sweep_at = 2 * kept + 32;
}
