/* Listing the kernels that this processor runs, and compiling range-1 rules for them. */
#include "kernel/stepper.h"

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512, kernel_neon, kernel_neon_sha3;

const Kernel *kernel_at(int index) {
#if defined(__x86_64__)
    if (processor_extensions() & HAS_AVX512 && index-- == 0)
        return &kernel_avx512;
    if (processor_extensions() & HAS_AVX2 && index-- == 0)
        return &kernel_avx2;
#elif defined(__aarch64__)
    if (processor_extensions() & HAS_SHA3 && index-- == 0)
        return &kernel_neon_sha3;
    if (index-- == 0)
        return &kernel_neon;
#endif
    return index == 0 ? &kernel_portable : NULL;
}

const char *kernel_name(int index) {
    const Kernel *kernel = kernel_at(index);
    return kernel ? kernel->name : NULL;
}

enum { CENTRE = 1 << 4 };

static int table_bit(const uint8_t *table, int index) { return table[index / 8] >> index % 8 & 1; }

/* The next state of a cell with `count` live neighbours; 0 for a count that cannot be. */
static int next_by_count(const uint8_t *table, int neighbors, int alive, int count) {
    int index = alive * CENTRE;
    for (; count > 0 && neighbors; count--, neighbors &= neighbors - 1)
        index |= neighbors & -neighbors;
    return count == 0 && table_bit(table, index);
}

static bool is_life(const Stepper *stepper) {
    const uint8_t life[] = {0, 0xa, 0x4, 0, 0}; /* a total of 3, or of 4 with a live centre */
    return stepper->states == 2 && !memcmp(stepper->outcomes, life, sizeof life);
}

static void compile_counts(Stepper *stepper, Shape shape, const uint8_t *table) {
    int neighbors = shape_neighbors(shape);
    for (int total = 0; total < 10; total++)
        for (int alive = 0; alive < 2; alive++)
            stepper->outcomes[total / 2] |= next_by_count(table, neighbors, alive, total - alive)
                                            << (2 * alive + total % 2);
    /* A dead cell's total is never 9, so that outcome is chosen to need the fewest gates. */
    int top = stepper->outcomes[4], birth_8 = top & 1, survival_7 = top >> 2 & 1,
        survival_8 = top >> 3;
    stepper->outcomes[4] |= (survival_7 == survival_8 ? birth_8 : survival_8) << 1;
    stepper->circuit = shape == SHAPE_HEXAGONAL     ? CIRCUIT_HEXAGONAL
                       : shape == SHAPE_VON_NEUMANN ? CIRCUIT_VON_NEUMANN
                       : is_life(stepper)           ? CIRCUIT_LIFE
                                                    : CIRCUIT_MOORE;
}

static void compile_table(Stepper *stepper, const uint8_t *table) {
    memcpy(pair_table(stepper, 0), table, 64);
    for (int index = 0; index < 512; index++)
        pair_table(stepper, 1)[index % 64] |= table_bit(table, index) << index / 64;
    stepper->circuit = CIRCUIT_TABLE;
}

/* The top-left 3x3 cells of an 8x8 board that has a byte for each row. */
static int corner_of(uint64_t board) {
    return (board & 7) | (board >> 5 & 070) | (board >> 10 & 0700);
}

/* Steps a board whose rim is empty. */
static uint64_t step_board(const uint8_t *table, uint64_t board) {
    uint64_t next = 0;
    for (int at = 9; at < 55; at++)
        next |= (uint64_t)table_bit(table, corner_of(board >> (at - 9))) << at;
    return next;
}

/* Lists the glider's forms, and tells whether it flies under this rule as it does in Life. */
static bool find_glider(const uint8_t *table, GliderForm forms[GLIDER_FORMS]) {
    static const int southeast[GLIDER_CELLS][2] = {{0, -1}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}};
    for (int heading = 0; heading < 4; heading++) {
        int dx = heading % 2 ? -1 : 1, dy = heading / 2 ? -1 : 1;
        int left = dx > 0 ? 2 : 3, top = dy > 0 ? 2 : 3;
        uint64_t first = 0;
        for (int at = 0; at < GLIDER_CELLS; at++)
            first |= (uint64_t)1 << (8 * (top + 1 + dy * southeast[at][1]) + left + 1 +
                                     dx * southeast[at][0]);
        uint64_t board = first;
        for (int phase = 0; phase < GLIDER_PERIOD; phase++, board = step_board(table, board)) {
            if (ones_in(board) != GLIDER_CELLS || board & ~(uint64_t)0x3c3c3c3c0000)
                return false;
            int x = board & 0x040404040000 ? 2 : 3, y = board & 0xff0000 ? 2 : 3;
            uint64_t box = board >> (8 * y + x);
            if (box & ~(uint64_t)0x070707)
                return false;
            *forms++ = (GliderForm){box, dx, dy, x - left, y - top};
        }
        if (board != shifted(first, 8 * dy + dx))
            return false;
    }
    return true;
}

Stepper *stepper_new(Method method, const Kernel *kernel, int states, size_t extra) {
    Stepper *stepper = calloc(1, sizeof *stepper + extra);
    if (stepper)
        *stepper =
            (Stepper){method, kernel, states, planes_for(states), .range = 1, .next = stepper};
    return stepper;
}

Stepper *stepper_from_table(int kernel, int states, Shape shape, const uint8_t *table) {
    Stepper *stepper = stepper_new(METHOD_CIRCUIT, kernel_at(kernel), states, 0);
    if (!stepper)
        return NULL;
    if (shape == SHAPE_OTHER)
        compile_table(stepper, table);
    else
        compile_counts(stepper, shape, table);
    stepper->has_glider = states == 2 && find_glider(table, stepper->glider);
    stepper->run = stepper->kernel->circuits[stepper->circuit];
    stepper->cost = stepper->circuit == CIRCUIT_LIFE ? 1 : stepper->planes + (shape ? 1 : 8);
    return stepper;
}

void stepper_alternate(Stepper *even, Stepper *odd) {
    even->next = odd, odd->next = even;
    even->has_glider = odd->has_glider = false;
    if (even->method != METHOD_CIRCUIT || even->circuit == odd->circuit)
        return;
    /* One of them happens to be Life, which also has the outcomes for the general circuit. */
    Stepper *life = even->circuit == CIRCUIT_LIFE ? even : odd;
    life->circuit = CIRCUIT_MOORE;
    life->run = life->kernel->circuits[CIRCUIT_MOORE];
}

int stepper_planes(const Stepper *stepper) { return stepper->planes; }
int stepper_cost(const Stepper *stepper) { return stepper->cost; }

void stepper_free(Stepper *stepper) { free(stepper); }
