/* Lone gliders are lifted off the board, so that it can sleep, and put back if anything nears them.
 *
 * A glider stays lifted only while no cell is within CLEARANCE of its way to the next review. That
 * makes the next round exact; the later ones are exact until a tile on that way wakes, and the
 * board stops when one does. Lifted gliders are never on course to meet each other. */
#include "settle/field.h"
#include "settle/tracks.h"

enum { INTERACTION = 2, CLEARANCE = INTERACTION + BOARD_HALO };
enum { GLIDER_SIDE = 3, SEARCH_REACH = 3, MOST_GLIDER_HEAT = 12 };

static const GliderForm *form_at(LiftedGlider glider, uint64_t generation) {
    return &glider.forms[(generation + glider.phase) % GLIDER_PERIOD];
}

static Edges box_at(LiftedGlider glider, uint64_t generation) {
    const GliderForm *form = form_at(glider, generation);
    int64_t cycles = (generation + glider.phase) / GLIDER_PERIOD;
    return edges_moved((Edges){0, 0, GLIDER_SIDE - 1, GLIDER_SIDE - 1},
                       glider.x + form->x + cycles * form->dx,
                       glider.y + form->y + cycles * form->dy);
}

static Edges way_of(LiftedGlider glider, uint64_t generation) {
    uint64_t review = (generation / REVIEW_STRIDE + 1) * REVIEW_STRIDE;
    return edges_grown(edges_around(box_at(glider, generation), box_at(glider, review)), CLEARANCE);
}

static Track track_of(LiftedGlider glider, uint64_t generation) {
    return (Track){edges_grown(box_at(glider, generation), 1), glider.forms->dx, glider.forms->dy,
                   GLIDER_PERIOD};
}

static void list_cells(LiftedGlider glider, uint64_t generation, Cell cells[GLIDER_CELLS]) {
    Edges box = box_at(glider, generation);
    EACH_BIT(bit, form_at(glider, generation)->cells) {
        *cells++ = (Cell){box.left + (int)bit % GLIDER_SIDE, box.top + (int)bit / GLIDER_SIDE, 1};
    }
}

static void put(Field *field, LiftedGlider glider, bool alive) {
    Cell cells[GLIDER_CELLS];
    list_cells(glider, field->generation, cells);
    for (int at = 0; at < GLIDER_CELLS; at++)
        board_put(&field->board, cells[at].x, cells[at].y, alive);
}

/* Whether the cells about (x, y) are a glider and nothing else. */
static bool find_glider(const Field *field, int x, int y, LiftedGlider *found) {
    int side = 2 * SEARCH_REACH + 1, left = x - SEARCH_REACH, top = y - SEARCH_REACH;
    uint64_t window = 0, columns = 0; /* a byte for each row */
    for (int row = 0; row < side; row++) {
        uint64_t cells = board_row(&field->board, left, top + row) & low_bits(side);
        window |= cells << 8 * row, columns |= cells;
    }
    if (!window)
        return false;
    int across = __builtin_ctzll(columns), down = __builtin_ctzll(window) / 8;
    window >>= 8 * down + across;
    if (window & ~(uint64_t)0x070707)
        return false;
    unsigned cells = (window & 7) | (window >> 5 & 070) | (window >> 10 & 0700);
    const GliderForm *forms = field->work->stepper->glider;
    for (int at = 0; at < GLIDER_FORMS; at++)
        if (forms[at].cells == cells) {
            /* Reviews are at whole periods, so its phase is that of generation 0. */
            *found = (LiftedGlider){forms + at / GLIDER_PERIOD * GLIDER_PERIOD, 0, 0,
                                    at % GLIDER_PERIOD};
            Edges box = box_at(*found, field->generation);
            found->x = left + across - box.left, found->y = top + down - box.top;
            return true;
        }
    return false;
}

