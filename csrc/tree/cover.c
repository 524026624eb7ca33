/* Finding the nodes under a square or a cell at any offset. */
#include "tree/tree.h"

Quad tree_cover(const Tree *tree, Big x, Big y, int level) {
    int top = MAX(MAX(level, tree->level), 8 * (int)MAX(x.size, y.size));
    Quad quad = {0};
    quad.child[2 * big_is_negative(y) + big_is_negative(x)] =
        top == tree->level ? tree->root : ABOVE_ROOT;
    for (; top > level && !quad_is_empty(quad); top--) {
        Quad outer = quad;
        int column = big_bit(x, top - 1), row = big_bit(y, top - 1);
        for (int q = 0; q < 4; q++)
            quad.child[q] = quad_grandchild(tree, outer, top, column + q % 2, row + q / 2);
    }
    return quad;
}

int tree_state_at(const Tree *tree, Big x, Big y) {
    const LeafRow *rows = tree_leaf(tree, tree_cover(tree, x, y, LEAF_LEVEL).child[NW]);
    int column = big_low_bits(x, LEAF_LEVEL), row = big_low_bits(y, LEAF_LEVEL), code = 0;
    for (int plane = 0; plane < tree->planes; plane++)
        code |= (rows[plane * LEAF_SIDE + row] >> column & 1) << plane;
    return code_to_state(code);
}
