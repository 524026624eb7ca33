/* Lists of cells in reading order, and the one way of grouping them. */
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

static inline CellSpan span_of(Cells cells) { return (CellSpan){cells.at, cells.count}; }

static inline bool comes_before(Cell a, Cell b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }

Edges cells_edges(CellSpan cells);
/* The first cell that does not come before (x, y). */
size_t cells_search(CellSpan cells, int64_t x, int64_t y);
/* How many of the first cells are the same in both, once `a` is moved by (dx, dy). */
size_t cells_matching(CellSpan a, int64_t dx, int64_t dy, CellSpan b);
bool cells_append(Work *work, Cells *cells, CellSpan more);
bool cells_append_tree(Work *work, Cells *cells, const Tree *tree, int64_t x, int64_t y);

/* Groups are kept by union-find: leaders[i] is an earlier member of i's group, or else i. */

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

/* Starts the groups of the cells from `first` to `end`, by joining those that are near. */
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
