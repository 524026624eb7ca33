/* HashLife's garbage collector. It allocates nothing: the pools' indexes, which must be rebuilt
 * anyway, hold first the marks and then each node's new number. */
#include "engines/hashlife.h"

static uint32_t *mark_of(const Tree *tree, Node node) {
    return node & LEAF_MARK ? &tree->leaves.slots[node & ~LEAF_MARK] : &tree->branches.slots[node];
}

/* Returns the bytes that the newly marked nodes take. */
static uint64_t mark(const Tree *tree, Node node, bool with_results) {
    if (!node || *mark_of(tree, node))
        return 0;
    *mark_of(tree, node) = 1;
    if (node & LEAF_MARK)
        return pool_record_bytes(&tree->leaves);
    const Branch *branch = tree_branch(tree, node);
    uint64_t bytes = pool_record_bytes(&tree->branches);
    for (int q = 0; q < 4; q++)
        bytes += mark(tree, branch->quad.child[q], with_results);
    return with_results && branch->result ? bytes + mark(tree, ~branch->result, true) : bytes;
}

static uint64_t mark_roots(const HashLife *life, bool with_results) {
    const Tree *tree = life->tree;
    memset(tree->leaves.slots, 0, tree->leaves.count * sizeof(uint32_t));
    memset(tree->branches.slots, 0, tree->branches.count * sizeof(uint32_t));
    uint64_t bytes = mark(tree, tree->root, with_results);
    for (size_t at = 0; at < life->pin_count; at++)
        bytes += mark(tree, life->pins[at], with_results);
    return bytes;
}

static void move_marked(Pool *pool, Node kind) {
    uint32_t kept = 1;
    for (uint32_t number = 1; number < pool->count; number++)
        if (pool->slots[number]) {
            memmove(pool_at(pool, kept), pool_at(pool, number), pool->record_size);
            pool->slots[number] = kept++ | kind;
        }
    pool->count = kept;
}

static bool survives(const Tree *tree, Node node) { return !node || *mark_of(tree, node); }

/* A remembered result under its new number, or unknown if that node is gone. */
static Node renumbered_result(const Tree *tree, Node result) {
    return result && survives(tree, ~result) ? ~*mark_of(tree, ~result) : 0;
}

static void renumber(HashLife *life) {
    Tree *tree = life->tree;
    for (Node node = 1; node < tree->branches.count; node++) {
        Branch *branch = tree_branch(tree, node);
        for (int q = 0; q < 4; q++)
            branch->quad.child[q] = *mark_of(tree, branch->quad.child[q]);
        branch->result = renumbered_result(tree, branch->result);
    }
    uint32_t kept = 1;
    Partial *partials = pool_at(&life->partials, 0);
    for (uint32_t number = 1; number < life->partials.count; number++) {
        Node node = partials[number].node,
             result = renumbered_result(tree, partials[number].result);
        if (result && survives(tree, node))
            partials[kept++] = (Partial){*mark_of(tree, node), result};
    }
    life->partials.count = kept;
    tree->root = *mark_of(tree, tree->root);
}

Status hashlife_collect(HashLife *life) {
    Tree *tree = life->tree;
    if (mark_roots(life, true) > life->budget / 2)
        mark_roots(life, false);
    move_marked(&tree->leaves, LEAF_MARK);
    move_marked(&tree->branches, 0);
    renumber(life);
    life->pin_count = 0;
    pool_reindex(&tree->leaves);
    pool_reindex(&tree->branches);
    pool_reindex(&life->partials);
    return hashlife_bytes(life) > life->budget - life->budget / 8 ? STATUS_OVER_BUDGET : STATUS_OK;
}
