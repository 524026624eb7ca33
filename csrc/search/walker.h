/* One thread's depth-first walk through the guesses of a plan, dead before alive. */
#pragma once
#include "search/plan.h"
#include <stdatomic.h>

/* Hashes of what was left to solve wherever that had no solution. Walkers share them, and a
 * new one may overwrite an old one. One look in 2^63 is misled by a hash that is only the same by
 * chance. */
typedef struct {
    _Atomic uint64_t *slots;
    size_t count;  /* a power of two */
    uint64_t salt; /* for this box */
} DeadEnds;

/* A guess, and how things stood before it. */
typedef struct {
    int32_t variable, assigned, reach;
    uint32_t tied;   /* the comparisons that earlier rows do not decide */
    uint8_t anchors; /* those that earlier rows meet */
    bool open;       /* whether this walker has yet to try it alive */
    uint64_t key;    /* for the dead ends; 0 but for the first guess of a row */
} Guess;

typedef struct {
    const Plan *plan;
    const Implications *implications;
    const DeadEnds *dead_ends;
    size_t bytes;   /* with the arrays, which follow it */
    Guess *guesses; /* the first is a stand-in for the start */
    uint32_t *states;
    int32_t *trail, *queue; /* the variables as they were set; constraints that force some */
    uint8_t *values;
    int32_t depth, assigned, population;
    int32_t reach;       /* no guess has set a later variable */
    int32_t fertile;     /* guesses up to this depth have a find below them, or another walker */
    int32_t culprits[2]; /* the latest variables to lead nowhere */
    bool stuck;          /* whether it must go back before it goes on */
    uint64_t work, recorded;
} Walker;

typedef enum { WALK_TIRED, WALK_FOUND, WALK_ENDED } WalkResult;

Walker *walker_new(const Plan *plan, const Implications *implications, const DeadEnds *dead_ends);
/* Goes on until its `work` reaches `until`. After a find, `values` holds it. */
WalkResult walker_run(Walker *walker, uint64_t until);
/* The depth of its first open guess, or 0. */
int32_t walker_first_open(const Walker *walker);
/* A new walker, which takes over the other branch of that guess. */
Walker *walker_split(Walker *walker, int32_t depth);
