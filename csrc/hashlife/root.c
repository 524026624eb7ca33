/* HashLife's root: padding it, stepping it and editing it. */
#include "hashlife/flow.h"
#include "hashlife/hashlife.h"

enum { MOST_BULK_LEVEL = 16, FEW_NODES = 2000 };

/* Ends a change, leaving the pools usable again. The root changes only if all went well. */
static Status set_root(HashLife *life, Node root, Layers layers, int level) {
    Tree *tree = life->tree;
    bool failed = tree_failed(tree);
    tree->leaves.failed = tree->branches.failed = false;
    if (failed)
        return STATUS_NO_MEMORY;
    hashlife_abandon(life);
    tree->root = root, tree->level = level, life->layers = layers;
    return STATUS_OK;
}

/* A change that fails for want of memory may succeed after a collection. */
#define RETRIED(life, change)                                                                      \
    (change ? (hashlife_collect(life, hashlife_bytes(life)), change) : STATUS_OK)

/* Makes the same change to the root and to its layers. */
static Status resize_root(HashLife *life, Node (*resized)(HashLife *life, Node node), int level) {
    Layers layers = {resized(life, life->layers.front), resized(life, life->layers.back)};
    return set_root(life, resized(life, life->tree->root), layers, level);
}

static Node padded(HashLife *life, Node node) {
    Quad quad = tree_quad(life->tree, node);
    for (int q = 0; q < 4; q++) {
        Quad outer = {0};
        outer.child[3 - q] = quad.child[q];
        quad.child[q] = hashlife_add_branch(life, outer);
    }
    return hashlife_add_branch(life, quad);
}

static Node middle(HashLife *life, Node node) {
    return hashlife_add_branch(life, quad_middle(life->tree, tree_quad(life->tree, node)));
}

Status hashlife_grow(HashLife *life) {
    int level = life->tree->level;
    return level < MAX_LEVEL ? RETRIED(life, resize_root(life, padded, level + 1)) : STATUS_TOO_FAR;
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
        hashlife_abandon(life);
        hashlife_forget_partials(life);
        memcpy(life->stride, stride, sizeof stride);
    }
    int length = 8 * generations.size;
    while (length && !big_bit(generations, length - 1))
        length--;
    life->stride_zeros = big_trailing_zeros(generations, length);
    return length;
}

static Status take_result(HashLife *life) {
    return set_root(life, merge_layers(life, life->result), life->result, life->tree->level - 1);
}

Status hashlife_step(HashLife *life, Big generations, int threads, double seconds) {
    Tree *tree = life->tree;
    if (generations.size > sizeof life->stride)
        return STATUS_TOO_FAR;
    int stride_bits = set_stride(life, generations);
    if (life->stepper != life->full_stepper && stride_bits >= LEAF_LEVEL) {
        hashlife_forget_results(life);
        life->full_stepper = life->stepper;
    }
    Status status = STATUS_OK;
    /* Cells in the middle quarter cannot leave the middle half within an eighth of the side. */
    while (!status && (tree->level < MAX(stride_bits + 3, BLOCK_LEVEL + 2) || !is_padded(tree, 2)))
        status = hashlife_grow(life);
    if (!status && !(status = hashlife_descend(life, threads, seconds)))
        status = RETRIED(life, take_result(life));
    life->result = (Layers){0};
    if (status)
        return status;
    life->steps++;
    life->stepper = stepper_at(life->stepper, life->stride[0]);
    while (tree->level > BLOCK_LEVEL + 1 && is_padded(tree, 2))
        if (resize_root(life, middle, tree->level - 1))
            break;
    hashlife_keep_to_budget(life); /* the step stands; if its result cannot fit, the next says so */
    return STATUS_OK;
}

NEVER_INLINE Node leaf_with_state(Tree *tree, Node leaf, Big x, Big y, int state) {
    uint64_t words[MAX_PLANES * LEAF_WORDS];
    memcpy(words, tree_leaf_words(tree, leaf), tree->planes * LEAF_BYTES);
    int bit = LEAF_SIDE * big_bits(y, 0, LEAF_LEVEL) + big_bits(x, 0, LEAF_LEVEL);
    planes_set_state(words + bit / 64, LEAF_WORDS, tree->planes, bit % 64, state);
    return tree_add_leaf(tree, words);
}

static Node with_state(HashLife *life, Node node, int level, Big x, Big y, int state) {
    Tree *tree = life->tree;
    if (level == LEAF_LEVEL)
        return leaf_with_state(tree, node, x, y, state);
    Quad quad = tree_quad(tree, node);
    int q = 2 * big_bit(y, level - 1) + big_bit(x, level - 1);
    quad.child[q] = with_state(life, quad.child[q], level - 1, x, y, state);
    return hashlife_add_branch(life, quad);
}

