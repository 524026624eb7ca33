/* Making tiled worlds, and getting cells in and out of them. */
#include "engines/tiles.h"
#include <stdlib.h>

static void tiles_free(Flat *flat) {
    Tiles *tiles = (Tiles *)flat;
    pool_free(&tiles->pool);
    free(tiles->flock.gliders);
    free(tiles->awake.numbers);
    free(tiles->visited.numbers);
    for (int worker = 0; worker < MAX_THREADS; worker++)
        counter_free(&tiles->counters[worker]);
    free(tiles);
}

static int tiles_state_at(const Flat *flat, int64_t x, int64_t y) {
    const Tiles *tiles = (const Tiles *)flat;
    uint8_t in_flight = 0;
    flock_scan(tiles, (Box){x, y, 1, 1}, raster_add_block,
               &(PlacedRaster){{&in_flight, 1, 1, 0}, x, y});
    if (in_flight)
        return 1;
    Address at = tiles_address(tiles, x, y);
    Tile *tile = tile_at(tiles, tiles_find(tiles, at.column, at.row));
    return planes_state(tile_cells(tiles, tile) + at.word, tiles->plane_words,
                        flat->stepper->planes, at.bit);
}

/* The word that holds a cell, ready to be written; NULL on failure. */
static uint64_t *word_to_edit(Tiles *tiles, Address at, Status *status) {
    uint32_t number;
    if ((*status = tiles_add(tiles, at.column, at.row, &number)) ||
        (*status = tiles_edit(tiles, number)))
        return NULL;
    return tile_cells(tiles, tile_at(tiles, number)) + at.word;
}

static Status tiles_set_state(Flat *flat, int64_t x, int64_t y, int state) {
    Tiles *tiles = (Tiles *)flat;
    Address at = tiles_address(tiles, x, y);
    Status status = flock_land_all(tiles);
    uint64_t *word = status ? NULL : word_to_edit(tiles, at, &status);
    if (word)
        planes_set_state(word, tiles->plane_words, flat->stepper->planes, at.bit, state);
    return status;
}

typedef struct {
    Tiles *tiles;
    Status status;
} Loading;

/* Loads the piece of a block from (x, y) that lies within one column of words of one tile. */
static void load_piece(Loading *loading, const Block *block, Address at, int x, int y, int height) {
    Tiles *tiles = loading->tiles;
    uint64_t columns = low_bits(tiles->word_side - at.bit), any = 0;
    for (int row = 0; row < height; row++)
        any |= block_occupied(block, y + row) >> x & columns;
    uint64_t *words = any ? word_to_edit(tiles, at, &loading->status) : NULL;
    for (int plane = 0; words && plane < MIN(block->planes, tiles->flat.stepper->planes); plane++)
        for (int row = 0; row < height; row++)
            words[plane * tiles->plane_words + row] |=
                (block->rows[plane * block->plane_stride + y + row] >> x & columns) << at.bit;
}

static void load_block(void *context, const Block *block) {
    Loading *loading = context;
    const Tiles *tiles = loading->tiles;
    for (int y = 0, height; y < block->height; y += height) {
        height = MIN(block->height - y, tiles->side - floor_mod(block->y + y, tiles->side));
        for (int x = 0; x < BLOCK_SIDE && !loading->status;) {
            Address at = tiles_address(tiles, block->x + x, block->y + y);
            load_piece(loading, block, at, x, y, height);
            x += tiles->word_side - at.bit;
        }
    }
}

static Status tiles_load(Flat *flat, const Tree *tree, int64_t x, int64_t y) {
    Loading loading = {(Tiles *)flat, STATUS_OK};
    tree_scan_node(tree, tree->root, tree->level, x, y, EVERYWHERE, load_block, &loading);
    return loading.status;
}

