/* Tiles beside the dense engine, through random mixes of steps, pauses, edits and counts. */
#include "tests/support.h"
#include "tiles/tiles.h"

enum { PLANE_SIDE = 900, SOUP_SIDE = 90, MOST_ON_THE_PLANE = 400 };

/* Three states and the von Neumann neighbourhood, with every case drawn at random. Most cells keep
 * their state or die, so that parts of a soup come to rest. */
static Stepper *random_states_stepper(void) {
    enum { STATES = 3, INNER = 1 + 3 + 9 + 27, NODES = INNER + 81 };
    uint32_t entries[NODES * STATES];
    for (int at = 0; at < NODES * STATES; at++)
        entries[at] = at < INNER * STATES    ? at + 1
                      : at == INNER * STATES ? 0
                      : random_below(4)      ? at % STATES
                                             : random_below(STATES) * random_below(2);
    return stepper_from_diagram(0, STATES, (const uint8_t[]){1, 3, 5, 7, 4}, 5, entries, NODES);
}

/* B3678/S235678, which leaves many oscillators of periods 3 and 6. */
static Stepper *stains_stepper(void) {
    uint8_t table[64];
    counting_table(table, 0757, 0710, 0754);
    return stepper_from_table(0, 2, SHAPE_MOORE, table);
}

static Stepper *random_stepper(void) {
    uint8_t table[64];
    switch (random_below(10)) {
    case 0: return random_states_stepper();
    case 1: /* it decays */
        counting_table(table, 0757, 1 << 3 | 1 << 4, random_below(64));
        return stepper_from_table(0, 3 + random_below(5), SHAPE_MOORE, table);
    case 2: /* it has no symmetry */
        counting_table(table, 0757, 1 << 3, 1 << 2 | 1 << 3);
        for (int flips = 0; flips < 6; flips++)
            table[8 + random_below(56)] ^= 1 << random_below(8);
        return stepper_from_table(0, 2, SHAPE_OTHER, table);
    case 3:
    case 4: /* it leaves many oscillators of period 4 */
        counting_table(table, 0757, 1 << 3 | 1 << 6 | 1 << 8, 1 << 2 | 1 << 4 | 1 << 5);
        return stepper_from_table(0, 2, SHAPE_MOORE, table);
    case 5:
    case 6: return stains_stepper();
    default: return life_stepper();
    }
}

static Grid random_grid(void) {
    Grid grid = {1 + random_below(random_below(4) ? 200 : 9),
                 1 + random_below(random_below(4) ? 200 : 9), .wraps = true};
    switch (random_below(8)) {
    case 0: grid.wraps = false; break;
    case 1: grid.sphere = true, grid.height = grid.width; break;
    case 2: grid.mirror_x = true, grid.mirror_y = random_below(2); break;
    case 3: grid.mirror_y = true; break;
    case 4: grid.shift_x = random_below(grid.width); break;
    case 5: grid.shift_y = random_below(grid.height); break;
    }
    return grid;
}

static void paste_at_random(Flat *pair[2], Box area) {
    uint64_t rows[MAX_PLANES * 9] = {0};
    const Stepper *stepper = pair[0]->stepper;
    int64_t x = random_below(area.width), y = random_below(area.height);
    int width = 1 + random_below(MIN(area.width - x, 30));
    int height = 1 + random_below(MIN(area.height - y, 9));
    for (int cells = random_below(80); cells--;)
        planes_set_state(rows + random_below(height), 9, stepper->planes, random_below(width),
                         random_below(stepper->states));
    Block block = {area.x + x, area.y + y, height, stepper->planes, rows, 9};
    PasteMode mode = random_below(3);
    CHECK(!tiles_paste(pair[1], &block, 1, mode));
    for (int at = 0; at < width * height; at++) {
        int state = planes_state(rows + at / width, 9, stepper->planes, at % width);
        x = block.x + at % width, y = block.y + at / width;
        bool removes = mode == PASTE_ERASE || (mode == PASTE_XOR && flat_state_at(pair[0], x, y));
        CHECK(!state || !flat_set_state(pair[0], x, y, removes ? 0 : state));
    }
}

