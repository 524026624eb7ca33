/* Every kernel that this processor runs, in every engine, against a plain stepper. */
#include "tests/support.h"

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

enum { ROUNDS = 60, MOST_GENERATIONS = 19 };

typedef struct {
    Grid grid;
    int states;
    Shape shape;
    uint8_t table[64];
    uint8_t *cells;
} Plain;

static void step_plainly(Plain *plain) {
    int64_t width = plain->grid.width, height = plain->grid.height;
    uint8_t *next = malloc(width * height);
    CHECK(next);
    for (int64_t at = 0; at < width * height; at++) {
        int index = 0, state = plain->cells[at];
        for (int bit = 0; bit < 9; bit++) {
            int64_t x = at % width + bit % 3 - 1, y = at / width + bit / 3 - 1;
            index |= (grid_locate(&plain->grid, &x, &y) && plain->cells[y * width + x] == 1) << bit;
        }
        bool lives = state <= 1 && plain->table[index / 8] >> index % 8 & 1;
        next[at] = lives ? 1 : state ? (state + 1) % plain->states : 0;
    }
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
    Raster raster = {calloc(plain->grid.width, plain->grid.height), plain->grid.width,
                     plain->grid.height, 0};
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
        CHECK(!flat_load(flat, start, 0, 0));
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
        Plain plain;
        bool roomy = round % 3 == 0;
        choose_rule(&plain, round % 5);
        choose_cells(&plain, roomy);
        Tree *start = tree_from_bytes(plain.cells, plain.grid.width, plain.grid.height);
        Stepper *stepper = stepper_from_table(0, plain.states, plain.shape, plain.table);
        CHECK(start && stepper);
        int generations = 1 + random_below(MOST_GENERATIONS);
        for (int done = 0; done < generations; done++)
            step_plainly(&plain);
        for (const Kernel **kernel = kernels; *kernel; kernel++) {
            stepper->kernel = *kernel;
            stepper->run = (*kernel)->circuits[stepper->circuit];
            check_engines(stepper, start, generations, &plain, roomy);
        }
        stepper_free(stepper);
        tree_free(start);
        free(plain.cells);
    }
    puts("engines: ok");
    return 0;
}
