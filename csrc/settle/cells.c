#include "settle/cells.h"

Edges cells_edges(CellSpan cells) {
    Edges edges = NO_EDGES;
    for (const Cell *cell = cells.at; cell < cells.at + cells.count; cell++)
        edges = edges_with(edges, cell->x, cell->y);
    return edges;
}

size_t cells_search(CellSpan cells, int64_t x, int64_t y) {
    size_t low = 0, high = cells.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (comes_before(cells.at[middle], (Cell){x, y, 0}))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t cells_matching(CellSpan a, int64_t dx, int64_t dy, CellSpan b) {
    size_t at = 0, count = MIN(a.count, b.count);
    while (at < count && !((a.at[at].x + dx - b.at[at].x) | (a.at[at].y + dy - b.at[at].y) |
                           (a.at[at].state - b.at[at].state)))
        at++;
    return at;
}

bool cells_append(Work *work, Cells *cells, CellSpan more) {
    if (!RESERVE(work, *cells, cells->count + more.count))
        return false;
    for (size_t at = 0; at < more.count; at++)
        cells->at[cells->count++] = more.at[at];
    return true;
}

bool cells_append_tree(Work *work, Cells *cells, const Tree *tree, int64_t x, int64_t y) {
    uint64_t population[2] = {0};
    Status status =
        tree_level(tree) > 62 ? STATUS_TOO_FAR : tree_measure(tree, CELL_COUNT, population);
    if (!status && (population[1] || population[0] >> 31)) /* cells are numbered in 32 bits */
        status = STATUS_OVER_BUDGET;
    if (!status && !RESERVE(work, *cells, cells->count + population[0]))
        return false;
    if (status || (status = tree_list_cells(tree, (int64_t *)(cells->at + cells->count))))
        return work_note(work, status);
    for (size_t end = cells->count + population[0]; cells->count < end; cells->count++)
        cells->at[cells->count].x += x, cells->at[cells->count].y += y;
    return true;
}

static uint32_t row_end(const Cell *cells, uint32_t at, uint32_t end) {
    for (int64_t y = cells[at].y; at < end && cells[at].y == y;)
        at++;
    return at;
}

/* The cells of the other row that are near one cell make at most two chains, as their window is
 * only twice the reach. So it is enough to join the first and the last. */
ALWAYS_INLINE void join_rows(const Cell *cells, uint32_t *leaders, Nearness near, uint32_t at,
                             uint32_t end, int64_t dx, int64_t dy, uint32_t other,
                             uint32_t other_end) {
    int64_t lean = near.hexagonal ? cells[other].y - (cells[at].y + dy) : 0;
    int64_t before = near.reach - MAX(lean, 0), after = near.reach + MIN(lean, 0);
    for (uint32_t last = other; at < end; at++) {
        int64_t x = cells[at].x + dx;
        while (other < other_end && cells[other].x < x - before)
            other++;
        while (last < other_end && cells[last].x <= x + after)
            last++;
        if (other < last) {
            groups_join(leaders, at, other);
            groups_join(leaders, at, last - 1);
        }
    }
}

/* With `only_above`, the two ranges are one, and each row meets those before it. */
ALWAYS_INLINE void join_ranges(Work *work, const Cell *cells, uint32_t *leaders, Nearness near,
                               const uint32_t range[2], int64_t dx, int64_t dy,
                               const uint32_t other[2], bool only_above) {
    for (uint32_t row = range[0], end, top = other[0]; row < range[1]; row = end) {
        end = row_end(cells, row, range[1]);
        int64_t y = cells[row].y + dy;
        while (top < other[1] && cells[top].y < y - near.reach)
            top++;
        uint32_t at = top, stop = only_above ? row : other[1];
        for (uint32_t next; at < stop && cells[at].y <= y + near.reach; at = next) {
            next = row_end(cells, at, stop);
            join_rows(cells, leaders, near, row, end, dx, dy, at, next);
        }
        if (!work_goes_on(work, (end - row) * near.reach + at - top))
            return;
    }
}

void join_near(Work *work, const Cell *cells, uint32_t *leaders, Nearness near, uint32_t first,
               uint32_t end) {
    leaders[first] = first;
    for (uint32_t at = first + 1; at < end; at++) {
        bool beside =
            (cells[at].y == cells[at - 1].y) & (cells[at].x - cells[at - 1].x <= near.reach);
        leaders[at] = beside ? leaders[at - 1] : at;
    }
    const uint32_t range[2] = {first, end};
    join_ranges(work, cells, leaders, near, range, 0, 0, range, true);
}

void join_near_across(Work *work, const Cell *cells, uint32_t *leaders, Nearness near,
                      const uint32_t range[2], int64_t dx, int64_t dy, const uint32_t other[2]) {
    join_ranges(work, cells, leaders, near, range, dx, dy, other, false);
}

bool groups_list(Work *work, const uint32_t *leaders, size_t count, Groups *groups) {
    if (!RESIZE(work, groups->group_of, count) || !RESIZE(work, groups->members, count) ||
        !RESIZE(work, groups->starts, count + 2))
        return false;
    uint32_t *group_of = groups->group_of.at, *starts = groups->starts.at, found = 0;
    memset(starts, 0, (count + 2) * sizeof *starts);
    for (uint32_t at = 0; at < count; at++) {
        group_of[at] = found;
        group_of[at] = group_of[leaders[at]];
        found += leaders[at] == at;
        starts[group_of[at] + 2]++;
    }
    for (uint32_t group = 0; group < found; group++)
        starts[group + 2] += starts[group + 1];
    for (uint32_t at = 0; at < count; at++)
        groups->members.at[starts[group_of[at] + 1]++] = at;
    groups->count = found;
    return true;
}
