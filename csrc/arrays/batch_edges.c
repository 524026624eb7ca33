/* Listing the moves that fill a group's ghosts, for any kind of grid. */
#include "arrays/batch.h"
#include <stdlib.h>

typedef struct {
    Batch *batch;
    uint64_t first_band; /* its slots */
    size_t capacity;
} Plan;

/* In vectors from cell (0, 0). */
static int32_t place(const Batch *batch, int64_t x, int64_t row) {
    return row * (batch->grid.width + 2) + x;
}

/* Joins it to the last move if it only makes that one longer. */
static bool add_move(Plan *plan, Move move) {
    Batch *batch = plan->batch;
    Move *last = batch->move_count ? batch->moves + batch->move_count - 1 : NULL;
    if (last && last->slots == move.slots && last->kept == move.kept && last->by == move.by &&
        last->to + last->count == move.to && last->from + last->count == move.from) {
        last->count += move.count;
        return true;
    }
    if (batch->move_count == plan->capacity) {
        Move *moves =
            realloc(batch->moves, (plan->capacity = 2 * plan->capacity + 8) * sizeof move);
        if (!moves)
            return false;
        batch->moves = moves;
    }
    batch->moves[batch->move_count++] = move;
    return true;
}

/* Fills the place of (x, y), which is just off the grid, in the band that is nearest to it. */
static bool add_ghost(Plan *plan, int64_t x, int64_t y) {
    const Batch *batch = plan->batch;
    int64_t rows = batch->band_rows, band = MIN(MAX(y, 0) / rows, batch->bands - 1);
    uint64_t slots = plan->first_band << band;
    int32_t to = place(batch, x, y - band * rows);
    if (!grid_locate(&batch->grid, &x, &y))
        return add_move(plan, (Move){to, to, 1, 0, 0, ~slots});
    return add_move(plan, (Move){to, place(batch, x, y % rows), 1, band - y / rows, slots, ~slots});
}

Status batch_plan_moves(Batch *batch) {
    Plan plan = {batch, batch_band_slots(batch, 0), 0};
    int64_t width = batch->grid.width, height = batch->grid.height, rows = batch->band_rows;
    bool ok = true;
    for (int64_t y = 0; ok && batch->grid.wraps && !batch->layout.wraps && y < height; y++)
        ok = add_ghost(&plan, -1, y) && add_ghost(&plan, width, y);
    if (ok && batch->bands > 1) {
        Move down = {place(batch, -1, -1), place(batch, -1, rows - 1), width + 2, 1, -1, 0};
        Move up = {place(batch, -1, rows), place(batch, -1, 0), width + 2, -1, -1, 0};
        ok = add_move(&plan, down) && add_move(&plan, up);
    }
    for (int64_t y = -1; y <= height; y += height + 1)
        for (int64_t x = -1; ok && x <= width; x++)
            ok = add_ghost(&plan, x, y);
    return ok ? STATUS_OK : STATUS_NO_MEMORY;
}
