/* Visiting a tile of a rule that the counting kernel steps. */
#include "tiles/tiles.h"

typedef struct {
    const Tiles *tiles;
    Counter *counter;
} Gathering;

static void add_piece(void *context, const Piece *piece) {
    const Gathering *gathering = context;
    const Tiles *tiles = gathering->tiles;
    Address at = piece->at;
    const uint64_t *words = tile_cells(tiles, piece->source);
    words += cell_bit(&tiles->layout, at.x, at.y) / 64;
    uint64_t columns = low_bits(at.width);
    for (int plane = 0; piece->source && plane < gathering->counter->planes; plane++)
        for (int y = 0; y < at.height; y++) {
            uint64_t cells = words[plane * tiles->layout.plane_words + y] >> at.x % 64 & columns;
            if (cells)
                counter_add(gathering->counter, plane, piece->x, piece->y + y, cells);
        }
}

static Changes compare(const Layout *layout, const uint64_t *newer, const uint64_t *older) {
    Changes changes = {0};
    for (size_t at = 0; at < layout->slot_words; at += layout->band_rows) {
        uint64_t columns = 0;
        for (int row = 0; row < layout->band_rows; row++)
            columns |= newer[at + row] ^ older[at + row];
        int x = at % layout->plane_words / layout->height * 64, y = at % layout->height;
        changes_add(&changes, layout, x, columns, y, y + 1);
    }
    return changes;
}

void tiles_visit_counting(const Tiles *tiles, Visit *visit, Workspace *workspace) {
    Counter *counter = &workspace->counter;
    uint64_t *next = workspace->memory;
    const Layout *layout = &tiles->layout;
    Box box = tile_box(tiles, visit->number);
    int reach = layout->reach;
    counter_clear(counter);
    tiles_each_piece(tiles, visit->number,
                     (Box){-reach, -reach, box.width + 2 * reach, box.height + 2 * reach}, false,
                     add_piece, &(Gathering){tiles, counter});
    counter_step(counter, stepper_at(tiles->flat.stepper, tiles->flat.generation), box.width,
                 box.height, tile_cells(tiles, visit->number), next);
    visit->changes = compare(layout, next, tile_spare(tiles, visit->number));
    memcpy(tile_spare(tiles, visit->number), next, layout->slot_words * sizeof *next);
}
