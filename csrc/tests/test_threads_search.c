/* Threads share a search, and give the finds that one gives alone, in the same order. */
#include "tests/search_support.h"

static uint64_t finds(Goal goal, int width, int height, int threads) {
    Search *search = search_new(&goal, threads, PLENTY);
    uint64_t digest = 0;
    CHECK(search && !search_begin(search, &(Room){.width = width, .height = height}));
    CHECK(!search_fully(search, &digest) && digest);
    search_free(search);
    return digest;
}

int main(void) {
    CHECK(finds(life_goal(2, 0, 0), 5, 6, 3) == finds(life_goal(2, 0, 0), 5, 6, 1));
    CHECK(finds(life_goal(4, 1, 1), 6, 7, 4) == finds(life_goal(4, 1, 1), 6, 7, 1));
    puts("search threads: ok");
    return 0;
}
