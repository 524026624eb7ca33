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

/* Most nodes do not flow, and their children show it without any new node being made. */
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
        for (int64_t i = 0; i < 9; i++)
            if (task->parts[i])
                flow_add(&flow, flow_at(life, task->parts[i]), i % 3 << (task->level - 2),
                         i / 3 << (task->level - 2));
        finish_flow(worker, number, &flow);
        return;
    }
    if (task->stream_stage++ == NOTHING) {
        Quad quad = tree_quad(life->tree, task->node);
        for (int q = 0; q < 4; q++)
            ask(worker, 16 * number + corner_square(q), FLOW, quad.child[q], task->level - 1);
    } else {
        Node nine[9];
        add_squares(worker, task->node, nine);
        for (int i = 0; i < 5; i++)
            ask(worker, 16 * number + inner_square(i), FLOW, nine[inner_square(i)],
                task->level - 1);
    }
    wake_if_ready(worker, number);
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
    life->stepper->run.leaves.step(life->stepper, leaves, square_generations(life, task), front);
    if (!all_zeros(front, LEAF_BYTES))
        find_back_region(life->stepper, leaves, back);
    for (int y = 0; y < LEAF_SIDE; y++)
        back[y] &= front[y], front[y] ^= back[y];
    finish_task(worker, number,
                add_layers(worker, add_leaf(worker, front), add_leaf(worker, back)));
    worker->work.tasks++;
}

static void ask_of_layers(Worker *worker, uint32_t number, Question question, int stream_stage) {
    NodeTask *task = &worker->tasks[number];
    Layers layers = layers_of(worker->life, task->node);
    ask(worker, 16 * number, question, layers.front, task->level);
    ask(worker, 16 * number + 1, question, layers.back, task->level);
    task->stream_stage = stream_stage;
}

static void find_layered_result(Worker *worker, uint32_t number) {
    const HashLife *life = worker->life;
    NodeTask *task = &worker->tasks[number];
    Node front = task->parts[0], back = task->parts[1];
    if (task->stream_stage == LAYER_RESULTS && !(front & life->layer_marks) &&
        (!back || back & BACK_MARK)) {
        finish_task(worker, number, add_layers(worker, front, back & ~BACK_MARK));
        return;
    }
    if (task->stream_stage == NOTHING && task->node & PAIR_MARK && task->level <= MAX_FLOW_LEVEL) {
        ask_of_layers(worker, number, FLOW, LAYER_FLOWS);
    } else if (task->stream_stage == LAYER_FLOWS &&
               flows_pass(flow_at(life, front), flow_at(life, back))) {
        ask_of_layers(worker, number, task->question, LAYER_RESULTS);
    } else if (task->level > SQUARE_LEVEL) {
        task->stage = FRESH;
    } else {
        step_and_sort(worker, number);
        return;
    }
    wake_if_ready(worker, number);
}

void run_stream_stage(Worker *worker, uint32_t number) {
    (worker->tasks[number].question == FLOW ? find_flow : find_layered_result)(worker, number);
}

static Node merge(Tree *tree, Pool *merged, Node front, Node back) {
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
        quad.child[q] = merge(tree, merged, quad.child[q], other.child[q]);
    return memo_put(merged, key, tree_add_branch(tree, quad));
}

Node merge_layers(Tree *tree, Layers layers) {
    if (!layers.back)
        return layers.front;
    Pool merged;
    memo_init(&merged);
    Node node = merge(tree, &merged, layers.front, layers.back);
    tree->branches.failed |= merged.failed;
    pool_free(&merged);
    return node;
}
