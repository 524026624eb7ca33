/* Boxes by their outermost cells, and when two that glide will part. */
#pragma once
#include "base/bits.h"

typedef struct {
    int64_t left, top, right, bottom;
} Edges;

static const Edges NO_EDGES = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};

/* Its width is 0 for NO_EDGES. */
static inline Box edges_box(Edges all) {
    if (all.left > all.right)
        return (Box){0};
    return (Box){all.left, all.top, all.right - all.left + 1, all.bottom - all.top + 1};
}

static inline Edges edges_around(Edges a, Edges b) {
    return (Edges){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                   MAX(a.bottom, b.bottom)};
}

static inline Edges edges_with(Edges edges, int64_t x, int64_t y) {
    return edges_around(edges, (Edges){x, y, x, y});
}

static inline Edges edges_moved(Edges edges, int64_t dx, int64_t dy) {
    return (Edges){edges.left + dx, edges.top + dy, edges.right + dx, edges.bottom + dy};
}

static inline Edges edges_grown(Edges edges, int64_t by) {
    return (Edges){edges.left - by, edges.top - by, edges.right + by, edges.bottom + by};
}

/* 1 for boxes that touch, and less if they overlap. */
static inline int64_t edges_distance(Edges a, Edges b) {
    return MAX(MAX(a.left - b.right, b.left - a.right), MAX(a.top - b.bottom, b.top - a.bottom));
}

/* A box that glides for ever. */
typedef struct {
    Edges edges; /* now */
    int64_t dx, dy, period;
} Track;

static inline bool same_velocity(const Track *a, const Track *b) {
    return a->dx * b->period == b->dx * a->period && a->dy * b->period == b->dy * a->period;
}

#define NEVER_NEAR ((int64_t)-1)

/* The generations until two boxes are last within `gap` of each other: NEVER_NEAR if they will not
 * be again, and INT64_MAX if they always will. */
static inline int64_t parting_time(const Track *a, const Track *b, int64_t gap) {
    /* Times are fractions, distance / speed, in units of the product of the periods. */
    int64_t speeds[2] = {a->dx * b->period - b->dx * a->period,
                         a->dy * b->period - b->dy * a->period};
    int64_t enter[2] = {b->edges.left - a->edges.right - gap, b->edges.top - a->edges.bottom - gap};
    int64_t leave[2] = {b->edges.right - a->edges.left + gap, b->edges.bottom - a->edges.top + gap};
    for (int axis = 0; axis < 2; axis++) {
        if (speeds[axis] < 0) {
            int64_t nearer = -leave[axis];
            leave[axis] = -enter[axis], enter[axis] = nearer, speeds[axis] *= -1;
        }
        if (leave[axis] < 0 || (!speeds[axis] && enter[axis] > 0))
            return NEVER_NEAR;
    }
    __int128 soonest = INT64_MAX;
    for (int axis = 0; axis < 2; axis++) {
        if (!speeds[axis])
            continue;
        if ((__int128)enter[!axis] * speeds[axis] > (__int128)leave[axis] * speeds[!axis])
            return NEVER_NEAR;
        soonest = MIN(soonest, (__int128)leave[axis] * a->period * b->period / speeds[axis]);
    }
    return soonest;
}
