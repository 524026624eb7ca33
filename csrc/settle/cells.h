/* Lists of cells in reading order, their boxes as they glide, and the one way of grouping them. */
#pragma once
#include "settle/work.h"

typedef struct {
    int64_t x, y, state;
} Cell;

typedef LIST(Cell) Cells;
typedef LIST(uint32_t) Numbers;

typedef struct {
    const Cell *at;
    size_t count;
} CellSpan;

/* The outermost cells' coordinates. */
typedef struct {
    int64_t left, top, right, bottom;
} Edges;

static const Edges NO_EDGES = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};

static inline CellSpan span_of(Cells cells) { return (CellSpan){cells.at, cells.count}; }

static inline bool comes_before(Cell a, Cell b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }

static inline Edges edges_around(Edges a, Edges b) {
    return (Edges){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                   MAX(a.bottom, b.bottom)};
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

Edges cells_edges(CellSpan cells);
/* The first cell that does not come before (x, y). */
size_t cells_search(CellSpan cells, int64_t x, int64_t y);
/* How many of the first cells are the same in both, once `a` is moved by (dx, dy). */
size_t cells_matching(CellSpan a, int64_t dx, int64_t dy, CellSpan b);
bool cells_append(Work *work, Cells *cells, CellSpan more);
bool cells_append_tree(Work *work, Cells *cells, const Tree *tree, int64_t x, int64_t y);

/* Groups are kept by union-find: leaders[i] is an earlier member of i's group, or else i. */

bool groups_reset(Work *work, Numbers *leaders, size_t count);

static inline uint32_t group_leader(uint32_t *leaders, uint32_t at) {
    while (leaders[at] != at)
        at = leaders[at] = leaders[leaders[at]];
    return at;
}

static inline void groups_join(uint32_t *leaders, uint32_t a, uint32_t b) {
    a = group_leader(leaders, a), b = group_leader(leaders, b);
    leaders[MAX(a, b)] = MIN(a, b);
}

/* Cells are near within `reach` along both axes, and on a hexagonal grid along x - y too. */
typedef struct {
    int64_t reach;
    bool hexagonal;
} Nearness;

/* Joins the near cells among those from `first` to `end`. */
void join_near(Work *work, const Cell *cells, uint32_t *leaders, Nearness near, uint32_t first,
               uint32_t end);
/* Joins the cells of one range, moved by (dx, dy), to the near ones of another, in which near cells
 * must be joined too. */
void join_near_across(Work *work, const Cell *cells, uint32_t *leaders, Nearness near,
                      const uint32_t range[2], int64_t dx, int64_t dy, const uint32_t other[2]);

/* Members by group: those of group g are members[starts[g]] up to members[starts[g + 1]]. */
typedef struct {
    Numbers group_of, starts, members;
    size_t count;
} Groups;

/* Numbers the groups by their first members, and keeps the members in order. */
bool groups_list(Work *work, const uint32_t *leaders, size_t count, Groups *groups);
void groups_free(Work *work, Groups *groups);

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
