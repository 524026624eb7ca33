/* New trees from old, node for node: crops, turns and set operations. */
#include "tree/tree.h"

typedef struct Rewrite Rewrite;

/* A job is one word that says what to make: usually a source node and something about it. */
struct Rewrite {
    Tree *tree;
    const Tree *source, *other;
    Pool done;
    void (*make_leaf)(const Rewrite *rewrite, uint64_t job, LeafRow *rows);
    /* The job for one quadrant; 0 if that is empty. */
    uint64_t (*split)(const Rewrite *rewrite, uint64_t job, int level, int quadrant);
    Big edges[4];
    bool transpose, mirror_x, mirror_y;
    Combination how;
};

NEVER_INLINE Node rewrite_leaf(Rewrite *rewrite, uint64_t job) {
    LeafRow rows[MAX_PLANES * LEAF_SIDE];
    rewrite->make_leaf(rewrite, job, rows);
    return tree_add_leaf(rewrite->tree, rows);
}

static Node rewrite_node(Rewrite *rewrite, uint64_t job, int level) {
    uint64_t node;
    if (!job || rewrite->done.failed || tree_failed(rewrite->tree))
        return 0;
    if (level == LEAF_LEVEL)
        return rewrite_leaf(rewrite, job);
    bool remembered = level >= BLOCK_LEVEL; /* smaller nodes cost less to redo than to look up */
    if (remembered && memo_get(&rewrite->done, job, &node))
        return node;
    Quad quad;
    for (int q = 0; q < 4; q++)
        quad.child[q] = rewrite_node(rewrite, rewrite->split(rewrite, job, level, q), level - 1);
    node = tree_add_branch(rewrite->tree, quad);
    return remembered ? memo_put(&rewrite->done, job, node) : node;
}

static Tree *rewrite_tree(Rewrite rewrite, uint64_t job) {
    rewrite.tree = tree_new(MAX(rewrite.source->planes, rewrite.other ? rewrite.other->planes : 1));
    if (!rewrite.tree)
        return NULL;
    memo_init(&rewrite.done);
    Node root = rewrite_node(&rewrite, job, rewrite.source->level);
    rewrite.tree->branches.failed |= rewrite.done.failed;
    pool_free(&rewrite.done);
    return tree_finish(rewrite.tree, root, rewrite.source->level);
}

/* Cropping. Above its node, a job has a bit for each edge that runs through that node. */

enum { LEFT, TOP, RIGHT, BOTTOM };

static uint64_t edge_bit(int edge) { return (uint64_t)1 << (32 + edge); }

static uint64_t split_crop(const Rewrite *rewrite, uint64_t job, int level, int quadrant) {
    uint64_t part = tree_quad(rewrite->source, (Node)job).child[quadrant];
    for (int edge = LEFT; part && edge <= BOTTOM; edge++) {
        if (!(job & edge_bit(edge)))
            continue;
        int half = edge % 2 ? quadrant / 2 : quadrant % 2;
        int edge_half = big_bit(rewrite->edges[edge], level - 1);
        if (half == edge_half)
            part |= edge_bit(edge);
        else if ((half < edge_half) == (edge < RIGHT))
            return 0;
    }
    return part;
}

static void crop_leaf(const Rewrite *rewrite, uint64_t job, LeafRow *rows) {
    int limits[4] = {0, 0, LEAF_SIDE - 1, LEAF_SIDE - 1};
    for (int edge = LEFT; edge <= BOTTOM; edge++)
        if (job & edge_bit(edge))
            limits[edge] = big_low_bits(rewrite->edges[edge], LEAF_LEVEL);
    LeafRow columns = low_bits(limits[RIGHT] + 1) & ~low_bits(limits[LEFT]);
    const LeafRow *source = tree_leaf(rewrite->source, (Node)job);
    for (int at = 0; at < rewrite->tree->planes * LEAF_SIDE; at++) {
        int y = at % LEAF_SIDE;
        rows[at] = y >= limits[TOP] && y <= limits[BOTTOM] ? source[at] & columns : 0;
    }
}

Tree *tree_crop(const Tree *tree, Big left, Big top, Big right, Big bottom) {
    Rewrite crop = {.source = tree,
                    .make_leaf = crop_leaf,
                    .split = split_crop,
                    .edges = {left, top, right, bottom}};
    return rewrite_tree(crop, tree->root | (uint64_t)15 << 32);
}

/* Turning and mirroring. A job is a node. */

static uint64_t split_orient(const Rewrite *rewrite, uint64_t job, int level, int quadrant) {
    (void)level;
    int x = quadrant % 2 ^ rewrite->mirror_x, y = quadrant / 2 ^ rewrite->mirror_y;
    return tree_quad(rewrite->source, job).child[rewrite->transpose ? 2 * x + y : 2 * y + x];
}

