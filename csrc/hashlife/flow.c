#include "hashlife/flow.h"

enum { SIDE = 2 * LEAF_SIDE };

static const struct {
    int dx, dy;         /* of the front heading, in TRACED generations */
    int lane_x, lane_y; /* a cell's lane is x * lane_x + y * lane_y, plus a constant */
    int reach;          /* cells this many lanes apart may share a neighbour */
} axes[AXES] = {{1, 1, 1, -1, 4}, {-1, 1, 1, 1, 4}, {0, 2, 1, 0, 2}, {2, 0, 0, 1, 2}};

/* The columns of a row that the square decides, that many generations on. */
static uint32_t decided(int generation) { return UINT32_MAX << 2 * generation >> generation; }

/* Marks where generation TRACED is not generation 0 moved with that heading. */
static uint32_t find_strays(const SquareTrace *trace, int heading, uint32_t strays[SIDE]) {
    int sign = heading % 2 ? -1 : 1, dx = sign * axes[heading / 2].dx,
        dy = sign * axes[heading / 2].dy;
    uint32_t any = 0;
    for (int y = TRACED; y < SIDE - TRACED; y++) {
        uint32_t moved = trace->rows[0][y - dy] << MAX(dx, 0) >> MAX(-dx, 0);
        any |= strays[y] = (trace->rows[TRACED][y] ^ moved) & decided(TRACED);
    }
    return any;
}

/* The cells of row y that are within two of a marked one. */
static uint32_t near_marks(const uint32_t *rows, int y) {
    uint32_t column = rows[y - 2] | rows[y - 1] | rows[y] | rows[y + 1] | rows[y + 2];
    return column | column << 1 | column >> 1 | column << 2 | column >> 2;
}

void find_back_region(const Stepper *stepper, const LeafRow *const leaves[4], LeafRow *region) {
    enum { MARGIN = LEAF_SIDE / 2 };
    SquareTrace trace;
    stepper->run.leaves.trace(stepper, leaves, &trace);
    uint32_t strays[SIDE], back[SIDE] = {0};
#pragma GCC unroll 4
    for (int axis = 0; axis < AXES; axis++) {
        find_strays(&trace, 2 * axis + 1, strays);
        for (int y = MARGIN - 2; y < SIDE - MARGIN + 2; y++)
            back[y] |= trace.rows[TRACED][y] & decided(TRACED + 2) & ~near_marks(strays, y);
    }
    for (int y = 0; y < LEAF_SIDE; y++)
        region[y] = near_marks(back, MARGIN + y) >> MARGIN;
}

static Lanes traced_lanes(const SquareTrace *trace, int axis) {
    uint64_t used = 0;
    for (int generation = 0; generation < TRACED; generation++)
        for (int y = generation; y < SIDE - generation; y++) {
            uint64_t row = trace->rows[generation][y] & decided(generation);
            int lane_y = axes[axis].lane_y, shift = lane_y < 0 ? SIDE - 1 - y : lane_y * y;
            used |= (axes[axis].lane_x ? row : row != 0) << shift;
        }
    return used ? (Lanes){used, __builtin_ctzll(used), bit_length(used) - 1} : (Lanes){0};
}

Flow square_flow(const Stepper *stepper, const LeafRow *const leaves[4]) {
    SquareTrace trace;
    stepper->run.leaves.trace(stepper, leaves, &trace);
    Flow flow = {0};
    uint32_t strays[SIDE];
#pragma GCC unroll 8
    for (int heading = 0; heading < 2 * AXES; heading++)
        flow.barred |= !!find_strays(&trace, heading, strays) << heading;
    for (int axis = 0; axis < AXES; axis++)
        if (flow_headings(&flow) >> 2 * axis & 3)
            flow.lanes[axis] = traced_lanes(&trace, axis);
    return flow;
}

static uint64_t rotated(uint64_t bits, uint64_t distance) {
    return bits << distance % 64 | bits >> -distance % 64;
}

void flow_add(Flow *whole, const Flow *part, int64_t x, int64_t y) {
    whole->barred |= part->barred;
    for (int axis = 0; axis < AXES; axis++) {
        Lanes *all = &whole->lanes[axis], own = part->lanes[axis];
        int64_t shift = x * axes[axis].lane_x + y * axes[axis].lane_y;
        if (!(flow_headings(whole) >> 2 * axis & 3)) {
            *all = (Lanes){0}; /* so that more flows are equal */
        } else if (own.used) {
            all->first = all->used ? MIN(all->first, own.first + shift) : own.first + shift;
            all->last = all->used ? MAX(all->last, own.last + shift) : own.last + shift;
            all->used |= rotated(own.used, shift);
        }
    }
}

static bool lanes_are_apart(Lanes a, Lanes b, int reach) {
    uint64_t near = 0;
    for (int distance = -reach; distance <= reach; distance++)
        near |= rotated(a.used, distance);
    return !(near & b.used) || a.last + reach < b.first || b.last + reach < a.first;
}

bool flows_pass(const Flow *front, const Flow *back) {
    int opposed = flow_headings(front) & flow_headings(back) >> 1;
    for (int axis = 0; axis < AXES; axis++)
        if (opposed >> 2 * axis & 1 &&
            lanes_are_apart(front->lanes[axis], back->lanes[axis], axes[axis].reach))
            return true;
    return false;
}
