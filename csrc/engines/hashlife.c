#include "engines/hashlife.h"
#include "base/system.h"
#include <stdlib.h>

enum { NODES_BETWEEN_CHECKS = 256 };

/* Making nodes */

/* Adds several branches at once, so that their cache misses overlap. */
ALWAYS_INLINE void add_branches(Tree *tree, const Quad *quads, int count, Node *nodes) {
    Pool *pool = &tree->branches;
    uint64_t hashes[5];
#pragma GCC unroll 5
    for (int i = 0; i < count; i++) {
        hashes[i] = pool_hash(&quads[i], sizeof(Quad));
        __builtin_prefetch(&pool->slots[hashes[i] & pool->mask]);
    }
#pragma GCC unroll 5
    for (int i = 0; i < count; i++)
        nodes[i] = quad_is_empty(quads[i]) ? 0
                                           : pool_intern_hashed(pool, &quads[i], hashes[i],
                                                                sizeof(Quad), sizeof(Branch));
}

NEVER_INLINE Node step_leaves(HashLife *life, Quad quad, int generations) {
    const LeafRow *leaves[4];
    LeafRow middle[MAX_PLANES * LEAF_SIDE];
    for (int q = 0; q < 4; q++)
        leaves[q] = tree_leaf(life->tree, quad.child[q]);
    life->stepper->run.step_leaves(life->stepper, leaves, generations, middle);
    return tree_add_leaf(life->tree, middle);
}

/* The middle of the node of `level` that has these children. */
static Node middle_of(HashLife *life, Quad quad, int level) {
    if (quad_is_empty(quad))
        return 0;
    if (level == LEAF_LEVEL + 1)
        return step_leaves(life, quad, 0);
    for (int q = 0; q < 4; q++)
        quad.child[q] = tree_quad(life->tree, quad.child[q]).child[3 - q];
    return tree_add_branch(life->tree, quad);
}

/* The descent */

NEVER_INLINE void check_limits(HashLife *life) {
    life->until_check = NODES_BETWEEN_CHECKS;
    if (hashlife_bytes(life) > life->budget)
        life->halt = STATUS_OVER_BUDGET;
    else if (seconds_now() > life->deadline)
        life->halt = STATUS_PAUSED;
}

/* Whether what was just computed is worthless, and must not be remembered. */
static inline bool halted(HashLife *life) {
    if (tree_failed(life->tree) || life->partial.failed)
        life->halt = STATUS_NO_MEMORY;
    return life->halt;
}

NEVER_INLINE Node pin(HashLife *life, const Node *nodes, int count) {
    memcpy(life->pins + life->pin_count, nodes, count * sizeof *nodes);
    life->pin_count += count;
    return 0;
}

static Node compute_full(HashLife *life, Node node, int level);
static Node partial_result(HashLife *life, Node node, int level);

ALWAYS_INLINE Node full_result(HashLife *life, Node node, int level) {
    Node known = tree_branch(life->tree, node)->result;
    return known ? ~known : compute_full(life, node, level);
}

/* Nine overlapping squares go half of the way, and four made from their results go the rest. */
ALWAYS_INLINE Node advance(HashLife *life, Node node, int level, bool first_half, bool is_full) {
    Tree *tree = life->tree;
    Quad top = tree_quad(tree, node);
    Quad nw = tree_quad(tree, top.child[NW]), ne = tree_quad(tree, top.child[NE]);
    Quad sw = tree_quad(tree, top.child[SW]), se = tree_quad(tree, top.child[SE]);
    const Quad squares[9] = {
        {{nw.child[NE], ne.child[NW], nw.child[SE], ne.child[SW]}}, /* north */
        {{nw.child[SW], nw.child[SE], sw.child[NW], sw.child[NE]}}, /* west */
        {{nw.child[SE], ne.child[SW], sw.child[NE], se.child[NW]}}, /* centre */
        {{ne.child[SW], ne.child[SE], se.child[NW], se.child[NE]}}, /* east */
        {{sw.child[NE], se.child[NW], sw.child[SE], se.child[SW]}}, /* south */
        nw,
        ne,
        sw,
        se};
    Node work[PINS_PER_LEVEL] = {0}, *nine = work, *half = work + 9, *four = work + 18;
    Node *done = work + 22;
    if (first_half) {
        add_branches(tree, squares, 5, nine);
        memcpy(nine + 5, &top, sizeof top);
    }
    for (int i = 0; i < 9; i++) {
        half[i] = first_half ? full_result(life, nine[i], level - 1)
                             : middle_of(life, squares[i], level - 1);
        if (life->halt)
            return pin(life, work, PINS_PER_LEVEL);
    }
    const Quad quarters[4] = {{{half[5], half[0], half[1], half[2]}},
                              {{half[0], half[6], half[2], half[3]}},
                              {{half[1], half[2], half[7], half[4]}},
                              {{half[2], half[3], half[4], half[8]}}};
    add_branches(tree, quarters, 4, four);
    for (int q = 0; q < 4; q++) {
        done[q] = is_full ? full_result(life, four[q], level - 1)
                          : partial_result(life, four[q], level - 1);
        if (life->halt)
            return pin(life, work, PINS_PER_LEVEL);
    }
    Node result;
    add_branches(tree, &(Quad){{done[NW], done[NE], done[SW], done[SE]}}, 1, &result);
    return result;
}

