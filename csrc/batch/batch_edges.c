/* Listing the moves that fill a group's ghosts, for any kind of grid. */
#include "batch/batch.h"
#include <stdlib.h>

/* Ghosts side by side in some bands, which stand for cells side by side that are `by` bands before.
 * Places count vectors from cell (0, 0). */
typedef struct {
    int32_t to, from, count;
    int first_band, last_band, by;
    bool dead;
} Run;

typedef struct {
    Batch *batch;
    Run run; /* still growing */
    size_t capacity;
    bool failed;
} Plan;

static int32_t place(const Batch *batch, int64_t x, int64_t row) {
    return row * (batch->grid.width + 2) + x;
}

static void add_move(Plan *plan, const Move *move) {
    Batch *batch = plan->batch;
    if (plan->failed || all_zeros(move->slots, sizeof move->slots))
        return;
    if (batch->move_count == plan->capacity) {
        plan->capacity = 2 * plan->capacity + 8;
        Move *moves = realloc(batch->moves, plan->capacity * sizeof *moves);
        if ((plan->failed = !moves))
            return;
        batch->moves = moves;
    }
    batch->moves[batch->move_count++] = *move;
}

/* Bits move only within words, so those that cross into the next word take a second move. */
static void add_run(Plan *plan, Run run) {
    const Batch *batch = plan->batch;
    int words = floor_div(run.by, 64), bits = floor_mod(run.by, 64);
    int64_t from = (int64_t)run.from * batch->lanes - words;
    Move moves[2] = {{run.to, run.count, from, bits, run.dead, {0}},
                     {run.to, run.count, from - 1, bits - 64, run.dead, {0}}};
    uint64_t slots[MAX_LANES];
    batch_slots(batch, run.first_band, run.last_band, slots);
    for (int lane = 0; run.count && lane < batch->lanes; lane++) {
        moves[0].slots[lane] = slots[lane] & ~low_bits(bits);
        moves[1].slots[lane] = slots[lane] & low_bits(bits);
    }
    add_move(plan, &moves[0]);
    add_move(plan, &moves[1]);
}

static void extend(Plan *plan, Run next) {
    Run *run = &plan->run;
    if (run->first_band == next.first_band && run->last_band == next.last_band &&
        run->by == next.by && run->dead == next.dead && run->to + run->count == next.to &&
        run->from + run->count == next.from) {
        run->count += next.count;
    } else {
        add_run(plan, *run);
        *run = next;
    }
}

/* Fills the place of (x, y), which is just off the grid, in the band that is nearest to it. */
static void add_ghost(Plan *plan, int64_t x, int64_t y) {
    const Batch *batch = plan->batch;
    int64_t rows = batch->band_rows, band = MIN(MAX(y, 0) / rows, batch->bands - 1);
    int32_t to = place(batch, x, y - band * rows);
    if (grid_locate(&batch->grid, &x, &y))
        extend(plan, (Run){to, place(batch, x, y % rows), 1, band, band, band - y / rows, false});
    else
        extend(plan, (Run){to, to, 1, band, band, 0, true});
}

Status batch_plan_moves(Batch *batch) {
    Plan plan = {.batch = batch};
    int64_t width = batch->grid.width, height = batch->grid.height, rows = batch->band_rows;
    for (int64_t y = 0; batch->grid.wraps && !batch->layout.wraps && y < height; y++)
        add_ghost(&plan, -1, y), add_ghost(&plan, width, y);
    int32_t above = place(batch, -1, -1), top = place(batch, -1, 0), last = batch->bands - 1;
    int32_t below = place(batch, -1, rows), bottom = place(batch, -1, rows - 1);
    extend(&plan, (Run){above, bottom, width + 2, 1, last, 1, false});
    extend(&plan, (Run){below, top, width + 2, 0, last - 1, -1, false});
    for (int64_t y = -1; y <= height; y += height + 1)
        for (int64_t x = -1; x <= width; x++)
            add_ghost(&plan, x, y);
    add_run(&plan, plan.run);
    return plan.failed ? STATUS_NO_MEMORY : STATUS_OK;
}
