/* A cheap first sign that a pattern has settled: its population repeats. */
#include "base/system.h"
#include "engines/flat.h"

enum { LEAST_MATCHES = 2 };

static void record(Steadiness *steadiness, uint64_t population) {
    uint32_t latest = population + 1, ready = 0; /* 0 is no sample */
    for (uint32_t at = 0; at < STEADY_PERIODS; at++) {
        steadiness->matches[at] =
            steadiness->recent[at] == latest ? steadiness->matches[at] + 1 : 0;
        ready |= steadiness->matches[at] >= at + LEAST_MATCHES;
    }
    memmove(steadiness->recent + 1, steadiness->recent, (STEADY_PERIODS - 1) * sizeof latest);
    steadiness->recent[0] = latest;
    for (uint32_t at = 0; ready && !steadiness->period; at++)
        if (steadiness->matches[at] >= at + LEAST_MATCHES)
            steadiness->period = (at + 1) * STEADY_STRIDE;
}

Status ash_await_steady(Flat *flat, Steadiness *steadiness, uint64_t end, uint64_t most_cells,
                        double seconds) {
    Slice slice;
    slice_begin(&slice, 1, seconds);
    while (flat->generation < end && !steadiness->period) {
        Status status =
            flat->methods->step(flat, STEADY_STRIDE - flat->generation % STEADY_STRIDE, &slice);
        if (status)
            return status;
        if (flat->generation % STEADY_STRIDE == 0) {
            uint64_t population = flat_population(flat);
            if (population > most_cells)
                break;
            record(steadiness, population);
        }
        if (flat->activity > 1 << 16 || flat->generation % 1024 == 0) /* the clock costs too */
            if (seconds_now() > slice.deadline)
                return STATUS_PAUSED;
    }
    return STATUS_OK;
}
