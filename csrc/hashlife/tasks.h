/* Tasks: the questions that a descent is working on.
 *
 * HashLife's time goes on cache misses, and a recursion would wait for each in turn. So a descent
 * is a graph of tasks instead. Each asks about some smaller nodes, and sleeps until it has the
 * answers. A worker takes many waking tasks at once, and their misses overlap. The graph also
 * outlasts a pause or a collection, and takes no stack however deep the tree is.
 *
 * Each thread is a worker with tasks of its own. One that needs an answer from another's task
 * watches the place where it will be kept. If two begin on one node at once, both get it right. */
#pragma once
#include "base/pool_shared.h"
#include "hashlife/hashlife.h"

/* What a task does when it next wakes. Each stage has a stack of the tasks that are awake. */
typedef enum {
    FRESH,      /* ask for the results of nine overlapping squares, which go half of the way */
    HALFWAY,    /* ask for those of four squares made from the nine, which go the rest */
    CLOSING,    /* join the four */
    STEPPING,   /* step four leaves */
    PATCHING,   /* the same, as patches.c does it */
    WIDE_FRESH, /* the first three again, as wide.c runs them */
    WIDE_HALFWAY,
    WIDE_CLOSING,
    STREAMING, /* see streams.c */
    WATCHING,  /* look whether another worker has finished */
    UNUSED,
    STAGE_COUNT
} Stage;

/* One part of one task: 16 times the task's number, plus the part's. 0 is none. */
typedef uint32_t Place;

typedef union {
    struct {
        Node parts[9];    /* answers; one still awaited holds the next Place that awaits the same */
        Node node;        /* without BACK_MARK */
        Place waiting;    /* the first that awaits this task's answer */
        uint16_t awaited; /* a bit for each part */
        uint16_t level;   /* 0 if the task is unused */
        uint8_t question, stage, stream_stage;
    };
    Node words[16];
} NodeTask;

typedef struct {
    uint32_t *tasks, count;
} Stack;

/* A task on its way to another worker. */
typedef struct {
    Node node;
    uint16_t level, question;
} Gift;

/* A round takes at most BATCH fresh tasks, and twice as many of other kinds. */
enum { BATCH = 3, ROUNDS = 4, WIDE_BATCH = 32, PATCH_BATCH = 8, MOST_GIFTS = 16, TASK_BITS = 24 };
/* The most that the rounds under way, one turn's wide batches and some gifts can add. */
enum {
    TASKS_PER_TURN = ROUNDS * BATCH * (9 + 2 * 4) + WIDE_BATCH * (9 + 4 + 4) + MOST_GIFTS,
    RECORDS_PER_TURN = ROUNDS * BATCH * (5 + 2 * 4 + 2) + WIDE_BATCH * (2 * (9 + 4 + 1) + 5) +
                       PATCH_BATCH + MOST_GIFTS
};

/* What a round of round.c holds from one turn to the next. */

enum { MOST_LOOKUPS = (5 + 2 * 4 + 2) * BATCH + 1 };

/* A branch to be found or made. */
typedef struct {
    Quad quad;
    uint64_t hash;
    const Bucket *home;
    Node node;   /* the likeliest */
    Place place; /* for its result; or, for a task that is closing, that task's number */
} Lookup;

/* A branch whose result was not known. */
typedef struct {
    Node node;
    Place place;
} Miss;

typedef struct {
    LeafRow rows[MAX_PLANES * LEAF_SIDE];
    uint64_t hash;
} NewLeaf;

typedef struct {
    uint32_t tasks[2 * BATCH], count;
} Taken;

typedef struct {
    int size; /* in tasks; 0 once it has ended */
    Taken fresh, halfway, squares;
    Lookup *joins, *lookups_end; /* the lookups from `joins` on are those of closing tasks */
    Miss *misses_end;
    Lookup lookups[MOST_LOOKUPS];
    Miss misses[MOST_LOOKUPS + 4 * BATCH];
    NewLeaf leaves[2 * BATCH];
} Round;

typedef struct PatchCache PatchCache;

struct Worker {
    HashLife *life;
    NodeTask *tasks;         /* task 0 is never used */
    uint32_t capacity, name; /* name + a task's number marks an answer as being worked on */
    Stack stacks[STAGE_COUNT];
    unsigned turn;
    Round rounds[ROUNDS];
    Claim claims[POOL_COUNT];
    uint32_t last_watched;
    bool shared;                           /* whether other workers are running */
    uint64_t finished, passes, busy_turns; /* since they were last gathered */
    PatchCache *patch_cache;               /* for rules that see every state */

    /* Other workers write these, so they have cache lines to themselves. */
    char gap_before[128];
    atomic_int gift_count; /* or one of the values below */
    Gift gifts[MOST_GIFTS];
    char gap_after[128];
};

enum { WANTS_GIFTS = -1, BEING_GIVEN = -2 };

