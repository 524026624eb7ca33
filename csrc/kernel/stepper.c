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

static int add_gate(Stepper *stepper, Gate gate) {
    if (gate.if_alive == gate.if_dead)
        return gate.if_dead;
    if (gate.if_alive == 1 && gate.if_dead == 0)
        return gate.cell;
    int at = 0;
    while (at < stepper->gate_count && memcmp(&stepper->gates[at], &gate, sizeof gate))
        at++;
    if (at == stepper->gate_count)
        stepper->gates[stepper->gate_count++] = gate;
    return FIRST_GATE_VALUE + at;
}

/* Folds the table one cell at a time, so that neighbouring gates do not wait for each other. */
static void compile_table(Stepper *stepper, const uint8_t *table, const uint8_t order[9]) {
    uint8_t values[512];
    for (int index = 0; index < 512; index++)
        values[index] = table_bit(table, index);
    stepper->gate_count = 0;
    for (int step = 0, folded = 0; step < 9; step++) {
        int bit = 1 << order[step];
        folded |= bit;
        for (int index = 0; index < 512; index++)
            if (!(index & folded))
                values[index] = add_gate(stepper, (Gate){FIRST_CELL_VALUE + order[step],
                                                         values[index | bit], values[index]});
    }
    stepper->answer = values[0];
    stepper->circuit = CIRCUIT_TABLE;
}

/* The order of the cells can halve the gates, so try a few. */
static void compile_shortest(Stepper *stepper, const uint8_t *table) {
    static const uint8_t orders[][9] = {
        {0, 1, 2, 5, 8, 7, 6, 3, 4}, {4, 0, 1, 2, 5, 8, 7, 6, 3}, {0, 2, 6, 8, 1, 7, 3, 5, 4},
        {1, 7, 3, 5, 0, 8, 2, 6, 4}, {0, 8, 2, 6, 4, 1, 7, 3, 5}, {4, 1, 7, 3, 5, 0, 8, 2, 6},
    };
    size_t best = 0;
    for (size_t order = 0, fewest = MAX_GATES; order < sizeof orders / sizeof *orders; order++) {
        compile_table(stepper, table, orders[order]);
        if ((size_t)stepper->gate_count < fewest)
            fewest = stepper->gate_count, best = order;
    }
    compile_table(stepper, table, orders[best]);
}

Stepper *stepper_from_table(int kernel, int states, Shape shape, const uint8_t *table) {
    Stepper *stepper = malloc(sizeof *stepper);
    if (!stepper)
        return NULL;
    *stepper = (Stepper){states, planes_for(states), .range = 1, .kernel = kernel_at(kernel)};
    if (shape == SHAPE_OTHER)
        compile_shortest(stepper, table);
    else
        compile_counts(stepper, shape, table);
    stepper->run = stepper->kernel->circuits[stepper->circuit];
    return stepper;
}

void stepper_free(Stepper *stepper) {
    if (!stepper)
        return;
    free(stepper->taps);
    free(stepper->fates);
    free(stepper);
}
