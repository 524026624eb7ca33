/* Compiling decision diagrams. */
#include "kernel/state_table.h"
#include <stdlib.h>

/* Rubbish bits make bytes that are no state, and with them a walk may stray past the last node. */
enum { SPARE_ENTRIES = 512 };
enum { MOST_STATES = 256, SEARCH_WORK = 1 << 24 };

typedef struct {
    int states, place_count;
    const uint32_t *entries;
    size_t node_count;
    uint8_t *depths; /* of each node, plus 1; 0 if it has not been reached */
} Diagram;

static int byte_for(int state, int states) {
    return state == 1 ? states - 1 : state ? state - 1 : 0;
}

static void add_code(CodeSet *set, int state) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        set->bits[set->count][plane] = -(uint64_t)(state_to_code(state) >> plane & 1);
    set->count++;
}

/* Marks the nodes that some states lead to, and tells whether no cell among them ever changes. */
static bool are_calm(Diagram diagram, const int *states, int count) {
    bool calm = true;
    memset(diagram.depths, 0, diagram.node_count);
    diagram.depths[0] = 1;
    for (size_t node = 0; node < diagram.node_count; node++)
        for (int at = 0, depth = diagram.depths[node]; depth && at < count; at++) {
            uint32_t entry = diagram.entries[node * diagram.states + states[at]];
            if (depth < diagram.place_count)
                diagram.depths[entry] = depth + 1;
            else
                calm &= entry == (uint32_t)states[at];
        }
    return calm;
}

/* Takes states in order while they fit, since rules give their lowest states to backgrounds. */
static void find_calm(Diagram diagram, CodeSet *calm) {
    int chosen[MOST_CODES];
    int tries = MIN((size_t)diagram.states, 1 + SEARCH_WORK / diagram.node_count);
    for (int state = 0; state < tries && calm->count < MOST_CODES; state++) {
        chosen[calm->count] = state;
        if (are_calm(diagram, chosen, calm->count + 1))
            add_code(calm, state);
    }
}

static void copy_entries(Diagram diagram, StateTable *table) {
    int states = diagram.states, every[MOST_STATES];
    bool changes[MOST_STATES] = {0};
    for (int state = 0; state < states; state++)
        every[state] = state;
    are_calm(diagram, every, states);
    for (size_t node = 0; node < diagram.node_count; node++)
        for (int state = 0; state < states; state++) {
            int entry = diagram.entries[node * states + state];
            bool last = diagram.depths[node] == diagram.place_count;
            table->entries[node * states + byte_for(state, states)] =
                last ? byte_for(entry, states) : entry * states;
            changes[state] |= last && entry != state;
        }
    for (int state = 0; state < states && table->fixed.count < MOST_CODES / 2; state++)
        if (!changes[state])
            add_code(&table->fixed, state);
}

Stepper *stepper_from_diagram(int kernel, int states, const uint8_t *places, int place_count,
                              const uint32_t *entries, size_t node_count) {
    Diagram diagram = {states, place_count, entries, node_count, malloc(node_count)};
    Stepper *stepper = malloc(sizeof *stepper);
    StateTable *table =
        calloc(1, sizeof *table + (node_count * states + SPARE_ENTRIES) * sizeof *entries);
    if (!diagram.depths || !stepper || !table) {
        free(diagram.depths), free(stepper), free(table);
        return NULL;
    }
    table->place_count = place_count;
    for (int at = 0; at < place_count; at++) {
        table->places[at] = places[at];
        table->sees_corners |= places[at] % 2 == 0 && places[at] != 4;
    }
    for (int byte = 0; byte < 256; byte++)
        table->spread[byte] = bits_to_bytes(byte);
    copy_entries(diagram, table);
    find_calm(diagram, &table->calm);
    free(diagram.depths);
    *stepper =
        (Stepper){METHOD_STATES, states,          planes_for(states), .range = 1,
                  .cost = 200,   .next = stepper, .table = table,     .kernel = kernel_at(kernel)};
    return stepper;
}
