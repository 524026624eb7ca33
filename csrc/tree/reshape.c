/* New trees from the cells of one: cropped to a box, turned, or chosen by state. */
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
            limits[edge] = big_bits(crop->edges[edge], 0, LEAF_LEVEL);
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

ALWAYS_INLINE void upend_leaf(LeafRow *rows) {
    LeafRow upright[LEAF_SIDE];
    memcpy(upright, rows, LEAF_BYTES);
    for (int y = 0; y < LEAF_SIDE; y++)
        rows[y] = upright[LEAF_SIDE - 1 - y];
}

/* Different nodes stay different, so each keeps its number. */
Tree *tree_orient(const Tree *source, bool transpose, bool mirror_x, bool mirror_y) {
    Tree *tree = tree_new(source->planes);
    if (!tree)
        return NULL;
    pool_seal(&tree->leaves), pool_seal(&tree->branches);
    tree_copy_nodes(tree, source);
    LeafRow *end = pool_at(&tree->leaves, tree->leaves.count);
    for (LeafRow *rows = pool_at(&tree->leaves, 1); rows < end; rows += LEAF_SIDE) {
        if (transpose)
            transpose_leaf(rows);
        if (mirror_x)
            mirror_leaf(rows);
        if (mirror_y)
            upend_leaf(rows);
    }
    for (int q = 0; q < 4; q++) {
        int x = q % 2 ^ mirror_x, y = q / 2 ^ mirror_y, from = transpose ? 2 * x + y : 2 * y + x;
        for (Node node = 1; node < tree->branches.count; node++)
            tree_branch(tree, node)->quad.child[q] = tree_quad(source, node).child[from];
    }
    return tree_finish(tree, source->root, source->level);
}

static Node select_leaf(Tree *tree, const Tree *source, Node leaf, const bool *chosen) {
    Block block = {.planes = source->planes, tree_leaf_words(source, leaf), LEAF_WORDS};
    uint64_t kept[LEAF_WORDS] = {0};
    for (int at = 0; at < LEAF_WORDS; at++)
        for (uint64_t cells = block_occupied(&block, at); cells; cells &= cells - 1)
            kept[at] |=
                chosen[block_state(&block, __builtin_ctzll(cells), at) & 255] * (cells & -cells);
    return tree_add_leaf(tree, kept);
}

Tree *tree_select(const Tree *source, const bool chosen[256]) {
    Node *made = calloc(tree_node_count(source), sizeof *made);
    Tree *tree = made ? tree_new(1) : NULL;
    if (tree) {
        for (Node leaf = 1; leaf < source->leaves.count; leaf++)
            made[tree_node_index(source, leaf | LEAF_MARK)] =
                select_leaf(tree, source, leaf, chosen);
        for (Node node = 1; node < source->branches.count; node++) {
            Quad quad = tree_quad(source, node);
            for (Node *child = quad.child; child < quad.child + 4; child++)
                *child = made[tree_node_index(source, *child)];
            made[node] = tree_add_branch(tree, quad);
        }
        tree = tree_finish(tree, made[source->root], source->level);
    }
    free(made);
    return tree;
}
