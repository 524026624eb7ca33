/* Lone gliders are lifted off the board, so that it can sleep, and put back if anything nears them.
 *
 * A glider stays lifted only while no cell is within CLEARANCE of its way to the next review. That
 * makes the next round exact; the later ones are exact until a pair on that way wakes, and the
 * board stops when one does. Lifted gliders are never on course to meet each other. */
#include "settle/field.h"

enum { INTERACTION = 2, CLEARANCE = INTERACTION + BOARD_HALO };
enum { SEARCH_REACH = 3, MOST_GLIDER_PAIRS = 5 };

static Edges box_at(Glider glider, uint64_t generation) {
    return pose_edges(pose_at(&glider, generation));
}

static Edges way_of(Glider glider, uint64_t generation) {
    uint64_t review = (generation / REVIEW_STRIDE + 1) * REVIEW_STRIDE;
    return edges_grown(edges_around(box_at(glider, generation), box_at(glider, review)), CLEARANCE);
}

static void list_cells(Glider glider, uint64_t generation, Cell cells[GLIDER_CELLS]) {
    Pose pose = pose_at(&glider, generation);
    EACH_BIT(bit, pose.cells) {
        *cells++ = (Cell){pose.x + (int)bit % 8, pose.y + (int)bit / 8, 1};
    }
}

static void put(Field *field, Glider glider, bool alive) {
    Cell cells[GLIDER_CELLS];
    list_cells(glider, field->generation, cells);
    for (int at = 0; at < GLIDER_CELLS; at++)
        board_put(&field->board, cells[at].x, cells[at].y, alive);
}

/* Whether the cells about (x, y) are a glider and nothing else. */
static bool find_glider(const Field *field, int x, int y, Glider *found) {
    if (!board_holds((Edges){x, y, x, y}))
        return false;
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
    Pose pose = {left + across, top + down, window};
    return glider_in(field->work->stepper, pose, field->generation, found);
}

static void lift_if_alone(Field *field, Glider glider) {
    if (!board_holds(edges_grown(box_at(glider, field->generation), 1)))
        return;
    for (int at = 0; at < field->glider_count; at++)
        if (gliders_may_meet(&glider, &field->gliders[at], field->generation))
            return;
    put(field, glider, false);
    field->board.guard_count = 0; /* they are set afresh before the next step */
    if (board_guard(&field->board, way_of(glider, field->generation))) {
        board_wake(&field->board, box_at(glider, field->generation));
        field->gliders[field->glider_count++] = glider;
    } else {
        put(field, glider, true);
    }
}

/* Tries the first cell that changed in a pair. */
static void search_pair(Field *field, int strip, int pair) {
    uint64_t changes =
        board_pair(&field->board, 0, strip, pair) ^ board_pair(&field->board, 1, strip, pair);
    int bit = changes ? __builtin_ctzll(changes) : 0;
    Glider glider;
    if (changes && field->glider_count < MOST_GLIDERS &&
        find_glider(field, strip * BOARD_CORE + bit % 32 - BOARD_HALO, 2 * pair + bit / 32,
                    &glider))
        lift_if_alone(field, glider);
}

void gliders_lift(Field *field) {
    const BoardSet *awake = board_awake(&field->board);
    EACH_PLACE(band, strip, *awake) {
        /* A lone glider wakes a short run of pairs, and has changed the second of them. */
        uint64_t pairs = awake->pairs[band][strip], longer = pairs;
        for (int length = 1; length <= MOST_GLIDER_PAIRS; length++)
            longer &= pairs >> length;
        EACH_BIT(first, pairs & ~(pairs << 1) & ~longer) {
            search_pair(field, strip, band * BAND_PAIRS + first + 1);
        }
    }
}

bool gliders_guard(Field *field) {
    field->board.guard_count = 0;
    for (int at = 0; at < field->glider_count;) {
        Glider glider = field->gliders[at++];
        if (board_guard(&field->board, way_of(glider, field->generation)))
            continue;
        Edges box = box_at(glider, field->generation);
        if (!board_holds(box))
            return false;
        put(field, glider, true);
        board_wake(&field->board, box);
        field->gliders[at - 1] = field->gliders[--field->glider_count];
        at = field->board.guard_count = 0; /* it may now be in the way of others */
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
