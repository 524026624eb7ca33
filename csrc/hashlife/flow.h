/* Flows: squares whose cells do nothing but travel, as gliders or standard spaceships do.
 *
 * A square flows with a heading if, wherever its own cells decide the future, generation 4 is
 * generation 0 moved that way. The same then holds for every later generation. Its cells never
 * leave the lanes, lines along the heading, that they visit in generations 0 to 3. So two squares
 * that flow along one axis, in lanes far enough apart, can be laid over each other and never
 * interact. */
#pragma once
#include "kernel/stepper.h"

/* Heading 2 * axis is for the front layer, and the next, its opposite, for the back. */
enum { AXES = 4, ALL_HEADINGS = 0xff, MOST_BANDS = 15, MAX_FLOW_LEVEL = 56 };

/* A run of lanes. Those of each axis are numbered about a middle of their own, 2^60 * axis. */
typedef struct {
    int64_t first, last;
} Band;

/* All zeros for an empty square. */
typedef struct {
    uint32_t barred; /* a bit for each heading that the square does not flow with */
    uint32_t band_count;
    Band bands[MOST_BANDS + 1]; /* in order; they cover the lanes used on each axis not barred */
} Flow;

static inline int flow_headings(const Flow *flow) { return ~flow->barred & ALL_HEADINGS; }

/* Of four leaves, under a circuit of one plane. */
Flow square_flow(const Stepper *stepper, const LeafRow *const leaves[4]);
/* A bit for an axis along which each cell could have come, from one side or the other; or 0. */
int two_way_axes(const Stepper *stepper, const LeafRow *const leaves[4]);
/* Marks the part of their middle where, for the next few generations, any cells seem to belong to
 * something with a back heading along one of those axes. */
void find_back_region(const Stepper *stepper, const LeafRow *const leaves[4], int parted_axes,
                      LeafRow *region);
/* Adds a part whose corner is at (x, y). The parts must overlap by 8 cells for the whole to flow.
 */
void flow_add(Flow *whole, const Flow *part, int64_t x, int64_t y);
/* Whether they have opposite headings and cannot meet. */
bool flows_pass(const Flow *front, const Flow *back);
