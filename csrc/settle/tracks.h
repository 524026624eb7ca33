/* Boxes that glide for ever, and whether two of them will meet. */
#ifndef PYLIFE_SETTLE_TRACKS_H
#define PYLIFE_SETTLE_TRACKS_H
#include "settle/cells.h"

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

#endif
