/* New trees from a square at any offset in one tree, which may be cropped, or in two whose cells
 * are combined. */
#include "tree/tree.h"

enum { LEFT, TOP, RIGHT, BOTTOM };

typedef struct {
    const Tree *tree;
    Big x, y;
    int leaf_x, leaf_y;       /* the same, within a leaf */
    int aligned_x, aligned_y; /* up to these levels, new nodes start where the source's do */
} Source;

/* The nodes of each source that lie under one new node. A crop takes away what is outside a box,
 * which stands for the second source: `of[1]` has a 1 for each edge that runs through the node. */
typedef struct {
    Quad of[2];
} Cover;

typedef struct {
    Cover cover;
    Node made;
} Seen;

typedef struct {
    Tree *tree;
    Source sources[2];
    int source_count;
    Combination how;
    const Big *edges; /* of a crop; else NULL */
    Pool seen;
} Window;

ALWAYS_INLINE void read_slid(const Source *source, Quad quad, int planes, LeafRow *rows) {
    if (!source->leaf_x && !source->leaf_y) {
        tree_read_leaf(source->tree, quad.child[NW], planes, rows);
        return;
    }
    LeafRow parts[4][MAX_PLANES * LEAF_SIDE];
    for (int q = 0; q < 4; q++)
        tree_read_leaf(source->tree, quad.child[q], planes, parts[q]);
    for (int first = 0; first < planes * LEAF_SIDE; first += LEAF_SIDE) {
        LeafRow slid[2][LEAF_SIDE];
        for (int half = 0; half < 2; half++)
            for (int y = 0; y < LEAF_SIDE; y++)
                slid[half][y] = (parts[2 * half][first + y] |
                                 (uint32_t)parts[2 * half + 1][first + y] << LEAF_SIDE) >>
                                source->leaf_x;
        memcpy(rows + first, (LeafRow *)slid + source->leaf_y, LEAF_BYTES);
    }
}

ALWAYS_INLINE void combine_into(LeafRow *restrict left, const LeafRow *restrict right, int planes,
                                Combination how) {
    LeafRow keeps_shared = -(how == COMBINE_OR || how == COMBINE_AND);
    LeafRow keeps_own = -(how != COMBINE_AND), adds = -(how == COMBINE_OR || how == COMBINE_XOR);
    LeafRow in_left[LEAF_SIDE] = {0}, in_right[LEAF_SIDE] = {0};
    for (int first = 0; first < planes * LEAF_SIDE; first += LEAF_SIDE)
        for (int y = 0; y < LEAF_SIDE; y++)
            in_left[y] |= left[first + y], in_right[y] |= right[first + y];
    for (int first = 0; first < planes * LEAF_SIDE; first += LEAF_SIDE)
        for (int y = 0; y < LEAF_SIDE; y++) {
            LeafRow a = left[first + y], b = right[first + y];
            LeafRow kept = (in_right[y] & keeps_shared) | (~in_right[y] & keeps_own);
            left[first + y] = how == COMBINE_DIFFER ? a ^ b : (a & kept) | (b & ~in_left[y] & adds);
        }
}

static void crop_leaf(const Window *window, Quad edges, LeafRow *rows) {
    int limits[4] = {0, 0, LEAF_SIDE - 1, LEAF_SIDE - 1};
    for (int edge = LEFT; edge <= BOTTOM; edge++)
        if (edges.child[edge])
            limits[edge] = big_bits(window->edges[edge], 0, LEAF_LEVEL);
    LeafRow columns = low_bits(limits[RIGHT] + 1) & ~low_bits(limits[LEFT]);
    for (int at = 0; at < window->tree->planes * LEAF_SIDE; at++)
        rows[at] &= at % LEAF_SIDE >= limits[TOP] && at % LEAF_SIDE <= limits[BOTTOM] ? columns : 0;
}

ALWAYS_INLINE Node leaf_in_planes(Window *window, const Cover *cover, int planes) {
    LeafRow rows[MAX_PLANES * LEAF_SIDE], other[MAX_PLANES * LEAF_SIDE];
    read_slid(&window->sources[0], cover->of[0], planes, rows);
    if (window->source_count == 2) {
        read_slid(&window->sources[1], cover->of[1], planes, other);
        combine_into(rows, other, planes, window->how);
    }
    if (window->edges && !quad_is_empty(cover->of[1]))
        crop_leaf(window, cover->of[1], rows);
    return tree_add_leaf(window->tree, rows);
}

NEVER_INLINE Node make_leaf(Window *window, const Cover *cover) {
    int planes = window->tree->planes;
    return planes == 1 ? leaf_in_planes(window, cover, 1) : leaf_in_planes(window, cover, planes);
}

