/* HashLife gives the same cells on any number of threads. */
#include "tests/support.h"

static uint64_t hashed_fingerprint(int threads, uint64_t budget) {
    Tree *soup = tree_from_soup(150, 150, 1 << 15, 2);
    Stepper *stepper = life_stepper();
    HashLife *life;
    uint64_t fingerprint;
    CHECK(!hashlife_new(stepper, soup, budget, &life));
    CHECK(!hash_fully(life, 777, threads) && !hash_fully(life, 1024, threads));
    CHECK(!tree_fingerprint(hashlife_tree(life), &fingerprint));
    hashlife_free(life), stepper_free(stepper), tree_free(soup);
    return fingerprint;
}

int main(void) {
    uint64_t alone = hashed_fingerprint(1, PLENTY);
    CHECK(hashed_fingerprint(4, PLENTY) == alone);
    CHECK(hashed_fingerprint(3, 300000) == alone); /* small enough to need collecting */
    puts("hashlife threads: ok");
    return 0;
}
