/* Keeping the cells of a tree that lie within a box. */
#include "tree/tree.h"

enum { LEFT, TOP, RIGHT, BOTTOM };

typedef struct {
    Tree *tree;
    const Tree *source;
    Big edges[4];
    Pool done;
} Crop;

/* A job is a source node and, above it, a bit for each edge that runs through that node. */
static uint64_t edge_bit(int edge) { return (uint64_t)1 << (32 + edge); }

/* The job for one quadrant; 0 if that is empty. */
static uint64_t split(const Crop *crop, uint64_t job, int level, int quadrant) {
    uint64_t part = tree_quad(crop->source, (Node)job).child[quadrant];
    for (int edge = LEFT; part && edge <= BOTTOM; edge++) {
        if (!(job & edge_bit(edge)))
            continue;
        int half = edge % 2 ? quadrant / 2 : quadrant % 2;
        int edge_half = big_bit(crop->edges[edge], level - 1);
        if (half == edge_half)
            part |= edge_bit(edge);
        else if ((half < edge_half) == (edge < RIGHT))
            return 0;
    }
    return part;
}

NEVER_INLINE Node crop_leaf(Crop *crop, uint64_t job) {
    LeafRow rows[MAX_PLANES * LEAF_SIDE];
    int limits[4] = {0, 0, LEAF_SIDE - 1, LEAF_SIDE - 1};
    for (int edge = LEFT; edge <= BOTTOM; edge++)
        if (job & edge_bit(edge))
            limits[edge] = big_low_bits(crop->edges[edge], LEAF_LEVEL);
    LeafRow columns = low_bits(limits[RIGHT] + 1) & ~low_bits(limits[LEFT]);
    const LeafRow *source = tree_leaf(crop->source, (Node)job);
    for (int at = 0; at < crop->tree->planes * LEAF_SIDE; at++) {
        int y = at % LEAF_SIDE;
        rows[at] = y >= limits[TOP] && y <= limits[BOTTOM] ? source[at] & columns : 0;
    }
    return tree_add_leaf(crop->tree, rows);
}

static Node crop_node(Crop *crop, uint64_t job, int level) {
    uint64_t node;
    if (!job || crop->done.failed || tree_failed(crop->tree))
        return 0;
    if (level == LEAF_LEVEL)
        return crop_leaf(crop, job);
    bool remembered = level >= BLOCK_LEVEL; /* smaller nodes cost less to redo than to look up */
    if (remembered && memo_get(&crop->done, job, &node))
        return node;
    Quad quad;
    for (int q = 0; q < 4; q++)
        quad.child[q] = crop_node(crop, split(crop, job, level, q), level - 1);
    node = tree_add_branch(crop->tree, quad);
    return remembered ? memo_put(&crop->done, job, node) : node;
}

Tree *tree_crop(const Tree *source, Big left, Big top, Big right, Big bottom) {
    Crop crop = {tree_new(source->planes), source, {left, top, right, bottom}, {0}};
    if (!crop.tree)
        return NULL;
    memo_init(&crop.done);
    Node root = crop_node(&crop, source->root | (uint64_t)15 << 32, source->level);
    crop.tree->branches.failed |= crop.done.failed;
    pool_free(&crop.done);
    return tree_finish(crop.tree, root, source->level);
}
