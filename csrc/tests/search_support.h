/* What the tests of the search share. */
#include "tests/support.h"

/* Life, with two of its symmetries. */
static inline Goal life_goal(int period, int dx, int dy) {
    Goal goal = {.period = period,
                 .dx = dx,
                 .dy = dy,
                 .max_population = SEARCH_MAX_CELLS,
                 .symmetry_count = 2,
                 .symmetries = {{1, 0, 0, 1}, {-1, 0, 0, 1}}};
    counting_table(goal.tables[0], 0757, 1 << 3, 1 << 2 | 1 << 3);
    return goal;
}

/* Runs to the end of the box, or to a failure. `digest` takes in all the finds, in order. */
static inline Status search_fully(Search *search, uint64_t *digest) {
    Status status = STATUS_PAUSED;
    for (size_t words; status == STATUS_PAUSED;) {
        status = search_run(search, 0.001);
        const int64_t *finds = search_take(search, &words);
        for (size_t at = 0; at < words; at++)
            *digest = scramble(*digest + finds[at]);
        CHECK(search_progress(search) >= 0 && search_progress(search) <= 1);
    }
    return status;
}
