/* HashLife's base case for rules that see every state of their neighbours. */
#ifndef PYLIFE_STATE_LEAVES_H
#define PYLIFE_STATE_LEAVES_H
#include "kernel/stepper.h"

/* Remembers what became of 8x8 squares, for one rule and one thread at a time. */
typedef struct StateCache StateCache;

/* It takes about `bytes`, or less if more would not help. Release it with free(). */
StateCache *state_cache_new(const Stepper *stepper, size_t bytes);

/* The middle of four leaves, at most LEAF_SIDE / 2 generations on. Without a cache it is slower. */
void states_step_leaves(const Stepper *stepper, StateCache *cache, const LeafRow *const leaves[4],
                        int generations, LeafRow *middle);

#endif
