/* The settling engine beside the tiles engine, on every kernel and circuit, and through pauses. */
#include "tests/support.h"

static uint64_t movable_digest(Tree *tree) {
    uint64_t population[2];
    CHECK(tree && !tree_measure(tree, CELL_COUNT, population));
    int64_t *cells = malloc(3 * sizeof *cells * population[0] + 1);
    CHECK(cells && !tree_list_cells(tree, cells));
    uint64_t digest = 0;
    for (uint64_t at = 0; at < 3 * population[0]; at++)
        digest = digest * 1000003 + cells[at] - cells[at % 3];
    free(cells), tree_free(tree);
    return digest;
}

static void compare(const Stepper *stepper, Settler *settler, int side, uint64_t seed,
                    uint64_t end) {
    const SettleReport *report = settler_report(settler);
    Tree *start = tree_from_soup(side, side, 1 << 15, seed), *ours;
    Flat *tiles;
    Status status;
    int64_t origin[2];
    uint64_t populations[3];
    settler_begin(settler, 1, PLENTY, 0);
    CHECK(!settler_load(settler, start));
    for (double seconds = 1e-6; settler_begin(settler, 1, PLENTY, seconds),
                (status = settler_run(settler, (SettleLimits){end, 5000, false, 0, true}));
         seconds *= 2)
        CHECK(status == STATUS_PAUSED);
    settler_begin(settler, 1, PLENTY, 0);
    CHECK(!settler_populations(settler, populations, 3, &(size_t){0}));
    CHECK(!settler_snapshot(settler, &ours, origin));
    CHECK(!tiles_new(stepper, &(Grid){0}, PLENTY, &tiles) &&
          !flat_paste_tree(tiles, start, 0, 0, PASTE_OR));
    CHECK(!step_fully(tiles, report->generation + 3, 1));
    CHECK(flat_population(tiles) == populations[2]);
    CHECK(movable_digest(ours) == movable_digest(flat_to_tree(tiles, origin)));
    flat_free(tiles), tree_free(start);
}

int main(void) {
    /* Birth and survival have a bit for each count. Under the last, cells slide off the board. */
    static const struct {
        Shape shape;
        int neighbors, birth, survive, soups;
    } rules[] = {{SHAPE_MOORE, 0757, 0x08, 0x0c, 12},      {SHAPE_MOORE, 0757, 0x48, 0x0c, 3},
                 {SHAPE_OTHER, 0757, 0x08, 0x0c, 3},       {SHAPE_HEXAGONAL, 0653, 0x04, 0x18, 3},
                 {SHAPE_VON_NEUMANN, 0252, 0x0c, 0x06, 3}, {SHAPE_OTHER, 0001, 0x02, 0x02, 1}};
    for (int kernel = 0; kernel_name(kernel); kernel++) {
        for (size_t at = 0; at < sizeof rules / sizeof *rules; at++) {
            uint8_t table[64];
            counting_table(table, rules[at].neighbors, rules[at].birth, rules[at].survive);
            Stepper *stepper = stepper_from_table(kernel, 2, rules[at].shape, table);
            Settler *settler = settler_new(stepper, (int8_t[]){1, 0, 0, 1}, 1);
            for (int seed = 0; seed < rules[at].soups; seed++)
                compare(stepper, settler, seed == 1 ? 140 : 16, seed, seed == 1 ? 128 : 1200);
            settler_free(settler), stepper_free(stepper);
        }
        printf("settling, %s: ok\n", kernel_name(kernel));
    }
    return 0;
}
