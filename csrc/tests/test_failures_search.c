/* Searching, with each allocation failed in turn. */
#include "tests/failures.h"
#include "tests/search_support.h"

static uint64_t use_search(void) {
    Goal goal = life_goal(2, 0, 0);
    const int given[] = {1, 1, 1, 9, 9, 0};
    const Room rooms[] = {
        {.width = 4, .height = 5},
        {.width = 6, .height = 6, .symmetry_count = 1, .symmetries = {{0, 1, 1, 0}}},
        {.width = 4, .height = 4, .given_count = 2, .given = given}};
    Search *search;
    uint64_t result = 0;
    REMAKE(search, search_new(&goal, 1, 0));
    for (int at = 0; at < 3; at++) {
        uint64_t before = result;
        RETRY(search_begin(search, &rooms[at]));
        RETRY(search_fully(search, &result));
        CHECK(result != before);
    }
    search_free(search);
    return result;
}

/* It does without a larger table of dead ends, so that failure is not reported. */
static uint64_t use_long_search(void) {
    Goal goal = life_goal(1, 0, 0);
    Search *search;
    uint64_t result = 0;
    long failing = doomed;
    doomed = 0;
    CHECK(search = search_new(&goal, 1, PLENTY));
    CHECK(!search_begin(search, &(Room){.width = 6, .height = 8}));
    allocations = 0, doomed = failing;
    RETRY(search_fully(search, &result));
    search_free(search);
    return result;
}

int main(void) {
    fail_each_allocation("search", use_search);
    doomed = 0;
    uint64_t expected = use_long_search();
    for (long count = allocations; doomed++ < count;)
        CHECK(use_long_search() == expected);
    return 0;
}
