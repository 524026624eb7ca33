/* Wide batches: the way of tasks that seek a partial result, or whose nodes have two layers.
 *
 * Their lookups depend on each other in longer chains than round.c's pipeline has turns. So each
 * link of the chain is made for many tasks at once, which lets the cache misses overlap. */
#include "hashlife/tasks.h"

enum { MOST_WANTED = 18 * WIDE_BATCH + 1 };

typedef struct {
    uint32_t tasks[WIDE_BATCH], count;
} WideBatch;

/* Records of one pool to be found or made, and where to put their numbers. */
typedef struct {
    Quad quads[MOST_WANTED];
    Node *nodes[MOST_WANTED];
    int count;
} Wanted;

static inline void want(Wanted *wanted, Quad quad, Node *node) {
    *node = 0;
    wanted->quads[wanted->count] = quad, wanted->nodes[wanted->count] = node;
    wanted->count += !quad_is_empty(quad);
}

Node *partial_result_of(Worker *worker, Node node) {
    const HashLife *life = worker->life;
    Partial key = {node, .odd = life->stepper != life->full_stepper};
    uint32_t number = intern(worker, PARTIALS, &key, pool_hash(&key, 8), 8, sizeof key);
    return &((Partial *)life->partials.records)[number].result;
}

void ask(Worker *worker, Place place, Question question, Node node, int level) {
    node &= ~(worker->life->layer_marks & BACK_MARK); /* alone, either layer has the same future */
    ask_at(worker, place, question, node, level, answer_place(worker, question, node));
}

/* Finds what is wanted of BRANCHES or PAIRS, and empties the list. */
static void find_wanted(Worker *worker, int which, Wanted *wanted) {
    const IndexView view = index_view(&worker->life->indexes[which]);
    uint64_t hashes[MOST_WANTED];
    const Bucket *homes[MOST_WANTED];
    Node guesses[MOST_WANTED], mark = which == PAIRS ? PAIR_MARK : 0;
    int count = wanted->count, unsure[MOST_WANTED], unsure_count = 0;
    for (int i = 0; i < count; i++) {
        hashes[i] = quad_hash(wanted->quads[i]);
        __builtin_prefetch(homes[i] = home_bucket(view, wanted->quads[i], hashes[i]));
    }
    for (int i = 0; i < count; i++)
        prefetch_branch(&view.records[guesses[i] = guess_branch(view, homes[i], hashes[i])]);
    for (int i = 0; i < count; i++) {
        *wanted->nodes[i] = guesses[i] | mark;
        unsure[unsure_count] = i;
        unsure_count += !quads_equal(&view.records[guesses[i]].quad, &wanted->quads[i]);
    }
    for (const int *i = unsure; i < unsure + unsure_count; i++)
        *wanted->nodes[*i] =
            mark | intern_quad(worker, which, view, &wanted->quads[*i], hashes[*i]);
    wanted->count = 0;
}

static Node middle_leaf(Worker *worker, Quad quad) {
    const Tree *tree = worker->life->tree;
    enum { HALF = LEAF_SIDE / 2 };
    LeafRow rows[MAX_PLANES * LEAF_SIDE];
    for (int first = 0; first < tree->planes * LEAF_SIDE; first += LEAF_SIDE)
        for (int lower = 0; lower < 2; lower++) {
            const LeafRow *west = tree_leaf(tree, quad.child[2 * lower]) + first + !lower * HALF;
            const LeafRow *east =
                tree_leaf(tree, quad.child[2 * lower + 1]) + first + !lower * HALF;
            for (int y = 0; y < HALF; y++)
                rows[first + lower * HALF + y] = west[y] >> HALF | east[y] << HALF;
        }
    return add_leaf(worker, rows);
}

/* Wants the middle of the node of `level` that has these children. */
static void want_middle(Worker *worker, Wanted *wanted, Quad quad, int level, Node *middle) {
    if (level > SQUARE_LEVEL)
        want(wanted, quad_middle(worker->life->tree, quad), middle);
    else
        *middle = quad_is_empty(quad) ? 0 : middle_leaf(worker, quad);
}

/* For each task of a batch, nine parts in each layer. */
typedef Node Parts[WIDE_BATCH][2][9];

static void split_parts(Worker *worker, const WideBatch *batch, int count, Parts parts) {
    const HashLife *life = worker->life;
    for (uint32_t at = 0; at < batch->count; at++)
        for (int i = 0; i < count; i++) {
            Layers layers = layers_of(life, worker->tasks[batch->tasks[at]].parts[i]);
            parts[at][0][i] = layers.front, parts[at][1][i] = layers.back;
        }
}

/* Finds the branches wanted for `parts`, and makes the tasks' own parts of their layers. */
static void join_parts(Worker *worker, const WideBatch *batch, int count, Parts parts,
                       Wanted *wanted) {
    find_wanted(worker, BRANCHES, wanted);
    for (uint32_t at = 0; at < batch->count; at++)
        for (int i = 0; i < count; i++) {
            Node front = parts[at][0][i], back = parts[at][1][i];
            Node *part = &worker->tasks[batch->tasks[at]].parts[i];
            want(wanted, (Quad){{back ? front : 0, front ? back : 0}}, part);
            *part = back ? back | BACK_MARK : front;
        }
    find_wanted(worker, PAIRS, wanted);
}

