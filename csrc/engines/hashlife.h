/* HashLife: a tree in which each branch remembers its own future.
 *
 * The result of a node of level k is its middle, of level k - 1, 2^(k-2) generations on. A step of
 * any length n is one descent: each level advances by n modulo 2^(k-2), in full strides where n has
 * a bit set. Those partial results hold for one n only, so they are kept apart. */
#ifndef PYLIFE_HASHLIFE_H
#define PYLIFE_HASHLIFE_H
#include "kernel/stepper.h"

enum { PINS_PER_LEVEL = 26 };

struct HashLife {
    Tree *tree; /* a branch's `result` is complemented, so that 0 means unknown */
    const Stepper *stepper;
    uint64_t budget, steps;

    uint8_t stride[MAX_LEVEL / 8]; /* n */
    int stride_zeros;              /* how many of its lowest bits are 0 */
    Pool partial;                  /* of Memo */

    Status halt; /* why the descent is unwinding */
    double deadline;
    int until_check;
    Node *pins; /* the nodes that an unwound descent was working on */
    size_t pin_count, pin_capacity;
};

static inline uint64_t hashlife_bytes(const HashLife *life) {
    return tree_bytes(life->tree) + pool_bytes(&life->partial);
}

/* Drops nodes that neither the root nor the pins need, and renumbers the rest. */
Status hashlife_collect(HashLife *life);

#endif
