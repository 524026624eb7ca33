/* HashLife's root: padding it, stepping it and editing it. */
#include "engines/hashlife.h"
#include <stdlib.h>

/* Ends a call, leaving the pools usable again. The root changes only if all went well. */
static Status finish(HashLife *life, Status status, Node root, int level) {
    if (hashlife_failed(life))
        status = STATUS_NO_MEMORY;
    life->tree->leaves.failed = life->tree->branches.failed = life->partials.failed = false;
    if (!status)
        life->tree->root = root, life->tree->level = level;
    return status;
}

static Status set_root(HashLife *life, Node root, int level) {
    return finish(life, STATUS_OK, root, level);
}

/* For between descents, which look at the budget only now and then. */
static Status keep_to_budget(HashLife *life) {
    life->pin_count = 0;
    return hashlife_bytes(life) > life->budget ? hashlife_collect(life) : STATUS_OK;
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
    return set_root(life, tree_add_branch(tree, quad), tree->level + 1);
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
        life->partials.count = 1;
        pool_reindex(&life->partials);
    }
    int length = 8 * generations.size;
    while (length && !big_bit(generations, length - 1))
        length--;
    for (life->stride_zeros = 0; life->stride_zeros < length; life->stride_zeros++)
        if (big_bit(generations, life->stride_zeros))
            break;
    return length;
}

static Status make_room_for_pins(HashLife *life, int threads) {
    size_t needed = (size_t)life->tree->level * PINS_PER_LEVEL * threads;
    Node *pins =
        needed > life->pin_capacity ? realloc(life->pins, needed * sizeof *pins) : life->pins;
    if (!pins)
        return STATUS_NO_MEMORY;
    life->pins = pins, life->pin_capacity = MAX(needed, life->pin_capacity);
    return STATUS_OK;
}

Status hashlife_step(HashLife *life, Big generations, int threads, double seconds) {
    Tree *tree = life->tree;
    if (generations.size > sizeof life->stride)
        return STATUS_TOO_FAR;
    int stride_bits = set_stride(life, generations);
    Status status = keep_to_budget(life);
    /* Cells in the middle quarter cannot leave the middle half within an eighth of the side. */
    while (!status && (tree->level < MAX(stride_bits + 3, BLOCK_LEVEL + 2) || !is_padded(tree, 2)))
        status = hashlife_grow(life);
    threads = MIN(threads, MAX_HASHLIFE_THREADS);
    if (status || (status = make_room_for_pins(life, threads)))
        return status;
    Node result = 0;
    status = hashlife_descend(life, threads, seconds, &result);
    status = finish(life, status, result, tree->level - 1);
    if (status == STATUS_OVER_BUDGET)
        return (status = hashlife_collect(life)) ? status : STATUS_PAUSED;
    life->steps += !status;
    while (!status && tree->level > BLOCK_LEVEL + 1 && is_padded(tree, 2)) {
        Node middle = tree_add_branch(tree, quad_middle(tree, tree_quad(tree, tree->root)));
        if (set_root(life, middle, tree->level - 1))
            break;
    }
    if (!status)
        keep_to_budget(life); /* the step stands; if its result cannot fit, the next one says so */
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
    Status status = keep_to_budget(life);
    return status ? status
                  : set_root(life, with_state(tree, tree->root, tree->level, x, y, state),
                             tree->level);
}

Status hashlife_new(const Stepper *stepper, const Tree *source, uint64_t budget, HashLife **made) {
    HashLife *life = calloc(1, sizeof *life);
    if (!life)
        return STATUS_NO_MEMORY;
    life->stepper = stepper, life->budget = budget;
    life->tree = tree_new(stepper->planes);
    Status status =
        life->tree && pool_init(&life->partials, 8, sizeof(Partial)) ? STATUS_OK : STATUS_NO_MEMORY;
    if (!status) {
        Big zero = {(const uint8_t[]){0}, 1};
        tree_branch(life->tree, 0)->result = ~(Node)0;
        status = set_root(life, tree_add_window(life->tree, source, zero, zero, source->level),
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
    pool_free(&life->partials);
    free(life->pins);
    free(life);
}

const Tree *hashlife_tree(const HashLife *life) { return life->tree; }

uint64_t hashlife_steps(const HashLife *life) { return life->steps; }
