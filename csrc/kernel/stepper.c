/* Compiling range-1 rules. */
#include "kernel/stepper.h"
#include <stdlib.h>

enum { CENTRE = 1 << 4 };

static int table_bit(const uint8_t *table, int index) { return table[index / 8] >> index % 8 & 1; }

/* The next state of a cell with `count` live neighbours; 0 for a count that cannot be. */
static int next_by_count(const uint8_t *table, int neighbors, int alive, int count) {
    int index = alive * CENTRE;
    for (; count > 0 && neighbors; count--, neighbors &= neighbors - 1)
        index |= neighbors & -neighbors;
    return count == 0 && table_bit(table, index);
}

static bool is_life(const uint8_t *table) {
    for (int index = 0; index < 512; index++) {
        int total = __builtin_popcount(index);
        if (table_bit(table, index) != (total == 3 || (total == 4 && index & CENTRE)))
            return false;
    }
    return true;
}

static void compile_counts(Stepper *stepper, Shape shape, const uint8_t *table) {
    int neighbors = shape == SHAPE_MOORE ? 0757 : shape == SHAPE_HEXAGONAL ? 0653 : 0252;
    for (int total = 0; total < 10; total++)
        for (int alive = 0; alive < 2; alive++)
            stepper->outcomes[total / 2] |= next_by_count(table, neighbors, alive, total - alive)
                                            << (2 * alive + total % 2);
    stepper->circuit = shape == SHAPE_HEXAGONAL                 ? CIRCUIT_HEXAGONAL
                       : shape == SHAPE_VON_NEUMANN             ? CIRCUIT_VON_NEUMANN
                       : stepper->states == 2 && is_life(table) ? CIRCUIT_LIFE
                                                                : CIRCUIT_MOORE;
}

static int add_gate(Stepper *stepper, int tier_start, Gate gate) {
    if (!memcmp(gate.inputs, gate.inputs + 1, GATE_INPUTS - 1))
        return gate.inputs[0];
    int at = tier_start;
    while (at < stepper->gate_count && memcmp(&stepper->gates[at], &gate, sizeof gate))
        at++;
    if (at == stepper->gate_count)
        stepper->gates[stepper->gate_count++] = gate;
    return FIRST_GATE_VALUE + at;
}

/* `late` has a bit for each of the four cells that are to choose last. */
static void compile_in_order(Stepper *stepper, const uint8_t *table, int late) {
    for (int cell = 0, next[2] = {4, 0}; cell < 9; cell++)
        stepper->places[cell] = next[late >> cell & 1]++;
    uint16_t indexes[512] = {0}; /* in the table, for cells in their new places */
    for (int cell = 0; cell < 9; cell++)
        for (int at = 0; at < 512; at++)
            indexes[at] |= (at >> stepper->places[cell] & 1) << cell;
    Gate second_tier[2];
    stepper->gate_count = 0;
    for (int first_cells = 0; first_cells < 16; first_cells++) {
        Gate gate = {{0}};
        for (int rest = 0; rest < 32; rest++)
            gate.inputs[rest % 8] |= table_bit(table, indexes[first_cells | rest << 4]) << rest / 8;
        second_tier[first_cells % 2].inputs[first_cells / 2] = add_gate(stepper, 0, gate);
    }
    stepper->first_tier = stepper->gate_count;
    stepper->if_dead = add_gate(stepper, stepper->first_tier, second_tier[0]);
    stepper->if_alive = add_gate(stepper, stepper->first_tier, second_tier[1]);
}

/* The order of the cells can halve the gates, so try each choice. */
static void compile_table(Stepper *stepper, const uint8_t *table) {
    int best = 0, fewest = MAX_GATES + 1;
    for (int late = 0; late < 512; late++)
        if (__builtin_popcount(late) == 4) {
            compile_in_order(stepper, table, late);
            if (stepper->gate_count < fewest)
                fewest = stepper->gate_count, best = late;
        }
    compile_in_order(stepper, table, best);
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
            if (__builtin_popcountll(board) != GLIDER_CELLS || board & ~(uint64_t)0x3c3c3c3c0000)
                return false;
            int x = board & 0x040404040000 ? 2 : 3, y = board & 0xff0000 ? 2 : 3;
            uint64_t box = board >> (8 * y + x);
            if (box & ~(uint64_t)0x070707)
                return false;
            *forms++ = (GliderForm){corner_of(box), dx, dy, x - left, y - top};
        }
        if (board != shifted(first, 8 * dy + dx))
            return false;
    }
    return true;
}

Stepper *stepper_from_table(int kernel, int states, Shape shape, const uint8_t *table) {
    Stepper *stepper = malloc(sizeof *stepper);
    if (!stepper)
        return NULL;
    *stepper = (Stepper){states, planes_for(states), .range = 1, .kernel = kernel_at(kernel)};
    if (shape == SHAPE_OTHER)
        compile_table(stepper, table);
    else
        compile_counts(stepper, shape, table);
    stepper->has_glider = states == 2 && find_glider(table, stepper->glider);
    stepper->run = stepper->kernel->circuits[stepper->circuit];
    return stepper;
}

void stepper_free(Stepper *stepper) {
    if (!stepper)
        return;
    free(stepper->taps);
    free(stepper->thresholds);
    free(stepper->byte_tables);
    free(stepper);
}
