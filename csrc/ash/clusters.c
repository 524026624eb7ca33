/* Grouping the cells of two successive generations by union-find. */
#include "engines/flat.h"
#include <stdlib.h>

enum { BEFORE = 1, NOW = 2 };

typedef struct {
    int64_t x, y;
    uint32_t leader; /* an earlier cell of its group, or itself */
    uint8_t phases;  /* BEFORE, NOW or both */
    uint8_t state;   /* now */
} Cell;

typedef struct {
    Cell *cells;
    size_t count;
    int phase, range, crowd;
} Cells;

static void collect(void *context, const Block *block) {
    Cells *all = context;
    for (int y = 0; y < block->height; y++)
        for (uint64_t left = block_occupied(block, y); left; left &= left - 1) {
            int x = __builtin_ctzll(left);
            all->cells[all->count++] =
                (Cell){block->x + x, block->y + y, 0, all->phase,
                       planes_state(block->rows + y, block->plane_stride, block->planes, x)};
        }
}

static Status collect_phase(Flat *flat, Cells *all, int phase) {
    Cell *cells = realloc(all->cells, (all->count + flat_population(flat) + 1) * sizeof *cells);
    if (!cells)
        return STATUS_NO_MEMORY;
    all->cells = cells, all->phase = phase;
    flat->methods->scan(flat, EVERYWHERE, collect, all);
    return STATUS_OK;
}

static int reading_order(const void *first, const void *second) {
    const Cell *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

/* Sorts the cells, and makes one of those that are there in both generations. */
static void sort_and_merge(Cells *all) {
    Cell *cells = all->cells;
    size_t kept = 0;
    qsort(cells, all->count, sizeof *cells, reading_order);
    for (size_t at = 0; at < all->count; at++) {
        if (kept && !reading_order(&cells[kept - 1], &cells[at])) {
            cells[kept - 1].phases = BEFORE | NOW;
            cells[kept - 1].state = cells[cells[at].phases == NOW ? at : kept - 1].state;
        } else {
            cells[kept] = cells[at];
            cells[kept].leader = kept;
            kept++;
        }
    }
    all->count = kept;
}

static uint32_t leader_of(Cell *cells, uint32_t at) {
    while (cells[at].leader != at)
        at = cells[at].leader = cells[cells[at].leader].leader;
    return at;
}

/* Whether a place next to cell `near` has a crowd around it in either of some generations. */
static bool has_crowd(const Cells *all, size_t near, int phases, int64_t x, int64_t y) {
    const Cell *cells = all->cells;
    int before = 0, now = 0;
    while (near && cells[near - 1].y >= y - 1)
        near--;
    for (; near < all->count && cells[near].y <= y + 1; near++)
        if (cells[near].y >= y - 1 && llabs(cells[near].x - x) <= 1) {
            before += (cells[near].phases & phases & BEFORE) != 0;
            now += (cells[near].phases & phases & NOW) != 0;
        }
    return MAX(before, now) >= all->crowd;
}

/* Whether two cells that do not touch are both next to a place crowded enough for it to matter. */
static bool share_a_crowd(const Cells *all, size_t first, size_t second) {
    Cell a = all->cells[first], b = all->cells[second];
    if (!(a.phases & b.phases))
        return false;
    if (all->range > 1)
        return true;
    for (int64_t y = MAX(a.y, b.y) - 1; y <= MIN(a.y, b.y) + 1; y++)
        for (int64_t x = MAX(a.x, b.x) - 1; x <= MIN(a.x, b.x) + 1; x++)
            if (has_crowd(all, first, a.phases & b.phases, x, y))
                return true;
    return false;
}

/* Joins cells within the rule's range or, `across_gaps`, those within twice that which interact. */
static void join(const Cells *all, bool across_gaps) {
    Cell *cells = all->cells;
    int reach = across_gaps ? 2 * all->range : all->range;
    for (size_t at = 0; at < all->count; at++)
        for (size_t other = at; other-- && cells[other].y >= cells[at].y - reach;) {
            if (llabs(cells[other].x - cells[at].x) > reach)
                continue;
            uint32_t mine = leader_of(cells, at), theirs = leader_of(cells, other);
            if (mine != theirs && (!across_gaps || share_a_crowd(all, at, other)))
                cells[MAX(mine, theirs)].leader = MIN(mine, theirs);
        }
}

/* Lists the present cells by group. A group that has none is left empty. */
static Status list_groups(const Cells *all, Clusters *clusters) {
    Cell *cells = all->cells;
    size_t most = all->count + 1, count = 0;
    *clusters = (Clusters){0, malloc(2 * most * sizeof(int64_t)), calloc(most, sizeof(size_t)),
                           malloc(3 * most * sizeof(int32_t))};
    if (!clusters->corners || !clusters->ends || !clusters->cells)
        return STATUS_NO_MEMORY;
    int64_t *corners = clusters->corners;
    for (size_t at = 0; at < all->count; at++) { /* from here on, `leader` is the group's number */
        Cell *cell = &cells[at];
        if (cell->leader == at)
            corners[2 * count] = corners[2 * count + 1] = INT64_MAX;
        uint32_t group = cell->leader = cell->leader == at ? count++ : cells[cell->leader].leader;
        if (cell->phases & NOW) {
            corners[2 * group] = MIN(corners[2 * group], cell->x);
            corners[2 * group + 1] = MIN(corners[2 * group + 1], cell->y);
            clusters->ends[group]++;
        }
    }
    for (size_t group = 0, start = 0; group < count; group++) {
        size_t size = clusters->ends[group];
        clusters->ends[group] = start;
        start += size * sizeof(int32_t[3]);
    }
    for (const Cell *cell = cells; cell < cells + all->count; cell++)
        if (cell->phases & NOW) {
            const int64_t *corner = corners + 2 * cell->leader;
            int32_t entry[3] = {cell->x - corner[0], cell->y - corner[1], cell->state};
            memcpy((char *)clusters->cells + clusters->ends[cell->leader], entry, sizeof entry);
            clusters->ends[cell->leader] += sizeof entry;
        }
    clusters->count = count;
    return STATUS_OK;
}

Status ash_cluster(Flat *flat, int crowd, Clusters *clusters) {
    Cells all = {.range = flat->stepper->range, .crowd = crowd};
    Status status = collect_phase(flat, &all, BEFORE);
    for (uint64_t start = flat->generation; status <= STATUS_PAUSED && flat->generation == start;)
        status = flat_step(flat, 1, 1, 1);
    if (!status && !(status = collect_phase(flat, &all, NOW))) {
        sort_and_merge(&all);
        join(&all, false);
        join(&all, true);
        status = list_groups(&all, clusters);
    }
    free(all.cells);
    return status;
}

void ash_free_clusters(Clusters *clusters) {
    free(clusters->corners);
    free(clusters->ends);
    free(clusters->cells);
}
