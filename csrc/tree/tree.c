/* Making trees and their nodes. */
#include "tree/tree.h"

Tree *tree_new(int planes) {
    Tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    tree->planes = planes;
    tree->level = BLOCK_LEVEL;
    if (pool_init(&tree->leaves, planes * LEAF_BYTES, planes * LEAF_BYTES) &&
        pool_init(&tree->branches, sizeof(Quad), sizeof(Branch)))
        return tree;
    tree_free(tree);
    return NULL;
}

Tree *tree_finish(Tree *tree, Node root, int level) {
    if (tree_failed(tree)) {
        tree_free(tree);
        return NULL;
    }
    pool_seal(&tree->leaves);
    pool_seal(&tree->branches);
    tree->root = root;
    tree->level = level;
    return tree;
}

bool tree_copy_nodes(Tree *tree, const Tree *source) {
    if (!pool_reserve(&tree->leaves, source->leaves.count, NULL) ||
        !pool_reserve(&tree->branches, source->branches.count, NULL))
        return false;
    for (Node leaf = 1; leaf < source->leaves.count; leaf++)
        tree_read_leaf(source, leaf, tree->planes, pool_at(&tree->leaves, leaf));
    for (Node node = 1; node < source->branches.count; node++)
        *tree_branch(tree, node) = (Branch){tree_quad(source, node), 0};
    tree->leaves.count = source->leaves.count, tree->branches.count = source->branches.count;
    pool_reindex(&tree->leaves);
    return true;
}

void tree_free(Tree *tree) {
    if (!tree)
        return;
    pool_free(&tree->leaves);
    pool_free(&tree->branches);
    free(tree);
}

int tree_level(const Tree *tree) { return tree->level; }

int tree_planes(const Tree *tree) { return tree->planes; }

bool tree_is_empty(const Tree *tree) { return !tree->root; }

uint64_t tree_bytes(const Tree *tree) {
    return pool_bytes(&tree->leaves) + pool_bytes(&tree->branches);
}

Node tree_add_leaf(Tree *tree, const void *rows) {
    if (all_zeros(rows, tree->leaves.key_size))
        return 0;
    Node leaf = tree->planes > 1 ? pool_intern(&tree->leaves, rows)
                                 : pool_intern_sized(&tree->leaves, rows, LEAF_BYTES, LEAF_BYTES);
    return leaf ? leaf | LEAF_MARK : 0;
}

Node tree_add_branch(Tree *tree, Quad quad) {
    if (quad_is_empty(quad))
        return 0;
    return pool_intern_sized(&tree->branches, &quad, sizeof quad, sizeof(Branch));
}

static Node add_part(Tree *tree, const uint64_t *rows, int x, int level) {
    if (level == LEAF_LEVEL) {
        LeafRow leaf[MAX_PLANES * LEAF_SIDE];
        for (int plane = 0; plane < tree->planes; plane++)
            for (int y = 0; y < LEAF_SIDE; y++)
                leaf[plane * LEAF_SIDE + y] = rows[plane * BLOCK_SIDE + y] >> x;
        return tree_add_leaf(tree, leaf);
    }
    int half = 1 << (level - 1);
    Quad quad;
    for (int q = 0; q < 4; q++)
        quad.child[q] = add_part(tree, rows + q / 2 * half, x + q % 2 * half, level - 1);
    return tree_add_branch(tree, quad);
}

Node tree_add_block(Tree *tree, const uint64_t *rows) {
    return add_part(tree, rows, 0, BLOCK_LEVEL);
}

static void read_part(const Tree *tree, Node node, uint64_t *rows, int x, int level) {
    if (!node)
        return;
    if (level == LEAF_LEVEL) {
        const LeafRow *leaf = tree_leaf(tree, node);
        for (int plane = 0; plane < tree->planes; plane++)
            for (int y = 0; y < LEAF_SIDE; y++)
                rows[plane * BLOCK_SIDE + y] |= (uint64_t)leaf[plane * LEAF_SIDE + y] << x;
        return;
    }
    int half = 1 << (level - 1);
    Quad quad = tree_quad(tree, node);
    for (int q = 0; q < 4; q++)
        read_part(tree, quad.child[q], rows + q / 2 * half, x + q % 2 * half, level - 1);
}

void tree_read_block(const Tree *tree, Node node, uint64_t *rows) {
    memset(rows, 0, tree->planes * BLOCK_SIDE * sizeof *rows);
    read_part(tree, node, rows, 0, BLOCK_LEVEL);
}
