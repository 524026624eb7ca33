/* HashLife: a tree in which each branch remembers its own future.
 *
 * The result of a node of level k is its middle, of level k - 1, 2^(k-2) generations on. A step of
 * any length n is one descent: each level advances by n modulo 2^(k-2), in full strides where n has
 * a bit set. Those partial results hold for one n only, so they are kept apart. */
#ifndef PYLIFE_HASHLIFE_H
#define PYLIFE_HASHLIFE_H
#include "kernel/stepper.h"

/* Threads with no part of the pattern to themselves only get in each other's way. */
enum { PINS_PER_LEVEL = 26, MAX_HASHLIFE_THREADS = 4 };

typedef struct {
    uint64_t node;
    Node result;
} Partial;

struct HashLife {
    Tree *tree; /* a `result` is complemented, so that 0 means unknown */
    const Stepper *stepper;
    uint64_t budget, steps;

    uint8_t stride[MAX_LEVEL / 8]; /* n */
    int stride_zeros;              /* how many of its lowest bits are 0 */
    Pool partials;                 /* of Partial */

    Node *pins; /* the nodes that an unwound descent was working on */
    size_t pin_count, pin_capacity;
};

static inline uint64_t hashlife_bytes(const HashLife *life) {
    return tree_bytes(life->tree) + pool_bytes(&life->partials);
}

static inline bool hashlife_failed(const HashLife *life) {
    return tree_failed(life->tree) || life->partials.failed;
}

/* The children of the middle of a node whose own children, `quad`, are branches. */
static inline Quad quad_middle(const Tree *tree, Quad quad) {
    for (int q = 0; q < 4; q++)
        quad.child[q] = tree_quad(tree, quad.child[q]).child[3 - q];
    return quad;
}

/* Finds the root's result for the stride. `pins` must have room for every thread's. */
Status hashlife_descend(HashLife *life, int threads, double seconds, Node *result);

/* Drops nodes that neither the root nor the pins need, and renumbers the rest. */
Status hashlife_collect(HashLife *life);

#endif
