/* Threads share a state table, and get the cells that one gets alone. */
#include "tests/test_rules.h"

static uint64_t stepped_fingerprint(const Stepper *stepper, int threads) {
    Tree *soup = tree_from_soup(200, 200, 1 << 15, 2);
    HashLife *life;
    Flat *flat;
    uint64_t fingerprint;
    CHECK(!hashlife_new(stepper, soup, PLENTY, &life) && !hash_fully(life, 40, threads));
    CHECK(!tree_fingerprint(hashlife_tree(life), &fingerprint));
    CHECK(!tiles_new(stepper, &(Grid){0}, PLENTY, &flat) &&
          !flat_paste_tree(flat, soup, 0, 0, PASTE_OR));
    CHECK(!step_fully(flat, 40, threads));
    fingerprint += flat_fingerprint(flat, true);
    hashlife_free(life), flat_free(flat), tree_free(soup);
    return fingerprint;
}

int main(void) {
    RandomTable table;
    choose_table(&table, 5);
    Stepper *stepper = table_stepper(&table);
    CHECK(stepper && stepped_fingerprint(stepper, 4) == stepped_fingerprint(stepper, 1));
    stepper_free(stepper);
    puts("state table threads: ok");
    return 0;
}