static void compare_runs(bool on_the_plane) {
    Stepper *stepper = random_stepper();
    Grid grid = on_the_plane ? (Grid){PLANE_SIDE, PLANE_SIDE, .wraps = false} : random_grid();
    int corner = on_the_plane * (PLANE_SIDE - SOUP_SIDE) / 2;
    Box area = {corner, corner, on_the_plane ? SOUP_SIDE : grid.width,
                on_the_plane ? SOUP_SIDE : grid.height};
    Flat *pair[2];
    CHECK(stepper && !dense_new(stepper, &grid, PLENTY, &pair[0]));
    CHECK(!tiles_new(stepper, on_the_plane ? &(Grid){0} : &grid, PLENTY, &pair[1]));
    for (int pastes = random_below(30); pastes--;)
        paste_at_random(pair, area);
    for (uint64_t generation = 0;;) {
        generation += 1 + random_below(random_below(2) ? 3 : random_below(4) ? 40 : 200);
        if (generation > MOST_ON_THE_PLANE)
            break;
        Tiles *tiles = (Tiles *)pair[1];
        tiles->watch.best_period = 2 + 2 * random_below(3);
        if (!random_below(4))
            tiles_begin_sweep(tiles, false);
        CHECK(!step_fully(pair[0], generation, 1) && !step_fully(pair[1], generation, 1));
        if (!random_below(8))
            paste_at_random(pair, area);
        if (random_below(2))
            CHECK(flat_population(pair[0]) == flat_population(pair[1]));
    }
    CHECK(flat_fingerprint(pair[0], true) == flat_fingerprint(pair[1], true));
    flat_free(pair[0]), flat_free(pair[1]), stepper_free(stepper);
}

/* A round that is large enough to pause, and is then edited or asked for fewer generations. */
static void compare_cancelled_rounds(bool at_period_6) {
    enum { SIDE = 1000 };
    Stepper *stepper = life_stepper();
    Tree *soup = tree_from_soup(SIDE, SIDE, 1 << 15, 1);
    Grid grid = {SIDE, SIDE, .wraps = true};
    Flat *pair[2];
    CHECK(stepper && soup && !dense_new(stepper, &grid, PLENTY, &pair[0]));
    CHECK(!tiles_new(stepper, &grid, PLENTY, &pair[1]));
    CHECK(!flat_paste_tree(pair[0], soup, 0, 0, PASTE_OR) &&
          !flat_paste_tree(pair[1], soup, 0, 0, PASTE_OR));
    ((Tiles *)pair[1])->watch.best_period = at_period_6 ? 6 : 2;
    for (uint64_t round = 0, generation = at_period_6 ? 126 : 0; round < 8; round++) {
        generation += at_period_6 ? 6 : 1 + round % 3;
        CHECK(!step_fully(pair[0], generation, 1) && !step_fully(pair[1], generation, 1));
        int cost = stepper->cost;
        stepper->cost = 1000;
        CHECK(flat_step(pair[1], round / 2 % 2 ? 1 : 4 - at_period_6, 1, -1) == STATUS_PAUSED);
        CHECK(pair[1]->generation == generation);
        stepper->cost = cost;
        CHECK(flat_population(pair[0]) == flat_population(pair[1]));
        if (round % 2)
            paste_at_random(pair, (Box){0, 0, SIDE, SIDE});
        CHECK(flat_fingerprint(pair[0], true) == flat_fingerprint(pair[1], true));
    }
    flat_free(pair[0]), flat_free(pair[1]), tree_free(soup), stepper_free(stepper);
}

