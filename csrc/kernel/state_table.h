/* A state table, in the form that states.c walks.
 *
 * There a cell is a byte: its planes above the first, or `states - 1`, which those never hold, for
 * state 1. */
#ifndef PYLIFE_STATE_TABLE_H
#define PYLIFE_STATE_TABLE_H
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
    /* For each place and byte: the state as a set, and from bit 32 its part of the block's index.
     */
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
    int place_count;
    uint8_t places[9];
    uint64_t spread[256]; /* bits_to_bytes of each byte */
    /* Indexed by a node's offset plus a cell's byte: the next node's offset, or the next byte.
     * For a list, by 256 * place plus a byte: where its set starts. The list's arrays follow. */
    _Alignas(uint64_t) uint32_t entries[];
};

/* As states_advance for a diagram, 2 generations and 8x8 cells, with planes 8 words apart. */
void states_advance_small(const Stepper *stepper, uint64_t *words);

/* As states_advance, but much faster. It declines a square with a state that History lacks. */
bool history_advance(const Stepper *stepper, Square square, int generations,
                     uint64_t *const earlier[2]);

#endif
