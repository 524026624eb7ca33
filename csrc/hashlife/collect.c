/* HashLife's garbage collector. It allocates nothing: the pools' indexes, which must be rebuilt
 * anyway, hold first the marks and then each node's new number. */
#include "hashlife/tasks.h"
#include <stdlib.h>

enum { SMALL_POOL_BYTES = 1 << 20, SPARE_BYTES = 48 << 20 };

static uint32_t *mark_of(const HashLife *life, Node node) {
    return &life->pools[pool_of(life, node)]->slots[number_of(life, node)];
}

static bool is_answer(Node kept) { return kept >= LEAST_ANSWER; }

/* Returns the bytes that the newly marked nodes take. */
static uint64_t mark(const HashLife *life, Node node, bool with_results) {
    if (!node || *mark_of(life, node))
        return 0;
    *mark_of(life, node) = 1;
    const Pool *pool = life->pools[pool_of(life, node)];
    uint64_t bytes = pool_record_bytes(pool);
    if (node & LEAF_MARK)
        return bytes;
    const Branch *branch = pool_at(pool, number_of(life, node));
    for (int q = 0; q < 4; q++)
        bytes += mark(life, branch->quad.child[q], with_results);
    return with_results && is_answer(branch->result) ? bytes + mark(life, ~branch->result, true)
                                                     : bytes;
}

/* Replaces each node that the root or a task holds by what `visit` returns. */
static void visit_roots(HashLife *life, Node (*visit)(void *context, Node node), void *context) {
    life->tree->root = visit(context, life->tree->root);
    life->layers = (Layers){visit(context, life->layers.front), visit(context, life->layers.back)};
    life->result = (Layers){visit(context, life->result.front), visit(context, life->result.back)};
    for (int at = 0; at < life->worker_count; at++) {
        Worker *worker = life->workers[at];
        for (NodeTask *task = worker->tasks + 1; task < worker->tasks + worker->capacity; task++) {
            if (!task->level)
                continue;
            task->node = visit(context, task->node);
            for (int i = 0; i < 9; i++)
                if (!(task->awaited >> i & 1))
                    task->parts[i] = visit(context, task->parts[i]);
        }
    }
}

typedef struct {
    const HashLife *life;
    bool with_results;
    uint64_t bytes;
} Marking;

static Node mark_root(void *context, Node node) {
    Marking *marking = context;
    marking->bytes += mark(marking->life, node, marking->with_results);
    return node;
}

static uint64_t mark_roots(HashLife *life, bool with_results) {
    for (int which = 0; which < PARTIALS; which++)
        memset(life->pools[which]->slots, 0, life->pools[which]->count * sizeof(uint32_t));
    Marking marking = {life, with_results, 0};
    visit_roots(life, mark_root, &marking);
    return marking.bytes;
}

static void move_marked(Pool *pool) {
    uint32_t kept = 1;
    for (uint32_t number = 1; number < pool->count; number++)
        if (pool->slots[number]) {
            memmove(pool_at(pool, kept), pool_at(pool, number), pool->record_size);
            pool->slots[number] = kept++;
        }
    pool->count = kept;
}

static bool survives(const HashLife *life, Node node) { return !node || *mark_of(life, node); }

static Node renumbered(void *life, Node node) {
    return node - number_of(life, node) + *mark_of(life, node);
}

/* A kept answer under its new number, or unknown if that node is gone. */
static Node renumbered_answer(HashLife *life, Node kept) {
    return !is_answer(kept) ? kept : survives(life, ~kept) ? ~renumbered(life, ~kept) : 0;
}

static void renumber(HashLife *life) {
    for (int which = BRANCHES; which <= PAIRS; which++) {
        Branch *branches = pool_at(life->pools[which], 0);
        for (Branch *branch = branches + 1; branch < branches + life->pools[which]->count;
             branch++) {
            for (int q = 0; q < 4; q++)
                branch->quad.child[q] = renumbered(life, branch->quad.child[q]);
            branch->result = renumbered_answer(life, branch->result);
        }
    }
    uint32_t kept = 1;
    Partial *partials = pool_at(&life->partials, 0);
    for (uint32_t number = 1; number < life->partials.count; number++) {
        Partial partial = partials[number];
        if (partial.node && survives(life, partial.node)) {
            partial.result = renumbered_answer(life, partial.result);
            partial.node = renumbered(life, partial.node);
            partials[kept++] = partial;
        }
    }
    life->partials.count = kept;
    visit_roots(life, renumbered, life);
}

/* Ends the tasks whose answers other workers have found, since those answers may be dropped. */
static void catch_up(HashLife *life) {
    for (int at = 0; at < life->worker_count; at++) {
        life->workers[at]->last_watched = 0;
        watch_tasks(life->workers[at], UINT32_MAX);
    }
}

void hashlife_collect(HashLife *life, uint64_t limit) {
    catch_up(life);
    if (life->flow_answers)
        memset(life->flow_answers, 0,
               MIN(life->flow_answer_count, life->tree->branches.count) * sizeof(Node));
    if (mark_roots(life, true) > limit / 2)
        mark_roots(life, false);
    for (int which = 0; which < PARTIALS; which++)
        move_marked(life->pools[which]);
    renumber(life);
    for (int which = 0; which < POOL_COUNT; which++)
        pool_reindex(life->pools[which]);
}

uint64_t hashlife_bytes(const HashLife *life) {
    /* The flows of branches take three words each at worst, while they are being moved. */
    uint64_t bytes = life->layer_marks ? 3 * sizeof(Node) * pool_count(&life->tree->branches) : 0;
    for (int which = 0; which < POOL_COUNT; which++)
        bytes += pool_bytes(life->pools[which]);
    return bytes;
}

Status hashlife_keep_to_budget(HashLife *life) {
    if (hashlife_bytes(life) <= life->budget)
        return STATUS_OK;
    hashlife_collect(life, life->budget);
    return hashlife_bytes(life) > life->budget - life->budget / 8 ? STATUS_OVER_BUDGET : STATUS_OK;
}

/* A cache is not worth the last of the process's memory, which its caller will need. */
static bool reserve_modestly(Pool *pool, uint32_t extra, Team *team) {
    bool large = pool_bytes(pool) > SMALL_POOL_BYTES;
    void *volatile spare = large ? malloc(SPARE_BYTES) : NULL;
    bool reserved = (spare || !large) && pool_reserve(pool, extra, team);
    free(spare);
    pool->failed = false;
    return reserved;
}

Status hashlife_reserve(HashLife *life, Pool *pool, uint32_t extra, Team *team) {
    if (pool_has_room(pool, extra) || reserve_modestly(pool, extra, team))
        return STATUS_OK;
    hashlife_collect(life, hashlife_bytes(life));
    bool reserved = pool_reserve(pool, extra + pool->capacity / 4, team);
    pool->failed = false;
    return reserved || pool_has_room(pool, extra + pool->capacity / 8) ? STATUS_OK
                                                                       : STATUS_NO_MEMORY;
}

void hashlife_forget_partials(HashLife *life) {
    life->partials.count = 1;
    pool_reindex(&life->partials);
}

void hashlife_forget_results(HashLife *life) {
    for (int which = BRANCHES; which <= PAIRS; which++)
        for (uint32_t number = 1; number < life->pools[which]->count; number++)
            ((Branch *)pool_at(life->pools[which], number))->result = 0;
    hashlife_forget_partials(life);
}
