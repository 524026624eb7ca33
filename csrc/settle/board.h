/* Reading and writing the board of kernel/settle.h, in cells from its top-left corner. */
#pragma once
#include "settle/cells.h"

enum { BAND_ROWS = 2 * BAND_PAIRS };

/* Whether cells within these edges are far enough from the rim to be put on the board. */
static inline bool board_holds(Edges edges) {
    edges = edges_grown(edges, BOARD_HALO);
    return edges.left >= BOARD_CORE && edges.right < (BOARD_STRIPS - 1) * BOARD_CORE &&
           edges.top >= BAND_ROWS && edges.bottom < (BOARD_BANDS - 1) * BAND_ROWS;
}

#define EACH_BIT(name, word)                                                                       \
    for (uint64_t name##_bits = (word), name;                                                      \
         name##_bits && (name = __builtin_ctzll(name##_bits), true);                               \
         name##_bits &= name##_bits - 1)
/* Each band of each strip in which a set has pairs. */
#define EACH_PLACE(band, strip, set) EACH_BIT(band, (set).bands) EACH_BIT(strip, (set).strips[band])

static inline BoardSet *board_awake(Board *board) { return &board->awake[board->side]; }

/* Both rows of a pair as one word, with the upper in its low half. */
static inline uint64_t board_pair(const Board *board, int side, int strip, int pair) {
    const uint32_t *upper = board->rows + strip * STRIP_SIZE + side * SIDE_SIZE + pair;
    return *upper | (uint64_t)upper[STRIP_PITCH] << 32;
}

void board_clear(Board *board);

int64_t board_active_span(Board *board);
bool board_rim_is_awake(Board *board);
void board_wake_all(Board *board);

/* Wakes the pairs that could notice a change within these edges. */
void board_wake(Board *board, Edges edges);
/* Sets or clears a cell, and wakes nothing. */
void board_put(Board *board, int x, int y, bool alive);
/* Puts and wakes cells that lie within `edges`, all moved by (dx, dy). */
void board_load(Board *board, CellSpan cells, Edges edges, int64_t dx, int64_t dy);
/* The BOARD_CORE cells from (x, y) rightward, in the lowest bits, with some more above them. */
uint32_t board_row(const Board *board, int x, int y);
/* Adds up to four guards for a small box, widened to whole pairs, if it has no cells. It may reach
 * off the board. */
bool board_guard(Board *board, Edges edges);
/* How many cells changed in the latest round. */
uint64_t board_heat(const Board *board);
uint64_t board_population(const Board *board);
/* Appends the cells in reading order, moved by (dx, dy). */
bool board_append_cells(Work *work, const Board *board, int64_t dx, int64_t dy, Cells *cells);
