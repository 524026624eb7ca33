/* Every kernel that this processor runs, in every engine, against a plain stepper. */
#include "kernel/marks.h"
#include "tests/test_rules.h"

/* No emulator at hand runs AVX-512, so its circuits and layout are also built from plain operators.
 */
#define MINTERM(a, b, c, table, n)                                                                 \
    (((n)&4 ? a : ~a) & ((n)&2 ? b : ~b) & ((n)&1 ? c : ~c) & -(uint64_t)((table) >> (n)&1))
#define TERNARY(a, b, c, t)                                                                        \
    (MINTERM(a, b, c, t, 1) | MINTERM(a, b, c, t, 2) | MINTERM(a, b, c, t, 3) |                    \
     MINTERM(a, b, c, t, 0) | MINTERM(a, b, c, t, 4) | MINTERM(a, b, c, t, 5) |                    \
     MINTERM(a, b, c, t, 6) | MINTERM(a, b, c, t, 7))
#define KERNEL kernel_simulated
#define KERNEL_NAME "avx512, simulated"
#define LANES 8
#define LOGIC_TERNARY
#include "kernel/loops.h"

enum { ROUNDS = 80, MOST_GENERATIONS = 19 };

typedef enum { LIFE_LIKE, TABLE, MARKED, WEIGHTED } Family;

typedef struct {
    Grid grid;
    Family family;
    int states;
    Shape shape;
    uint8_t table[64];
    RandomTable transitions;
    int range;
    int16_t weights[9 * 9];
    uint8_t state_weights[256];
    int32_t birth[2], survival[2];
    uint8_t *cells;
} Plain;

static int state_at(const Plain *plain, int64_t x, int64_t y) {
    return grid_locate(&plain->grid, &x, &y) ? plain->cells[y * plain->grid.width + x] : 0;
}

/* Whether the sets from the at-th on can be given the neighbours that are `left`. */
static bool matches(const RandomTable *table, const uint32_t *row, const int *block, int at,
                    int left) {
    for (int pick = 0; left >> pick; pick++) {
        int state = block[NEIGHBOR_PLACES[pick]];
        if (left >> pick & 1 && (table->permute || pick == at) &&
            table->sets[row[at]].words[state / 64] >> state % 64 & 1 &&
            matches(table, row, block, at + 1, left ^ 1 << pick))
            return true;
    }
    return !left;
}

static int next_by_table(const RandomTable *table, const int *block) {
    int last = table->place_count - 1, state = block[4];
    for (const uint32_t *row = table->rows; row < table->rows + TABLE_ROWS * (last + 2);
         row += last + 2)
        if (table->sets[row[last]].words[state / 64] >> state % 64 & 1 &&
            matches(table, row, block, 0, low_bits(last)))
            return row[last + 1];
    return state;
}

static bool lives_by_weights(const Plain *plain, int64_t x, int64_t y) {
    int count = 0, side = 2 * plain->range + 1;
    for (int at = 0; at < side * side; at++)
        count +=
            plain->weights[at] * plain->state_weights[state_at(plain, x + at % side - plain->range,
                                                               y + at / side - plain->range)];
    const int32_t *limits = state_at(plain, x, y) ? plain->survival : plain->birth;
    return limits[0] <= count && count <= limits[1];
}

static int next_state(const Plain *plain, int64_t x, int64_t y) {
    int block[9], index = 0, seen = 0, state = state_at(plain, x, y);
    for (int at = 0; at < 9; at++) {
        block[at] = state_at(plain, x + at % 3 - 1, y + at / 3 - 1);
        index |= (plain->family == MARKED ? block[at] % 2 : block[at] == 1) << at;
        seen |= (shape_neighbors(plain->shape) >> at & 1) << block[at] % 31;
    }
    bool lives = plain->family == WEIGHTED ? lives_by_weights(plain, x, y)
                                           : plain->table[index / 8] >> index % 8 & 1;
    return plain->family == TABLE    ? next_by_table(&plain->transitions, block)
           : plain->family == MARKED ? next_marked(state, lives, seen)
           : state <= 1 && lives     ? 1
           : state                   ? (state + 1) % plain->states
                                     : 0;
}

static void step_plainly(Plain *plain) {
    int64_t width = plain->grid.width, height = plain->grid.height;
    uint8_t *next = malloc(width * height);
    CHECK(next);
    for (int64_t at = 0; at < width * height; at++)
        next[at] = next_state(plain, at % width, at / width);
    free(plain->cells);
    plain->cells = next;
}

static void choose_rule(Plain *plain, int kind) {
    const int neighbors[] = {0, 0757, 0252, 0653};
    plain->shape = kind ? kind - 1 : SHAPE_MOORE;
    plain->states = kind && random_below(2) ? 3 + random_below(254) : 2;
    counting_table(plain->table, neighbors[plain->shape], kind ? 2 * random_below(256) : 8,
                   kind ? random_below(512) : 12);
    for (int at = 0; plain->shape == SHAPE_OTHER && at < 64; at++)
        plain->table[at] = random_below(256) & (at ? 0xff : 0xfe);
}

