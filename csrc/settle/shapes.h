/* Shapes: groups of cells, remembered with what they do when left alone. */
#pragma once
#include "base/pool.h"
#include "settle/field.h"

typedef LIST(AshObject) AshObjects;

/* Places count from its first cell. */
struct AshShape {
    uint32_t tried;         /* how many generations it has been run for */
    uint32_t ended_at;      /* if not 0, it was clear by then that it will never come back */
    uint32_t period;        /* 0 unless it came back in that time */
    uint32_t replicates_in; /* if not 0, it was two copies of itself then, and at half that time */
    Track track;            /* a box that holds it at all times; if it does not recur, only now */
    Cells cells;            /* of each phase in turn; if it does not recur, only of the first */
    Numbers starts;         /* where each phase starts in `cells`, and the last ends */
    AshObjects parts;       /* the objects in it, once it has been split */
    uint32_t count_number;  /* its place, from 1, in the counts of the present census */
};

enum { DEEPEST_CHOICE = 24 };

typedef struct Shapes Shapes;

/* The search for the parts of one shape: see split.c. */
typedef struct {
    Shapes *shapes;
    const AshShape *whole;
    Groups groups;
    Cells expected, seen;
    Numbers leaders[DEEPEST_CHOICE + 1]; /* after each number of choices */
    Numbers best;                        /* the leaders of the finest split so far */
    size_t best_count;
    int64_t effort_left; /* once it is spent, only first choices are tried */
} Splitting;

struct Shapes {
    Work *work;
    Pool by_hash;
    Field field; /* where they are run */
    Cells cells;
    Splitting splitting;
    int8_t symmetries[12][4];
    int symmetry_count;
    bool hexagonal;
};

/* The cells as a shape that has been run for at least `period` generations, unless it came back
 * sooner. The shape is NULL after a failure or a pause. */
AshObject shapes_find(Shapes *shapes, CellSpan cells, uint32_t period);

static inline CellSpan shape_phase(const AshShape *shape, uint32_t phase) {
    const uint32_t *starts = shape->starts.at + phase;
    return (CellSpan){shape->cells.at + starts[0], starts[1] - starts[0]};
}

static inline Track object_track(AshObject object) {
    Track track = object.shape->track;
    track.edges = edges_moved(track.edges, object.x, object.y);
    return track;
}

/* An object's cells so many generations on, or before, and how far to move them. */
static inline CellSpan object_cells(AshObject object, int64_t generations, int64_t *dx,
                                    int64_t *dy) {
    const Track *track = &object.shape->track;
    int64_t cycles = floor_div(generations, track->period);
    *dx = object.x + cycles * track->dx, *dy = object.y + cycles * track->dy;
    return shape_phase(object.shape, generations - cycles * track->period);
}

/* split.c: fills in the parts of a shape that recurs. */
bool shape_split(Shapes *shapes, AshShape *shape);
