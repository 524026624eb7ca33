/* The settling engine's layout, and what kernels do with it. */
#pragma once
#include "base/bits.h"

/* A board is a fixed area for one small pattern of two states, cut into upright strips. A row of a
 * strip is BOARD_CORE cells in the middle of 32 bits. The halo on each side is stored as zeros, and
 * filled from the next strips in registers. Rows go in pairs, and only pairs near a change are
 * stepped. A band is 64 pairs, so a word says which of them are meant. */
enum { BOARD_HALO = 2, BOARD_CORE = 32 - 2 * BOARD_HALO };
enum { BOARD_STRIPS = 64, BOARD_BANDS = 16, BAND_PAIRS = 64 };
enum {
    STRIP_PITCH = BOARD_BANDS * BAND_PAIRS + 48
}; /* a power of two would crowd the cache's sets */

/* A strip is four arrays of STRIP_PITCH rows: the pairs' upper rows and their lower rows, so that
 * those in one vector are the neighbours of those in another, for each of two sides. The sides hold
 * the cells now and one round ago, and are the same wherever a pair is not awake. */
enum { SIDE_SIZE = 2 * STRIP_PITCH, STRIP_SIZE = 2 * SIDE_SIZE };

/* Pairs of rows. Each bit of `bands` and `strips` says that the word below it is not 0. */
typedef struct {
    uint64_t bands, strips[BOARD_BANDS], pairs[BOARD_BANDS][BOARD_STRIPS];
} BoardSet;

/* Pairs whose waking ends a call. */
typedef struct {
    int band, strip;
    uint64_t pairs;
} BoardGuard;

enum { MOST_GUARDS = 256 };

typedef struct {
    uint32_t *rows;
    int side;          /* which holds the present cells */
    BoardSet awake[2]; /* for each side; the other side's is empty */
    BoardSet used;     /* the pairs that have been awake, so all that hold cells */
    BoardGuard guards[MOST_GUARDS];
    int guard_count;
} Board;

/* The outermost strips and bands are never stepped. */
#define RIM_STRIPS (1 | (uint64_t)1 << (BOARD_STRIPS - 1))
#define RIM_BANDS (1 | (uint64_t)1 << (BOARD_BANDS - 1))

static inline void board_set_add(BoardSet *set, int band, int strip, uint64_t pairs) {
    set->pairs[band][strip] |= pairs;
    set->strips[band] |= (uint64_t)(pairs != 0) << strip;
    set->bands |= (uint64_t)(pairs != 0) << band;
}