static void scan_tile(const Tiles *tiles, Tile *tile, BlockVisitor visit, void *context) {
    for (int x = 0; x < tiles->side; x += BLOCK_SIDE)
        for (int y = 0; y < tiles->side; y += BLOCK_SIDE)
            visit(context,
                  &(Block){tile->column * tiles->side + x, tile->row * tiles->side + y,
                           tiles->word_side, tiles->flat.stepper->planes,
                           tile_cells(tiles, tile) + x / 64 * tiles->side + y, tiles->plane_words});
}

static void tiles_scan(const Flat *flat, Box region, BlockVisitor visit, void *context) {
    const Tiles *tiles = (const Tiles *)flat;
    flock_scan(tiles, region, visit, context);
    Address first = tiles_address(tiles, region.x, region.y);
    Address last = tiles_address(tiles, region.x + region.width - 1, region.y + region.height - 1);
    if ((last.column - first.column + 1.0) * (last.row - first.row + 1.0) < tiles->pool.count) {
        for (int64_t row = first.row; row <= last.row; row++)
            for (int64_t column = first.column; column <= last.column; column++) {
                uint32_t number = tiles_find(tiles, column, row);
                if (number)
                    scan_tile(tiles, tile_at(tiles, number), visit, context);
            }
        return;
    }
    for (uint32_t number = 1; number < tiles->pool.count; number++) {
        Tile *tile = tile_at(tiles, number);
        if (tile->column >= first.column && tile->column <= last.column && tile->row >= first.row &&
            tile->row <= last.row)
            scan_tile(tiles, tile, visit, context);
    }
}

static uint64_t tiles_population(Flat *flat) {
    const Tiles *tiles = (const Tiles *)flat;
    uint64_t population = GLIDER_CELLS * tiles->flock.count;
    for (uint32_t number = 1; number < tiles->pool.count; number++) {
        Tile *tile = tile_at(tiles, number);
        int32_t *known = &tile->population[flat->generation % 2];
        if (!*known)
            *known = 1 + count_occupied(tile_cells(tiles, tile), NULL, tiles->plane_words,
                                        tiles->plane_words, flat->stepper->planes);
        population += *known - 1;
    }
    return population;
}

static const FlatMethods TILES_METHODS = {
    tiles_free,      tiles_load, tiles_step,       tiles_state_at,
    tiles_set_state, tiles_scan, tiles_population, NULL};

Status tiles_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made) {
    Tiles *tiles = calloc(1, sizeof *tiles);
    if (!tiles)
        return STATUS_NO_MEMORY;
    bool narrow = stepper->range == 1;
    tiles->flat = (Flat){.methods = &TILES_METHODS, .stepper = stepper, .grid = *grid};
    tiles->side = narrow ? NARROW_SIDE : 64 * MIN(MAX(ceil_div(stepper->range, 16), 2), 16);
    tiles->word_side = MIN(tiles->side, 64);
    tiles->reach = narrow ? NARROW_HALO : stepper->range;
    tiles->plane_words = tiles->side * (tiles->side / tiles->word_side);
    tiles->phase_words = stepper->planes * tiles->plane_words;
    tiles->budget = budget;
    if (!pool_init(&tiles->pool, 2 * sizeof(int64_t),
                   sizeof(Tile) + 4 * tiles->phase_words * sizeof(uint64_t))) {
        tiles_free(&tiles->flat);
        return STATUS_NO_MEMORY;
    }
    *made = &tiles->flat;
    return STATUS_OK;
}

Status tiles_new_covering(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made) {
    Flat *flat;
    Status status = tiles_new(stepper, grid, budget, &flat);
    if (status)
        return status;
    Tiles *tiles = (Tiles *)flat;
    tiles->covering = true;
    int64_t columns = ceil_div(grid->width, tiles->side),
            rows = ceil_div(grid->height, tiles->side);
    if ((double)columns * rows * tiles->pool.record_size > budget)
        status = STATUS_OVER_BUDGET;
    for (int64_t row = 0; row < rows && !status; row++)
        for (int64_t column = 0; column < columns && !status; column++)
            word_to_edit(tiles, (Address){column, row, 0, 0}, &status);
    if (status)
        tiles_free(flat);
    else
        *made = flat;
    return status;
}