/* Whether the first half of a task's way, or the second, takes any generations. A flow has
 * only a first half, which asks of all nine squares. */
static bool moves(const HashLife *life, const NodeTask *task, bool first_half) {
    return task->question != PARTIAL_RESULT ||
           (first_half ? big_bit((Big){life->stride, sizeof life->stride}, task->level - 3)
                       : task->level - 3 > life->stride_zeros);
}

static void ask_of_parts(Worker *worker, const WideBatch *batch, bool first_half) {
    for (uint32_t at = 0; at < batch->count; at++) {
        uint32_t number = batch->tasks[at];
        NodeTask *task = &worker->tasks[number];
        int count = !moves(worker->life, task, first_half) ? 0 : first_half ? 9 : 4;
        bool is_flow = task->question == FLOW;
        Question question = first_half && !is_flow ? FULL_RESULT : task->question;
        for (int i = 0; i < count; i++)
            if (task->parts[i])
                ask(worker, 16 * number + i, question, task->parts[i], task->level - 1);
        task->stage = is_flow ? STREAMING : task->stage + 1;
        wake_if_ready(worker, number);
    }
}

/* The stages are an eighth slower if they are inlined into one function. */
NEVER_INLINE void begin_wide(Worker *worker, const WideBatch *batch, Wanted *wanted) {
    const HashLife *life = worker->life;
    Parts nine;
    for (uint32_t at = 0; at < batch->count; at++) {
        const NodeTask *task = &worker->tasks[batch->tasks[at]];
        Layers whole = layers_of(life, task->node);
        memset(nine[at], 0, sizeof nine[at]);
        for (int layer = 0; layer < 1 + !!whole.back; layer++) {
            Quad top = tree_quad(life->tree, layer ? whole.back : whole.front), squares[9];
            Node *parts = nine[at][layer];
            find_squares(life->tree, top, squares);
            if (moves(life, task, true)) {
#pragma GCC unroll 5
                for (int i = 0; i < 5; i++)
                    want(wanted, squares[inner_square(i)], &parts[inner_square(i)]);
                for (int q = 0; q < 4; q++)
                    parts[corner_square(q)] = top.child[q];
            } else {
                for (int i = 0; i < 9; i++)
                    want_middle(worker, wanted, squares[i], task->level - 1, &parts[i]);
            }
        }
    }
    join_parts(worker, batch, 9, nine, wanted);
    ask_of_parts(worker, batch, true);
}

NEVER_INLINE void halve_wide(Worker *worker, const WideBatch *batch, Wanted *wanted) {
    Parts nine, four;
    split_parts(worker, batch, 9, nine);
    for (uint32_t at = 0; at < batch->count; at++) {
        const NodeTask *task = &worker->tasks[batch->tasks[at]];
        bool onward = moves(worker->life, task, false);
        for (int layer = 0; layer < 2; layer++)
            for (int q = 0; q < 4; q++) {
                Quad quarter = quarter_of(nine[at][layer], q);
                if (onward)
                    want(wanted, quarter, &four[at][layer][q]);
                else
                    want_middle(worker, wanted, quarter, task->level - 1, &four[at][layer][q]);
            }
    }
    join_parts(worker, batch, 4, four, wanted);
    ask_of_parts(worker, batch, false);
}

NEVER_INLINE void close_wide(Worker *worker, const WideBatch *batch, Wanted *wanted) {
    Parts four, whole;
    split_parts(worker, batch, 4, four);
    for (uint32_t at = 0; at < batch->count; at++)
        for (int layer = 0; layer < 2; layer++) {
            const Node *parts = four[at][layer];
            want(wanted, (Quad){{parts[NW], parts[NE], parts[SW], parts[SE]}}, whole[at][layer]);
        }
    join_parts(worker, batch, 1, whole, wanted);
    for (uint32_t at = 0; at < batch->count; at++)
        finish_task(worker, batch->tasks[at], worker->tasks[batch->tasks[at]].parts[0]);
    worker->finished += batch->count;
}

int run_wide_batches(Worker *worker) {
    static const Stage stages[] = {WIDE_CLOSING, WIDE_HALFWAY, WIDE_FRESH, STREAMING};
    Wanted wanted;
    int total = wanted.count = 0;
    for (int at = 0; at < 4; at++) {
        Stack *stack = &worker->stacks[stages[at]];
        WideBatch batch = {.count = MIN(stack->count, WIDE_BATCH)};
        if (!batch.count)
            continue;
        memcpy(batch.tasks, stack->tasks + (stack->count -= batch.count), sizeof batch.tasks);
        bool backlog = stack->count >= WIDE_BATCH && at < 2;
        switch (stages[at]) {
        case WIDE_CLOSING: close_wide(worker, &batch, &wanted); break;
        case WIDE_HALFWAY: halve_wide(worker, &batch, &wanted); break;
        case WIDE_FRESH: begin_wide(worker, &batch, &wanted); break;
        default: run_stream_tasks(worker, batch.tasks, batch.count);
        }
        total += batch.count;
        if (backlog) /* work that is begun goes first, which keeps the tasks few */
            break;
    }
    return total;
}
