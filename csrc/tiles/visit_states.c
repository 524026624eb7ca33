/* Visiting a tile of a rule that sees every state of its neighbours. */
#include "tiles/tiles.h"

enum { WINDOW_ROWS = 64, WINDOW_WORDS = MAX_PLANES * WINDOW_ROWS };

typedef struct {
    const Tiles *tiles;
    Box window; /* from the tile's corner */
    uint64_t *words;
} Gathering;

static void add_piece(void *context, const Piece *piece) {
    const Gathering *gathering = context;
    const Tiles *tiles = gathering->tiles;
    Address at = piece->at;
    const uint64_t *restrict from = tile_cells(tiles, piece->source) + at.y;
    uint64_t *restrict to = gathering->words + piece->y - gathering->window.y;
    uint64_t columns = low_bits(at.width);
    int left = piece->x - gathering->window.x;
    for (int plane = 0; piece->source && plane < tiles->flat.stepper->planes; plane++)
        for (int y = 0; y < at.height; y++)
            to[plane * WINDOW_ROWS + y] |= (from[plane * STATES_SIDE + y] >> at.x & columns)
                                           << left;
}

void tiles_visit_states(const Tiles *tiles, Visit *visit) {
    int generations = tiles->round.generations;
    const Stepper *stepper = tiles->flat.stepper;
    Box box = tile_box(tiles, visit->number);
    int top = __builtin_ctz(visit->bands) * STATES_HALO, halo = generations;
    int bottom = MAX(MIN(bit_length(visit->bands) * STATES_HALO, box.height), top);
    Box window = {-halo, top - halo, box.width + 2 * halo, bottom - top + 2 * halo};

    uint64_t words[WINDOW_WORDS], earlier[2][WINDOW_WORDS];
    memset(words, 0, stepper->planes * WINDOW_ROWS * sizeof *words);
    tiles_each_piece(tiles, visit->number, window, false, add_piece,
                     &(Gathering){tiles, window, words});
    states_advance(stepper, (Square){words, 1, WINDOW_ROWS, window.width, window.height},
                   generations, generations > 1 ? (uint64_t *[]){earlier[0], earlier[1]} : NULL);

    uint64_t *spare = tile_spare(tiles, visit->number), columns = low_bits(box.width);
    if (generations > 1)
        memcpy(spare, tile_cells(tiles, visit->number), tiles->layout.slot_words * sizeof *spare);
    visit->changes = (Changes){0};
    for (int band = top; band < bottom; band += STATES_HALO) {
        uint64_t changed = 0;
        for (int plane = 0; plane < stepper->planes; plane++)
            for (int y = band; y < MIN(band + STATES_HALO, bottom); y++) {
                int at = plane * WINDOW_ROWS + y - window.y;
                uint64_t *kept = spare + plane * STATES_SIDE + y, newest = words[at] >> halo;
                changed |= newest ^ (generations > 1 ? earlier[1][at] >> halo : *kept);
                *kept = newest & columns;
            }
        changes_add(&visit->changes, &tiles->layout, 0, changed & columns, band, band + 1);
    }
}
