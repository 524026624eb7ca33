/* The flat engines, with each allocation failed in turn. */
#include "tests/failures.h"

static Status new_loaded(const Stepper *stepper, const Tree *tree, bool tiled, Flat **flat) {
    Status status = tiled ? tiles_new(stepper, &(Grid){0}, PLENTY, flat)
                          : dense_new(stepper, &(Grid){140, 130, .wraps = true}, PLENTY, flat);
    if (!status && (status = flat_paste_tree(*flat, tree, 0, 0, PASTE_OR)))
        flat_free(*flat);
    return status;
}

static uint64_t use_flat(bool wide, bool tiled) {
    Stepper *stepper;
    Tree *start, *end;
    Flat *flat;
    int64_t origin[2];
    REMAKE(stepper, wide ? wide_stepper() : life_stepper());
    REMAKE(start, tree_from_soup(130, 100, 1 << 15, 3));
    RETRY(new_loaded(stepper, start, tiled, &flat));
    for (int at = 0; at < 4; at++)
        RETRY(flat_set_state(flat, tiled ? -500 * at : at, 9, 1));
    RETRY(step_fully(flat, wide ? 4 : 500, 1));
    REMAKE(end, flat_to_tree(flat, origin));
    uint64_t result = digest(end);
    tree_free(start), tree_free(end), flat_free(flat), stepper_free(stepper);
    return result;
}

static uint64_t use_dense(void) { return use_flat(false, false) + use_flat(true, false); }
static uint64_t use_tiles(void) { return use_flat(false, true) + use_flat(true, true); }

int main(void) {
    fail_each_allocation("dense", use_dense);
    fail_each_allocation("tiles", use_tiles);
    return 0;
}
