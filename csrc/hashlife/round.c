/* Rounds of work, which overlap as in a pipeline.
 *
 * A lookup reads a slot of the index and then a record, and either may miss the cache. So a round
 * hashes its keys in one turn, reads their slots in the next, and reads their records in a third,
 * fetching ahead each time. Rounds are small, because processors drop the fetches of a long burst.
 * The loops that see every lookup do not branch on what they find, which could not be predicted. */
#include "hashlife/tasks.h"

/* Moves up to `most` tasks from the top of a stage's stack. */
static inline void take(Worker *worker, Stage stage, int most, Taken *taken) {
    Stack *stack = &worker->stacks[stage];
    taken->count = MIN(stack->count, (uint32_t)most);
    stack->count -= taken->count;
    memcpy(taken->tasks, stack->tasks + stack->count, sizeof taken->tasks); /* stacks have room */
}

static inline bool has_layers(const Worker *worker, const NodeTask *task, int count) {
    Node marks = worker->life->layer_marks, any = 0;
    for (int at = 0; marks && at < count; at++)
        any |= task->parts[at];
    return any & marks;
}

/* Returns where the next lookup goes: in the same place, if this one is of nothing. */
ALWAYS_INLINE Lookup *look_up(IndexView branches, Lookup *lookup, Quad quad, Place place) {
    lookup->quad = quad, lookup->place = place;
    lookup->hash = quad_hash(quad);
    __builtin_prefetch(lookup->home = home_bucket(branches, quad, lookup->hash));
    return lookup + !quad_is_empty(quad);
}

static inline Lookup *begin_fresh(Worker *worker, IndexView branches, Round *round,
                                  Lookup *lookup) {
    const Tree *tree = worker->life->tree;
    Miss *miss = round->misses;
    for (uint32_t at = 0; at < round->fresh.count; at++) {
        uint32_t number = round->fresh.tasks[at];
        NodeTask *task = &worker->tasks[number];
        Quad top = tree_quad(tree, task->node), squares[9];
        find_squares(tree, top, squares);
#pragma GCC unroll 5
        for (int i = 0; i < 5; i++)
            lookup =
                look_up(branches, lookup, squares[inner_square(i)], 16 * number + inner_square(i));
#pragma GCC unroll 4
        for (int q = 0; q < 4; q++) {
            Node known = LOAD_PUBLISHED(&tree_branch(tree, top.child[q])->result);
            task->parts[corner_square(q)] = ~known;
            miss->node = top.child[q], miss->place = 16 * number + corner_square(q);
            miss += known < LEAST_ANSWER;
        }
        task->stage = HALFWAY;
    }
    round->misses_end = miss;
    return lookup;
}

static inline Lookup *halve(Worker *worker, IndexView branches, const Taken *halfway,
                            Lookup *lookup) {
    for (uint32_t at = 0; at < halfway->count; at++) {
        uint32_t number = halfway->tasks[at];
        NodeTask *task = &worker->tasks[number];
        if (has_layers(worker, task, 9)) {
            task->stage = WIDE_HALFWAY;
            continue;
        }
#pragma GCC unroll 4
        for (int q = 0; q < 4; q++)
            lookup = look_up(branches, lookup, quarter_of(task->parts, q), 16 * number + q);
        memset(task->parts, 0, sizeof(Quad));
        task->stage = CLOSING;
    }
    return lookup;
}

static inline Lookup *join_quarters(Worker *worker, IndexView branches, const Taken *closing,
                                    Lookup *lookup) {
    for (uint32_t at = 0; at < closing->count; at++) {
        const NodeTask *task = &worker->tasks[closing->tasks[at]];
        Quad quad;
        memcpy(&quad, task->parts, sizeof quad);
        if (has_layers(worker, task, 4))
            push(worker, WIDE_CLOSING, closing->tasks[at]);
        else if (quad_is_empty(quad))
            finish_task(worker, closing->tasks[at], 0);
        else
            lookup = look_up(branches, lookup, quad, closing->tasks[at]);
    }
    return lookup;
}

static inline void guess_nodes(IndexView branches, Lookup *lookup, const Lookup *end) {
    for (; lookup < end; lookup++) {
        lookup->node = guess_branch(branches, lookup->home, lookup->hash);
        prefetch_branch(&branches.records[lookup->node]);
    }
}

ALWAYS_INLINE Node intern_lookup(Worker *worker, IndexView branches, const Lookup *lookup) {
    return intern_quad(worker, BRANCHES, branches, &lookup->quad, lookup->hash);
}

