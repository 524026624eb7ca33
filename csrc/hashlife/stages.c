/* The stages of a task that round.c cannot batch: it seeks a partial result, or has two layers. */
#include "hashlife/tasks.h"

Node *note_for(Worker *worker, Question question, Node node) {
    const HashLife *life = worker->life;
    Note key = {node, question, .odd = life->stepper != life->full_stepper};
    uint32_t number = intern(worker, NOTES, &key, pool_hash(&key, 8), 8, sizeof key);
    return &((Note *)life->notes.records)[number].answer;
}

void ask(Worker *worker, Place place, Question question, Node node, int level) {
    node &= ~(worker->life->layer_marks & BACK_MARK); /* alone, either layer has the same future */
    ask_at(worker, place, question, node, level, answer_place(worker, question, node));
}

/* Adds several branches at once, so that their cache misses overlap. */
ALWAYS_INLINE void add_branches(Worker *worker, const Quad *quads, int count, Node *nodes) {
    PoolView branches = pool_view(&worker->life->tree->branches);
    uint64_t hashes[9];
    for (int i = 0; i < count; i++) {
        hashes[i] = pool_hash(&quads[i], sizeof(Quad));
        __builtin_prefetch(&branches.slots[hashes[i] & branches.mask]);
    }
    for (int i = 0; i < count; i++)
        __builtin_prefetch((const Branch *)branches.records + pool_guess(branches, hashes[i]));
    for (int i = 0; i < count; i++)
        nodes[i] = quad_is_empty(quads[i]) ? 0
                                           : intern(worker, BRANCHES, &quads[i], hashes[i],
                                                    sizeof(Quad), sizeof(Branch));
}

void add_squares(Worker *worker, Node node, Node nine[9]) {
    Quad top = tree_quad(worker->life->tree, node), squares[9], inner[5];
    Node added[5];
    find_squares(worker->life->tree, top, squares);
    for (int i = 0; i < 5; i++)
        inner[i] = squares[inner_square(i)];
    add_branches(worker, inner, 5, added);
    for (int i = 0; i < 5; i++)
        nine[inner_square(i)] = added[i];
    for (int q = 0; q < 4; q++)
        nine[corner_square(q)] = top.child[q];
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

/* The middles of the nodes of `level` that have these children, which are overwritten. */
static void add_middles(Worker *worker, Quad *quads, int count, int level, Node *middles) {
    for (int i = 0; i < count; i++)
        if (level > SQUARE_LEVEL)
            quads[i] = quad_middle(worker->life->tree, quads[i]);
        else
            middles[i] = quad_is_empty(quads[i]) ? 0 : middle_leaf(worker, quads[i]);
    if (level > SQUARE_LEVEL)
        add_branches(worker, quads, count, middles);
}

void begin_alone(Worker *worker, uint32_t number) {
    const HashLife *life = worker->life;
    NodeTask *task = &worker->tasks[number];
    int level = task->level;
    bool moves = task->question == FULL_RESULT ||
                 big_bit((Big){life->stride, sizeof life->stride}, level - 3);
    Layers whole = layers_of(life, task->node);
    Node nine[2][9] = {{0}};
    for (int layer = 0; layer < 1 + !!whole.back; layer++) {
        Node node = layer ? whole.back : whole.front;
        if (moves) {
            add_squares(worker, node, nine[layer]);
        } else {
            Quad squares[9];
            find_squares(life->tree, tree_quad(life->tree, node), squares);
            add_middles(worker, squares, 9, level - 1, nine[layer]);
        }
    }
    for (int i = 0; i < 9; i++)
        task->parts[i] = add_layers(worker, nine[0][i], nine[1][i]);
    for (int i = 0; moves && i < 9; i++)
        ask(worker, 16 * number + i, FULL_RESULT, task->parts[i], level - 1);
    task->stage = HALFWAY;
    wake_if_ready(worker, number);
    worker->work.partial_tasks += task->question == PARTIAL_RESULT;
}

/* Returns how many of the layers are needed to hold the parts. */
static int split_parts(const HashLife *life, const NodeTask *task, int count, Node parts[2][9]) {
    Node any_back = 0;
    for (int i = 0; i < count; i++) {
        Layers layers = layers_of(life, task->parts[i]);
        parts[0][i] = layers.front, parts[1][i] = layers.back;
        any_back |= layers.back;
    }
    return 1 + !!any_back;
}

void halve_alone(Worker *worker, uint32_t number) {
    NodeTask *task = &worker->tasks[number];
    int level = task->level;
    bool moves = task->question == FULL_RESULT || level - 3 > worker->life->stride_zeros;
    Node nine[2][9], four[2][4] = {{0}};
    for (int layer = split_parts(worker->life, task, 9, nine); layer--;) {
        Quad quarters[4];
        for (int q = 0; q < 4; q++)
            quarters[q] = quarter_of(nine[layer], q);
        if (moves)
            add_branches(worker, quarters, 4, four[layer]);
        else
            add_middles(worker, quarters, 4, level - 1, four[layer]);
    }
    for (int q = 0; q < 4; q++)
        task->parts[q] = add_layers(worker, four[0][q], four[1][q]);
    for (int q = 0; moves && q < 4; q++)
        ask(worker, 16 * number + q, task->question, task->parts[q], level - 1);
    task->stage = CLOSING;
    wake_if_ready(worker, number);
}

void close_alone(Worker *worker, uint32_t number) {
    Node four[2][9], joined[2];
    split_parts(worker->life, &worker->tasks[number], 4, four);
    Quad quads[2];
    for (int layer = 0; layer < 2; layer++)
        memcpy(&quads[layer], four[layer], sizeof(Quad));
    add_branches(worker, quads, 2, joined);
    finish_task(worker, number, add_layers(worker, joined[0], joined[1]));
}
