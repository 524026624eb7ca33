/* Gathering a tile's window from pieces that each lie in one tile, across edges too, and the visits
 * that step one window at a time. */
#include "kernel/state_table.h"
#include "tiles/tiles.h"

bool edges_allow_long_rounds(const Tiles *tiles) {
    const Grid *grid = &tiles->flat.grid;
    if (!grid->wraps) /* the outside must be cleared after each generation */
        return tiles->flat.stepper->method == METHOD_CIRCUIT;
    /* A halo that is mirrored or turned would not follow the rule by itself. */
    return !grid->sphere && !grid->mirror_x && !grid->mirror_y && !(grid->shift_x && grid->shift_y);
}

/* Limits a piece's extent to the next edge, both where it is seen and where it is kept. */
static int up_to_edge(int extent, int64_t seen, int64_t kept, int64_t length) {
    return length ? MIN(extent, length - MAX(kept, floor_mod(seen, length))) : extent;
}

/* Leaves the part of a window's side that is on the grid. */
static void clip(int64_t *start, int64_t *extent, int64_t origin, int64_t length) {
    if (!length)
        return;
    int64_t end = MIN(*start + *extent, length - origin);
    *start = MAX(*start, -origin), *extent = end - *start;
}

void tiles_each_piece(const Tiles *tiles, uint32_t number, Box window, bool only_across,
                      PieceVisitor visit, void *context) {
    const Grid *grid = &tiles->flat.grid;
    Box box = tile_box(tiles, number);
    if (!grid->wraps) {
        if (only_across)
            return;
        clip(&window.x, &window.width, box.x, grid->width);
        clip(&window.y, &window.height, box.y, grid->height);
    }
    bool by_row = tiles->states[number].marks & MARK_AT_EDGE && (grid->sphere || grid->mirror_y);
    int right = window.x + window.width, bottom = window.y + window.height;
    for (int y = window.y, height; y < bottom; y += height) {
        height = by_row ? 1 : bottom - y;
        for (int x = window.x, width; x < right; x += width) {
            int64_t seen_x = box.x + x, seen_y = box.y + y, kept_x = seen_x, kept_y = seen_y;
            bool across = !is_within(seen_x, grid->width) || !is_within(seen_y, grid->height);
            if (across)
                grid_locate(grid, &kept_x, &kept_y);
            Address at = tiles_address(tiles, kept_x, kept_y);
            width = across && (grid->sphere || grid->mirror_x) ? 1 : MIN(at.width, right - x);
            at.width = width = up_to_edge(width, seen_x, kept_x, grid->width);
            at.height = height = up_to_edge(MIN(at.height, height), seen_y, kept_y, grid->height);
            if (across || !only_across)
                visit(context, &(Piece){tiles, x, y, at, tiles_find(tiles, at.column, at.row)});
        }
    }
}

/* Visiting a tile of a rule that sees every state of its neighbours. */

typedef struct {
    Box box; /* from the tile's corner */
    uint64_t *words;
} StatesWindow;

static void add_states(void *context, const Piece *piece) {
    const StatesWindow *gathering = context;
    const Tiles *tiles = piece->tiles;
    Address at = piece->at;
    const uint64_t *restrict from = tile_cells(tiles, piece->source) + at.y;
    uint64_t *restrict to = gathering->words + piece->y - gathering->box.y;
    uint64_t columns = low_bits(at.width);
    int left = piece->x - gathering->box.x;
    for (int plane = 0; piece->source && plane < tiles->flat.stepper->planes; plane++)
        for (int y = 0; y < at.height; y++)
            to[plane * SQUARE_ROWS + y] |= (from[plane * STATES_SIDE + y] >> at.x & columns)
                                           << left;
}

void tiles_visit_states(const Tiles *tiles, Visit *visit) {
    int generations = tiles->round.generations;
    const Stepper *stepper = tiles->flat.stepper;
    Box box = tile_box(tiles, visit->number);
    int top = __builtin_ctz(visit->bands) * STATES_HALO, halo = generations;
    int bottom = MAX(MIN(bit_length(visit->bands) * STATES_HALO, box.height), top);
    Box window = {-halo, top - halo, box.width + 2 * halo, bottom - top + 2 * halo};

    uint64_t words[MAX_PLANES * SQUARE_ROWS], earlier[MAX_PLANES * SQUARE_ROWS];
    memset(words, 0, stepper->planes * SQUARE_ROWS * sizeof *words);
    tiles_each_piece(tiles, visit->number, window, false, add_states,
                     &(StatesWindow){window, words});
    states_advance(stepper, (Square){words, window.width, window.height}, generations, earlier);

    uint64_t *spare = tile_spare(tiles, visit->number), columns = low_bits(box.width);
    if (generations > 1)
        memcpy(spare, tile_cells(tiles, visit->number), tiles->layout.slot_words * sizeof *spare);
    visit->changes = (Changes){0};
    for (int band = top; band < bottom; band += STATES_HALO) {
        uint64_t changed = 0;
        for (int plane = 0; plane < stepper->planes; plane++)
            for (int y = band; y < MIN(band + STATES_HALO, bottom); y++) {
                int at = plane * SQUARE_ROWS + y - window.y;
                uint64_t *kept = spare + plane * STATES_SIDE + y, newest = words[at] >> halo;
                changed |= newest ^ (generations > 1 ? earlier[at] >> halo : *kept);
                *kept = newest & columns;
            }
        changes_add(&visit->changes, &tiles->layout, 0, changed & columns, band, band + 1);
    }
}

/* Visiting a tile of a rule that the counting kernel steps. */

static void add_counted(void *context, const Piece *piece) {
    Counter *counter = context;
    const Tiles *tiles = piece->tiles;
    Address at = piece->at;
    const uint64_t *words = tile_cells(tiles, piece->source);
    words += cell_bit(&tiles->layout, at.x, at.y) / 64;
    uint64_t columns = low_bits(at.width);
    for (int plane = 0; piece->source && plane < counter->planes; plane++)
        for (int y = 0; y < at.height; y++) {
            uint64_t cells = words[plane * tiles->layout.plane_words + y] >> at.x % 64 & columns;
            if (cells)
                counter_add(counter, plane, piece->x, piece->y + y, cells);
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

void tiles_visit_counting(const Tiles *tiles, Visit *visit, Counter *counter) {
    const Layout *layout = &tiles->layout;
    Box box = tile_box(tiles, visit->number);
    int reach = layout->reach;
    counter_clear(counter);
    tiles_each_piece(tiles, visit->number,
                     (Box){-reach, -reach, box.width + 2 * reach, box.height + 2 * reach}, false,
                     add_counted, counter);
    const Stepper *stepper = stepper_at(tiles->flat.stepper, tiles->flat.generation);
    counter_step(counter, stepper, box, tile_cells(tiles, visit->number));
    uint64_t *spare = tile_spare(tiles, visit->number);
    visit->changes = compare(layout, counter->next, spare);
    memcpy(spare, counter->next, layout->slot_words * sizeof *spare);
}
