/* Trees to pixels, in time that follows the view and the distinct nodes in it. */
#include "drawing/shares.h"
#include "tree/tree.h"

/* Far out, a pixel is as large as a node, but the view's grid cuts each such node into four parts
 * that belong to four pixels. The cut is at the same place in every node of a level, so what a node
 * has in each part can be remembered. */

enum { MOST_NODES_BY_NUMBER = 1 << 18 };

/* The share of a node's area that each part's cells take, and their commonest state. */
typedef struct {
    float shares[4];
    uint8_t states[4];
} Shaded;

typedef struct {
    uint64_t node;
    Shaded shaded;
} ShadedMemo;

typedef struct {
    const Tree *tree;
    Big x, y;
    Raster raster;
    uint64_t leaf_masks[4][LEAF_WORDS]; /* the cells of a leaf that are in each part */
    Pool parts;
    Shaded *by_number; /* in place of `parts`, for a tree with so few nodes that this is quicker */
} FarView;

static void cut_leaves(FarView *view) {
    LeafRow west = low_bits(big_bits(view->x, 0, LEAF_LEVEL)), rows[LEAF_SIDE];
    int cut_y = big_bits(view->y, 0, LEAF_LEVEL);
    for (int part = 0; part < 4; part++) {
        for (int y = 0; y < LEAF_SIDE; y++)
            rows[y] = (y >= cut_y) != part / 2 ? 0 : part % 2 ? ~west : west;
        memcpy(view->leaf_masks[part], rows, sizeof rows);
    }
}

static int leaf_parts(const FarView *view, Node leaf) {
    const uint64_t *words = tree_leaf_words(view->tree, leaf);
    int parts = 0;
    for (int at = 0; at < view->tree->planes * LEAF_WORDS; at++)
        for (int part = 0; part < 4; part++)
            parts |= !!(words[at] & view->leaf_masks[part][at % LEAF_WORDS]) << part;
    return parts;
}

/* The part of a node that a part of one of its children lies in. */
ALWAYS_INLINE int lift_part(int part, int quadrant, int cut_column, int cut_row) {
    int column = quadrant % 2, row = quadrant / 2;
    return 2 * (row == cut_row ? part / 2 : row) + (column == cut_column ? part % 2 : column);
}

/* The same for a set of parts. */
static int lift_parts(int parts, int quadrant, int cut_column, int cut_row) {
    int lifted = 0;
    for (int part = 0; part < 4; part++)
        lifted |= (parts >> part & 1) << lift_part(part, quadrant, cut_column, cut_row);
    return lifted;
}

/* A bit for each part of the node that holds a cell. */
static int occupied_parts(FarView *view, Node node, int level) {
    uint64_t parts = 0;
    bool shareable = level <= view->tree->level;
    if (!node || view->parts.failed || (shareable && memo_get(&view->parts, node, &parts)))
        return parts;
    if (level == LEAF_LEVEL)
        return leaf_parts(view, node);
    int cut_column = big_bit(view->x, level - 1), cut_row = big_bit(view->y, level - 1);
    for (int q = 0; q < 4; q++) {
        Node child = tree_child(view->tree, node, level, q);
        int possible = lift_parts(15, q, cut_column, cut_row);
        if (!child || !(possible & ~parts))
            continue;
        bool is_cut = possible & (possible - 1);
        parts |= is_cut ? lift_parts(occupied_parts(view, child, level - 1), q, cut_column, cut_row)
                        : possible;
    }
    return shareable ? memo_put(&view->parts, node, parts) : parts;
}

static bool is_known(const Shaded *shaded) { return memcmp(shaded->states, &(uint32_t){0}, 4); }

/* Where a node's answer is kept, zeroed at first. It is good until the next call. */
ALWAYS_INLINE Shaded *memo_of(FarView *view, Node node) {
    if (view->by_number)
        return view->by_number + tree_node_index(view->tree, node);
    uint32_t entry = pool_intern(&view->parts, &(uint64_t){node});
    return &((ShadedMemo *)view->parts.records)[entry].shaded;
}

NEVER_INLINE Shaded shade_leaf(const FarView *view, Node leaf) {
    int planes = view->tree->planes;
    const uint64_t *words = tree_leaf_words(view->tree, leaf);
    uint64_t occupied[LEAF_WORDS] = {0}, cells[LEAF_WORDS];
    for (int plane = 0; plane < planes; plane++)
        for (int at = 0; at < LEAF_WORDS; at++)
            occupied[at] |= words[plane * LEAF_WORDS + at];
    Shaded shaded;
    for (int part = 0; part < 4; part++) {
        uint64_t bytes = 0;
        for (int at = 0; at < LEAF_WORDS; at++)
            bytes += ones_per_byte(cells[at] = occupied[at] & view->leaf_masks[part][at]);
        shaded.shares[part] = sum_of_bytes(bytes) * cell_share(LEAF_LEVEL);
        shaded.states[part] =
            !bytes ? 0 : commonest_state(cells, LEAF_WORDS, words, LEAF_WORDS, planes);
    }
    return shaded;
}