/* Squares, checkerboards and diamonds take different sums. Large weights take 32 bits. */
static Stepper *choose_weights(Plain *plain) {
    int range = plain->range = 1 + random_below(4), side = 2 * range + 1, style = random_below(4);
    int total = 0, unit = random_below(2) ? 1 : 127;
    for (int at = 0; at < side * side; at++) {
        bool in_diamond = abs(at % side - range) + abs(at / side - range) <= range;
        const int by_style[] = {1, at % 2, in_diamond, random_below(3) - random_below(2)};
        total += plain->weights[at] = unit * by_style[style];
    }
    bool weighs = random_below(2);
    for (int state = 1; state < plain->states; state++)
        plain->state_weights[state] = state == 1 ? 1 : weighs * random_below(16);
    plain->birth[0] = MAX(total / 4, 1), plain->birth[1] = total / 2;
    plain->survival[0] = total / 5, plain->survival[1] = total * 3 / 5;
    return stepper_from_weights(plain->states, range, plain->weights,
                                weighs ? plain->state_weights : NULL, (Counts){plain->birth, 1},
                                (Counts){plain->survival, 1});
}

/* With `roomy`, the cells start too far from the edges to meet them, as on the plane. */
static void choose_cells(Plain *plain, bool roomy) {
    int margin = roomy ? MOST_GENERATIONS : 0;
    int64_t width = 1 + random_below(random_below(3) ? 130 : 1600);
    int64_t height = 1 + random_below(width > 130 ? 9 : 70);
    plain->grid = (Grid){width + 2 * margin, height + 2 * margin, .wraps = random_below(4)};
    plain->grid.mirror_x = random_below(4) == 0;
    plain->cells = calloc(plain->grid.width, plain->grid.height);
    CHECK(plain->cells);
    for (int64_t at = 0; at < width * height; at++)
        plain->cells[(at / width + margin) * plain->grid.width + at % width + margin] =
            random_below(8) ? random_below(2) : random_below(plain->states);
}

static Raster blank_raster(const Plain *plain) {
    Raster raster = {.pixels = calloc(plain->grid.width, plain->grid.height),
                     .width = plain->grid.width,
                     .height = plain->grid.height};
    CHECK(raster.pixels);
    return raster;
}

static void check_raster(const Plain *plain, Raster raster) {
    CHECK(!memcmp(raster.pixels, plain->cells, raster.width * raster.height));
    free(raster.pixels);
}

static void check_engines(const Stepper *stepper, const Tree *start, int generations,
                          const Plain *expected, bool roomy) {
    for (int tiled = 0; tiled < 2; tiled++) {
        Flat *flat;
        const Grid *grid = tiled && roomy ? &(Grid){0} : &expected->grid;
        CHECK(!(tiled ? tiles_new : dense_new)(stepper, grid, PLENTY, &flat));
        CHECK(!flat_paste_tree(flat, start, 0, 0, PASTE_OR));
        CHECK(!step_fully(flat, random_below(generations), 1) && !step_fully(flat, generations, 1));
        Raster raster = blank_raster(expected);
        flat_raster(flat, 0, 0, raster);
        check_raster(expected, raster);
        flat_free(flat);
    }
    if (!roomy)
        return;
    HashLife *life;
    CHECK(!hashlife_new(stepper, start, PLENTY, &life) && !hash_fully(life, generations, 2));
    const Tree *tree = hashlife_tree(life);
    int64_t corner = ((1 << tree_level(tree)) - (1 << tree_level(start))) / 2;
    Raster raster = blank_raster(expected);
    CHECK(!tree_raster(tree, BIG(corner), BIG(corner), raster));
    check_raster(expected, raster);
    hashlife_free(life);
}

int main(void) {
    const Kernel *kernels[8] = {&kernel_simulated};
    for (int index = 0; (kernels[index + 1] = kernel_at(index)); index++)
        printf("kernel %s\n", kernel_name(index));
    for (int round = 0; round < ROUNDS; round++) {
        Plain plain = {.family = round % 2 ? LIFE_LIKE : round / 2 % 4};
        bool roomy = round % 3 == 0 && plain.family != WEIGHTED;
        choose_rule(&plain, plain.family == MARKED ? 2 + round % 3 : round % 5);
        Stepper *base =
            stepper_from_table(0, plain.family ? 2 : plain.states, plain.shape, plain.table);
        Stepper *stepper = base;
        if (plain.family == TABLE) {
            choose_table(&plain.transitions, plain.states += plain.states == 2);
            bool listed = !plain.transitions.permute && round / 8 % 2;
            stepper = (listed ? list_stepper : table_stepper)(&plain.transitions);
        } else if (plain.family == MARKED) {
            plain.states = random_below(2) ? 7 : MARKED_STATES;
            stepper = stepper_from_marked(base, plain.states, plain.shape, plain.table);
        } else if (plain.family == WEIGHTED) {
            stepper = choose_weights(&plain);
        }
        choose_cells(&plain, roomy);
        Bitmap *bitmap =
            bitmap_from_array(plain.cells, plain.grid.width, plain.grid.height, &(int){0});
        Tree *start = bitmap_to_tree(bitmap);
        bitmap_free(bitmap);
        CHECK(start && stepper);
        int generations = 1 + random_below(plain.family == WEIGHTED ? 3 : MOST_GENERATIONS);
        for (int done = 0; done < generations; done++)
            step_plainly(&plain);
        for (const Kernel **kernel = kernels; *kernel; kernel++) {
            stepper->kernel = base->kernel = *kernel;
            base->run = (*kernel)->circuits[base->circuit];
            check_engines(stepper, start, generations, &plain, roomy);
        }
        if (stepper != base)
            stepper_free(stepper);
        stepper_free(base);
        tree_free(start);
        free(plain.cells);
    }
    puts("engines: ok");
    return 0;
}
