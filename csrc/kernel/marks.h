/* The marks of History and Super rules. Odd states are alive, and a set of states has a bit for
 * each. */
#pragma once
#include "base/bits.h"

enum { MARKED_STATES = 26, WALL = 6, LIVE_STATES = 0x2aaaaaa };
enum { NO_TRAIL = (LIVE_STATES & -(1 << 13)) | 1 << 7 };

/* Marked parents give way to some others; parents that disagree give a plain cell. */
static inline int newborn(uint32_t parents) {
    uint32_t unmarked = parents & ~(1 << 3);
    if (unmarked >= 1 << 13 && !(unmarked & (unmarked - 1)))
        parents = unmarked;
    else if (parents == (1 << 7 | 1 << 9) || parents == (1 << 7 | 1 << 11))
        parents ^= 1 << 7;
    if (parents > 1 << 7 && !(parents & (parents - 1)))
        return __builtin_ctz(parents);
    return parents & ~NO_TRAIL ? 1 : 13;
}

/* A cell's next state, given the base rule's verdict and the states of its neighbours. */
static inline int next_marked(int state, bool lives, uint32_t seen) {
    bool walled = seen >> WALL & 1;
    uint32_t parents = seen & LIVE_STATES;
    if (walled && (state == 7 || state == 8 || state > 12))
        return 0;
    if (state % 2)
        return lives && !walled ? state : state > 12 ? 0 : state == 5 ? 4 : state + 1;
    if (lives)
        return state == WALL ? WALL : state == 4 || state == 8 ? state - 1 : newborn(parents);
    switch (state) {
    case 14: return 0;
    case 16: return parents || seen >> 14 & 1 ? 14 : 16;
    case 18: return seen >> 22 & 1 ? 22 : 18;
    case 20:
    case 22: return seen >> (state - 2) & 1 ? state - 2 : state;
    case 24: return parents || seen & (1 << 14 | 1 << 18) ? 18 : 24;
    default: return state;
    }
}
