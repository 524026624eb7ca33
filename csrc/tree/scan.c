/* Reading a tree's cells by place: those under a square at any offset, or all of them in turn. */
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
    const uint64_t *words = tree_leaf_words(tree, tree_cover(tree, x, y, LEAF_LEVEL).child[NW]);
    int bit = LEAF_SIDE * big_bits(y, 0, LEAF_LEVEL) + big_bits(x, 0, LEAF_LEVEL);
    return planes_state(words + bit / 64, LEAF_WORDS, tree->planes, bit % 64);
}

void tree_walk(const Tree *tree, Node node, int top, int64_t x, int64_t y, int level, Box region,
               NodeVisitor visit, void *context) {
    int64_t side = (int64_t)1 << (top - level);
    if (!node || x >= region.x + region.width || y >= region.y + region.height ||
        x + side <= region.x || y + side <= region.y)
        return;
    if (top == level) {
        visit(context, node, x, y);
        return;
    }
    for (int q = 0; q < 4; q++)
        tree_walk(tree, tree_child(tree, node, top, q), top - 1, x + q % 2 * (side / 2),
                  y + q / 2 * (side / 2), level, region, visit, context);
}

typedef struct {
    const Tree *tree;
    int64_t x, y;
    BlockVisitor visit;
    void *context;
} Scan;

static Block read_block(const Tree *tree, Node node, int64_t x, int64_t y, uint64_t *rows) {
    tree_read_block(tree, node, rows);
    return (Block){x, y, BLOCK_SIDE, tree->planes, rows, BLOCK_SIDE};
}

static void scan_block(void *context, Node node, int64_t x, int64_t y) {
    const Scan *scan = context;
    uint64_t rows[MAX_PLANES * BLOCK_SIDE];
    Block block =
        read_block(scan->tree, node, scan->x + x * BLOCK_SIDE, scan->y + y * BLOCK_SIDE, rows);
    scan->visit(scan->context, &block);
}

void tree_scan_node(const Tree *tree, Node node, int level, int64_t x, int64_t y, Box region,
                    BlockVisitor visit, void *context) {
    Box blocks = {floor_div(region.x - x, BLOCK_SIDE), floor_div(region.y - y, BLOCK_SIDE), 0, 0};
    blocks.width = ceil_div(region.x + region.width - x, BLOCK_SIDE) - blocks.x;
    blocks.height = ceil_div(region.y + region.height - y, BLOCK_SIDE) - blocks.y;
    tree_walk(tree, node, level, 0, 0, BLOCK_LEVEL, blocks, scan_block,
              &(Scan){tree, x, y, visit, context});
}

typedef struct {
    Node node;
    int64_t x;
} Placed;

static Status visit_strip(const Scan *scan, const Placed *nodes, size_t count, int64_t y,
                          StripVisitor visit) {
    size_t words = scan->tree->planes * BLOCK_SIDE;
    Block *blocks = malloc(count * (sizeof *blocks + words * sizeof(uint64_t)));
    if (!blocks)
        return STATUS_NO_MEMORY;
    uint64_t *rows = (uint64_t *)(blocks + count);
    for (size_t i = 0; i < count; i++)
        blocks[i] = read_block(scan->tree, nodes[i].node, nodes[i].x, y, rows + i * words);
    Status status = visit(scan->context, blocks, count);
    free(blocks);
    return status;
}

/* Splits a row of nodes into its upper and lower halves, down to single strips. */
static Status split_row(const Scan *scan, const Placed *nodes, size_t count, int64_t y, int level,
                        StripVisitor visit) {
    if (!count)
        return STATUS_OK;
    if (level == BLOCK_LEVEL)
        return visit_strip(scan, nodes, count, y, visit);
    Placed *children = malloc(2 * count * sizeof *children);
    Status status = children ? STATUS_OK : STATUS_NO_MEMORY;
    int64_t half = (int64_t)1 << (level - 1);
    for (int row = 0; row < 2 && status == STATUS_OK; row++) {
        size_t found = 0;
        for (size_t i = 0; i < 2 * count; i++) {
            Node child = tree_quad(scan->tree, nodes[i / 2].node).child[2 * row + i % 2];
            if (child)
                children[found++] = (Placed){child, nodes[i / 2].x + (int64_t)(i % 2) * half};
        }
        status = split_row(scan, children, found, y + row * half, level - 1, visit);
    }
    free(children);
    return status;
}

Status tree_strips(const Tree *tree, StripVisitor visit, void *context) {
    return split_row(&(Scan){.tree = tree, .context = context}, &(Placed){tree->root, 0},
                     tree->root != 0, 0, tree->level, visit);
}

static Status list_strip(void *context, const Block *blocks, size_t count) {
    int64_t **next = context, *cell = *next;
    for (int y = 0; y < BLOCK_SIDE; y++)
        for (const Block *block = blocks; block < blocks + count; block++)
            for (uint64_t left = block_occupied(block, y); left; left &= left - 1) {
                int x = __builtin_ctzll(left);
                *cell++ = block->x + x;
                *cell++ = block->y + y;
                *cell++ = block_state(block, x, y);
            }
    *next = cell;
    return STATUS_OK;
}

Status tree_list_cells(const Tree *tree, int64_t *cells) {
    return tree_strips(tree, list_strip, &cells);
}