/* Steps of three generations keep a period of 6 through edits and sweeps. */
static void compare_at_period_6(void) {
    enum { SIDE = 700 };
    Stepper *stepper = stains_stepper();
    Flat *pair[2];
    CHECK(stepper && !dense_new(stepper, &(Grid){SIDE, SIDE, .wraps = false}, PLENTY, &pair[0]));
    CHECK(!tiles_new(stepper, &(Grid){0}, PLENTY, &pair[1]));
    Tiles *tiles = (Tiles *)pair[1];
    Box area = {100, 100, SIDE - 200, SIDE - 200};
    for (int pastes = 150; pastes--;)
        paste_at_random(pair, area);
    tiles->watch.best_period = 6;
    for (uint64_t round = 0, generation = 132; round < 40; round++, generation += 3) {
        CHECK(!step_fully(pair[0], generation, 1) && !step_fully(pair[1], generation, 1));
        CHECK(flat_population(pair[0]) == flat_population(pair[1]));
        if (round % 8 == 0)
            tiles_begin_sweep(tiles, false), tiles_finish_sweep(tiles, 1e300);
        if (round % 4 < 3)
            paste_at_random(pair, area);
    }
    CHECK(tiles->period == 6);
    for (uint64_t generation = 250; generation < 256; generation++) {
        CHECK(!step_fully(pair[0], generation, 1) && !step_fully(pair[1], generation, 1));
        CHECK(flat_fingerprint(pair[0], true) == flat_fingerprint(pair[1], true));
    }
    flat_free(pair[0]), flat_free(pair[1]), stepper_free(stepper);
}

/* Scattered cells die, and the sweep that drops their tiles is paused for edits and counts. */
static void compare_paused_sweeps(void) {
    enum { SIDE = 3000 };
    Stepper *stepper = life_stepper();
    Flat *pair[2];
    CHECK(stepper && !dense_new(stepper, &(Grid){SIDE, SIDE, .wraps = false}, PLENTY, &pair[0]));
    CHECK(!tiles_new(stepper, &(Grid){0}, PLENTY, &pair[1]));
    Tiles *tiles = (Tiles *)pair[1];
    Box area = {100, 100, SIDE - 200, SIDE - 200};
    for (int cells = 2000; cells--;) {
        int64_t x = area.x + random_below(area.width), y = area.y + random_below(area.height);
        CHECK(!flat_set_state(pair[0], x, y, 1) && !flat_set_state(pair[1], x, y, 1));
    }
    for (int pastes = 50; pastes--;)
        paste_at_random(pair, area);
    CHECK(!step_fully(pair[0], 5, 1) && !step_fully(pair[1], 5, 1));
    uint32_t count = tiles->pool.count;
    int pauses = 0;
    for (tiles_begin_sweep(tiles, true); tiles_finish_sweep(tiles, 0) == STATUS_PAUSED; pauses++) {
        paste_at_random(pair, area);
        CHECK(flat_population(pair[0]) == flat_population(pair[1]));
    }
    CHECK(pauses > 3 && tiles->pool.count < count / 2);
    for (uint32_t number = 1; number < tiles->pool.count; number++) {
        const Tile *tile = tile_at(tiles, number);
        for (int way = 0; way < 9; way++)
            CHECK(tiles->links[number].around[way] ==
                  tiles_find(tiles, tile->column + way % 3 - 1, tile->row + way / 3 - 1));
    }
    CHECK(!step_fully(pair[0], 30, 1) && !step_fully(pair[1], 30, 1));
    CHECK(flat_fingerprint(pair[0], true) == flat_fingerprint(pair[1], true));
    flat_free(pair[0]), flat_free(pair[1]), stepper_free(stepper);
}

int main(int count, char **arguments) {
    for (int run = count > 1 ? atoi(arguments[1]) : 48; run--;)
        compare_runs(run % 8 == 0);
    compare_cancelled_rounds(false), compare_cancelled_rounds(true);
    compare_at_period_6();
    compare_paused_sweeps();
    puts("tiles: ok");
    return 0;
}
