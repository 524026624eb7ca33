/* Finding the root's result.
 *
 * The time goes on cache misses, so every thread makes the same descent over the same tree. Each
 * marks the nodes that it is working on. Another leaves those until it has nothing else to do at
 * that level, and then joins in. No thread ever waits, and all get the same results. */
#include "base/pool_shared.h"
#include "base/system.h"
#include "base/team.h"
#include "engines/hashlife.h"

enum { NODES_BETWEEN_CHECKS = 256 };
enum { BRANCHES, LEAVES, PARTIALS, POOL_COUNT };
static const Node IN_PROGRESS = 1;        /* a `result` that is no node's complement */
static const double SECONDS_ALONE = 3e-4; /* shorter work would not repay starting threads */

typedef struct {
    _Alignas(128) HashLife *life;
    Tree *tree;
    atomic_bool *stopped; /* once it is set, what is being computed is worthless */
    Claim claims[POOL_COUNT];
    double deadline;
    int until_check;
    bool finished;
    Node result;
} Worker;

static inline bool stopped(const Worker *worker) {
    return atomic_load_explicit(worker->stopped, memory_order_relaxed);
}

static inline void stop(Worker *worker) { *worker->stopped = true; }

/* Making nodes */

ALWAYS_INLINE uint32_t intern(Worker *worker, Pool *pool, int which, const void *key, uint64_t hash,
                              size_t key_size, size_t record_size) {
    uint32_t number =
        pool_intern_shared(pool, &worker->claims[which], key, hash, key_size, record_size);
    if (__builtin_expect(!number, 0))
        stop(worker);
    return number;
}

/* Adds several branches at once, so that their cache misses overlap. */
ALWAYS_INLINE void add_branches(Worker *worker, const Quad *quads, int count, Node *nodes) {
    Pool *pool = &worker->tree->branches;
    uint64_t hashes[5];
#pragma GCC unroll 5
    for (int i = 0; i < count; i++) {
        hashes[i] = pool_hash(&quads[i], sizeof(Quad));
        __builtin_prefetch(&pool->slots[hashes[i] & pool->mask]);
    }
#pragma GCC unroll 5
    for (int i = 0; i < count; i++)
        nodes[i] = quad_is_empty(quads[i]) ? 0
                                           : intern(worker, pool, BRANCHES, &quads[i], hashes[i],
                                                    sizeof(Quad), sizeof(Branch));
}

ALWAYS_INLINE Node add_branch(Worker *worker, Quad quad) {
    Node node;
    add_branches(worker, &quad, 1, &node);
    return node;
}

ALWAYS_INLINE Node add_leaf(Worker *worker, const LeafRow *rows, size_t size) {
    if (all_zeros(rows, size))
        return 0;
    Node leaf =
        intern(worker, &worker->tree->leaves, LEAVES, rows, pool_hash(rows, size), size, size);
    return leaf ? leaf | LEAF_MARK : 0;
}

NEVER_INLINE Node step_leaves(Worker *worker, Quad quad, int generations) {
    const Stepper *stepper = worker->life->stepper;
    const LeafRow *leaves[4];
    LeafRow middle[MAX_PLANES * LEAF_SIDE];
    for (int q = 0; q < 4; q++)
        leaves[q] = tree_leaf(worker->tree, quad.child[q]);
    stepper->run.leaves.step(stepper, leaves, generations, middle);
    return stepper->planes == 1 ? add_leaf(worker, middle, LEAF_BYTES)
                                : add_leaf(worker, middle, stepper->planes * LEAF_BYTES);
}

/* The middle of the node of `level` that has these children. */
static Node middle_of(Worker *worker, Quad quad, int level) {
    if (quad_is_empty(quad))
        return 0;
    return level == LEAF_LEVEL + 1 ? step_leaves(worker, quad, 0)
                                   : add_branch(worker, quad_middle(worker->tree, quad));
}

/* Results */

static Node compute_full(Worker *worker, Node node, int level, Node *memory);
static Node compute_partial(Worker *worker, Node node, int level, Node *memory);

/* Where a node's result is remembered. Once the worker is stopped, it may only be read. */
ALWAYS_INLINE Node *memory_of(Worker *worker, Node node, bool is_full) {
    if (is_full || !node)
        return &tree_branch(worker->tree, node)->result;
    Pool *pool = &worker->life->partials;
    uint64_t key = node;
    uint32_t number = intern(worker, pool, PARTIALS, &key, pool_hash(&key, 8), 8, sizeof(Partial));
    return &((Partial *)pool->records)[number].result;
}

ALWAYS_INLINE void find_results(Worker *worker, const Node *nodes, int count, int level,
                                bool is_full, Node *results) {
    if (!is_full && level - 2 <= worker->life->stride_zeros) {
        for (int i = 0; i < count; i++)
            results[i] = middle_of(worker, tree_quad(worker->tree, nodes[i]), level);
        return;
    }
    /* The upper half of `pending` is for the nodes that were put off. */
    for (uint32_t pending = low_bits(count); pending; pending &= pending - 1) {
        int turn = __builtin_ctz(pending), i = turn % 16;
        Node *memory = memory_of(worker, nodes[i], is_full);
        Node known = __atomic_load_n(memory, __ATOMIC_ACQUIRE);
        if (known > IN_PROGRESS)
            results[i] = ~known;
        else if (known == IN_PROGRESS && turn < 16)
            pending |= 1u << (16 + i);
        else
            results[i] =
                (is_full ? compute_full : compute_partial)(worker, nodes[i], level, memory);
    }
}

