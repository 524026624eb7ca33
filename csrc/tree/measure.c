/* Counts and extents of trees, in time that follows their distinct nodes. */
#include "tree/tree.h"

/* An entry is a node's number followed by its quantity, in as many words as the root's takes. */
typedef struct {
    const Tree *tree;
    Quantity quantity;
    Pool entries;
} Measure;

static int highest_in_word(const Block *block, int at) {
    uint64_t leaders = ~(uint64_t)0;
    int code = 0;
    for (int plane = block->planes - 1; plane >= 0; plane--)
        if (leaders & block->rows[plane * LEAF_WORDS + at])
            leaders &= block->rows[plane * LEAF_WORDS + at], code |= 1 << plane;
    return code_to_state(code);
}

static uint64_t measure_leaf(const Measure *measure, Node leaf) {
    Block block = {
        .planes = measure->tree->planes, tree_leaf_words(measure->tree, leaf), LEAF_WORDS};
    int result = 0;
    for (int at = 0; at < LEAF_WORDS; at++)
        result = measure->quantity == CELL_COUNT ? result + ones_in(block_occupied(&block, at))
                                                 : MAX(result, highest_in_word(&block, at));
    return result;
}

/* Up to a block, nodes cost less to redo than to look up. */
static uint64_t measure_part(const Measure *measure, Node node, int level) {
    if (!node || level == LEAF_LEVEL)
        return node ? measure_leaf(measure, node) : 0;
    uint64_t result = 0;
    for (int q = 0; q < 4; q++) {
        uint64_t part = measure_part(measure, tree_quad(measure->tree, node).child[q], level - 1);
        result = measure->quantity == HIGHEST_STATE ? MAX(result, part) : result + part;
    }
    return result;
}

static uint64_t *words_of(const Measure *measure, uint32_t entry) {
    return (uint64_t *)pool_at(&measure->entries, entry) + 1;
}

static uint32_t measure_node(Measure *measure, Node node, int level) {
    Pool *entries = &measure->entries;
    uint32_t known = entries->count;
    uint32_t entry = node && !entries->failed ? pool_intern(entries, &(uint64_t){node}) : 0;
    if (entry < known)
        return entry;
    if (level == BLOCK_LEVEL) {
        *words_of(measure, entry) =
            measure->quantity == BLOCK_COUNT ? 1 : measure_part(measure, node, level);
        return entry;
    }
    for (int q = 0; q < 4; q++) {
        uint32_t child = measure_node(measure, tree_quad(measure->tree, node).child[q], level - 1);
        uint64_t *total = words_of(measure, entry), *part = words_of(measure, child);
        unsigned __int128 carry = 0;
        if (measure->quantity == HIGHEST_STATE)
            *total = MAX(*total, *part);
        else
            for (int word = 0; word <= level / 32; word++) {
                carry += (unsigned __int128)total[word] + part[word];
                total[word] = carry;
                carry >>= 64;
            }
    }
    return entry;
}

Status tree_measure(const Tree *tree, Quantity quantity, uint64_t *total) {
    Measure measure = {tree, quantity, {0}};
    size_t size = (tree->level / 32 + 1) * sizeof *total;
    if (pool_init(&measure.entries, sizeof *total, sizeof *total + size))
        memcpy(total, words_of(&measure, measure_node(&measure, tree->root, tree->level)), size);
    pool_free(&measure.entries);
    return measure.entries.failed ? STATUS_NO_MEMORY : STATUS_OK;
}

/* Extents. A front is the distinct nodes of one level along the outermost line that has any. One
 * pool holds each in turn. */

static Node front_node(const Pool *fronts, uint32_t number) {
    return *(const uint64_t *)pool_at(fronts, number);
}

/* Adds the children in one half of the front's nodes, which are those from `first` to `end`. */
static void add_half(const Tree *tree, Pool *fronts, uint32_t first, uint32_t end, bool vertical,
                     int half) {
    for (uint32_t number = first; number < end; number++)
        for (int along = 0; along < 2; along++) {
            Quad quad = tree_quad(tree, front_node(fronts, number));
            uint64_t child = quad.child[vertical ? 2 * half + along : 2 * along + half];
            if (child)
                pool_intern(fronts, &child);
        }
}

/* A bit for each column, or row, that is occupied in any leaf of the last front. */
static uint64_t occupied_lines(const Tree *tree, const Pool *fronts, uint32_t first,
                               bool vertical) {
    uint64_t lines = 0;
    for (uint32_t number = first; number < fronts->count; number++) {
        const LeafRow *rows = tree_leaf(tree, front_node(fronts, number));
        for (int at = 0; at < tree->planes * LEAF_SIDE; at++)
            lines |= vertical ? (uint64_t)(rows[at] != 0) << at % LEAF_SIDE : rows[at];
    }
    return lines;
}

Status tree_extreme(const Tree *tree, bool vertical, bool highest, uint8_t *coordinate) {
    Pool fronts;
    uint32_t first = pool_init(&fronts, 8, 8) ? pool_intern(&fronts, &(uint64_t){tree->root}) : 0;
    for (int bit = tree->level - 1; !fronts.failed && bit >= LEAF_LEVEL; bit--) {
        uint32_t end = fronts.count, half = highest;
        add_half(tree, &fronts, first, end, vertical, half);
        if (fronts.count == end)
            add_half(tree, &fronts, first, end, vertical, half = !half);
        coordinate[bit / 8] |= half << bit % 8;
        first = end;
    }
    if (!fronts.failed) {
        uint64_t lines = occupied_lines(tree, &fronts, first, vertical);
        coordinate[0] |= highest ? bit_length(lines) - 1 : __builtin_ctzll(lines);
    }
    pool_free(&fronts);
    return fronts.failed ? STATUS_NO_MEMORY : STATUS_OK;
}

Box tree_bounds(const Tree *tree) {
    Edges edges = NO_EDGES;
    int64_t side = (int64_t)1 << tree->level;
    tree_scan_node(tree, tree->root, tree->level, 0, 0, (Box){0, 0, side, side}, edges_add_block,
                   &edges);
    return edges_box(edges);
}