static inline void push(Worker *worker, Stage stage, uint32_t task) {
    Stack *stack = &worker->stacks[stage];
    stack->tasks[stack->count++] = task;
}

/* Stacks a task if it awaits nothing. Whether it does is too hard to predict for a branch. */
static inline void wake_if_ready(Worker *worker, uint32_t number) {
    const NodeTask *task = &worker->tasks[number];
    Stack *stack = &worker->stacks[task->stage];
    stack->tasks[stack->count] = number;
    stack->count += !task->awaited;
}

static inline Node *part_at(Worker *worker, Place place) { return (Node *)worker->tasks + place; }

/* Making nodes. The pools have room for a whole turn. */

ALWAYS_INLINE uint32_t intern(Worker *worker, int which, const void *key, uint64_t hash,
                              size_t key_size, size_t record_size) {
    return pool_intern_claimed(worker->life->pools[which], &worker->claims[which], worker->shared,
                               key, hash, key_size, record_size);
}

/* For BRANCHES and PAIRS. */
ALWAYS_INLINE uint32_t intern_quad(Worker *worker, int which, IndexView view, const Quad *quad,
                                   uint64_t hash) {
    QuadIndex *index = &worker->life->indexes[which];
    Claim *claim = &worker->claims[which];
    Node node = quad_index_intern(index, view, worker->shared, quad, hash,
                                  pool_next_claimed(index->pool, claim));
    claim->next += node == claim->next;
    return node;
}

/* Constant sizes make the usual case quicker. */
static inline uint64_t hash_leaf(const Pool *leaves, const LeafRow *rows) {
    return leaves->key_size == LEAF_BYTES ? pool_hash(rows, LEAF_BYTES)
                                          : pool_hash(rows, leaves->key_size);
}

ALWAYS_INLINE Node intern_leaf(Worker *worker, const LeafRow *rows, uint64_t hash) {
    size_t size = worker->life->tree->leaves.key_size;
    if (size == LEAF_BYTES)
        return all_zeros(rows, LEAF_BYTES)
                   ? 0
                   : LEAF_MARK | intern(worker, LEAVES, rows, hash, LEAF_BYTES, LEAF_BYTES);
    return all_zeros(rows, size) ? 0 : LEAF_MARK | intern(worker, LEAVES, rows, hash, size, size);
}

static inline Node add_leaf(Worker *worker, const LeafRow *rows) {
    return intern_leaf(worker, rows, hash_leaf(&worker->life->tree->leaves, rows));
}

static inline Node add_layers(Worker *worker, Node front, Node back) {
    if (!front || !back)
        return back ? back | BACK_MARK : front;
    Quad both = {{front, back}};
    IndexView pairs = index_view(&worker->life->indexes[PAIRS]);
    return intern_quad(worker, PAIRS, pairs, &both, quad_hash(both)) | PAIR_MARK;
}

/* The nine squares of a node, in reading order: the even ones but the centre are its children. */
ALWAYS_INLINE void find_squares(const Tree *tree, Quad top, Quad squares[9]) {
    Quad nw = tree_quad(tree, top.child[NW]), ne = tree_quad(tree, top.child[NE]);
    Quad sw = tree_quad(tree, top.child[SW]), se = tree_quad(tree, top.child[SE]);
    squares[0] = nw, squares[2] = ne, squares[6] = sw, squares[8] = se;
    squares[1] = (Quad){{nw.child[NE], ne.child[NW], nw.child[SE], ne.child[SW]}};
    squares[3] = (Quad){{nw.child[SW], nw.child[SE], sw.child[NW], sw.child[NE]}};
    squares[4] = (Quad){{nw.child[SE], ne.child[SW], sw.child[NE], se.child[NW]}};
    squares[5] = (Quad){{ne.child[SW], ne.child[SE], se.child[NW], se.child[NE]}};
    squares[7] = (Quad){{sw.child[NE], se.child[NW], sw.child[SE], se.child[SW]}};
}

static inline int corner_square(int quadrant) { return quadrant / 2 * 6 + quadrant % 2 * 2; }
static inline int inner_square(int at) { return (const int[]){1, 3, 4, 5, 7}[at]; }

/* The four of nine parts that meet in a quadrant. */
static inline Quad quarter_of(const Node nine[9], int quadrant) {
    const Node *first = nine + quadrant / 2 * 3 + quadrant % 2;
    return (Quad){{first[0], first[1], first[3], first[4]}};
}

static inline int square_generations(const HashLife *life, const NodeTask *task) {
    return task->question == FULL_RESULT ? LEAF_SIDE / 2 : life->stride[0] % (LEAF_SIDE / 2);
}

/* Asking and answering */

Node *partial_result_of(Worker *worker, Node node);

static inline Node *answer_place(Worker *worker, Question question, Node node) {
    const HashLife *life = worker->life;
    if (question != FULL_RESULT && node)
        return question == FLOW ? &life->flow_answers[node] : partial_result_of(worker, node);
    return &(node & life->layer_marks ? pair_at(life, node) : tree_branch(life->tree, node))
                ->result;
}

