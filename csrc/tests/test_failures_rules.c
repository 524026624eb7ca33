/* Compiling and stepping state tables and History, with each allocation failed in turn. */
#include "tests/failures.h"
#include "tests/test_rules.h"

static RandomTable table;
static Stepper *(*make_stepper)(const RandomTable *);

static uint64_t step_soup(const Stepper *stepper) {
    Tree *start;
    HashLife *life;
    REMAKE(start, tree_from_soup(20, 20, 1 << 15, 3));
    RETRY(hashlife_new(stepper, start, PLENTY, &life));
    RETRY_OR_RECOVER(hash_fully(life, 19, 1));
    uint64_t result = digest(hashlife_tree(life));
    hashlife_free(life), tree_free(start);
    return result;
}

static uint64_t use_table(void) {
    Stepper *stepper;
    REMAKE(stepper, make_stepper(&table));
    uint64_t result = step_soup(stepper);
    stepper_free(stepper);
    return result;
}

static uint64_t use_history(void) {
    Stepper *base, *stepper;
    uint8_t life[64];
    counting_table(life, 0757, 1 << 3, 1 << 2 | 1 << 3);
    REMAKE(base, life_stepper());
    REMAKE(stepper, stepper_from_marked(base, 7, SHAPE_MOORE, life));
    uint64_t result = step_soup(stepper);
    stepper_free(stepper), stepper_free(base);
    return result;
}

int main(void) {
    for (int permute = 0; permute < 2; permute++) {
        do
            choose_table(&table, 5);
        while (table.permute != permute || table.place_count > 5);
        make_stepper = table_stepper;
        fail_each_allocation("state table", use_table);
        make_stepper = list_stepper;
        if (!permute)
            fail_each_allocation("list of transitions", use_table);
    }
    fail_each_allocation("History", use_history);
    return 0;
}
