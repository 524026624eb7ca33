/* Looking at a tree from any offset: windows, and single cells. */
#include "tree/tree.h"

/* Stands for any square above the root's level that has the root in its top-left corner. */
#define ABOVE_ROOT UINT32_MAX

Node tree_child(const Tree *tree, Node node, int level, int quadrant) {
    if (node != ABOVE_ROOT)
        return tree_quad(tree, node).child[quadrant];
    return quadrant != NW ? 0 : level - 1 == tree->level ? tree->root : ABOVE_ROOT;
}

/* Of the 4x4 children of four nodes, the 2x2 that start at (column, row). */
static Quad inner_quad(const Tree *tree, Quad quad, int level, int column, int row) {
    Quad inner;
    for (int q = 0; q < 4; q++) {
        int x = column + q % 2, y = row + q / 2;
        inner.child[q] = tree_child(tree, quad.child[y / 2 * 2 + x / 2], level, y % 2 * 2 + x % 2);
    }
    return inner;
}

Quad tree_cover(const Tree *tree, Big x, Big y, int level) {
    int top = MAX(MAX(level, tree->level), 8 * (int)MAX(x.size, y.size));
    Quad quad = {0};
    quad.child[2 * big_is_negative(y) + big_is_negative(x)] =
        top == tree->level ? tree->root : ABOVE_ROOT;
    for (; top > level && !quad_is_empty(quad); top--)
        quad = inner_quad(tree, quad, top, big_bit(x, top - 1), big_bit(y, top - 1));
    return quad;
}

int tree_state_at(const Tree *tree, Big x, Big y) {
    const LeafRow *rows = tree_leaf(tree, tree_cover(tree, x, y, LEAF_LEVEL).child[NW]);
    int column = big_low_bits(x, LEAF_LEVEL), row = big_low_bits(y, LEAF_LEVEL), code = 0;
    for (int plane = 0; plane < tree->planes; plane++)
        code |= (rows[plane * LEAF_SIDE + row] >> column & 1) << plane;
    return code_to_state(code);
}

typedef struct {
    Tree *tree;
    const Tree *source;
    Big x, y;
    int leaf_x, leaf_y; /* the same, within a leaf */
    int aligned_x,
        aligned_y; /* up to these levels, the window's nodes start where the source's do */
    Pool seen;     /* of Branch: a covering quad, and the node made from it */
} Window;

NEVER_INLINE Node window_leaf(Window *window, Quad quad) {
    int planes = window->tree->planes;
    LeafRow parts[4][MAX_PLANES * LEAF_SIDE], rows[MAX_PLANES * LEAF_SIDE];
    for (int q = 0; q < 4; q++)
        tree_read_leaf(window->source, quad.child[q], planes, parts[q]);
    for (int first = 0; first < planes * LEAF_SIDE; first += LEAF_SIDE) {
        LeafRow slid[2][LEAF_SIDE];
        for (int half = 0; half < 2; half++)
            for (int y = 0; y < LEAF_SIDE; y++)
                slid[half][y] = (parts[2 * half][first + y] |
                                 (uint32_t)parts[2 * half + 1][first + y] << LEAF_SIDE) >>
                                window->leaf_x;
        memcpy(rows + first, (LeafRow *)slid + window->leaf_y, LEAF_BYTES);
    }
    return tree_add_leaf(window->tree, rows);
}

static Node window_node(Window *window, Quad quad, int level) {
    if (level <= window->aligned_x)
        quad.child[NE] = quad.child[SE] = 0;
    if (level <= window->aligned_y)
        quad.child[SW] = quad.child[SE] = 0;
    if (quad_is_empty(quad) || window->seen.failed || tree_failed(window->tree))
        return 0;
    uint32_t known = window->seen.count, entry = 0;
    /* Placeholders are not nodes, and leaves cost less to redo than to look up. */
    if (level <= window->source->level && level > LEAF_LEVEL) {
        entry = pool_intern_hashed(&window->seen, &quad, pool_hash(&quad, sizeof quad), sizeof quad,
                                   sizeof(Branch));
        if (entry < known)
            return ((Branch *)pool_at(&window->seen, entry))->result;
    }
    Node node;
    if (level == LEAF_LEVEL) {
        node = window_leaf(window, quad);
    } else {
        int column = big_bit(window->x, level - 1), row = big_bit(window->y, level - 1);
        Quad made;
        for (int q = 0; q < 4; q++)
            made.child[q] = window_node(
                window, inner_quad(window->source, quad, level, column + q % 2, row + q / 2),
                level - 1);
        node = tree_add_branch(window->tree, made);
    }
    if (entry)
        ((Branch *)pool_at(&window->seen, entry))->result = node;
    return node;
}

static int trailing_zeros(Big number, int most) {
    int zeros = 0;
    while (zeros < most && !big_bit(number, zeros))
        zeros++;
    return zeros;
}

Node tree_add_window(Tree *tree, const Tree *source, Big x, Big y, int level) {
    Window window = {tree,
                     source,
                     x,
                     y,
                     big_low_bits(x, LEAF_LEVEL),
                     big_low_bits(y, LEAF_LEVEL),
                     trailing_zeros(x, level),
                     trailing_zeros(y, level),
                     {0}};
    pool_init(&window.seen, sizeof(Quad), sizeof(Branch));
    Node root = window_node(&window, tree_cover(source, x, y, level), level);
    tree->branches.failed |= window.seen.failed;
    pool_free(&window.seen);
    return root;
}

Tree *tree_window(const Tree *source, Big x, Big y, int level) {
    Tree *tree = tree_new(source->planes);
    return tree ? tree_finish(tree, tree_add_window(tree, source, x, y, level), level) : NULL;
}
