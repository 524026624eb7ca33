/* The settling engine's layout, and what kernels do with it. */
#ifndef PYLIFE_KERNEL_SETTLE_H
#define PYLIFE_KERNEL_SETTLE_H
#include "base/bits.h"

/* A board is a fixed square of small tiles, for one small pattern of two states. A tile holds
 * BOARD_CORE cells a side, in the middle of 32 rows of 32 bits; the halo around them is stored as
 * zeros, and filled from the neighbours while the tile is in registers. */
enum {
    BOARD_TILES = 64,
    BOARD_ROWS = 32,
    BOARD_HALO = 2,
    BOARD_CORE = BOARD_ROWS - 2 * BOARD_HALO
};
enum { BOARD_PITCH = BOARD_TILES + 5 }; /* a power of two would crowd a column into a few sets */

/* The cells now and one round ago. In a tile that is not awake, the two are the same. */
typedef struct {
    uint32_t sides[2][BOARD_ROWS];
} BoardTile;

/* Bit x of columns[y] is the tile at (x, y). Bit y of `rows` says whether that word has any. */
typedef struct {
    uint64_t rows, columns[BOARD_TILES];
} BoardSet;

typedef struct {
    BoardTile *tiles;
    int side;                  /* which holds the present cells */
    BoardSet awake[2];         /* for each side; the other side's is empty */
    BoardSet used;             /* those that have been awake, so all that hold cells */
    BoardSet guarded;          /* those whose waking ends a call. It always includes the rim */
    uint8_t place[BOARD_ROWS]; /* where each row is stored: see board_row_place */
} Board;

/* Rows are dealt out among a tile's vectors, so that those above and below a vector are vectors. */
static inline int board_row_place(int row, int lanes) {
    int vectors = BOARD_ROWS / (2 * lanes);
    return row % vectors * 2 * lanes + row / vectors;
}

typedef struct {
    /* Steps the tiles that are awake by `stride`, 1 or 2 generations, in each of up to `rounds`.
     * A tile stays awake if a cell in or near it changed. Returns the rounds done. */
    int (*step)(const Stepper *stepper, Board *board, int stride, int rounds);
} BoardRoutines;

#endif
