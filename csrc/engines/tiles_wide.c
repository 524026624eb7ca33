/* Visiting a tile of a rule wider than range 1. */
#include "engines/tiles.h"

typedef struct {
    const Tiles *tiles;
    Counter *counter;
} Gathering;

static void add_margin_run(void *context, int x, int y, int length, Address at) {
    const Gathering *gathering = context;
    const Tiles *tiles = gathering->tiles;
    Tile *source = tile_at(tiles, tiles_find(tiles, at.column, at.row));
    const uint64_t *word = tile_cells(tiles, source) + at.word;
    for (int plane = 0; plane < gathering->counter->planes; plane++, word += tiles->plane_words)
        counter_add(gathering->counter, plane, x, y, *word >> at.bit & low_bits(length));
}

static void gather(const Tiles *tiles, const Tile *tile, Counter *counter) {
    int side = tiles->side, reach = tiles->reach;
    counter_clear(counter);
    for (int way = 0; way < 9; way++) {
        const uint64_t *words = tile_cells(tiles, tile_at(tiles, tile->around[way]));
        int left = (way % 3 - 1) * side, top = (way / 3 - 1) * side;
        for (int x = 0; tile->around[way] && x < side; x += 64, words += side) {
            if (left + x + 64 <= -reach || left + x >= side + reach)
                continue;
            for (int plane = 0; plane < counter->planes; plane++) {
                const uint64_t *column = words + plane * tiles->plane_words;
                for (int y = MAX(-reach - top, 0); y < MIN(side + reach - top, side); y++)
                    if (column[y])
                        counter_add(counter, plane, left + x, top + y, column[y]);
            }
        }
    }
    tiles_each_margin_run(tiles, tile, add_margin_run, &(Gathering){tiles, counter});
}

static void note_changes(const Tiles *tiles, Tile *tile, const uint64_t *newest,
                         const uint64_t *oldest) {
    int side = tiles->side;
    for (int part = 0; part < 3; part++)
        tile->changed[part] = (Rows){0, tile->edited ? side : 0};
    for (size_t at = 0; at < tiles->phase_words; at += side) {
        int x = at % tiles->plane_words / side * 64;
        uint64_t parts[3] = {low_bits(tiles->reach - x), ~(uint64_t)0,
                             ~low_bits(side - tiles->reach - x)};
        for (int part = 0; part < 3; part++) {
            Rows *rows = &tile->changed[part];
            for (int y = 0; parts[part] && y < side; y++)
                if ((newest[at + y] ^ oldest[at + y]) & parts[part])
                    *rows = (Rows){rows->bottom ? MIN(rows->top, y) : y, MAX(rows->bottom, y + 1)};
        }
    }
}

void tiles_visit_wide(const Tiles *tiles, uint32_t number, Counter *counter) {
    Tile *tile = tile_at(tiles, number);
    uint64_t now = tiles->flat.generation, *next = tile_phase(tiles, tile, !tile->bank, now + 1);
    Box box = tile_box(tiles, tile);
    gather(tiles, tile, counter);
    counter_step(counter, tiles->flat.stepper, box.width, box.height, tile_cells(tiles, tile),
                 next);
    memcpy(tile_phase(tiles, tile, !tile->bank, now), tile_cells(tiles, tile),
           tiles->phase_words * sizeof(uint64_t));
    note_changes(tiles, tile, next, tile_phase(tiles, tile, tile->bank, now + 1));
}
