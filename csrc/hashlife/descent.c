/* Running a descent: its workers, their threads, and the limits that make them pause. */
#include "hashlife/tasks.h"
#include "kernel/state_table.h"

enum { FIRST_TASKS = 4 * TASKS_PER_TURN, TURNS_BETWEEN_CHECKS = 128 };
enum { BYTES_PER_WORKER = 1 << 17 }; /* of budget: its tasks hold nodes back from collection */
enum { IDLE_SPINS = 128, TURNS_BETWEEN_SHARING = 8 };
static const double SECONDS_ALONE = 1e-3; /* shorter work would not repay starting threads */
/* Tasks finished in a turn, on average. Where few can be under way at once, threads only wait for
 * each other: so they start at the first figure, and stop below the second. */
static const double ENOUGH_TO_SHARE = 2.4, TOO_FEW_TO_SHARE = 1.4;

typedef struct {
    HashLife *life;
    double deadline;
    Node *answer; /* the root's */
    _Alignas(128) atomic_bool stopped;
} Run;

/* Workers */

static bool grow_tasks(Worker *worker) {
    uint32_t old = worker->capacity, capacity = MAX(2 * old, FIRST_TASKS);
    size_t stack_room = capacity + WIDE_BATCH;
    NodeTask *tasks =
        capacity >> TASK_BITS
            ? NULL
            : malloc(capacity * sizeof(NodeTask) + STAGE_COUNT * stack_room * sizeof(uint32_t));
    if (!tasks)
        return false;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        Stack *stack = &worker->stacks[stage];
        uint32_t *moved = (uint32_t *)(tasks + capacity) + stage * stack_room;
        stack->tasks = old ? memcpy(moved, stack->tasks, stack->count * sizeof *moved) : moved;
    }
    if (old)
        memcpy(tasks, worker->tasks, old * sizeof(NodeTask));
    free(worker->tasks);
    worker->tasks = tasks, worker->capacity = capacity;
    for (uint32_t number = capacity - 1; number >= MAX(old, 1); number--) {
        tasks[number].level = 0;
        push(worker, UNUSED, number);
    }
    return true;
}

static bool has_tasks_to_spare(const Worker *worker) {
    return worker->stacks[UNUSED].count >= TASKS_PER_TURN + MOST_GIFTS + 1;
}

static bool prepare_worker(HashLife *life, int at) {
    if (!life->workers[at] && !(life->workers[at] = calloc(1, sizeof(Worker))))
        return false;
    Worker *worker = life->workers[at];
    worker->life = life, worker->name = at << TASK_BITS;
    /* History and Super have circuits, which are faster than patches. */
    if (life->stepper->method == METHOD_STATES && !life->stepper->table->base &&
        !worker->patch_cache &&
        !(worker->patch_cache = patch_cache_new(life->budget / 16 / MAX_WORKERS)))
        return false;
    return has_tasks_to_spare(worker) || grow_tasks(worker);
}

void hashlife_free_workers(HashLife *life) {
    for (int at = 0; at < MAX_WORKERS && life->workers[at]; at++) {
        patch_cache_free(life->workers[at]->patch_cache);
        free(life->workers[at]->tasks);
        free(life->workers[at]);
    }
}

void hashlife_abandon(HashLife *life) {
    for (int at = 0; at < life->worker_count; at++) {
        Worker *worker = life->workers[at];
        for (uint32_t number = 1; worker->stacks[UNUSED].count + 1 < worker->capacity; number++) {
            NodeTask *task = &worker->tasks[number];
            if (!task->level)
                continue;
            Node *answer = answer_place(worker, task->question, task->node);
            *answer = *answer < LEAST_ANSWER ? 0 : *answer;
            task->level = 0;
            push(worker, UNUSED, number);
        }
        for (int stage = 0; stage < UNUSED; stage++)
            worker->stacks[stage].count = 0;
        worker->gift_count = worker->last_watched = 0;
    }
    life->worker_count = 0, life->has_collected = false;
}

/* Sharing. A worker that runs out of tasks asks for gifts. None ever waits long for another, which
 * may have lost its processor, but does the awaited work too. */

enum { LEAST_GIFT_LEVEL = 7, MOST_WATCHED = 16 };