/* Fills in the results that are known, and asks for the others. */
static inline void read_results(Worker *worker, IndexView branches, Round *round) {
    Branch *records = branches.records;
    Node *parts = part_at(worker, 0);
    const Lookup *unsure[MOST_LOOKUPS], **next = unsure;
    for (const Lookup *lookup = round->lookups; lookup < round->joins; lookup++) {
        const Branch *branch = &records[lookup->node];
        Node known = LOAD_PUBLISHED(&branch->result);
        parts[lookup->place] = ~known;
        *next = lookup;
        next += !quads_equal(&branch->quad, &lookup->quad) | (known < LEAST_ANSWER);
    }
    Miss *miss = round->misses_end;
    for (const Lookup **at = unsure; at < next; at++)
        *miss++ = (Miss){intern_lookup(worker, branches, *at), (*at)->place};
    for (const Miss *at = round->misses; at < miss; at++)
        ask_at(worker, at->place, FULL_RESULT, at->node, worker->tasks[at->place / 16].level - 1,
               &records[at->node].result);
}

NEVER_INLINE void step_squares(Worker *worker, Round *round) {
    const HashLife *life = worker->life;
    const Stepper *stepper = life->stepper;
    const Pool *pool = &life->tree->leaves;
    for (uint32_t at = 0; at < round->squares.count; at++) {
        const NodeTask *task = &worker->tasks[round->squares.tasks[at]];
        NewLeaf *leaf = &round->leaves[at];
        const LeafRow *leaves[4];
        find_leaves(life->tree, task->node, leaves);
        stepper->run.leaves(stepper, leaves, square_generations(life, task), leaf->rows);
        leaf->hash = hash_leaf(pool, leaf->rows);
        pool_prefetch_slot(pool, leaf->hash);
    }
}

/* The three turns of a round. */

static inline void begin_round(Worker *worker, IndexView branches, Round *round) {
    Taken closing;
    take(worker, HALFWAY, 2 * BATCH, &round->halfway);
    take(worker, STEPPING, 2 * BATCH, &round->squares);
    take(worker, CLOSING, 2 * BATCH, &closing);
    Lookup *lookup = begin_fresh(worker, branches, round, round->lookups);
    round->joins = halve(worker, branches, &round->halfway, lookup);
    round->lookups_end = join_quarters(worker, branches, &closing, round->joins);
    if (round->squares.count)
        step_squares(worker, round);
    worker->finished += closing.count + round->squares.count;
    round->size = round->fresh.count + round->halfway.count + round->squares.count + closing.count;
}

static inline void continue_round(Worker *worker, IndexView branches, Round *round) {
    const Pool *pool = &worker->life->tree->leaves;
    guess_nodes(branches, round->lookups, round->lookups_end);
    for (uint32_t at = 0; at < round->squares.count; at++)
        pool_prefetch(pool, pool_guess(pool, round->leaves[at].hash), LEAF_BYTES);
}

static inline void end_round(Worker *worker, IndexView branches, Round *round) {
    read_results(worker, branches, round);
    for (uint32_t at = 0; at < round->fresh.count; at++)
        wake_if_ready(worker, round->fresh.tasks[at]);
    for (uint32_t at = 0; at < round->halfway.count; at++)
        wake_if_ready(worker, round->halfway.tasks[at]);
    for (const Lookup *join = round->joins; join < round->lookups_end; join++)
        finish_task(worker, join->place, intern_lookup(worker, branches, join));
    for (uint32_t at = 0; at < round->squares.count; at++) {
        const NewLeaf *leaf = &round->leaves[at];
        finish_task(worker, round->squares.tasks[at], intern_leaf(worker, leaf->rows, leaf->hash));
    }
    round->size = 0;
}

int run_turn(Worker *worker, bool draining) {
    IndexView branches = index_view(&worker->life->indexes[BRANCHES]);
    Round *rounds = worker->rounds;
    unsigned turn = worker->turn++;
    Round *newest = &rounds[turn % ROUNDS], *middle = &rounds[(turn - 1) % ROUNDS];
    Round *oldest = &rounds[(turn - 2) % ROUNDS], *coming = &rounds[(turn + 1) % ROUNDS];
    const Stack *stacks = worker->stacks;
    uint32_t awake = stacks[HALFWAY].count | stacks[STEPPING].count | stacks[CLOSING].count;
    if (newest->fresh.count || (awake && !draining))
        begin_round(worker, branches, newest);
    int size = newest->size + middle->size + oldest->size;
    if (size == newest->size && !stacks[FRESH].count) /* nothing could overlap with it */
        oldest = middle = newest;
    if (middle->size)
        continue_round(worker, branches, middle);
    if (oldest->size)
        end_round(worker, branches, oldest);

    /* Work that is begun goes first, which keeps the tasks few and their nodes in the cache. */
    int begun = MAX(worker->stacks[HALFWAY].count, worker->stacks[STEPPING].count);
    int room = draining || begun > 2 * BATCH ? 0 : BATCH;
    if (!draining && stacks[PATCHING].count >= (size || stacks[FRESH].count ? PATCH_BATCH : 1))
        size += step_by_patches(worker);
    if (!draining && !begun && worker->stacks[FRESH].count < BATCH)
        size += run_wide_batches(worker);
    take(worker, FRESH, room, &coming->fresh);
    return size + coming->fresh.count;
}
