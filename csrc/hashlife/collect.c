/* HashLife's garbage collector. It allocates nothing: the pools' indexes, which must be rebuilt
 * anyway, hold first the marks and then each node's new number. */
#include "hashlife/tasks.h"

enum { SMALL_POOL_BYTES = 1 << 20, SPARE_BYTES = 48 << 20 };

/* NULL for pairs until the first descent that might make one. */
static uint32_t *marks_in(const HashLife *life, int which) {
    return which <= PAIRS ? (uint32_t *)life->indexes[which].buckets : life->pools[which]->slots;
}

static uint32_t *mark_of(const HashLife *life, Node node) {
    return &marks_in(life, pool_of(life, node))[number_of(life, node)];
}

static bool is_answer(Node kept) { return kept >= LEAST_ANSWER; }

typedef struct {
    const HashLife *life;
    bool with_results;
    uint64_t bytes; /* that the marked nodes take */
} Marking;

/* Returns the node, for visit_roots. */
static Node mark(void *context, Node node) {
    Marking *marking = context;
    const HashLife *life = marking->life;
    if (!node || *mark_of(life, node))
        return node;
    *mark_of(life, node) = 1;
    const Pool *pool = life->pools[pool_of(life, node)];
    marking->bytes += pool_record_bytes(pool);
    if (node & LEAF_MARK)
        return node;
    const Branch *branch = pool_at(pool, number_of(life, node));
    for (int q = 0; q < 4; q++)
        mark(marking, branch->quad.child[q]);
    if (marking->with_results && is_answer(branch->result))
        mark(marking, ~branch->result);
    return node;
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

static uint64_t mark_roots(HashLife *life, bool with_results) {
    for (int which = 0; which < PARTIALS; which++)
        if (marks_in(life, which))
            memset(marks_in(life, which), 0, life->pools[which]->count * sizeof(uint32_t));
    Marking marking = {life, with_results, 0};
    visit_roots(life, mark, &marking);
    return marking.bytes;
}

static void move_marked(Pool *pool, uint32_t *marks) {
    uint32_t kept = 1;
    for (uint32_t number = 1; number < pool->count; number++)
        if (marks[number]) {
            memmove(pool_at(pool, kept), pool_at(pool, number), pool->record_size);
            marks[number] = kept++;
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

static void forget_flows(HashLife *life) {
    if (life->flow_answers)
        memset(life->flow_answers, 0,
               MIN(life->flow_answer_count, life->tree->branches.count) * sizeof(Node));
}

void hashlife_collect(HashLife *life, uint64_t limit) {
    life->peak_bytes = hashlife_peak_bytes(life);
    life->has_collected = life->worker_count > 0;
    catch_up(life);
    forget_flows(life);
    for (int at = 0; at < MAX_WORKERS && life->workers[at]; at++)
        patch_cache_forget_leaves(life->workers[at]->patch_cache);
    quad_index_clear(&life->indexes[BRANCHES]), quad_index_clear(&life->indexes[PAIRS]);
    if (mark_roots(life, true) > limit / 2)
        mark_roots(life, false);
    for (int which = 0; which < PARTIALS; which++)
        move_marked(life->pools[which], marks_in(life, which));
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

uint64_t hashlife_peak_bytes(const HashLife *life) {
    return MAX(life->peak_bytes, hashlife_bytes(life));
}

Status hashlife_keep_to_budget(HashLife *life) {
    if (hashlife_bytes(life) <= life->budget)
        return STATUS_OK;
    hashlife_collect(life, life->budget);
    return hashlife_bytes(life) > life->budget - life->budget / 8 ? STATUS_OVER_BUDGET : STATUS_OK;
}

/* Makes `flow_answers` as long as the pool of branches can get, or else takes that room back. */
static bool cover_branches(HashLife *life) {
    Pool *branches = &life->tree->branches;
    if (!life->layer_marks || branches->capacity <= life->flow_answer_count)
        return true;
    Node *answers = calloc(branches->capacity, sizeof *answers);
    if (!answers) {
        branches->capacity = MAX(life->flow_answer_count, branches->count);
        return false;
    }
    prefer_huge_pages(answers, branches->capacity * sizeof *answers);
    if (life->flow_answers)
        memcpy(answers, life->flow_answers,
               MIN(life->flow_answer_count, branches->count) * sizeof *answers);
    free(life->flow_answers);
    life->flow_answers = answers, life->flow_answer_count = branches->capacity;
    return true;
}

static bool reserve(HashLife *life, int which, uint32_t extra, Team *team) {
    Pool *pool = life->pools[which];
    bool reserved = pool_reserve(pool, extra, team) && (which != BRANCHES || cover_branches(life));
    pool->failed = false;
    return reserved &&
           (which > PAIRS || quad_index_reserve(&life->indexes[which], life->worker_count));
}

bool hashlife_has_room(const HashLife *life, int which, uint32_t extra) {
    return pool_has_room(life->pools[which], extra) &&
           (which > PAIRS || quad_index_has_room(&life->indexes[which], life->worker_count));
}

/* A cache is not worth the last of the process's memory, which its caller will need. */
static bool reserve_modestly(HashLife *life, int which, uint32_t extra, Team *team) {
    bool careful =
        !hashlife_has_room(life, which, extra) && pool_bytes(life->pools[which]) > SMALL_POOL_BYTES;
    void *volatile spare = careful ? malloc(SPARE_BYTES) : NULL;
    bool reserved = (spare || !careful) && reserve(life, which, extra, team);
    free(spare);
    return reserved;
}

Status hashlife_reserve(HashLife *life, uint32_t extra, Team *team) {
    int short_of = 0;
    while (short_of < POOL_COUNT &&
           (!uses_pool(life, short_of) || reserve_modestly(life, short_of, extra, team)))
        short_of++;
    if (short_of == POOL_COUNT)
        return STATUS_OK;
    hashlife_collect(life, hashlife_bytes(life));
    for (int which = 0; which < POOL_COUNT; which++) {
        /* With less to spare than this, it would collect again at once. */
        uint32_t spare = which == short_of ? life->pools[which]->capacity / 8 : 0;
        if (uses_pool(life, which) && !reserve(life, which, extra + 2 * spare, team) &&
            !reserve(life, which, extra + spare, team))
            return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

void hashlife_forget_partials(HashLife *life) {
    life->partials.count = 1;
    pool_reindex(&life->partials);
}

void hashlife_forget_results(HashLife *life) {
    for (int which = BRANCHES; which <= PAIRS; which++)
        for (uint32_t number = 1; number < life->pools[which]->count; number++)
            ((Branch *)pool_at(life->pools[which], number))->result = 0;
    forget_flows(life);
    hashlife_forget_partials(life);
}