static Status set_state(HashLife *life, Big x, Big y, int state) {
    Tree *tree = life->tree;
    Node root = with_state(life, tree->root, tree->level, x, y, state);
    return set_root(life, root, (Layers){root, 0}, tree->level);
}

Status hashlife_set_state(HashLife *life, Big x, Big y, int state) {
    hashlife_abandon(life);
    Status status = hashlife_keep_to_budget(life);
    return status ? status : RETRIED(life, set_state(life, x, y, state));
}

Status hashlife_part_streams(HashLife *life) {
    if (!can_part_streams(life->stepper))
        return STATUS_OK;
    int axes = hashlife_stream_share(life).axes; /* parting the others would only make work */
    hashlife_abandon(life);
    hashlife_forget_results(life); /* they would keep every cell in the front layer */
    hashlife_collect(life, 0);
    /* More pools are in use, and each stays as large as it has ever been. Also, a node's number
     * must stay clear of the marks. */
    uint64_t budget = life->budget - (life->layer_marks ? 0 : life->budget / 6);
    budget = MIN(budget, (uint64_t)PAIR_MARK * sizeof(Branch));
    if (hashlife_bytes(life) > budget)
        return STATUS_OVER_BUDGET;
    life->budget = budget, life->layer_marks = BACK_MARK | PAIR_MARK;
    life->parted_axes |= axes ? axes : (1 << AXES) - 1;
    return STATUS_OK;
}

/* Finds the level above which lie few of the nodes, which must be in a finished tree's order. */
static int find_bulk_level(Tree *tree) {
    uint32_t counts[MOST_BULK_LEVEL + 1] = {0}, above = 0;
    for (Node node = 1; node < tree->branches.count; node++) {
        Branch *branch = tree_branch(tree, node);
        Node child = youngest_child(branch->quad);
        int level = 1 + (child & LEAF_MARK ? LEAF_LEVEL : tree_branch(tree, child)->result);
        counts[branch->result = MIN(level, MOST_BULK_LEVEL)]++;
    }
    int level = MOST_BULK_LEVEL;
    while (level > SQUARE_LEVEL &&
           (above += counts[level]) < MAX(tree->branches.count / 16, FEW_NODES))
        level--;
    return level;
}

static Status load(HashLife *life, const Tree *source) {
    Tree *tree = life->tree = tree_new(life->stepper->planes);
    if (!tree || !pool_init(&life->pairs, sizeof(Quad), sizeof(Branch)) ||
        !pool_init(&life->flows, sizeof(Flow), sizeof(Flow)) ||
        !pool_init(&life->partials, offsetof(Partial, result), sizeof(Partial)))
        return STATUS_NO_MEMORY;
    Pool *pools[POOL_COUNT] = {&tree->branches, &life->pairs, &tree->leaves, &life->flows,
                               &life->partials};
    memcpy(life->pools, pools, sizeof pools);
    tree_branch(tree, 0)->result = ~(Node)0;
    for (int which = BRANCHES; which <= PAIRS; which++)
        quad_index_init(&life->indexes[which], pools[which]);
    if (!tree_copy_nodes(tree, source) || !quad_index_reserve(&life->indexes[BRANCHES], 1))
        return STATUS_NO_MEMORY;
    life->facts.bulk_level = find_bulk_level(tree);
    life->facts.alternates = life->stepper->next != life->stepper;
    hashlife_forget_results(life);
    set_root(life, source->root, (Layers){source->root, 0}, source->level);
    return hashlife_keep_to_budget(life);
}

Status hashlife_new(const Stepper *stepper, const Tree *source, uint64_t budget, HashLife **made) {
    HashLife *life = calloc(1, sizeof *life);
    if (!life)
        return STATUS_NO_MEMORY;
    /* Only nodes are counted, so leave room for the workers' tasks and for whole huge pages. */
    uint64_t held_back = budget < 4 << 20 ? 0 : MIN(budget / 6, 16 << 20);
    life->stepper = life->full_stepper = stepper, life->budget = budget - held_back;
    Status status = load(life, source);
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
    quad_index_free(&life->indexes[BRANCHES]), quad_index_free(&life->indexes[PAIRS]);
    pool_free(&life->pairs);
    pool_free(&life->flows);
    pool_free(&life->partials);
    free(life->flow_answers);
    hashlife_free_workers(life);
    free(life);
}

const HashLifeFacts *hashlife_facts(const HashLife *life) { return &life->facts; }

uint64_t hashlife_steps(const HashLife *life) { return life->steps; }

const Tree *hashlife_tree(const HashLife *life) { return life->tree; }