/* Callers pass the cut as constants, so that all of this stays in registers. */
ALWAYS_INLINE Shaded joined(const Shaded children[4], int cut_column, int cut_row, bool votes) {
    Shaded shaded = {0};
    float leads[4] = {0};
#pragma GCC unroll 16
    for (int at = 0; at < 16; at++) {
        int q = at / 4, part = at % 4, outer = lift_part(part, q, cut_column, cut_row);
        shaded.shares[outer] += children[q].shares[part] / 4;
        if (!votes)
            shaded.states[outer] |= children[q].states[part];
        else if (children[q].states[part])
            vote(shaded.states + outer, leads + outer, children[q].states[part],
                 children[q].shares[part]);
    }
    return shaded;
}

NEVER_INLINE Shaded join_children(const FarView *view, const Shaded children[4], int level) {
    int column = big_bit(view->x, level - 1), row = big_bit(view->y, level - 1);
    if (view->tree->planes > 1)
        return joined(children, column, row, true);
    if (row)
        return column ? joined(children, 1, 1, false) : joined(children, 0, 1, false);
    return column ? joined(children, 1, 0, false) : joined(children, 0, 0, false);
}

static Shaded shade_afresh(FarView *view, Node node, int level);

ALWAYS_INLINE Shaded shade_parts(FarView *view, Node node, int level) {
    if (!node || view->parts.failed)
        return (Shaded){0};
    /* Counting a leaf's cells is quicker than finding it in a large hash table. */
    if (level > view->tree->level || (level == LEAF_LEVEL && !view->by_number))
        return shade_afresh(view, node, level);
    const Shaded *known = memo_of(view, node);
    if (is_known(known))
        return *known;
    Shaded shaded = shade_afresh(view, node, level);
    return *memo_of(view, node) = shaded;
}

static Shaded shade_afresh(FarView *view, Node node, int level) {
    if (level == LEAF_LEVEL)
        return shade_leaf(view, node);
    Shaded children[4];
    for (int q = 0; q < 4; q++)
        children[q] = shade_parts(view, tree_child(view->tree, node, level, q), level - 1);
    return join_children(view, children, level);
}

static void paint_node(void *context, Node node, int64_t x, int64_t y) {
    FarView *view = context;
    const Raster *raster = &view->raster;
    Shaded shaded = raster->shares ? shade_parts(view, node, raster->zoom) : (Shaded){0};
    int parts = raster->shares ? 0 : occupied_parts(view, node, raster->zoom);
    for (int part = 0; part < 4; part++) {
        int64_t column = x - 1 + part % 2, row = y - 1 + part / 2;
        if (column < 0 || column >= raster->width || row < 0 || row >= raster->height)
            continue;
        int64_t pixel = row * raster->width + column;
        if (parts >> part & 1)
            raster->pixels[pixel] = 1;
        else if (shaded.states[part])
            raster_add_share(raster, pixel, shaded.states[part], shaded.shares[part]);
    }
}

Status tree_raster(const Tree *tree, Big x, Big y, Raster raster) {
    int level = raster.zoom + MAX(BLOCK_LEVEL, bit_length(MAX(raster.width, raster.height)));
    bool near = raster.zoom < LEAF_LEVEL;
    int unit = near ? 0 : raster.zoom;
    int64_t side = (int64_t)1 << (level - unit);
    Quad cover = tree_cover(tree, x, y, level);
    FarView view = {.tree = tree, .x = x, .y = y, .raster = raster};
    cut_leaves(&view);
    pool_init(&view.parts, sizeof(uint64_t), raster.shares ? sizeof(ShadedMemo) : sizeof(Memo));
    size_t nodes = tree_node_count(tree);
    if (raster.shares && !near && nodes <= MOST_NODES_BY_NUMBER)
        view.parts.failed |= !(view.by_number = calloc(nodes, sizeof(Shaded)));
    for (int q = 0; q < 4; q++) {
        int64_t left = q % 2 * side - big_bits(x, unit, level);
        int64_t top = q / 2 * side - big_bits(y, unit, level);
        if (near)
            tree_scan_node(tree, cover.child[q], level, left, top,
                           (Box){0, 0, raster.width << raster.zoom, raster.height << raster.zoom},
                           raster_add_block, &(PlacedRaster){raster, 0, 0});
        else
            tree_walk(tree, cover.child[q], level, left, top, raster.zoom,
                      (Box){0, 0, raster.width + 1, raster.height + 1}, paint_node, &view);
    }
    free(view.by_number);
    pool_free(&view.parts);
    return view.parts.failed ? STATUS_NO_MEMORY : STATUS_OK;
}
