/* Gliders that are flown by arithmetic, as tiles and the settler do while nothing is near them. */
#pragma once
#include "kernel/stepper.h"

enum { GLIDER_SIDE = 3, NEAREST_PASS = 8 /* between the corners of two */ };

typedef struct {
    const GliderForm *forms; /* its heading's four */
    int64_t x, y;            /* of the first form's box, at generation `since` */
    uint64_t since;
} Glider;

/* Where a glider's box is at one generation, and its cells as a GliderForm has them. */
typedef struct {
    int64_t x, y;
    int cells;
} Pose;

static inline Pose pose_at(const Glider *glider, uint64_t generation) {
    int64_t age = generation - glider->since, cycles = age >> 2;
    GliderForm form = glider->forms[age & 3];
    return (Pose){glider->x + cycles * form.dx + form.x, glider->y + cycles * form.dy + form.y,
                  form.cells};
}

/* Finds the glider that has this pose at that generation, if its cells are one. */
static inline bool glider_in(const Stepper *stepper, Pose pose, uint64_t generation,
                             Glider *found) {
    for (const GliderForm *form = stepper->glider; form < stepper->glider + GLIDER_FORMS; form++)
        if (form->cells == pose.cells) {
            int phase = (form - stepper->glider) % GLIDER_PERIOD;
            *found = (Glider){form - phase, pose.x - form->x, pose.y - form->y, generation - phase};
            return true;
        }
    return false;
}

/* Limits a span of cycles to those in which `gap + closing * cycles` is within NEAREST_PASS. */
static inline void while_near(int64_t gap, int closing, int64_t cycles[2]) {
    int64_t ahead = closing > 0 ? -gap : gap;
    if (closing)
        cycles[0] = MAX(cycles[0], (ahead - NEAREST_PASS) >> 1),
        cycles[1] = MIN(cycles[1], (ahead + NEAREST_PASS + 1) >> 1);
    else if (MAX(gap, -gap) > NEAREST_PASS)
        cycles[1] = -1;
}

/* Whether two gliders may ever come near enough to affect each other. */
static inline bool gliders_may_meet(const Glider *one, const Glider *other, uint64_t generation) {
    Pose pose = pose_at(one, generation), its = pose_at(other, generation);
    int64_t cycles[2] = {0, INT64_MAX};
    while_near(its.x - pose.x, other->forms->dx - one->forms->dx, cycles);
    while_near(its.y - pose.y, other->forms->dy - one->forms->dy, cycles);
    return cycles[0] <= cycles[1];
}
