/* Opposed streams. Where two streams of gliders pass each other, every pairing of a piece of one
 * with a piece of the other is a new node, and HashLife takes quadratic time.
 *
 * So whatever flows with a back heading is moved to a layer of its own, and a node with cells in
 * both layers is a pair of nodes. A pair whose layers provably pass (flow.h) is stepped one layer
 * at a time. Any other is stepped as a branch is, down to squares, where the layers are merged.
 * Which layer a cell is in changes only the speed. The method is that of Adam P. Goucher's
 * StreamLife. */
#include "hashlife/flow.h"
#include "hashlife/tasks.h"

enum { LEAST_PASSING_LEVEL = 8 }; /* smaller pairs cost less to step than to judge */

/* What a task at the stage STREAMING has been waiting for. */
enum { NOTHING, CORNER_FLOWS, ALL_FLOWS, LAYER_FLOWS, LAYER_RESULTS };

static const Flow *flow_at(const HashLife *life, Node flow) {
    return pool_at(&life->flows, number_of(life, flow));
}

static void finish_flow(Worker *worker, uint32_t number, const Flow *flow) {
    uint64_t hash = pool_hash(flow, sizeof *flow);
    finish_task(worker, number,
                FLOW_MARK | intern(worker, FLOWS, flow, hash, sizeof *flow, sizeof *flow));
}

/* Hands a task to wide.c, which finds its nine squares and asks of each. */
static void begin_whole(Worker *worker, uint32_t number) {
    const Tree *tree = worker->life->tree;
    NodeTask *task = &worker->tasks[number];
    Layers layers = layers_of(worker->life, task->node);
    prefetch_children(tree, layers.front, task->level);
    prefetch_children(tree, layers.back, task->level);
    push(worker, task->stage = WIDE_FRESH, number);
}

/* A node flows if its nine squares do. Its children go first, as they need no new nodes. */
static void find_flow(Worker *worker, uint32_t number) {
    const HashLife *life = worker->life;
    NodeTask *task = &worker->tasks[number];
    if (task->level == SQUARE_LEVEL) {
        const LeafRow *leaves[4];
        find_leaves(life->tree, task->node, leaves);
        Flow flow = square_flow(life->stepper, leaves);
        finish_flow(worker, number, &flow);
        return;
    }
    uint32_t barred = 0;
    for (int i = 0; i < 9; i++)
        barred |= flow_at(life, task->parts[i])->barred;
    if (task->stream_stage == ALL_FLOWS || barred == ALL_HEADINGS) {
        Flow flow = {.barred = barred};
        for (int64_t i = 0; barred != ALL_HEADINGS && i < 9; i++)
            if (task->parts[i])
                flow_add(&flow, flow_at(life, task->parts[i]), i % 3 << (task->level - 2),
                         i / 3 << (task->level - 2));
        finish_flow(worker, number, &flow);
    } else if (task->stream_stage == NOTHING) {
        task->stream_stage = CORNER_FLOWS;
        Quad quad = tree_quad(life->tree, task->node);
        for (int q = 0; q < 4; q++)
            ask(worker, 16 * number + corner_square(q), FLOW, quad.child[q], task->level - 1);
        wake_if_ready(worker, number);
    } else {
        task->stream_stage = ALL_FLOWS;
        begin_whole(worker, number);
    }
}

static void merge_leaves(const Tree *tree, Node front, Node back, LeafRow *restrict rows) {
    for (int y = 0; y < LEAF_SIDE; y++)
        rows[y] = tree_leaf(tree, front)[y] | tree_leaf(tree, back)[y];
}