ALWAYS_INLINE uint32_t new_task(Worker *worker, Question question, Node node, int level,
                                Stage stage) {
    Stack *unused = &worker->stacks[UNUSED];
    uint32_t number = unused->tasks[--unused->count];
    NodeTask *task = &worker->tasks[number];
    memset(task, 0, sizeof *task);
    task->node = node, task->level = level, task->question = question, task->stage = stage;
    push(worker, stage, number);
    return number;
}

/* It may lie in two cache lines. */
static inline void prefetch_branch(const Branch *branch) {
    __builtin_prefetch(branch), __builtin_prefetch(&branch->result);
}

ALWAYS_INLINE void prefetch_children(const Tree *tree, Node node, int level) {
    const Pool *pool = level == SQUARE_LEVEL ? &tree->leaves : &tree->branches;
    Quad quad = tree_quad(tree, node);
    for (int q = 0; q < 4; q++)
        pool_prefetch(pool, quad.child[q] & ~LEAF_MARK, sizeof(Branch));
}

/* Makes a task, marks the answer as its own, and starts to fetch what it will read first. */
ALWAYS_INLINE uint32_t begin_task(Worker *worker, Question question, Node node, int level,
                                  Node *answer) {
    Node marks = worker->life->layer_marks;
    bool streaming = marks && (question == FLOW || node & marks || level == SQUARE_LEVEL);
    bool is_full = question == FULL_RESULT;
    Stage stage = streaming                        ? STREAMING
                  : level > SQUARE_LEVEL           ? (is_full ? FRESH : WIDE_FRESH)
                  : is_full && worker->patch_cache ? PATCHING
                                                   : STEPPING;
    uint32_t number = new_task(worker, question, node, level, stage);
    __atomic_store_n(answer, worker->name + number, __ATOMIC_RELAXED);
    if (!streaming && stage != PATCHING)
        prefetch_children(worker->life->tree, node, level);
    return number;
}

/* Puts the answer in `place`, now or when it is found. */
ALWAYS_INLINE void ask_at(Worker *worker, Place place, Question question, Node node, int level,
                          Node *answer) {
    Node known = LOAD_PUBLISHED(answer);
    if (known >= LEAST_ANSWER) {
        *part_at(worker, place) = ~known;
        return;
    }
    uint32_t number = known - worker->name;
    if (!known)
        number = begin_task(worker, question, node, level, answer);
    else if (number >> TASK_BITS)
        number = new_task(worker, question, node, level, WATCHING);
    *part_at(worker, place) = worker->tasks[number].waiting;
    worker->tasks[number].waiting = place;
    worker->tasks[place / 16].awaited |= 1 << place % 16;
}

/* Ends a task, and wakes those that awaited only this. */
ALWAYS_INLINE void pass_on(Worker *worker, uint32_t number, Node answer) {
    NodeTask *task = &worker->tasks[number];
    for (Place place = task->waiting, next; place; place = next) {
        next = *part_at(worker, place);
        *part_at(worker, place) = answer;
        worker->tasks[place / 16].awaited &= ~(1 << place % 16);
        wake_if_ready(worker, place / 16);
    }
    task->level = 0;
    push(worker, UNUSED, number);
}

ALWAYS_INLINE void finish_task(Worker *worker, uint32_t number, Node answer) {
    const NodeTask *task = &worker->tasks[number];
    Node *place = answer_place(worker, task->question, task->node);
    if (worker->shared)
        __atomic_store_n(place, ~answer, __ATOMIC_RELEASE);
    else
        *place = ~answer;
    pass_on(worker, number, answer);
}

/* round.c: takes each round a turn further, and begins another unless `draining`. Returns how many
 * tasks were under way. Tasks may be moved or collected only after that has been 0. */
int run_turn(Worker *worker, bool draining);

/* patches.c */

/* It takes about `bytes`, or less if more would not help. */
PatchCache *patch_cache_new(size_t bytes);
void patch_cache_free(PatchCache *cache);
/* For when leaves are renumbered. Like freeing, it takes NULL too. */
void patch_cache_forget_leaves(PatchCache *cache);
/* Finishes a batch of tasks at the stage PATCHING. Returns how many that was. */
int step_by_patches(Worker *worker);

/* descent.c: looks at that many watched tasks, in rotation, and ends those that are answered. */
void watch_tasks(Worker *worker, uint32_t most);

/* wide.c */

/* As ask_at, for any node. */
void ask(Worker *worker, Place place, Question question, Node node, int level);
/* Takes a batch at each wide stage further. Returns how many tasks that was. */
int run_wide_batches(Worker *worker);

/* streams.c: takes tasks at the stage STREAMING further. */
void run_stream_tasks(Worker *worker, const uint32_t *tasks, uint32_t count);
