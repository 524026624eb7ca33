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

void find_back_region(const Stepper *stepper, const LeafRow *const leaves[4], int parted_axes,
                      LeafRow *region) {
    enum { MARGIN = LEAF_SIDE / 2 };
    SquareTrace trace;
    stepper->run.trace(stepper, leaves, &trace);
    uint32_t strays[SIDE], back[SIDE] = {0};
#pragma GCC unroll 4
    for (int axis = 0; axis < AXES; axis++) {
        if (!(parted_axes >> axis & 1))
            continue;
        find_strays(&trace, 2 * axis + 1, strays);
        for (int y = MARGIN - 2; y < SIDE - MARGIN + 2; y++)
            back[y] |= trace.rows[TRACED][y] & decided(TRACED + 2) & ~near_marks(strays, y);
    }
    for (int y = 0; y < LEAF_SIDE; y++)
        region[y] = near_marks(back, MARGIN + y) >> MARGIN;
}

int two_way_axes(const Stepper *stepper, const LeafRow *const leaves[4]) {
    SquareTrace trace;
    stepper->run.trace(stepper, leaves, &trace);
    for (int axis = 0; axis < AXES; axis++) {
        uint32_t front[SIDE], back[SIDE], unexplained = 0, cells = 0;
        find_strays(&trace, 2 * axis, front), find_strays(&trace, 2 * axis + 1, back);
        for (int y = TRACED; y < SIDE - TRACED; y++) {
            unexplained |= trace.rows[TRACED][y] & front[y] & back[y];
            cells |= trace.rows[TRACED][y] & decided(TRACED);
        }
        if (cells && !unexplained)
            return 1 << axis;
    }
    return 0;
}

static int axis_of(Band band) { return (band.first + ((int64_t)1 << 59)) >> 60; }

static bool flows_along(const Flow *flow, int axis) { return flow_headings(flow) >> 2 * axis & 3; }

static void remove_band(Flow *flow, int at) {
    memmove(&flow->bands[at], &flow->bands[at + 1], (--flow->band_count - at) * sizeof(Band));
    flow->bands[flow->band_count] = (Band){0};
}

/* Joins bands that nothing could pass between, and the nearest two if there are too many. */
static void add_band(Flow *flow, Band band) {
    Band *bands = flow->bands;
    int at = flow->band_count++;
    for (; at && bands[at - 1].first > band.first; at--)
        bands[at] = bands[at - 1];
    bands[at] = band;
    while (flow->band_count > 1) {
        int64_t least = INT64_MAX;
        for (uint32_t i = 0; i + 1 < flow->band_count; i++)
            if (bands[i + 1].first - bands[i].last < least)
                least = bands[i + 1].first - bands[i].last, at = i;
        if (least > 2 * axes[axis_of(bands[at])].reach && flow->band_count <= MOST_BANDS)
            break;
        bands[at].last = MAX(bands[at].last, bands[at + 1].last);
        remove_band(flow, at + 1);
    }
}

static void add_traced_lanes(Flow *flow, const SquareTrace *trace, int axis) {
    uint64_t used = 0;
    for (int generation = 0; generation < TRACED; generation++)
        for (int y = generation; y < SIDE - generation; y++) {
            uint64_t row = trace->rows[generation][y] & decided(generation);
            int lane_y = axes[axis].lane_y, shift = lane_y < 0 ? SIDE - 1 - y : lane_y * y;
            used |= (axes[axis].lane_x ? row : row != 0) << shift;
        }
    for (int64_t middle = (int64_t)axis << 60; used;) {
        int first = __builtin_ctzll(used), length = __builtin_ctzll(~(used >> first));
        add_band(flow, (Band){middle + first, middle + first + length - 1});
        used &= ~low_bits(first + length);
    }
}

Flow square_flow(const Stepper *stepper, const LeafRow *const leaves[4]) {
    SquareTrace trace;
    stepper->run.trace(stepper, leaves, &trace);
    Flow flow = {0};
    uint32_t strays[SIDE];
#pragma GCC unroll 8
    for (int heading = 0; heading < 2 * AXES; heading++)
        flow.barred |= !!find_strays(&trace, heading, strays) << heading;
    for (int axis = 0; axis < AXES; axis++)
        if (flows_along(&flow, axis))
            add_traced_lanes(&flow, &trace, axis);
    return flow;
}

void flow_add(Flow *whole, const Flow *part, int64_t x, int64_t y) {
    whole->barred |= part->barred;
    for (int at = whole->band_count; at--;)
        if (!flows_along(whole, axis_of(whole->bands[at])))
            remove_band(whole, at);
    for (const Band *band = part->bands; band < part->bands + part->band_count; band++) {
        int axis = axis_of(*band);
        int64_t shift = x * axes[axis].lane_x + y * axes[axis].lane_y;
        if (flows_along(whole, axis))
            add_band(whole, (Band){band->first + shift, band->last + shift});
    }
}

bool flows_pass(const Flow *front, const Flow *back) {
    int opposed = flow_headings(front) & flow_headings(back) >> 1 & 0x55;
    for (uint32_t i = 0, j = 0; opposed && i < front->band_count && j < back->band_count;) {
        Band a = front->bands[i], b = back->bands[j];
        int axis = axis_of(a), reach = axes[axis].reach;
        if (a.first <= b.last + reach && b.first <= a.last + reach)
            opposed &= ~(1 << 2 * axis);
        a.last < b.last ? i++ : j++;
    }
    return opposed;
}
