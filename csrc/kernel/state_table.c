/* Compiling decision diagrams, and History and Super rules. */
#include "kernel/marks.h"
#include "kernel/state_table.h"
#include <stdlib.h>

/* Rubbish bits make bytes that are no state, and with them a walk may stray past the last node. */
enum { SPARE_ENTRIES = 512 };
enum { MOST_STATES = 256, SEARCH_WORK = 1 << 22, CENTRE_PLACE = 4 };

typedef struct {
    int states, place_count;
    const uint8_t *places;
    const uint32_t *entries;
    size_t node_count;
    uint8_t *depths; /* of each node */
    bool *reached;   /* scratch */
} Diagram;

static void add_code(CodeSet *set, int state) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        set->bits[set->count][plane] = -(uint64_t)(state_to_code(state) >> plane & 1);
    set->count++;
}

/* Whether a cell in state `centre` stays so whenever its neighbours' states are among these. */
static bool stays(Diagram diagram, int centre, const int *states, int count) {
    bool *reached = memset(diagram.reached, 0, diagram.node_count);
    reached[0] = true;
    for (size_t node = 0; node < diagram.node_count; node++) {
        int depth = diagram.depths[node];
        bool own = diagram.places[depth] == CENTRE_PLACE;
        for (int at = 0; reached[node] && at < (own ? 1 : count); at++) {
            uint32_t entry = diagram.entries[node * diagram.states + (own ? centre : states[at])];
            if (depth + 1 < diagram.place_count)
                reached[entry] = true;
            else if (entry != (uint32_t)centre)
                return false;
        }
    }
    return true;
}

/* Takes states in order while they fit, since rules give their lowest states to backgrounds. */
static void find_calm_and_fixed(Diagram diagram, StateTable *table) {
    int calm[MOST_CODES], every[MOST_STATES];
    for (int state = 0; state < diagram.states; state++)
        every[state] = state;
    for (int state = 0; state < MIN(diagram.states, MOST_CODES); state++)
        if (stays(diagram, state, every, diagram.states) && table->fixed.count < MOST_CODES / 2)
            add_code(&table->fixed, state);
    int tries = MIN((size_t)diagram.states, 1 + SEARCH_WORK / diagram.node_count);
    for (int state = 0; state < tries && table->calm.count < MOST_CODES; state++) {
        int count = table->calm.count + 1, staying = 0;
        calm[count - 1] = state;
        while (staying < count && stays(diagram, calm[count - 1 - staying], calm, count))
            staying++;
        if (staying == count)
            add_code(&table->calm, state);
    }
}

/* Also finds each node's depth. */
static void copy_entries(Diagram diagram, StateTable *table) {
    int states = diagram.states;
    for (size_t node = 0; node < diagram.node_count; node++)
        for (int state = 0; state < states; state++) {
            int entry = diagram.entries[node * states + state], below = diagram.depths[node] + 1;
            if (below < diagram.place_count)
                diagram.depths[entry] = below;
            table->entries[node * states + state_to_byte(state, states)] =
                below < diagram.place_count ? entry * states : state_to_byte(entry, states);
        }
}

static Stepper *new_stepper(const Kernel *kernel, int states, const uint8_t *places,
                            int place_count, size_t entry_count) {
    Stepper *stepper = malloc(sizeof *stepper);
    StateTable *table = calloc(1, sizeof *table + entry_count * sizeof *table->entries);
    if (!stepper || !table) {
        free(stepper), free(table);
        return NULL;
    }
    table->place_count = place_count;
    for (int at = 0; at < place_count; at++) {
        table->places[at] = places[at];
        table->sees_corners |= places[at] % 2 == 0 && places[at] != CENTRE_PLACE;
    }
    for (int byte = 0; byte < 256; byte++)
        table->spread[byte] = bits_to_bytes(byte);
    *stepper = (Stepper){METHOD_STATES, states,          planes_for(states), .range = 1,
                         .cost = 200,   .next = stepper, .table = table,     .kernel = kernel};
    return stepper;
}

Stepper *stepper_from_diagram(int kernel, int states, const uint8_t *places, int place_count,
                              const uint32_t *entries, size_t node_count) {
    Diagram diagram = {states,     place_count,           places, entries,
                       node_count, calloc(node_count, 2), NULL};
    size_t entry_count = node_count * states + SPARE_ENTRIES;
    Stepper *stepper =
        diagram.depths ? new_stepper(kernel_at(kernel), states, places, place_count, entry_count)
                       : NULL;
    if (stepper) {
        copy_entries(diagram, stepper->table);
        diagram.reached = (bool *)diagram.depths + node_count;
        find_calm_and_fixed(diagram, stepper->table);
    }
    free(diagram.depths);
    return stepper;
}

Stepper *stepper_from_marked(const Stepper *base, int states, Shape shape, const uint8_t *table) {
    uint8_t places[9];
    int count = 0;
    for (int place = 0; place < 9; place++)
        if (shape_neighbors(shape) >> place & 1)
            places[count++] = place;
    places[count++] = CENTRE_PLACE;
    Stepper *stepper = new_stepper(base->kernel, states, places, count, 0);
    if (!stepper)
        return NULL;
    Marks *marks = &stepper->table->marks;
    stepper->table->base = base;
    for (int block = 0; block < 512; block++)
        marks->lives[block] = table[block / 8] >> block % 8 & 1;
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
