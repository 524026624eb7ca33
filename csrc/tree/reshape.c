/* New trees from the cells of one: turned, or chosen by state. */
#include "tree/tree.h"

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
