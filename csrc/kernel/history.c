/* History's seven states on whole words. The base rule's circuit steps the live cells, and the
 * marks follow from which cells were ever alive, and which always. */
#include "kernel/state_table.h"

/* States 1 to 6 have the codes 1, 2, 4, 6, 8 and 10. */
typedef struct {
    uint64_t planes[4][SQUARE_ROWS];
    uint64_t ever[SQUARE_ROWS], always[SQUARE_ROWS];
} History;

/* False if the square has one of the states that only Super has. */
static bool read_square(const Stepper *stepper, Square square, History *history) {
    uint64_t others = 0;
    for (int y = 0; y < square.height; y++) {
        const uint64_t *word = square.words + y;
        for (int plane = 0; plane < 4; plane++)
            history->planes[plane][y] = word[plane * SQUARE_ROWS];
        others |= history->planes[2][y] & history->planes[3][y];
        for (int plane = 4; plane < stepper->planes; plane++)
            others |= word[plane * SQUARE_ROWS];
    }
    return !(others & low_bits(square.width));
}

static void write_square(const Stepper *stepper, Square square, const History *history,
                         const uint64_t *stack, uint64_t *words) {
    int lanes = stepper->kernel->lanes;
    for (int y = 0; y < square.height; y++, words++) {
        uint64_t alive = stack[y * lanes], low = history->planes[1][y],
                 high = history->planes[3][y];
        uint64_t wall = high & low, plain = ~(high | history->planes[2][y]);
        uint64_t from_start = high & history->always[y];
        words[0] = plain & alive;
        words[SQUARE_ROWS] = ~alive & (~plain | low | history->ever[y]);
        words[2 * SQUARE_ROWS] = ~(plain | wall | from_start);
        words[3 * SQUARE_ROWS] = wall | from_start;
        for (int plane = 4; plane < stepper->planes; plane++)
            words[plane * SQUARE_ROWS] = 0;
    }
}

static uint64_t walls_of(const History *history, int y) {
    return history->planes[1][y] & history->planes[3][y];
}

/* The cells of a row that have a wall among their neighbours. */
static uint64_t walled_in(const StateTable *table, const History *history, int y) {
    uint64_t cells = 0;
    for (int at = 0; at < table->place_count - 1; at++)
        cells |=
            shifted(walls_of(history, y + table->places[at] / 3 - 1), 1 - table->places[at] % 3);
    return cells;
}

bool history_advance(const Stepper *stepper, Square square, int generations, uint64_t *earlier) {
    History history;
    if (!read_square(stepper, square, &history))
        return false;
    /* Only the first lane of the stacks is used. The last row is for stepping an even number. */
    _Alignas(MAX_VECTOR_BYTES) uint64_t stacks[2][(SQUARE_ROWS + 1) * MAX_LANES];
    const Stepper *base = stepper->table->base;
    int lanes = stepper->kernel->lanes, height = square.height;
    uint64_t walls = 0, walled[SQUARE_ROWS];
    for (int at = 0; at < 2; at++)
        memset(stacks[at], 0, (height + 1) * lanes * sizeof(uint64_t));
    for (int y = 0; y < height; y++) {
        uint64_t marked = history.planes[2][y] | history.planes[3][y];
        stacks[0][y * lanes] = history.ever[y] = history.always[y] =
            history.planes[0][y] | (marked & ~history.planes[1][y]);
        walls |= walls_of(&history, y);
    }
    for (int y = 1; walls && y < height - 1; y++)
        walled[y] = walled_in(stepper->table, &history, y);

    for (int done = 0; done < generations; done++) {
        uint64_t *from = stacks[done % 2], *to = stacks[!(done % 2)];
        if (earlier && generations - done == 2)
            write_square(stepper, square, &history, from, earlier);
        int top = done + 1, bottom = MAX(height - top, top);
        if (top < bottom)
            base->run.stack(base, from + top * lanes, to + top * lanes, (bottom - top + 1) & ~1);
        for (int y = top; walls && y < bottom; y++)
            to[y * lanes] &= ~(walls_of(&history, y) | (walled[y] & from[y * lanes]));
        for (int y = top; y < bottom; y++)
            history.ever[y] |= to[y * lanes], history.always[y] &= to[y * lanes];
    }
    write_square(stepper, square, &history, stacks[generations % 2], square.words);
    return true;
}