ALWAYS_INLINE void transpose_leaf(LeafRow *rows) {
#pragma GCC unroll 5
    for (int side = LEAF_SIDE / 2; side; side /= 2) {
        LeafRow left_columns = (LeafRow)-1 / ((1u << side) + 1);
        for (int top = 0; top < LEAF_SIDE; top += 2 * side)
            for (int y = top; y < top + side; y++) {
                LeafRow change = (rows[y] >> side ^ rows[y + side]) & left_columns;
                rows[y] ^= change << side;
                rows[y + side] ^= change;
            }
    }
}

ALWAYS_INLINE void mirror_leaf(LeafRow *rows) {
#pragma GCC unroll 5
    for (int side = LEAF_SIDE / 2; side; side /= 2) {
        LeafRow left_columns = (LeafRow)-1 / ((1u << side) + 1);
        for (int y = 0; y < LEAF_SIDE; y++)
            rows[y] = (rows[y] & left_columns) << side | (rows[y] >> side & left_columns);
    }
}

static void orient_leaf(const Rewrite *rewrite, uint64_t job, LeafRow *rows) {
    for (int plane = 0; plane < rewrite->tree->planes; plane++) {
        LeafRow turned[LEAF_SIDE];
        memcpy(turned, tree_leaf(rewrite->source, job) + plane * LEAF_SIDE, LEAF_BYTES);
        if (rewrite->transpose)
            transpose_leaf(turned);
        if (rewrite->mirror_x)
            mirror_leaf(turned);
        for (int y = 0; y < LEAF_SIDE; y++)
            rows[plane * LEAF_SIDE + y] = turned[rewrite->mirror_y ? LEAF_SIDE - 1 - y : y];
    }
}

Tree *tree_orient(const Tree *tree, bool transpose, bool mirror_x, bool mirror_y) {
    Rewrite orient = {.source = tree,
                      .make_leaf = orient_leaf,
                      .split = split_orient,
                      .transpose = transpose,
                      .mirror_x = mirror_x,
                      .mirror_y = mirror_y};
    return rewrite_tree(orient, tree->root);
}

/* Combining. A job is the left node with the right node above it. */

static uint64_t split_combine(const Rewrite *rewrite, uint64_t job, int level, int quadrant) {
    (void)level;
    uint64_t left = tree_quad(rewrite->source, (Node)job).child[quadrant];
    uint64_t right = tree_quad(rewrite->other, job >> 32).child[quadrant];
    bool needs_right = rewrite->how == COMBINE_AND;
    bool needs_left = needs_right || rewrite->how == COMBINE_MINUS;
    return (needs_left && !left) || (needs_right && !right) ? 0 : left | right << 32;
}

ALWAYS_INLINE void combine_planes(const Rewrite *rewrite, uint64_t job, int planes,
                                  LeafRow *restrict rows) {
    Combination how = rewrite->how;
    LeafRow keeps_shared = -(how == COMBINE_OR || how == COMBINE_AND),
            keeps_own = -(how != COMBINE_AND);
    LeafRow adds = -(how == COMBINE_OR || how == COMBINE_XOR);
    LeafRow left[MAX_PLANES][LEAF_SIDE], right[MAX_PLANES][LEAF_SIDE];
    LeafRow in_left[LEAF_SIDE] = {0}, in_right[LEAF_SIDE] = {0};
    tree_read_leaf(rewrite->source, (Node)job, planes, (LeafRow *)left);
    tree_read_leaf(rewrite->other, job >> 32, planes, (LeafRow *)right);
    for (int plane = 0; plane < planes; plane++)
        for (int y = 0; y < LEAF_SIDE; y++)
            in_left[y] |= left[plane][y], in_right[y] |= right[plane][y];
    for (int plane = 0; plane < planes; plane++)
        for (int y = 0; y < LEAF_SIDE; y++) {
            LeafRow a = left[plane][y], b = right[plane][y];
            LeafRow kept = (in_right[y] & keeps_shared) | (~in_right[y] & keeps_own);
            rows[plane * LEAF_SIDE + y] =
                how == COMBINE_DIFFER ? a ^ b : (a & kept) | (b & ~in_left[y] & adds);
        }
}

static void combine_leaf(const Rewrite *rewrite, uint64_t job, LeafRow *rows) {
    if (rewrite->tree->planes == 1)
        combine_planes(rewrite, job, 1, rows);
    else
        combine_planes(rewrite, job, rewrite->tree->planes, rows);
}

Tree *tree_combine(const Tree *left, const Tree *right, Combination how) {
    Rewrite combine = {.source = left,
                       .other = right,
                       .make_leaf = combine_leaf,
                       .split = split_combine,
                       .how = how};
    return rewrite_tree(combine, left->root | (uint64_t)right->root << 32);
}
