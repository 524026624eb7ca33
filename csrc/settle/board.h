/* Reading and writing the board of kernel/settle.h, in cells from its top-left corner. */
#ifndef PYLIFE_SETTLE_BOARD_H
#define PYLIFE_SETTLE_BOARD_H
#include "settle/cells.h"

/* Cells may be put within these edges. Nothing steps the tiles of the rim. */
static const Edges BOARD_INTERIOR = {BOARD_CORE + BOARD_HALO, BOARD_CORE + BOARD_HALO,
                                     (BOARD_TILES - 1) * BOARD_CORE - BOARD_HALO - 1,
                                     (BOARD_TILES - 1) * BOARD_CORE - BOARD_HALO - 1};

static inline bool board_holds(Edges edges) {
    return edges.left >= BOARD_INTERIOR.left && edges.top >= BOARD_INTERIOR.top &&
           edges.right <= BOARD_INTERIOR.right && edges.bottom <= BOARD_INTERIOR.bottom;
}

#define EACH_BIT(name, word)                                                                       \
    for (uint64_t name##_bits = (word), name;                                                      \
         name##_bits && (name = __builtin_ctzll(name##_bits), true);                               \
         name##_bits &= name##_bits - 1)
#define EACH_TILE(x, y, set) EACH_BIT(y, (set).rows) EACH_BIT(x, (set).columns[y])

static inline BoardTile *board_tile(const Board *board, int x, int y) {
    return board->tiles + y * BOARD_PITCH + x;
}

static inline BoardSet *board_awake(Board *board) { return &board->awake[board->side]; }

bool board_init(Work *work, Board *board);
void board_free(Board *board);
void board_clear(Board *board);

/* Adds the tiles that a box meets. The box may reach off the board. */
void board_mark(BoardSet *set, Edges edges);
/* Guards the rim alone. */
void board_unguard(Board *board);
bool board_rim_is_awake(Board *board);
void board_wake_all(Board *board);

/* Sets or clears a cell of the interior, and wakes the tiles that could notice. */
void board_put(Board *board, int x, int y, bool alive);
/* The BOARD_CORE cells from (x, y) rightward, in the lowest bits, with some more above them. */
uint32_t board_row(const Board *board, int x, int y);
/* Whether a box of at most BOARD_CORE columns has no cells. It may reach off the board. */
bool board_is_clear(const Board *board, Edges edges);
/* How many of a tile's cells changed in the latest round. */
int board_heat(const BoardTile *tile);
uint64_t board_population(const Board *board);
/* Appends the cells in reading order, moved by (dx, dy). */
bool board_append_cells(Work *work, const Board *board, int64_t dx, int64_t dy, Cells *cells);

#endif
