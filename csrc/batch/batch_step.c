/* Stepping one group by one generation. */
#include "batch/batch.h"
#include "kernel/state_table.h"

enum { STRIP_ROWS = 32 };

static const Stepper *marked_base(const Stepper *stepper) {
    return stepper->method == METHOD_STATES ? stepper->table->base : NULL;
}

size_t batch_scratch_words(const Batch *batch) {
    if (batch->stepper->method == METHOD_COUNTING)
        return batch_counting_words(batch);
    if (batch->diagram)
        return batch_diagram_words(batch);
    return marked_base(batch->stepper) ? batch->layout.plane_stride : 0;
}

/* A large table is walked for each cell that may change. */
static void walk_table(const Batch *batch, const uint64_t *from, uint64_t *to, int64_t rows) {
    const RowLayout *layout = &batch->layout;
    for (int64_t at = 0; at < layout->vectors * batch->lanes; at++)
        states_step(batch->stepper, (Strip){from + at, to + at, layout->pitch, layout->plane_stride,
                                            batch->lanes, rows});
    for (int plane = 0; plane < batch->stepper->planes; plane++)
        seal_rows(to + plane * layout->plane_stride, layout, batch->lanes, rows);
}

static void step_rows(const Batch *batch, const Stepper *stepper, const uint64_t *rules,
                      const uint64_t *from, uint64_t *to) {
    const RowLayout *layout = &batch->layout;
    for (int64_t top = 0; top < batch->band_rows; top += STRIP_ROWS) {
        int64_t at = top * layout->pitch, rows = MIN(STRIP_ROWS, batch->band_rows - top);
        if (rules)
            batch->routines->step_mixed(rules, layout, from + at, to + at, rows);
        else if (stepper->method == METHOD_STATES)
            walk_table(batch, from + at, to + at, rows);
        else
            stepper->run.rows.step(stepper, layout, from + at, to + at, rows);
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
    step_rows(batch, marked_base(batch->stepper), NULL, alive + ghosts, to);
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
        batch->routines->fill_ghosts(&batch->layout, from + plane * batch->layout.plane_stride,
                                     batch->band_rows, batch->moves, batch->move_count);
    size_t rules_at = group * MIXED_RULE_VECTORS * batch->lanes;
    if (batch->diagram)
        batch_step_diagram(batch, from, to, scratch);
    else if (!marked_base(stepper) || !step_marks(batch, from, to, scratch))
        step_rows(batch, stepper, batch->rules ? batch->rules + rules_at : NULL, from, to);
}
