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

struct StateTable {
    CodeSet calm;  /* a cell that sees only these, itself included, stays as it is */
    CodeSet fixed; /* these never change */
    bool sees_corners;
    int place_count;
    uint8_t places[9];
    uint64_t spread[256]; /* bits_to_bytes of each byte */
    /* Indexed by a node's offset plus a cell's byte: the next node's offset, or the next byte. */
    uint32_t entries[];
};

#endif