static void lift_if_alone(Field *field, LiftedGlider glider) {
    Track track = track_of(glider, field->generation);
    if (!board_holds(track.edges))
        return;
    for (int at = 0; at < field->glider_count; at++) {
        Track other = track_of(field->gliders[at], field->generation);
        if (parting_time(&track, &other, INTERACTION) != NEVER_NEAR)
            return;
    }
    put(field, glider, false);
    if (board_is_clear(&field->board, way_of(glider, field->generation)))
        field->gliders[field->glider_count++] = glider;
    else
        put(field, glider, true);
}

/* Tries the first cell of a tile that changed. */
static void search_tile(Field *field, int x, int y) {
    const BoardTile *tile = board_tile(&field->board, x, y);
    for (int row = 0; row < BOARD_CORE; row++) {
        int place = field->board.place[BOARD_HALO + row];
        uint32_t changes = tile->sides[0][place] ^ tile->sides[1][place];
        if (changes) {
            LiftedGlider glider;
            if (find_glider(field, x * BOARD_CORE + __builtin_ctz(changes) - BOARD_HALO,
                            y * BOARD_CORE + row, &glider))
                lift_if_alone(field, glider);
            return;
        }
    }
}

void gliders_lift(Field *field) {
    Board *board = &field->board;
    uint16_t cool[MOST_GLIDERS + 1];
    int cool_count = 0;
    field->heat = 0;
    EACH_TILE(x, y, *board_awake(board)) {
        int heat = board_heat(board_tile(board, x, y));
        field->heat += heat;
        cool[cool_count] = y * BOARD_TILES + x;
        cool_count += (heat > 0) & (heat <= MOST_GLIDER_HEAT) &
                      (cool_count < MOST_GLIDERS - field->glider_count);
    }
    for (int at = 0; at < cool_count && field->work->stepper->has_glider; at++)
        search_tile(field, cool[at] % BOARD_TILES, cool[at] / BOARD_TILES);
}

bool gliders_guard(Field *field) {
    board_unguard(&field->board);
    for (int at = 0; at < field->glider_count;) {
        LiftedGlider glider = field->gliders[at];
        Edges way = way_of(glider, field->generation);
        if (board_is_clear(&field->board, way)) {
            board_mark(&field->board.guarded, way);
            at++;
            continue;
        }
        if (!board_holds(box_at(glider, field->generation)))
            return false;
        put(field, glider, true);
        field->gliders[at] = field->gliders[--field->glider_count];
        at = 0; /* it may now be in the way of others */
    }
    return true;
}

bool gliders_have_left(const Field *field) {
    const BoardSet *used = &field->board.used;
    uint64_t columns = 0;
    EACH_BIT(y, used->rows) columns |= used->columns[y];
    if (!columns)
        return true;
    Edges ash = {__builtin_ctzll(columns) * BOARD_CORE, __builtin_ctzll(used->rows) * BOARD_CORE,
                 bit_length(columns) * BOARD_CORE, bit_length(used->rows) * BOARD_CORE};
    for (int at = 0; at < field->glider_count; at++) {
        Track track = track_of(field->gliders[at], field->generation);
        if (parting_time(&track, &(Track){ash, 0, 0, 1}, INTERACTION) != NEVER_NEAR)
            return false;
    }
    return true;
}

bool gliders_merge(const Field *field, Cells *cells, size_t first) {
    Cell flying[MOST_GLIDERS * GLIDER_CELLS];
    int count = 0;
    for (int at = 0; at < field->glider_count; at++) {
        Cell own[GLIDER_CELLS];
        list_cells(field->gliders[at], field->generation, own);
        for (int i = 0; i < GLIDER_CELLS; i++) {
            Cell cell = {own[i].x + field->left, own[i].y + field->top, 1};
            int place = count++;
            for (; place && comes_before(cell, flying[place - 1]); place--)
                flying[place] = flying[place - 1];
            flying[place] = cell;
        }
    }
    size_t end = cells->count;
    if (!RESIZE(field->work, *cells, end + count))
        return false;
    while (count) {
        Cell cell = flying[--count];
        size_t place =
            first + cells_search((CellSpan){cells->at + first, end - first}, cell.x, cell.y);
        memmove(cells->at + place + count + 1, cells->at + place, (end - place) * sizeof cell);
        cells->at[place + count] = cell;
        end = place;
    }
    return true;
}
