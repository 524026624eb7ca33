/* Turning and mirroring. Different nodes stay different, so each keeps its number. */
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

Tree *tree_orient(const Tree *source, bool transpose, bool mirror_x, bool mirror_y) {
    Tree *tree = tree_copy(source);
    if (!tree)
        return NULL;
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
    return tree;
}
