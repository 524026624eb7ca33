/* Stepping rows under any rule of range 1. */
#include "kernel/states.h"
#include "kernel/stepper.h"

const RowRoutines *row_routines(const Stepper *stepper) {
    return &stepper->kernel->circuits[stepper->circuit].rows;
}

int neighbor_planes(const Stepper *stepper) {
    return stepper->method == METHOD_STATES ? stepper->planes : 1;
}

void rows_step(const Stepper *stepper, const RowLayout *layout, const uint64_t *from, uint64_t *to,
               int64_t rows) {
    if (stepper->method == METHOD_CIRCUIT) {
        stepper->run.rows.step(stepper, layout, from, to, rows);
        return;
    }
    int lanes = stepper->kernel->lanes;
    for (int64_t at = 0; at < layout->vectors * lanes; at++)
        states_step(stepper,
                    (Strip){from + at, to + at, layout->pitch, layout->plane_stride, lanes, rows});
    for (int plane = 0; plane < stepper->planes; plane++)
        seal_rows(to + plane * layout->plane_stride, layout, lanes, rows);
}