/* Steps the layers of a square together, and sorts the result into layers afresh. */
static void step_and_sort(Worker *worker, uint32_t number) {
    const HashLife *life = worker->life;
    const NodeTask *task = &worker->tasks[number];
    const Tree *tree = life->tree;
    Layers layers = layers_of(life, task->node);
    LeafRow merged[4][LEAF_SIDE], front[LEAF_SIDE], back[LEAF_SIDE] = {0};
    const LeafRow *const leaves[4] = {merged[NW], merged[NE], merged[SW], merged[SE]};
    for (int q = 0; q < 4; q++)
        merge_leaves(tree, tree_quad(tree, layers.front).child[q],
                     tree_quad(tree, layers.back).child[q], merged[q]);
    life->stepper->run.leaves(life->stepper, leaves, square_generations(life, task), front);
    if (!all_zeros(front, LEAF_BYTES))
        find_back_region(life->stepper, leaves, life->parted_axes, back);
    for (int y = 0; y < LEAF_SIDE; y++)
        back[y] &= front[y], front[y] ^= back[y];
    finish_task(worker, number,
                add_layers(worker, add_leaf(worker, front), add_leaf(worker, back)));
    worker->finished++;
}

static void find_layered_result(Worker *worker, uint32_t number) {
    const HashLife *life = worker->life;
    NodeTask *task = &worker->tasks[number];
    Layers layers = layers_of(life, task->node);
    Place front = 16 * number, back = front + 1;
    bool may_pass =
        layers.back && task->level >= LEAST_PASSING_LEVEL && task->level <= MAX_FLOW_LEVEL;
    if (task->stream_stage == NOTHING && may_pass) {
        ask(worker, front, FLOW, layers.front, task->level);
        ask(worker, back, FLOW, layers.back, task->level);
        task->stream_stage = LAYER_FLOWS;
    }
    if (task->stream_stage == LAYER_FLOWS && !task->awaited &&
        flows_pass(flow_at(life, task->parts[0]), flow_at(life, task->parts[1]))) {
        ask(worker, front, task->question, layers.front, task->level);
        ask(worker, back, task->question, layers.back, task->level);
        task->stream_stage = LAYER_RESULTS;
        worker->passes += 1 << MIN(task->level - LEAST_PASSING_LEVEL, 20);
    }
    if (task->awaited)
        return;
    /* Results that were sorted otherwise would have to be merged, but that is rare. */
    layers = (Layers){task->parts[0], task->parts[1]};
    if (task->stream_stage == LAYER_RESULTS && !(layers.front & life->layer_marks) &&
        (!layers.back || layers.back & BACK_MARK))
        finish_task(worker, number, add_layers(worker, layers.front, layers.back & ~BACK_MARK));
    else if (task->level == SQUARE_LEVEL)
        step_and_sort(worker, number);
    else
        begin_whole(worker, number);
}

void run_stream_tasks(Worker *worker, const uint32_t *tasks, uint32_t count) {
    for (uint32_t at = 0; at < count; at++)
        if (worker->tasks[tasks[at]].question == FLOW)
            find_flow(worker, tasks[at]);
        else
            find_layered_result(worker, tasks[at]);
}

static Node merge(HashLife *life, Pool *merged, Node front, Node back) {
    Tree *tree = life->tree;
    uint64_t key = (uint64_t)front << 32 | back, known;
    if (!front || !back || merged->failed)
        return front ? front : back;
    if (memo_get(merged, key, &known))
        return known;
    if (front & LEAF_MARK) {
        LeafRow rows[LEAF_SIDE];
        merge_leaves(tree, front, back, rows);
        return memo_put(merged, key, tree_add_leaf(tree, rows));
    }
    Quad quad = tree_quad(tree, front), other = tree_quad(tree, back);
    for (int q = 0; q < 4; q++)
        quad.child[q] = merge(life, merged, quad.child[q], other.child[q]);
    return memo_put(merged, key, hashlife_add_branch(life, quad));
}

Node merge_layers(HashLife *life, Layers layers) {
    if (!layers.back)
        return layers.front;
    Pool merged;
    memo_init(&merged);
    Node node = merge(life, &merged, layers.front, layers.back);
    life->tree->branches.failed |= merged.failed;
    pool_free(&merged);
    return node;
}