static void accept_gifts(Worker *worker) {
    int count = atomic_load_explicit(&worker->gift_count, memory_order_acquire);
    for (int at = 0; at < count; at++) {
        Gift gift = worker->gifts[at];
        Node *answer = answer_place(worker, gift.question, gift.node);
        if (LOAD_PUBLISHED(answer) < LEAST_ANSWER)
            begin_task(worker, gift.question, gift.node, gift.level, answer);
    }
    if (count > 0)
        worker->gift_count = 0;
}

/* Gives away the oldest and so largest tasks not yet begun, and watches for their answers. */
static void give_gifts(Worker *worker, Stack *stack, Worker *other) {
    int most = MIN(stack->count / 2, MOST_GIFTS), count = 0;
    while (count < most && worker->tasks[stack->tasks[count]].level >= LEAST_GIFT_LEVEL)
        count++;
    if (!count ||
        !atomic_compare_exchange_strong(&other->gift_count, &(int){WANTS_GIFTS}, BEING_GIVEN))
        return;
    for (int at = 0; at < count; at++) {
        const NodeTask *task = &worker->tasks[stack->tasks[at]];
        other->gifts[at] = (Gift){task->node, task->level, task->question};
        push(worker, WATCHING, stack->tasks[at]);
    }
    atomic_store_explicit(&other->gift_count, count, memory_order_release);
    stack->count -= count;
    memmove(stack->tasks, stack->tasks + count, stack->count * sizeof *stack->tasks);
}

void watch_tasks(Worker *worker, uint32_t most) {
    Stack *watched = &worker->stacks[WATCHING];
    for (uint32_t left = MIN(watched->count, most); left; left--) {
        uint32_t at = worker->last_watched =
            (worker->last_watched ? worker->last_watched : watched->count) - 1;
        uint32_t number = watched->tasks[at];
        const NodeTask *task = &worker->tasks[number];
        Node known = LOAD_PUBLISHED(answer_place(worker, task->question, task->node));
        if (known >= LEAST_ANSWER) {
            watched->tasks[at] = watched->tasks[--watched->count];
            pass_on(worker, number, ~known);
        }
    }
}

/* Watches, and gives, asks for or accepts gifts. */
static void share_work(Worker *worker) {
    const HashLife *life = worker->life;
    watch_tasks(worker, MOST_WATCHED);
    int state = atomic_load_explicit(&worker->gift_count, memory_order_relaxed);
    Stack *unbegun = &worker->stacks[WIDE_FRESH];
    if (unbegun->count <= BATCH)
        unbegun = &worker->stacks[life->layer_marks ? STREAMING : FRESH];
    if (state > 0)
        accept_gifts(worker);
    else if (!state && !unbegun->count)
        atomic_store_explicit(&worker->gift_count, WANTS_GIFTS, memory_order_release);
    for (int at = 0; at < life->worker_count && unbegun->count > BATCH; at++) {
        Worker *other = life->workers[at];
        if (other != worker &&
            atomic_load_explicit(&other->gift_count, memory_order_relaxed) == WANTS_GIFTS)
            give_gifts(worker, unbegun, other);
    }
}

/* Begins on the latest watched task as well, if there is one that it has not. */
static bool join_in(Worker *worker) {
    Stack *watched = &worker->stacks[WATCHING];
    for (uint32_t at = watched->count; at--;) {
        uint32_t number = watched->tasks[at];
        const NodeTask *task = &worker->tasks[number];
        Node *answer = answer_place(worker, task->question, task->node),
             known = LOAD_PUBLISHED(answer);
        uint32_t own = known - worker->name;
        /* It is another worker's, or a gift that has not been accepted. */
        if (known < LEAST_ANSWER && (own >> TASK_BITS || own == number)) {
            begin_task(worker, task->question, task->node, task->level, answer);
            return true;
        }
    }
    return false;
}

/* Limits */

static uint32_t records_to_reserve(const HashLife *life) {
    return life->worker_count * (RECORDS_PER_TURN + RECORDS_PER_CLAIM);
}

static bool must_pause(const Run *run) {
    const HashLife *life = run->life;
    for (int which = 0; which < POOL_COUNT; which++)
        if (uses_pool(life, which) && !hashlife_has_room(life, which, records_to_reserve(life)))
            return true;
    return hashlife_bytes(life) > life->budget || seconds_now() > run->deadline;
}

static bool has_claimed(Worker *worker) {
    bool claimed = false;
    for (int which = 0; which < POOL_COUNT; which++) {
        claimed |= worker->claims[which].renewed;
        worker->claims[which].renewed = false;
    }
    return claimed;
}

