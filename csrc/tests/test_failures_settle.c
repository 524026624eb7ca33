/* The settling engine, with each allocation failed in turn. */
#include "tests/failures.h"

static const int8_t SYMMETRIES[] = {1, 0, 0, 1, 0, 1, 1, 0};
static const SettleLimits LIMITS = {2000, 100000, true, 0, true};

/* Two blocks side by side, a blinker beside one, a glider, and three cells that become a block. */
static Tree *small_ash(int64_t last_x) {
    const int64_t places[][2] = {{0, 0},   {1, 0},       {0, 1},           {1, 1},      {3, 0},
                                 {4, 0},   {3, 1},       {4, 1},           {7, 0},      {8, 0},
                                 {9, 0},   {21, 20},     {22, 21},         {20, 22},    {21, 22},
                                 {22, 22}, {last_x, -9}, {last_x + 1, -9}, {last_x, -8}};
    enum { COUNT = sizeof places / sizeof *places };
    int64_t cells[COUNT][3], origin[2];
    for (int at = 0; at < COUNT; at++)
        cells[at][0] = places[at][0], cells[at][1] = places[at][1], cells[at][2] = 1;
    return tree_from_cells(*cells, COUNT, origin);
}

static Settler *begun(Settler *settler) {
    settler_begin(settler, 1, PLENTY, 0);
    return settler;
}

/* After a failure, the pattern is loaded again. */
static Status ask_everything(Settler *settler, const Tree *tree, uint64_t *result) {
    const SettleReport *report = settler_report(settler);
    uint64_t populations[2];
    Tree *later;
    int64_t origin[2];
    Status status = settler_load(begun(settler), tree);
    if (status || (status = settler_run(settler, LIMITS)) ||
        (status = settler_find_lifespan(settler)))
        return status;
    CHECK(report->outcome == SETTLE_SETTLED && report->lifespan == 1 && report->object_count == 5);
    *result = 0;
    for (size_t at = 0; at < report->object_count; at++) {
        const char *code;
        if ((status = settler_spell(settler, report->objects[at].shape, 100, 1e4, &code)))
            return status;
        *result += strtoul(code, NULL, 32);
    }
    if ((status = settler_separate(settler, 64, 3)) ||
        (status = settler_populations(settler, populations, 2, &(size_t){0})) ||
        (status = settler_snapshot(settler, &later, origin)))
        return status;
    tree_free(later);
    *result += populations[1] + report->object_count;
    return STATUS_OK;
}

static uint64_t use_one_pattern(int64_t last_x) {
    Stepper *stepper;
    Settler *settler;
    Tree *tree;
    uint64_t result;
    SettleReport fate;
    AshShape *const *shapes;
    REMAKE(stepper, life_stepper());
    REMAKE(settler, settler_new(stepper, SYMMETRIES, 2));
    REMAKE(tree, small_ash(last_x));
    RETRY(ask_everything(settler, tree, &result));
    RETRY(settler_fates(begun(settler), (const Tree *[]){tree}, 1, LIMITS, &fate, &shapes));
    tree_free(tree), settler_free(settler), stepper_free(stepper);
    return result + fate.final_population;
}

static uint64_t use_board(void) { return use_one_pattern(-20); }
static uint64_t use_tiles(void) { return use_one_pattern(-2000); }

static uint64_t use_census(void) {
    enum { SOUPS = 2, SIDE = 16 };
    Stepper *stepper;
    Settler *settler;
    uint8_t bits[SOUPS * SOUP_BYTES];
    int16_t layout[SIDE * SIDE][3];
    SoupCounts found;
    for (int bit = 0; bit < SIDE * SIDE; bit++)
        layout[bit][0] = bit, layout[bit][1] = bit % SIDE, layout[bit][2] = bit / SIDE;
    numbered_soups(0, SOUPS, bits);
    REMAKE(stepper, life_stepper());
    REMAKE(settler, settler_new(stepper, SYMMETRIES, 2));
    RETRY(settler_census(begun(settler), (SoupBatch){bits, SOUPS, *layout, SIDE * SIDE, 0}, LIMITS,
                         &found));
    uint64_t result = found.longest[0].lifespan + found.unsettled_count;
    for (size_t at = 0; at < found.count_count; at++)
        result += found.counts[at].count * ash_shape_facts(found.counts[at].shape).population;
    settler_free(settler), stepper_free(stepper);
    return result;
}

int main(void) {
    fail_each_allocation("settling on the board", use_board);
    fail_each_allocation("settling on tiles", use_tiles);
    fail_each_allocation("census", use_census);
    return 0;
}
