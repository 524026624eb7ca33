/* Stepping one group by one generation. */
#include "batch/batch.h"
#include "batch/state_bytes.h"
#include "kernel/state_table.h"

/* Under a small state table, the cells flow down the decision diagram together, as a mask of those
 * that reach each node. That costs what the diagram does, so a large one is walked instead. */
enum { MOST_STATES = 16, MOST_NODES = 160, MOST_BRANCHES = 400, VECTORS = 8, WORDS = 2 * VECTORS };

/* Nodes are numbered from MOST_STATES. A lower number is a next state. */
struct DiagramPlan {
    int node_count;
    struct {
        int32_t offset;    /* of the cell that it asks about, in words */
        uint8_t otherwise; /* where state 0 leads */
        uint8_t branch_count;
    } nodes[MOST_NODES];
    struct {
        uint8_t state, to;
    } branches[MOST_BRANCHES]; /* for the states that lead elsewhere, node by node */
};

/* Where a state leads from a node of the table, numbered as in a plan. */
static uint32_t follow(const Stepper *stepper, int node, int state, bool is_last) {
    int states = stepper->states;
    int entry = stepper->table->entries[node * states + state_to_byte(state, states)];
    return !is_last ? MOST_STATES + entry / states : entry == states - 1 ? 1 : entry + (entry != 0);
}

static bool fill_plan(const Batch *batch, DiagramPlan *plan) {
    const Stepper *stepper = batch->stepper;
    const StateTable *table = stepper->table;
    uint32_t end = MOST_STATES + 1; /* of the nodes that have been led to */
    int node = 0, branches = 0;
    for (int depth = 0; depth < table->place_count; depth++) {
        bool is_last = depth + 1 == table->place_count;
        int dx = table->places[depth] % 3 - 1, dy = table->places[depth] / 3 - 1;
        for (int layer_end = end - MOST_STATES; node < layer_end; node++) {
            uint32_t otherwise = follow(stepper, node, 0, is_last);
            plan->nodes[node].offset = dy * (int64_t)batch->layout.pitch + dx * batch->lanes;
            plan->nodes[node].otherwise = otherwise;
            for (int state = 0; state < stepper->states; state++) {
                uint32_t to = follow(stepper, node, state, is_last);
                end = MAX(end, to + 1);
                if (end > MOST_STATES + MOST_NODES || branches == MOST_BRANCHES)
                    return false;
                plan->branches[branches].state = state, plan->branches[branches].to = to;
                branches += to != otherwise, plan->nodes[node].branch_count += to != otherwise;
            }
        }
    }
    plan->node_count = node;
    return true;
}

bool batch_plan_table(Batch *batch) {
    const Stepper *stepper = batch->stepper;
    if (stepper->table->base)
        batch->scratch_words = batch->layout.plane_stride;
    if (stepper->table->base || stepper->table->list.words || stepper->states > MOST_STATES)
        return true;
    if (!(batch->diagram = calloc(1, sizeof *batch->diagram)))
        return false;
    if (fill_plan(batch, batch->diagram))
        batch->scratch_words = (stepper->states - 1) * batch->layout.plane_stride + WORDS;
    else
        free(batch->diagram), batch->diagram = NULL;
    return true;
}

/* Writes a plane of the cells in each state but 0. */
static void find_states(const Batch *batch, const uint64_t *planes, uint64_t *restrict found) {
    size_t stride = batch->layout.plane_stride;
    memcpy(found, planes, stride * sizeof *found);
    for (int state = 2; state < batch->stepper->states; state++) {
        found = memset(found + stride, 255, stride * sizeof *found);
        for (int plane = 1; plane < batch->stepper->planes; plane++) {
            uint64_t flip = state_to_code(state) >> plane & 1 ? 0 : ~(uint64_t)0;
            for (size_t at = 0; at < stride; at++)
                found[at] &= planes[plane * stride + at] ^ flip;
        }
    }
}

static void step_words(const Batch *batch, const uint64_t *in_state, uint64_t *to, size_t count) {
    const DiagramPlan *plan = batch->diagram;
    size_t stride = batch->layout.plane_stride;
    Bytes reached[MOST_STATES + MOST_NODES][VECTORS];
    memset(reached, 0, (MOST_STATES + plan->node_count) * sizeof *reached);
    memset(reached[MOST_STATES], 255, sizeof *reached);
    for (int node = 0, branch = 0; node < plan->node_count; node++) {
        Bytes rest[VECTORS];
        EVERY(i, VECTORS) rest[i] = reached[MOST_STATES + node][i];
        for (int end = branch + plan->nodes[node].branch_count; branch < end; branch++) {
            const uint64_t *cells =
                in_state + (plan->branches[branch].state - 1) * stride + plan->nodes[node].offset;
            Bytes *next = reached[plan->branches[branch].to];
            EVERY(i, VECTORS) {
                Bytes taken = rest[i] & load_bytes(cells + 2 * i);
                next[i] |= taken, rest[i] ^= taken;
            }
        }
        Bytes *next = reached[plan->nodes[node].otherwise];
        EVERY(i, VECTORS) next[i] |= rest[i];
    }
    for (int plane = 0; plane < batch->stepper->planes; plane++) {
        Bytes cells[VECTORS] = {0};
        for (int state = 1; state < batch->stepper->states; state++)
            if (state_to_code(state) >> plane & 1)
                EVERY(i, VECTORS) cells[i] |= reached[state][i];
        memcpy(to + plane * stride, cells, count * sizeof *to);
    }
}

