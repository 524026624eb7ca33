/* Finding, with each allocation failed in turn. */
#include "tests/failures.h"

static uint64_t use_find(void) {
    Tree *whole, *part, *found;
    int64_t origin[2], cells[] = {0, 0, 1, 63, 63, 1};
    uint64_t seen[8] = {0}, count[1];
    REMAKE(whole, tree_from_soup(600, 500, 1 << 16, 7));
    REMAKE(part, tree_from_cells(cells, 2, origin));
    REMAKE(found, tree_find(whole, part, part));
    RETRY(tree_measure(found, CELL_COUNT, count));
    CHECK(count[0] == (600 - 63) * (500 - 63));
    RETRY(tree_neighborhoods(whole, seen));
    CHECK(seen[7] >> 63);
    uint64_t result = digest(found) + pool_hash(seen, sizeof seen);
    tree_free(whole), tree_free(part), tree_free(found);
    return result;
}

int main(void) {
    fail_each_allocation("find", use_find);
    return 0;
}