static void work(void *context, size_t item, int thread) {
    (void)thread;
    Run *run = context;
    Worker *worker = run->life->workers[item];
    int unchecked = 0, idle = 0;
    do {
        int busy = run_turn(worker, false);
        if (worker->shared && (idle || worker->turn % TURNS_BETWEEN_SHARING == 0))
            share_work(worker);
        worker->busy_turns += busy != 0;
        idle = busy ? 0 : idle + 1;
        if (idle > IDLE_SPINS && join_in(worker))
            idle = 0;
        else if (idle > IDLE_SPINS && !worker->stacks[WATCHING].count)
            yield_processor();
        bool pause = false;
        if (has_claimed(worker) || ++unchecked > TURNS_BETWEEN_CHECKS || idle > IDLE_SPINS)
            unchecked = 0, pause = must_pause(run);
        if (pause || !has_tasks_to_spare(worker) ||
            (idle && LOAD_PUBLISHED(run->answer) >= LEAST_ANSWER))
            run->stopped = true;
    } while (!atomic_load_explicit(&run->stopped, memory_order_relaxed));
    while (run_turn(worker, true))
        ;
}

/* Once they have stopped. */
static void gather_workers(HashLife *life) {
    int count = life->worker_count;
    double tasks = 0, turns = 0;
    for (int at = 0; at < count; at++) {
        Worker *worker = life->workers[at];
        accept_gifts(worker);
        for (int which = 0; which < POOL_COUNT; which++)
            pool_release(life->pools[which], &worker->claims[which]);
        life->facts.tasks += worker->finished, life->facts.passes += worker->passes;
        tasks += worker->finished, turns += worker->busy_turns;
        worker->finished = worker->passes = worker->busy_turns = 0;
    }
    /* Dismissing the helpers abandons the tasks, which after a collection may hold all the work. */
    life->worth_sharing = count > 1 ? tasks > turns * TOO_FEW_TO_SHARE || life->has_collected
                                    : tasks > turns * ENOUGH_TO_SHARE;
}

/* Runs the workers until the root is done, which gives STATUS_OK, or until they must pause. */
static Status run_workers(HashLife *life, Team *team, double deadline) {
    int count = team->helper_count + 1;
    for (int at = 0; at < count; at++)
        if (!prepare_worker(life, at))
            return STATUS_NO_MEMORY;
    if (count < life->worker_count)
        hashlife_abandon(life);
    life->worker_count = count;
    Status status = hashlife_keep_to_budget(life);
    if (status || (status = hashlife_reserve(life, records_to_reserve(life), team)))
        return status;

    Worker *first = life->workers[0];
    Node root = add_layers(first, life->layers.front, life->layers.back);
    root &= ~(life->layer_marks & BACK_MARK);
    Run run = {life, deadline, answer_place(first, PARTIAL_RESULT, root), false};
    if (!*run.answer)
        begin_task(first, PARTIAL_RESULT, root, life->tree->level, run.answer);
    for (int at = 0; at < count; at++)
        life->workers[at]->shared = count > 1;
    team_run(team, (Job){work, &run, .count = count});

    gather_workers(life);
    if (life->tree->branches.failed || life->pairs.failed) { /* an index filled within a turn */
        life->tree->branches.failed = life->pairs.failed = false;
        hashlife_abandon(life);
        hashlife_forget_results(life);
        return STATUS_PAUSED;
    }
    if (*run.answer < LEAST_ANSWER)
        return STATUS_PAUSED;
    life->result = layers_of(life, ~*run.answer);
    hashlife_abandon(life); /* two workers may have begun on one node */
    return STATUS_OK;
}

Status hashlife_descend(HashLife *life, int threads, double seconds) {
    threads = MIN((uint64_t)MIN(threads, MAX_WORKERS), 1 + life->budget / BYTES_PER_WORKER);
    Team team;
    team_init(&team, threads, seconds);
    double now = seconds_now(), deadline = team.deadline;
    double alone_until = life->worker_count > 1 ? now : now + SECONDS_ALONE;
    Status status;
    do {
        if (now >= alone_until && life->worth_sharing) {
            team_recruit(&team, threads);
        } else if (now >= alone_until) {
            team_dismiss(&team);
            alone_until = now + SECONDS_ALONE;
        }
        bool to_review = threads > 1 && now < alone_until;
        status = run_workers(life, &team, to_review ? MIN(alone_until, deadline) : deadline);
    } while (status == STATUS_PAUSED && (now = seconds_now()) <= deadline);
    team_dismiss(&team);
    return status;
}
