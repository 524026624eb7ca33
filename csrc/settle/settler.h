/* The state of a settler, which its files share. */
#pragma once
#include "settle/separate.h"

enum { STEADY_PERIODS = 64 };

/* The field's signature at each review: when it repeats, the pattern may have settled. */
typedef struct {
    uint32_t recent[STEADY_PERIODS];  /* the latest first */
    uint32_t matches[STEADY_PERIODS]; /* how many in a row equal the one index + 1 before */
} Steadiness;

/* How the run of one pattern stands. */
typedef struct {
    bool loaded; /* whether the field holds it */
    Steadiness steadiness;
    Thoroughness due;      /* an examination to be made; none if its period is 0 */
    int examinations;      /* that did not end the run */
    uint64_t trials;       /* that they made */
    uint64_t not_before;   /* the generation of the next */
    uint64_t next_routine; /* of one that is made even with no sign of settling */
} Progress;

struct Settler {
    Work work;
    Shapes shapes;
    Separator separator;
    Field field;
    Progress progress;
    SettleReport report;
    Cells start, present, earlier;

    /* Results */
    LIST(char) code, candidate;
    LIST(uint64_t) code_cells;
    LIST(AshShape *) fate_shapes;
    LIST(ShapeCount) counts;
    Numbers unsettled;
};

/* Starts on the cells in `start`. */
void settler_restart(Settler *settler);
/* As settler_run, but for the population. False on a failure or a pause. */
bool settle(Settler *settler, SettleLimits limits);
