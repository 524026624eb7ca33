/* Gliders that are flown by arithmetic, as tiles and the settler do while nothing is near them. */
#pragma once
#include "kernel/stepper.h"

enum { GLIDER_SIDE = 3, NEAREST_PASS = 4 /* between the tracks of two */ };

typedef struct {
    const GliderForm *forms; /* its heading's four */
    int64_t x, y;            /* of the first form's box, at generation `since` */
    uint64_t since;
} Glider;

/* Where a glider's box is at one generation, and its cells as a GliderForm has them. */
typedef struct {
    int64_t x, y;
    uint64_t cells;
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

static inline Edges pose_edges(Pose pose) {
    return (Edges){pose.x, pose.y, pose.x + GLIDER_SIDE - 1, pose.y + GLIDER_SIDE - 1};
}

/* Its own box moves in jerks, so the one that glides is larger. */
static inline Track glider_track(const Glider *glider, uint64_t generation) {
    return (Track){edges_grown(pose_edges(pose_at(glider, generation)), 1), glider->forms->dx,
                   glider->forms->dy, GLIDER_PERIOD};
}

/* Whether two gliders may ever come near enough to affect each other. */
static inline bool gliders_may_meet(const Glider *one, const Glider *other, uint64_t generation) {
    Track track = glider_track(one, generation), its = glider_track(other, generation);
    return parting_time(&track, &its, NEAREST_PASS) != NEVER_NEAR;
}
