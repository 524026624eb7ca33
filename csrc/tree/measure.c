/* Counts and extents of trees, in time that follows their distinct nodes. */
#include "tree/tree.h"

/* Counting. An entry is a node's number followed by its count, in `words` words. */

typedef struct {
    const Tree *tree;
    bool blocks;
    int words;
    Pool entries;
} Count;

static uint64_t count_cells(const Tree *tree, Node node, int level) {
    uint64_t cells = 0;
    if (node && level > LEAF_LEVEL) {
        for (int q = 0; q < 4; q++)
            cells += count_cells(tree, tree_quad(tree, node).child[q], level - 1);
    } else if (node) {
        const char *leaf = (const char *)tree_leaf(tree, node);
        for (size_t at = 0; at < LEAF_BYTES; at += 8) {
            uint64_t occupied = 0;
            for (int plane = 0; plane < tree->planes; plane++)
                occupied |= load_word(leaf + plane * LEAF_BYTES + at);
            cells += ones_in(occupied);
        }
    }
    return cells;
}

static uint64_t *count_words(const Count *count, uint32_t entry) {
    return (uint64_t *)pool_at(&count->entries, entry) + 1;
}

static uint32_t count_node(Count *count, Node node, int level) {
    uint32_t known = count->entries.count;
    uint32_t entry =
        node && !count->entries.failed ? pool_intern(&count->entries, &(uint64_t){node}) : 0;
    if (entry < known)
        return entry;
    if (level == BLOCK_LEVEL) {
        *count_words(count, entry) = count->blocks ? 1 : count_cells(count->tree, node, level);
        return entry;
    }
    for (int q = 0; q < 4; q++) {
        uint32_t child = count_node(count, tree_quad(count->tree, node).child[q], level - 1);
        uint64_t *total = count_words(count, entry), *part = count_words(count, child);
        unsigned __int128 carry = 0;
        for (int word = 0; word <= level / 32; word++) {
            carry += (unsigned __int128)total[word] + part[word];
            total[word] = carry;
            carry >>= 64;
        }
    }
    return entry;
}

static Status count_tree(const Tree *tree, bool blocks, uint64_t *total) {
    Count count = {tree, blocks, tree->level / 32 + 1, {0}};
    if (pool_init(&count.entries, sizeof *total, (1 + count.words) * sizeof *total)) {
        uint32_t entry = count_node(&count, tree->root, tree->level);
        memcpy(total, count_words(&count, entry), count.words * sizeof *total);
    }
    pool_free(&count.entries);
    return count.entries.failed ? STATUS_NO_MEMORY : STATUS_OK;
}

Status tree_population(const Tree *tree, uint64_t *count) { return count_tree(tree, false, count); }

Status tree_block_count(const Tree *tree, uint64_t *count) { return count_tree(tree, true, count); }

/* Extents. The front is the distinct nodes of one level along the outermost line that has any. */

static Node front_node(const Pool *front, uint32_t number) {
    return *(const uint64_t *)pool_at(front, number);
}

static void add_half(const Tree *tree, const Pool *front, bool vertical, int half, Pool *next) {
    for (uint32_t number = 1; number < front->count; number++)
        for (int along = 0; along < 2; along++) {
            Quad quad = tree_quad(tree, front_node(front, number));
            uint64_t child = quad.child[vertical ? 2 * half + along : 2 * along + half];
            if (child)
                pool_intern(next, &child);
        }
}

/* A bit for each column, or row, that is occupied in any leaf of the front. */
static uint64_t occupied_lines(const Tree *tree, const Pool *front, bool vertical) {
    uint64_t lines = 0;
    for (uint32_t number = 1; number < front->count; number++) {
        const LeafRow *rows = tree_leaf(tree, front_node(front, number));
        for (int at = 0; at < tree->planes * LEAF_SIDE; at++)
            lines |= vertical ? (uint64_t)(rows[at] != 0) << at % LEAF_SIDE : rows[at];
    }
    return lines;
}

Status tree_extreme(const Tree *tree, bool vertical, bool highest, uint8_t *coordinate) {
    Pool front, next = {0};
    bool ok = pool_init(&front, 8, 8) && pool_init(&next, 8, 8) &&
              pool_intern(&front, &(uint64_t){tree->root});
    for (int bit = tree->level - 1; ok && bit >= LEAF_LEVEL; bit--) {
        int half = highest;
        add_half(tree, &front, vertical, half, &next);
        if (next.count == 1)
            add_half(tree, &front, vertical, half = !half, &next);
        coordinate[bit / 8] |= half << bit % 8;
        ok = !next.failed;
        Pool used = front;
        front = next, next = used;
        next.count = 1;
        pool_reindex(&next);
    }
    if (ok) {
        uint64_t lines = occupied_lines(tree, &front, vertical);
        coordinate[0] |= highest ? bit_length(lines) - 1 : __builtin_ctzll(lines);
    }
    pool_free(&front);
    pool_free(&next);
    return ok ? STATUS_OK : STATUS_NO_MEMORY;
}

Box tree_bounds(const Tree *tree) {
    Edges edges = NO_EDGES;
    int64_t side = (int64_t)1 << tree->level;
    tree_scan_node(tree, tree->root, tree->level, 0, 0, (Box){0, 0, side, side}, edges_add_block,
                   &edges);
    return edges_box(edges);
}

/* States. */

int tree_planes(const Tree *tree) { return tree->planes; }

static int highest_in_leaf(const Tree *tree, const LeafRow *rows) {
    int highest = 1;
    for (int y = 0; y < LEAF_SIDE; y++) {
        LeafRow leaders = -1;
        int code = 0;
        for (int plane = tree->planes - 1; plane > 0; plane--)
            if (leaders & rows[plane * LEAF_SIDE + y])
                leaders &= rows[plane * LEAF_SIDE + y], code |= 1 << plane;
        highest = MAX(highest, code_to_state(code));
    }
    return highest;
}

static int highest_in_node(const Tree *tree, Pool *seen, Node node, int level) {
    uint32_t known = seen->count;
    if (!node || seen->failed || pool_intern(seen, &(uint64_t){node}) < known)
        return 0;
    if (level == LEAF_LEVEL)
        return highest_in_leaf(tree, tree_leaf(tree, node));
    int highest = 0;
    for (int q = 0; q < 4; q++) {
        int state = highest_in_node(tree, seen, tree_quad(tree, node).child[q], level - 1);
        highest = MAX(highest, state);
    }
    return highest;
}

Status tree_highest_state(const Tree *tree, int *state) {
    *state = tree->root != 0;
    if (tree->planes == 1)
        return STATUS_OK;
    Pool seen;
    pool_init(&seen, 8, 8);
    *state = highest_in_node(tree, &seen, tree->root, tree->level);
    pool_free(&seen);
    return seen.failed ? STATUS_NO_MEMORY : STATUS_OK;
}