static Node compute_full(HashLife *life, Node node, int level) {
    Node result = level == LEAF_LEVEL + 1
                      ? step_leaves(life, tree_quad(life->tree, node), LEAF_SIDE / 2)
                      : advance(life, node, level, true, true);
    if (halted(life))
        return 0;
    tree_branch(life->tree, node)->result = ~result;
    if (!--life->until_check)
        check_limits(life);
    return result;
}

static Node partial_result(HashLife *life, Node node, int level) {
    uint64_t result = 0;
    if (!node || memo_get(&life->partial, node, &result))
        return result;
    Big stride = {life->stride, sizeof life->stride};
    Quad quad = tree_quad(life->tree, node);
    if (level - 2 <= life->stride_zeros)
        return middle_of(life, quad, level);
    result = level == LEAF_LEVEL + 1
                 ? step_leaves(life, quad, big_low_bits(stride, LEAF_LEVEL - 1))
                 : advance(life, node, level, big_bit(stride, level - 3), false);
    if (halted(life))
        return 0;
    if (!--life->until_check)
        check_limits(life);
    return memo_put(&life->partial, node, result);
}

/* The root */

/* Ends a call, leaving the pools usable again. The root changes only if all went well. */
static Status finish(HashLife *life, Node root, int level) {
    Status status = halted(life) ? life->halt : STATUS_OK;
    life->halt = STATUS_OK;
    life->tree->leaves.failed = life->tree->branches.failed = life->partial.failed = false;
    if (!status)
        life->tree->root = root, life->tree->level = level;
    return status;
}

Status hashlife_grow(HashLife *life) {
    Tree *tree = life->tree;
    if (tree->level >= MAX_LEVEL)
        return STATUS_TOO_FAR;
    Quad quad = tree_quad(tree, tree->root);
    for (int q = 0; q < 4; q++) {
        Quad padded = {0};
        padded.child[3 - q] = quad.child[q];
        quad.child[q] = tree_add_branch(tree, padded);
    }
    return finish(life, tree_add_branch(tree, quad), tree->level + 1);
}

/* Whether every cell is in the middle square that is 2^depth times narrower than the root. */
static bool is_padded(const Tree *tree, int depth) {
    for (int q = 0; q < 4; q++) {
        Node node = tree_quad(tree, tree->root).child[q];
        for (int left = depth; left; left--) {
            Quad quad = tree_quad(tree, node);
            node = quad.child[3 - q];
            quad.child[3 - q] = 0;
            if (!quad_is_empty(quad))
                return false;
        }
    }
    return true;
}

/* Returns the stride's length in bits. */
static int set_stride(HashLife *life, Big generations) {
    uint8_t stride[sizeof life->stride] = {0};
    memcpy(stride, generations.bytes, generations.size);
    if (memcmp(stride, life->stride, sizeof stride)) {
        memcpy(life->stride, stride, sizeof stride);
        life->partial.count = 1;
        pool_reindex(&life->partial);
    }
    int length = 8 * generations.size;
    while (length && !big_bit(generations, length - 1))
        length--;
    for (life->stride_zeros = 0; life->stride_zeros < length; life->stride_zeros++)
        if (big_bit(generations, life->stride_zeros))
            break;
    return length;
}

