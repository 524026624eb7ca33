/* A quadtree of packed leaves in which equal subtrees are one node.
 *
 * A node of level k is a square of side 2^k. Node 0 is the empty square at every level, and may be
 * read like any other. A node's level is not stored: walkers count down from the root's. Each tree
 * owns its nodes. In a finished tree, children have lower numbers than their parents. */
#pragma once
#include "base/pool.h"
#include "tree/block.h"

typedef uint16_t LeafRow;
enum { LEAF_LEVEL = 4, LEAF_SIDE = 1 << LEAF_LEVEL, LEAF_BYTES = LEAF_SIDE * sizeof(LeafRow) };
enum { LEAF_WORDS = LEAF_BYTES / sizeof(uint64_t) };
enum { NW, NE, SW, SE };

typedef uint32_t Node;
#define LEAF_MARK 0x80000000u /* keeps branches over leaves apart from branches over branches */

typedef struct {
    Node child[4];
} Quad;

typedef struct {
    Quad quad;
    Node result; /* HashLife's memo; 0 elsewhere */
} Branch;

struct Tree {
    Pool leaves; /* LEAF_SIDE rows for each plane */
    Pool branches;
    int planes, level;
    Node root;
};

/* To build one: tree_new, any additions, then tree_finish. Additions that fail give node 0. */
Tree *tree_new(int planes);
/* Frees the tree and returns NULL if an addition failed. The level is at least BLOCK_LEVEL. */
Tree *tree_finish(Tree *tree, Node root, int level);
/* Gives a new tree, whose branches are sealed, the same nodes under the same numbers. */
bool tree_copy_nodes(Tree *tree, const Tree *source);
Node tree_add_leaf(Tree *tree, const void *rows);
Node tree_add_branch(Tree *tree, Quad quad);
/* A node of BLOCK_LEVEL from, or to, 64 words for each plane. */
Node tree_add_block(Tree *tree, const uint64_t *rows);
void tree_read_block(const Tree *tree, Node node, uint64_t *rows);

static inline bool tree_failed(const Tree *tree) {
    return tree->leaves.failed || tree->branches.failed;
}

static inline Branch *tree_branch(const Tree *tree, Node node) {
    return (Branch *)tree->branches.records + node;
}

static inline Quad tree_quad(const Tree *tree, Node node) { return tree_branch(tree, node)->quad; }

static inline const LeafRow *tree_leaf(const Tree *tree, Node leaf) {
    return pool_at(&tree->leaves, leaf & ~LEAF_MARK);
}

/* The same cells as LEAF_WORDS words for each plane, in which (x, y) is bit LEAF_SIDE * y + x. */
static inline const uint64_t *tree_leaf_words(const Tree *tree, Node leaf) {
    return pool_at(&tree->leaves, leaf & ~LEAF_MARK);
}

/* For arrays with an item for each node, leaves included. */
static inline size_t tree_node_count(const Tree *tree) {
    return (size_t)tree->branches.count + tree->leaves.count;
}

static inline size_t tree_node_index(const Tree *tree, Node node) {
    return node & LEAF_MARK ? tree->branches.count + (node ^ LEAF_MARK) : node;
}

/* Copies a leaf into `planes` planes, which may be more or fewer than the tree has. */
static inline void tree_read_leaf(const Tree *tree, Node leaf, int planes, LeafRow *rows) {
    for (int plane = 0; plane < planes; plane++) {
        bool stored = plane < tree->planes;
        memcpy(rows + plane * LEAF_SIDE,
               tree_leaf(tree, stored ? leaf : 0) + stored * plane * LEAF_SIDE, LEAF_BYTES);
    }
}

static inline bool quad_is_empty(Quad quad) {
    return !(load_word(&quad.child[NW]) | load_word(&quad.child[SW]));
}

static inline bool quads_equal(const Quad *a, const Quad *b) {
    return !((load_word(&a->child[NW]) ^ load_word(&b->child[NW])) |
             (load_word(&a->child[SW]) ^ load_word(&b->child[SW])));
}

/* The four nodes of a level that cover the square of that size whose top-left cell is (x, y).
 * Above the root's level they may be placeholders, which only tree_child can read. */
Quad tree_cover(const Tree *tree, Big x, Big y, int level);

/* The placeholder: any square above the root's level that has the root in its top-left corner. */
#define ABOVE_ROOT UINT32_MAX

static inline Node tree_child(const Tree *tree, Node node, int level, int quadrant) {
    if (node != ABOVE_ROOT)
        return tree_quad(tree, node).child[quadrant];
    return quadrant != NW ? 0 : level - 1 == tree->level ? tree->root : ABOVE_ROOT;
}

/* One of the 4x4 children of four nodes of a level. */
static inline Node quad_grandchild(const Tree *tree, Quad quad, int level, int x, int y) {
    return tree_child(tree, quad.child[y / 2 * 2 + x / 2], level, y % 2 * 2 + x % 2);
}

/* Takes each node of one level that is not empty, with its place counted in nodes of that level. */
typedef void (*NodeVisitor)(void *context, Node node, int64_t x, int64_t y);
/* Visits the nodes of `level` inside `region` under a node of `top` level at (x, y). */
void tree_walk(const Tree *tree, Node node, int top, int64_t x, int64_t y, int level, Box region,
               NodeVisitor visit, void *context);

/* Visits the blocks that meet `region` under a node at (x, y). Level 62 at most. */
void tree_scan_node(const Tree *tree, Node node, int level, int64_t x, int64_t y, Box region,
                    BlockVisitor visit, void *context);

/* Takes the blocks of one strip of 64 rows, left to right; anything but STATUS_OK ends the walk. */
typedef Status (*StripVisitor)(void *context, const Block *blocks, size_t count);
/* Visits each strip that holds cells, from the top. Level 62 at most. */
Status tree_strips(const Tree *tree, StripVisitor visit, void *context);