NEVER_INLINE Node pin(HashLife *life, const Node *nodes) {
    size_t first = __atomic_fetch_add(&life->pin_count, PINS_PER_LEVEL, __ATOMIC_RELAXED);
    memcpy(life->pins + first, nodes, PINS_PER_LEVEL * sizeof *nodes);
    return 0;
}

/* Nine overlapping squares go half of the way, and four made from their results go the rest. */
ALWAYS_INLINE Node advance(Worker *worker, Node node, int level, bool first_half, bool is_full) {
    const Tree *tree = worker->tree;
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
        add_branches(worker, squares, 5, nine);
        memcpy(nine + 5, &top, sizeof top);
        find_results(worker, nine, 9, level - 1, true, half);
    } else {
        for (int i = 0; i < 9; i++)
            half[i] = middle_of(worker, squares[i], level - 1);
    }
    if (stopped(worker))
        return pin(worker->life, work);
    const Quad quarters[4] = {{{half[5], half[0], half[1], half[2]}},
                              {{half[0], half[6], half[2], half[3]}},
                              {{half[1], half[2], half[7], half[4]}},
                              {{half[2], half[3], half[4], half[8]}}};
    add_branches(worker, quarters, 4, four);
    find_results(worker, four, 4, level - 1, is_full, done);
    if (stopped(worker))
        return pin(worker->life, work);
    return add_branch(worker, (Quad){{done[NW], done[NE], done[SW], done[SE]}});
}

NEVER_INLINE void check_limits(Worker *worker) {
    worker->until_check = NODES_BETWEEN_CHECKS;
    if (hashlife_bytes(worker->life) > worker->life->budget || seconds_now() > worker->deadline)
        stop(worker);
}

ALWAYS_INLINE Node compute(Worker *worker, Node node, int level, bool is_full, Node *memory) {
    if (stopped(worker))
        return 0;
    __atomic_store_n(memory, IN_PROGRESS, __ATOMIC_RELAXED);
    Big stride = {worker->life->stride, sizeof worker->life->stride};
    Node result =
        level == LEAF_LEVEL + 1
            ? step_leaves(worker, tree_quad(worker->tree, node),
                          is_full ? LEAF_SIDE / 2 : big_low_bits(stride, LEAF_LEVEL - 1))
            : advance(worker, node, level, is_full || big_bit(stride, level - 3), is_full);
    if (stopped(worker)) {
        __atomic_compare_exchange_n(memory, &(Node){IN_PROGRESS}, 0, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
        return 0;
    }
    __atomic_store_n(memory, ~result, __ATOMIC_RELEASE);
    if (!--worker->until_check)
        check_limits(worker);
    return result;
}

static Node compute_full(Worker *worker, Node node, int level, Node *memory) {
    return compute(worker, node, level, true, memory);
}

static Node compute_partial(Worker *worker, Node node, int level, Node *memory) {
    return compute(worker, node, level, false, memory);
}

/* Running the threads */

static void descend(void *workers, size_t item, int thread) {
    (void)thread;
    Worker *worker = (Worker *)workers + item;
    find_results(worker, &worker->tree->root, 1, worker->tree->level, false, &worker->result);
    worker->finished = !stopped(worker);
    stop(worker);
}

/* Descends until the root is done, a limit is reached or a pool is full, which is then grown. */
static bool run_workers(HashLife *life, Team *team, double deadline, Node *result) {
    _Alignas(128) atomic_bool halt = false;
    Worker workers[MAX_HASHLIFE_THREADS];
    int count = team->helper_count + 1;
    for (int at = 0; at < count; at++)
        workers[at] = (Worker){life, life->tree, &halt, .deadline = deadline,
                               .until_check = NODES_BETWEEN_CHECKS};
    life->pin_count = 0;
    team_run(team, (Job){descend, workers, .count = count});

    Pool *pools[POOL_COUNT] = {&life->tree->branches, &life->tree->leaves, &life->partials};
    for (int which = 0; which < POOL_COUNT; which++) {
        bool full = false;
        for (int at = 0; at < count; at++) {
            pool_release(pools[which], &workers[at].claims[which]);
            full |= workers[at].claims[which].refused;
        }
        if (full)
            pool_grow(pools[which], team);
    }
    for (int at = 0; at < count; at++)
        if (workers[at].finished) {
            *result = workers[at].result;
            return true;
        }
    return false;
}

Status hashlife_descend(HashLife *life, int threads, double seconds, Node *result) {
    Team team;
    team_init(&team);
    double started = seconds_now(), deadline = started + seconds;
    double until = threads > 1 ? MIN(deadline, started + SECONDS_ALONE) : deadline;
    Status status = STATUS_OK;
    while (!status && !run_workers(life, &team, until, result)) {
        double now = seconds_now();
        if (hashlife_failed(life)) {
            status = STATUS_NO_MEMORY;
        } else if (hashlife_bytes(life) > life->budget) {
            status = STATUS_OVER_BUDGET;
        } else if (now > deadline) {
            status = STATUS_PAUSED;
        } else if (now > until) {
            team_recruit(&team, threads);
            until = deadline;
        }
    }
    team_dismiss(&team);
    return status;
}
