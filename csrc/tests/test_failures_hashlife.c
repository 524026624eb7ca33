/* HashLife, with each allocation failed in turn. */
#include "tests/failures.h"

static uint64_t use_hashlife(void) {
    Stepper *stepper;
    Tree *start;
    HashLife *life;
    REMAKE(stepper, life_stepper());
    REMAKE(start, tree_from_soup(60, 60, 1 << 15, 5));
    RETRY(hashlife_new(stepper, start, 150000, &life)); /* small enough to need collecting */
    RETRY_OR_RECOVER(hashlife_grow(life));
    RETRY_OR_RECOVER(hashlife_set_state(life, BIG(3), BIG(4), 1));
    RETRY_OR_RECOVER(hash_fully(life, 400, 1));
    RETRY_OR_RECOVER(hashlife_part_streams(life));
    RETRY_OR_RECOVER(hash_fully(life, 100, 1));
    CHECK(hashlife_steps(life) == 2);
    uint64_t population;
    RETRY(tree_measure(hashlife_tree(life), CELL_COUNT, &population));
    hashlife_free(life), tree_free(start), stepper_free(stepper);
    return population;
}

int main(void) {
    fail_each_allocation("hashlife", use_hashlife);
    return 0;
}