static Status make_room_for_pins(HashLife *life) {
    size_t needed = (size_t)life->tree->level * PINS_PER_LEVEL;
    Node *pins =
        needed > life->pin_capacity ? realloc(life->pins, needed * sizeof *pins) : life->pins;
    if (!pins)
        return STATUS_NO_MEMORY;
    life->pins = pins, life->pin_capacity = MAX(needed, life->pin_capacity), life->pin_count = 0;
    return STATUS_OK;
}

Status hashlife_step(HashLife *life, Big generations, double seconds) {
    Tree *tree = life->tree;
    if (generations.size > sizeof life->stride)
        return STATUS_TOO_FAR;
    int stride_bits = set_stride(life, generations);
    Status status = STATUS_OK;
    /* Cells in the middle quarter cannot leave the middle half within an eighth of the side. */
    while (!status && (tree->level < MAX(stride_bits + 3, BLOCK_LEVEL + 2) || !is_padded(tree, 2)))
        status = hashlife_grow(life);
    if (status || (status = make_room_for_pins(life)))
        return status;
    life->deadline = seconds_now() + seconds;
    status = finish(life, partial_result(life, tree->root, tree->level), tree->level - 1);
    if (status == STATUS_OVER_BUDGET)
        return (status = hashlife_collect(life)) ? status : STATUS_PAUSED;
    life->steps += !status;
    while (
        !status && tree->level > BLOCK_LEVEL + 1 && is_padded(tree, 2) &&
        !finish(life, middle_of(life, tree_quad(tree, tree->root), tree->level), tree->level - 1))
        ;
    return status;
}

NEVER_INLINE Node leaf_with_state(Tree *tree, Node leaf, Big x, Big y, int state) {
    LeafRow rows[MAX_PLANES * LEAF_SIDE];
    tree_read_leaf(tree, leaf, tree->planes, rows);
    int bit = big_low_bits(x, LEAF_LEVEL), code = state_to_code(state);
    for (int plane = 0; plane < tree->planes; plane++) {
        LeafRow *row = &rows[plane * LEAF_SIDE + big_low_bits(y, LEAF_LEVEL)];
        *row = (*row & ~(1u << bit)) | (code >> plane & 1u) << bit;
    }
    return tree_add_leaf(tree, rows);
}

static Node with_state(Tree *tree, Node node, int level, Big x, Big y, int state) {
    if (level == LEAF_LEVEL)
        return leaf_with_state(tree, node, x, y, state);
    Quad quad = tree_quad(tree, node);
    int q = 2 * big_bit(y, level - 1) + big_bit(x, level - 1);
    quad.child[q] = with_state(tree, quad.child[q], level - 1, x, y, state);
    return tree_add_branch(tree, quad);
}

Status hashlife_set_state(HashLife *life, Big x, Big y, int state) {
    Tree *tree = life->tree;
    life->pin_count = 0;
    Status status = hashlife_bytes(life) > life->budget ? hashlife_collect(life) : STATUS_OK;
    return status
               ? status
               : finish(life, with_state(tree, tree->root, tree->level, x, y, state), tree->level);
}

Status hashlife_new(const Stepper *stepper, const Tree *source, uint64_t budget, HashLife **made) {
    HashLife *life = calloc(1, sizeof *life);
    if (!life)
        return STATUS_NO_MEMORY;
    life->stepper = stepper, life->budget = budget, life->until_check = NODES_BETWEEN_CHECKS;
    life->tree = tree_new(stepper->planes);
    Status status = life->tree && memo_init(&life->partial) ? STATUS_OK : STATUS_NO_MEMORY;
    if (!status) {
        Big zero = {(const uint8_t[]){0}, 1};
        tree_branch(life->tree, 0)->result = ~(Node)0;
        status = finish(life, tree_add_window(life->tree, source, zero, zero, source->level),
                        source->level);
    }
    if (!status && hashlife_bytes(life) > budget)
        status = STATUS_OVER_BUDGET;
    if (status)
        hashlife_free(life);
    else
        *made = life;
    return status;
}

void hashlife_free(HashLife *life) {
    if (!life)
        return;
    tree_free(life->tree);
    pool_free(&life->partial);
    free(life->pins);
    free(life);
}

const Tree *hashlife_tree(const HashLife *life) { return life->tree; }

uint64_t hashlife_steps(const HashLife *life) { return life->steps; }
