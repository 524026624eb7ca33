/* Sharing a descent among workers. One that runs out of tasks asks for gifts. None ever waits long
 * for another, which may have lost its processor, but does the awaited work too. */
#include "hashlife/tasks.h"

enum { LEAST_GIFT_LEVEL = 7, MOST_WATCHED = 16 };

void accept_gifts(Worker *worker) {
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

/* Gives away the oldest tasks not yet begun, which are the largest, and watches for their answers.
 */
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

void share_work(Worker *worker) {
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

bool join_in(Worker *worker) {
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
