/* HashLife: a tree in which each branch remembers its own future.
 *
 * The result of a node of level k is its middle, of level k - 1, 2^(k-2) generations on. A step of
 * any length n is one descent: each level advances by n modulo 2^(k-2), in full strides where n has
 * a bit set. Those partial results hold for one n only, so they are kept apart.
 *
 * tasks.h says how results are found, and streams.c how opposed streams are kept apart. */
#pragma once
#include "hashlife/quad_index.h"
#include "kernel/stepper.h"

enum { MAX_WORKERS = 8, SQUARE_LEVEL = LEAF_LEVEL + 1 };

/* While streams are kept apart, cells lie in two layers, and two more of a Node's bits are marks.
 * An unmarked node is all in the front layer. */
#define BACK_MARK 0x40000000u /* the node is all in the back layer */
#define PAIR_MARK 0x20000000u /* a record of `pairs`, whose first two children are the layers */
#define FLOW_MARK (LEAF_MARK | PAIR_MARK) /* not cells, but a record of `flows` */

typedef struct {
    Node front, back;
} Layers;

/* What may be asked of a node. */
typedef enum { FULL_RESULT, PARTIAL_RESULT, FLOW } Question;

/* Where an answer is kept, it is complemented. So 0 means unknown, and other small numbers are
 * free to name the task that is working on it. */
enum { LEAST_ANSWER = 1 << 28 };

typedef struct {
    Node node;
    uint32_t odd; /* for the second generation of a rule that alternates */
    Node result, unused;
} Partial;

/* The first four are in the order of their marks; see pool_of. */
enum { BRANCHES, PAIRS, LEAVES, FLOWS, PARTIALS, POOL_COUNT };

typedef struct Worker Worker;

struct HashLife {
    Tree *tree;                  /* its root is the layers merged */
    Pool pairs, flows, partials; /* of Branch, Flow and Partial */
    Pool *pools[POOL_COUNT];
    QuadIndex indexes[PAIRS + 1]; /* these pools have none of their own */
    Node *flow_answers;           /* for each branch */
    size_t flow_answer_count;
    Layers layers;    /* of the root */
    Layers result;    /* from the end of a descent until it becomes the root */
    int parted_axes;  /* a bit for each axis of flow.h along which streams are kept apart */
    Node layer_marks; /* BACK_MARK and PAIR_MARK while streams are kept apart, else 0 */

    const Stepper *stepper;      /* for the step from the present generation */
    const Stepper *full_stepper; /* the one that full results start with */
    uint64_t budget, steps, peak_bytes;

    uint8_t stride[MAX_LEVEL / 8]; /* n */
    int stride_zeros;              /* how many of its lowest bits are 0 */

    Worker *workers[MAX_WORKERS];
    int worker_count;   /* how many hold a part of the descent; 0 between descents */
    bool has_collected; /* during this descent, so that its tasks may hold all that it has found */
    bool worth_sharing; /* among threads, to judge by the latest work */
    HashLifeFacts facts;
};

static inline bool uses_pool(const HashLife *life, int which) {
    return life->layer_marks || (which != PAIRS && which != FLOWS);
}

static inline int pool_of(const HashLife *life, Node node) {
    return (node & LEAF_MARK ? LEAVES : BRANCHES) + !!(node & life->layer_marks & PAIR_MARK);
}

static inline uint32_t number_of(const HashLife *life, Node node) {
    return node & ~(LEAF_MARK | life->layer_marks);
}

static inline Branch *pair_at(const HashLife *life, Node pair) {
    return (Branch *)life->pairs.records + (pair & ~PAIR_MARK);
}

static inline Layers layers_of(const HashLife *life, Node node) {
    if (!(node & life->layer_marks))
        return (Layers){node, 0};
    if (node & BACK_MARK)
        return (Layers){0, node & ~BACK_MARK};
    Quad both = pair_at(life, node)->quad;
    return (Layers){both.child[0], both.child[1]};
}

/* The children of the middle of a node whose own children, `quad`, are branches. */
static inline Quad quad_middle(const Tree *tree, Quad quad) {
    for (int q = 0; q < 4; q++)
        quad.child[q] = tree_quad(tree, quad.child[q]).child[3 - q];
    return quad;
}

static inline void find_leaves(const Tree *tree, Node square, const LeafRow *leaves[4]) {
    for (int q = 0; q < 4; q++)
        leaves[q] = tree_leaf(tree, tree_quad(tree, square).child[q]);
}

/* Between descents. */
static inline Node hashlife_add_branch(HashLife *life, Quad quad) {
    return quad_index_add(&life->indexes[BRANCHES], quad);
}

/* streams.c */

static inline bool can_part_streams(const Stepper *stepper) {
    return stepper->method == METHOD_CIRCUIT && stepper->planes == 1 && stepper->next == stepper;
}

Node merge_layers(HashLife *life, Layers layers);

/* descent.c */

/* Finds `result`, the root's partial result, or goes on from where the last call paused. */
Status hashlife_descend(HashLife *life, int threads, double seconds);
/* Gives up a paused descent. Its finished results stay. */
void hashlife_abandon(HashLife *life);
void hashlife_free_workers(HashLife *life);

/* collect.c */

/* Drops nodes that neither the root nor a task needs, and renumbers the rest. Results are kept too
 * if they fit well within `limit` bytes. */
void hashlife_collect(HashLife *life, uint64_t limit);
/* Collects if the budget is spent, and says whether that left enough of it. */
Status hashlife_keep_to_budget(HashLife *life);
/* Makes room for `extra` more records in each pool, by growing it or else by collecting. */
Status hashlife_reserve(HashLife *life, uint32_t extra, Team *team);
/* Safe while threads add. */
bool hashlife_has_room(const HashLife *life, int which, uint32_t extra);
/* Between descents. */
void hashlife_forget_partials(HashLife *life);
void hashlife_forget_results(HashLife *life);
