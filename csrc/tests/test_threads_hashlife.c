/* HashLife gives the same cells on any number of threads, with streams parted or not. */
#include "tests/support.h"

static uint64_t hashed_fingerprint(int threads, uint64_t budget, bool streams) {
    Tree *soup = tree_from_soup(100, 100, 1 << 15, 2);
    Stepper *stepper = life_stepper();
    HashLife *life;
    uint64_t fingerprint;
    CHECK(!hashlife_new(stepper, soup, budget, &life));
    CHECK(!streams || !hashlife_part_streams(life));
    CHECK(!hash_fully(life, 377, threads) && !hash_fully(life, 512, threads));
    CHECK(!tree_fingerprint(hashlife_tree(life), &fingerprint));
    hashlife_free(life), stepper_free(stepper), tree_free(soup);
    return fingerprint;
}

int main(void) {
    uint64_t alone = hashed_fingerprint(1, PLENTY, false);
    for (int streams = 0; streams < 2; streams++) {
        CHECK(hashed_fingerprint(4, PLENTY, streams) == alone);
        CHECK(hashed_fingerprint(3, 500000, streams) == alone); /* this needs collecting */
    }
    puts("hashlife threads: ok");
    return 0;
}
