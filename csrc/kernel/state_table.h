/* Rules that see every state of their neighbours, and stepping them in any engine's layout.
 *
 * To a table, a cell is a byte: its planes above the first, or `states - 1`, which those never
 * hold, for state 1. */
#pragma once
#include "kernel/stepper.h"

enum { MOST_CODES = 8 };

/* A few states, as a word of each in every plane. */
typedef struct {
    int count;
    uint64_t bits[MOST_CODES][MAX_PLANES];
} CodeSet;

static inline int state_to_byte(int state, int states) {
    return state == 1 ? states - 1 : state ? state - 1 : 0;
}

/* History and Super need no diagram. Rubbish makes bytes up to 31. */
typedef struct {
    /* By place and byte: a bit for the state, and from bit 32 its part of the block's index. */
    uint64_t signs[9][32];
    uint8_t lives[512];   /* the base rule */
    uint8_t states[32];   /* of each byte */
    uint8_t usual[32][2]; /* the next byte, by the base's verdict, with no state above 5 near */
} Marks;

/* A table that has no small diagram keeps its transitions in a list. */
typedef struct {
    size_t words;      /* in a set of transitions, or 0 if there is no list */
    uint64_t *sets;    /* for each place and state: the transitions that allow it */
    uint8_t *outcomes; /* the next byte, for each transition */
} TransitionList;

struct StateTable {
    CodeSet calm;  /* a cell that sees only these, itself included, stays as it is */
    CodeSet fixed; /* these never change */
    bool sees_corners;
    const Stepper *base; /* of History and Super; else NULL */
    Marks marks;
    TransitionList list;
    size_t node_count; /* of a diagram */
    uint8_t *depths;   /* scratch for each node, while the table is made */
    int place_count;
    uint8_t places[9];
    /* Indexed by a node's offset plus a cell's byte: the next node's offset, or the next byte.
     * For a list, by 256 * place plus a byte: where its set starts. The list's arrays follow. */
    _Alignas(uint64_t) uint32_t entries[];
};

/* states.c. Bits that hold no valid state do no harm, and give rubbish. */

/* As a circuit's `rows`, for at most 62 rows of a batch. */
void states_step_rows(const Stepper *stepper, const RowLayout *layout, const uint64_t *from,
                      uint64_t *to, int64_t rows);

/* Up to 64 rows of up to 64 cells, with cell x in bit x. Planes are SQUARE_ROWS words apart. */
enum { SQUARE_ROWS = 64 };
typedef struct {
    uint64_t *words;
    int width, height;
} Square;

/* Steps in place, which leaves right the cells at least `generations` from the rim. It follows only
 * what changes, so it is much faster than as many single steps. Unless `earlier` is NULL, it gets
 * the square as it was two generations before the end. */
void states_advance(const Stepper *stepper, Square square, int generations, uint64_t *earlier);

/* Steps 8x8 bytes by two generations, which leaves the middle 4x4 right. */
void states_step_block(const Stepper *stepper, uint8_t *cells);
/* Between a leaf and its 16x16 bytes. */
void states_unpack_leaf(const Stepper *stepper, const LeafRow *rows, uint8_t *cells);
void states_pack_leaf(const Stepper *stepper, const uint8_t *cells, LeafRow *rows);
/* As a circuit's `leaves`. */
void states_step_leaves(const Stepper *stepper, const LeafRow *const leaves[4], int generations,
                        LeafRow *middle);

/* As states_advance, but much faster. It declines a square with a state that History lacks. */
bool history_advance(const Stepper *stepper, Square square, int generations, uint64_t *earlier);