static void step_diagram(const Batch *batch, const uint64_t *from, uint64_t *to,
                         uint64_t *scratch) {
    size_t pitch = batch->layout.pitch, ghosts = pitch + batch->lanes, sides = 2 * batch->lanes;
    size_t total = batch->band_rows * pitch - sides;
    find_states(batch, from - ghosts, scratch);
    for (size_t at = 0; at < total; at += WORDS)
        step_words(batch, scratch + ghosts + at, to + at, MIN(total - at, WORDS));
    /* The ghosts between rows were stepped too, and beside a dead edge nothing else clears them. */
    for (int plane = 0; plane < batch->stepper->planes; plane++)
        for (size_t at = pitch - sides; at < total; at += pitch)
            memset(to + plane * batch->layout.plane_stride + at, 0, sides * sizeof *to);
}

static void step_rows(const Batch *batch, const Stepper *stepper, const uint64_t *rules,
                      const uint64_t *from, uint64_t *to) {
    enum { STRIP_ROWS = 32 };
    const RowLayout *layout = &batch->layout;
    for (int64_t top = 0; top < batch->band_rows; top += STRIP_ROWS) {
        int64_t at = top * layout->pitch, rows = MIN(STRIP_ROWS, batch->band_rows - top);
        if (rules)
            batch->stepper->kernel->step_mixed(rules, layout, from + at, to + at, rows);
        else
            stepper->run.rows(stepper, layout, from + at, to + at, rows);
    }
}

/* History and Super on whole words: the base rule steps the live cells, and the marks follow. It
 * declines a group with a state above 5. States 1 to 5 have the codes 1, 2, 4, 6 and 8. */
static bool step_marks(const Batch *batch, const uint64_t *from, uint64_t *restrict to,
                       uint64_t *restrict alive) {
    ptrdiff_t stride = batch->layout.plane_stride, ghosts = batch->layout.pitch + batch->lanes;
    const uint64_t *p0 = from - ghosts, *p1 = p0 + stride, *p2 = p1 + stride, *p3 = p2 + stride;
    uint64_t others = 0;
    for (ptrdiff_t at = 0; at < stride; at++) {
        alive[at] = p0[at] | p3[at] | (p2[at] & ~p1[at]);
        others |= p3[at] & (p1[at] | p2[at]);
    }
    size_t higher_bytes = (batch->stepper->planes - 4) * stride * sizeof *to;
    if (others || !all_zeros(p3 + stride, higher_bytes))
        return false;
    step_rows(batch, batch->stepper->table->base, NULL, alive + ghosts, to);
    to -= ghosts;
    for (ptrdiff_t at = 0; at < stride; at++) {
        uint64_t lives = to[at], marked = p2[at] | p3[at], from_start = p3[at] & lives;
        to[at] = lives & ~marked;
        to[stride + at] = ~lives & (marked | p0[at] | p1[at]);
        to[2 * stride + at] = marked & ~from_start;
        to[3 * stride + at] = from_start;
    }
    memset(to + 4 * stride, 0, higher_bytes);
    return true;
}

void batch_step_group(const Batch *batch, size_t group, uint64_t *from, uint64_t *to,
                      uint64_t *scratch) {
    const Stepper *stepper = batch->stepper;
    if (stepper->method == METHOD_COUNTING) {
        int grids = MIN(batch->group_size, batch->count - group * batch->group_size);
        batch_step_counting(batch, grids, from, to, scratch);
        return;
    }
    int neighbor_planes = stepper->method == METHOD_STATES ? stepper->planes : 1;
    for (int plane = 0; plane < neighbor_planes; plane++)
        batch->stepper->kernel->fill_ghosts(
            &batch->layout, from + plane * batch->layout.plane_stride, batch->band_rows,
            pool_at(&batch->moves, 1), batch->moves.count - 1);
    size_t rules_at = group * MIXED_RULE_VECTORS * batch->lanes;
    if (batch->diagram)
        step_diagram(batch, from, to, scratch);
    else if (!stepper->table || !stepper->table->base || !step_marks(batch, from, to, scratch))
        step_rows(batch, stepper, batch->rules ? batch->rules + rules_at : NULL, from, to);
}
