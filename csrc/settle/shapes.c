#include "settle/shapes.h"

AshShapeFacts ash_shape_facts(const AshShape *shape) {
    CellSpan cells = shape_phase(shape, 0);
    return (AshShapeFacts){shape->period, shape->track.dx, shape->track.dy, cells.count,
                           (const int64_t *)cells.at};
}

/* Whether `later` is `first` moved, which is so if it is moved as its first cell is. */
static bool is_moved_copy(CellSpan first, CellSpan later) {
    return later.count == first.count &&
           cells_matching(first, later.at->x, later.at->y, later) == first.count;
}

/* Whether `later`, which has twice the cells, is two copies of `first`. */
static bool is_two_copies(CellSpan first, CellSpan later) {
    Cell last = first.at[first.count - 1], end = later.at[later.count - 1];
    const Cell copies[2] = {*later.at, {end.x - last.x, end.y - last.y, 0}};
    size_t taken[2] = {0};
    for (const Cell *cell = later.at; cell < later.at + later.count; cell++) {
        int copy = 0;
        for (; copy < 2; copy++)
            if (cells_matching((CellSpan){first.at + taken[copy], first.count - taken[copy]},
                               copies[copy].x, copies[copy].y, (CellSpan){cell, 1}))
                break;
        if (copy == 2)
            return false;
        taken[copy]++;
    }
    return true;
}

/* Runs a shape again to keep its phases, and fits the box that glides with it. */
static void keep_phases(Shapes *shapes, AshShape *shape, uint32_t period, int64_t dx, int64_t dy) {
    Work *work = shapes->work;
    Edges envelope = shape->track.edges;
    bool going = period == 1 || field_load(&shapes->field, shape_phase(shape, 0), 0);
    for (uint32_t phase = 1; going && phase < period; phase++) {
        going = field_step(&shapes->field, 1) &&
                field_append_cells(&shapes->field, &shape->cells) &&
                APPEND(work, shape->starts, shape->cells.count);
        if (going) {
            Edges edges = cells_edges(shape_phase(shape, phase));
            envelope =
                edges_around(envelope, (Edges){edges.left - ceil_div(dx * phase, period),
                                               edges.top - ceil_div(dy * phase, period),
                                               edges.right - floor_div(dx * phase, period),
                                               edges.bottom - floor_div(dy * phase, period)});
            going = work_goes_on(work, shape_phase(shape, phase).count);
        }
    }
    if (going)
        shape->period = period, shape->track = (Track){envelope, dx, dy, period};
    else
        shape->cells.count = shape->starts.at[1], shape->starts.count = 2;
}

/* Looks for the first return. With one state to look for, its population is a cheap first test. */
static void run_alone(Shapes *shapes, AshShape *shape, uint32_t limit) {
    Field *field = &shapes->field;
    CellSpan first = shape_phase(shape, 0);
    uint64_t all_phases = 0;
    uint32_t doublings[64] = {0}; /* the latest times that it was two copies, modulo 64 */
    if (!field_load(field, first, 0))
        return;
    for (uint32_t generation = 1; generation <= limit; generation++) {
        if (!field_step(field, 1))
            return;
        uint64_t population = field_population(field);
        if (!population || (all_phases += population) > MOST_CELLS_IN_ALL_PHASES) {
            shape->ended_at = generation;
            return;
        }
        if (population == first.count || population == 2 * first.count) {
            shapes->cells.count = 0;
            if (!field_append_cells(field, &shapes->cells))
                return;
            CellSpan later = span_of(shapes->cells);
            if (is_moved_copy(first, later)) {
                keep_phases(shapes, shape, generation, later.at->x, later.at->y);
                return;
            }
            if (population > first.count && is_two_copies(first, later)) {
                uint32_t half = generation / 2;
                if (generation % 2 == 0 && doublings[half % 64] == half) {
                    shape->replicates_in = shape->ended_at = generation;
                    return;
                }
                doublings[generation % 64] = generation;
            }
        }
        if (field_is_asleep(field)) { /* as something else that is still */
            shape->ended_at = generation;
            return;
        }
    }
    shape->tried = limit;
}

static AshShape *add_shape(Shapes *shapes, CellSpan cells, uint64_t hash) {
    Work *work = shapes->work;
    AshShape *shape = work_resize(work, NULL, 0, sizeof *shape);
    if (!shape)
        return NULL;
    *shape = (AshShape){0};
    if (!cells_append(work, &shape->cells, cells) || !RESIZE(work, shape->starts, 2))
        return NULL;
    shape->starts.at[0] = 0, shape->starts.at[1] = cells.count;
    for (Cell *cell = shape->cells.at; cell < shape->cells.at + cells.count; cell++)
        cell->x -= cells.at->x, cell->y -= cells.at->y;
    shape->track = (Track){cells_edges(span_of(shape->cells)), 0, 0, 1};
    memo_put(&shapes->by_hash, hash, (uintptr_t)shape);
    work_note(work, shapes->by_hash.failed ? STATUS_NO_MEMORY : STATUS_OK);
    shapes->by_hash.failed = false;
    return shape;
}

AshObject shapes_find(Shapes *shapes, CellSpan cells, uint32_t period) {
    Cell first = *cells.at;
    uint64_t hash = 0, known;
    for (const Cell *cell = cells.at; cell < cells.at + cells.count; cell++)
        hash = (hash + (cell->x - first.x) + (cell->y - first.y) * 4099 + (cell->state << 24)) *
               0x9e3779b97f4a7c15u;
    AshShape *shape = NULL;
    for (; !shape && memo_get(&shapes->by_hash, hash, &known); hash += !shape) {
        AshShape *candidate = (AshShape *)(uintptr_t)known;
        if (is_moved_copy(shape_phase(candidate, 0), cells))
            shape = candidate;
    }
    shape = shape ? shape : add_shape(shapes, cells, hash);
    if (!shapes->work->status && !shape->period && !shape->ended_at && shape->tried < period)
        run_alone(shapes, shape, period);
    return (AshObject){work_goes_on(shapes->work, cells.count) ? shape : NULL, first.x, first.y};
}
