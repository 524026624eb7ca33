/* Two-state trees of the cells that are in certain states. */
#include "tree/tree.h"
#include <stdlib.h>

static Node select_leaf(Tree *tree, const Tree *source, Node leaf, const bool *chosen) {
    const LeafRow *rows = tree_leaf(source, leaf);
    LeafRow kept[LEAF_SIDE] = {0};
    for (int y = 0; y < LEAF_SIDE; y++) {
        uint64_t planes[MAX_PLANES], cells = 0;
        for (int plane = 0; plane < source->planes; plane++)
            cells |= planes[plane] = rows[plane * LEAF_SIDE + y];
        for (; cells; cells &= cells - 1) {
            int x = __builtin_ctzll(cells);
            kept[y] |= chosen[planes_state(planes, 1, source->planes, x) & 255] << x;
        }
    }
    return tree_add_leaf(tree, kept);
}

Tree *tree_select(const Tree *source, const bool chosen[256]) {
    Node *leaves = calloc((size_t)source->leaves.count + source->branches.count, sizeof *leaves);
    Tree *tree = leaves ? tree_new(1) : NULL;
    if (tree) {
        Node *branches = leaves + source->leaves.count;
        for (Node leaf = 1; leaf < source->leaves.count; leaf++)
            leaves[leaf] = select_leaf(tree, source, leaf, chosen);
        for (Node node = 1; node < source->branches.count; node++) {
            Quad quad = tree_quad(source, node);
            for (Node *child = quad.child; child < quad.child + 4; child++)
                *child = *child & LEAF_MARK ? leaves[*child & ~LEAF_MARK] : branches[*child];
            branches[node] = tree_add_branch(tree, quad);
        }
        tree = tree_finish(tree, branches[source->root], source->level);
    }
    free(leaves);
    return tree;
}
