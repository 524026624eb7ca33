/* Compiling decision diagrams, and History and Super rules. */
#include "kernel/marks.h"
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
            table->entries[node * states + state_to_byte(state, states)] =
                last ? state_to_byte(entry, states) : entry * states;
            changes[state] |= last && entry != state;
        }
    for (int state = 0; state < states && table->fixed.count < MOST_CODES / 2; state++)
        if (!changes[state])
            add_code(&table->fixed, state);
}

static Stepper *new_stepper(int kernel, int states, const uint8_t *places, int place_count,
                            size_t entry_count) {
    Stepper *stepper = malloc(sizeof *stepper);
    StateTable *table = calloc(1, sizeof *table + entry_count * sizeof *table->entries);
    if (!stepper || !table) {
        free(stepper), free(table);
        return NULL;
    }
    table->place_count = place_count;
    for (int at = 0; at < place_count; at++) {
        table->places[at] = places[at];
        table->sees_corners |= places[at] % 2 == 0 && places[at] != 4;
    }
    for (int byte = 0; byte < 256; byte++)
        table->spread[byte] = bits_to_bytes(byte);
    *stepper =
        (Stepper){METHOD_STATES, states,          planes_for(states), .range = 1,
                  .cost = 200,   .next = stepper, .table = table,     .kernel = kernel_at(kernel)};
    return stepper;
}

Stepper *stepper_from_diagram(int kernel, int states, const uint8_t *places, int place_count,
                              const uint32_t *entries, size_t node_count) {
    Diagram diagram = {states, place_count, entries, node_count, malloc(node_count)};
    size_t entry_count = node_count * states + SPARE_ENTRIES;
    Stepper *stepper =
        diagram.depths ? new_stepper(kernel, states, places, place_count, entry_count) : NULL;
    if (stepper) {
        copy_entries(diagram, stepper->table);
        find_calm(diagram, &stepper->table->calm);
    }
    free(diagram.depths);
    return stepper;
}

Stepper *stepper_from_marked(int kernel, int states, Shape shape, const uint8_t *base) {
    uint8_t places[9];
    int count = 0;
    for (int place = 0; place < 9; place++)
        if (shape_neighbors(shape) >> place & 1)
            places[count++] = place;
    places[count++] = 4;
    Stepper *stepper = new_stepper(kernel, states, places, count, 0);
    if (!stepper)
        return NULL;
    Marks *marks = &stepper->table->marks;
    stepper->table->marked = true;
    for (int block = 0; block < 512; block++)
        marks->lives[block] = base[block / 8] >> block % 8 & 1;
    for (int state = 0; state < states; state++) {
        int byte = state_to_byte(state, states);
        marks->states[byte] = state;
        for (int at = 0; at < count; at++)
            marks->signs[at][byte] =
                (uint64_t)(state % 2) << (32 + places[at]) | (uint32_t)(at + 1 < count) << state;
        for (int lives = 0; lives < 2; lives++)
            marks->usual[byte][lives] =
                state_to_byte(next_marked(state, lives, lives << 1), states);
        if (state % 2 == 0 && state <= WALL)
            add_code(&stepper->table->calm, state);
    }
    return stepper;
}