/* Gives each quadrant of a new node its share of one source's nodes. */
ALWAYS_INLINE void split(const Window *window, int which, Quad quad, int level, Cover parts[4]) {
    const Source *source = &window->sources[which];
    /* A node that is only touched along an edge would keep equal covers from being recognised. */
    bool wide = level - 1 > source->aligned_x, tall = level - 1 > source->aligned_y;
    int column = big_bit(source->x, level - 1), row = big_bit(source->y, level - 1);
    if (!wide && !tall) {
        for (int q = 0; q < 4; q++)
            parts[q].of[which].child[NW] =
                quad_grandchild(source->tree, quad, level, column + q % 2, row + q / 2);
        return;
    }
    Node nine[3][3] = {{0}};
    for (int y = 0; y < 2 + tall; y++)
        for (int x = 0; x < 2 + wide; x++)
            nine[y][x] = quad_grandchild(source->tree, quad, level, column + x, row + y);
    for (int q = 0; q < 4; q++) {
        int x = q % 2, y = q / 2;
        parts[q].of[which] =
            (Quad){{nine[y][x], wide ? nine[y][x + 1] : 0, tall ? nine[y + 1][x] : 0,
                    wide && tall ? nine[y + 1][x + 1] : 0}};
    }
}

/* Passes an edge on to the quadrants that it runs through, and empties those beyond it. */
static void split_edge(const Window *window, int edge, int level, Cover parts[4]) {
    int edge_half = big_bit(window->edges[edge], level - 1);
    for (int q = 0; q < 4; q++) {
        int half = edge % 2 ? q / 2 : q % 2;
        if (half == edge_half)
            parts[q].of[1].child[edge] = 1;
        else if ((half < edge_half) == (edge < RIGHT))
            parts[q].of[0] = (Quad){0};
    }
}

ALWAYS_INLINE bool is_empty(const Window *window, const Cover *cover) {
    bool no_left = quad_is_empty(cover->of[0]), no_right = quad_is_empty(cover->of[1]);
    return window->how == COMBINE_AND     ? no_left || no_right
           : window->how == COMBINE_MINUS ? no_left
                                          : no_left && no_right;
}

static bool has_placeholder(const Cover *cover) {
    bool found = false;
    for (int at = 0; at < 8; at++)
        found |= cover->of[at / 4].child[at % 4] == ABOVE_ROOT;
    return found;
}

static Node make_branch(Window *window, const Cover *cover, int level) {
    if (window->seen.failed || tree_failed(window->tree))
        return 0;
    uint32_t known = window->seen.count, entry = 0;
    /* Smaller nodes cost less to redo than to look up, and placeholders are at every level. */
    if (level >= BLOCK_LEVEL && !has_placeholder(cover)) {
        entry = pool_intern_sized(&window->seen, cover, sizeof *cover, sizeof(Seen));
        if (entry < known)
            return ((Seen *)pool_at(&window->seen, entry))->made;
    }
    Cover parts[4] = {0};
    for (int which = 0; which < window->source_count; which++)
        split(window, which, cover->of[which], level, parts);
    for (int edge = LEFT; window->edges && edge <= BOTTOM; edge++)
        if (cover->of[1].child[edge])
            split_edge(window, edge, level, parts);
    Quad quad;
    for (int q = 0; q < 4; q++)
        quad.child[q] = is_empty(window, &parts[q]) ? 0
                        : level - 1 == LEAF_LEVEL   ? make_leaf(window, &parts[q])
                                                    : make_branch(window, &parts[q], level - 1);
    Node node = tree_add_branch(window->tree, quad);
    if (entry)
        ((Seen *)pool_at(&window->seen, entry))->made = node;
    return node;
}

static Tree *make_tree(Window window, int planes, int level) {
    if (!(window.tree = tree_new(planes)))
        return NULL;
    Cover cover = {0};
    if (window.edges)
        cover.of[1] = (Quad){{1, 1, 1, 1}};
    for (int which = 0; which < window.source_count; which++) {
        Source *source = &window.sources[which];
        source->leaf_x = big_bits(source->x, 0, LEAF_LEVEL);
        source->leaf_y = big_bits(source->y, 0, LEAF_LEVEL);
        source->aligned_x = big_trailing_zeros(source->x, level);
        source->aligned_y = big_trailing_zeros(source->y, level);
        cover.of[which] = tree_cover(source->tree, source->x, source->y, level);
    }
    pool_init(&window.seen, sizeof(Cover), sizeof(Seen));
    Node root = make_branch(&window, &cover, level);
    window.tree->branches.failed |= window.seen.failed;
    pool_free(&window.seen);
    return tree_finish(window.tree, root, level);
}

Tree *tree_window(const Tree *source, Big x, Big y, int level) {
    Window window = {.sources = {{.tree = source, x, y}}, .source_count = 1, COMBINE_OR};
    return make_tree(window, source->planes, level);
}

Tree *tree_crop(const Tree *source, Big left, Big top, Big right, Big bottom) {
    Big zero = {(uint8_t[]){0}, 1}, edges[4] = {left, top, right, bottom};
    Window window = {
        .sources = {{.tree = source, zero, zero}}, .source_count = 1, COMBINE_MINUS, edges};
    return make_tree(window, source->planes, source->level);
}

Tree *tree_combine(const Tree *left, Big left_x, Big left_y, const Tree *right, Big right_x,
                   Big right_y, int level, Combination how) {
    Source first = {.tree = left, left_x, left_y}, second = {.tree = right, right_x, right_y};
    Window window = {.sources = {first, second}, .source_count = 2, how};
    return make_tree(window, MAX(left->planes, right->planes), level);
}
