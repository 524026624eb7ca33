/* Compiling decision diagrams, lists of transitions, and History and Super rules. */
#include "kernel/marks.h"
#include "kernel/state_table.h"

/* Rubbish bits make bytes that are no state, and with them a walk may stray past the last node. */
enum { SPARE_ENTRIES = 512 };
enum { MOST_STATES = 256, SEARCH_WORK = 1 << 22, CENTRE_PLACE = 4 };

static void add_code(CodeSet *set, int state) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        set->bits[set->count][plane] = -(uint64_t)(state_to_code(state) >> plane & 1);
    set->count++;
}

static bool stays_by_diagram(const Stepper *stepper, int centre, const int *states, int count) {
    const StateTable *table = stepper->table;
    uint8_t *depths = memset(table->depths, 0, table->node_count); /* 0 unless it is reached */
    depths[0] = 1;
    for (size_t node = 0; node < table->node_count; node++) {
        const uint32_t *entries = table->entries + node * stepper->states;
        int depth = depths[node];
        bool own = depth && table->places[depth - 1] == CENTRE_PLACE;
        for (int at = 0; depth && at < (own ? 1 : count); at++) {
            int entry = entries[state_to_byte(own ? centre : states[at], stepper->states)];
            if (depth < table->place_count)
                depths[entry / stepper->states] = depth + 1;
            else if (entry != state_to_byte(centre, stepper->states))
                return false;
        }
    }
    return true;
}

static bool stays_by_list(const Stepper *stepper, int centre, const int *states, int count) {
    TransitionList list = stepper->table->list;
    size_t place_words = stepper->states * list.words;
    int neighbors = stepper->table->place_count - 1;
    for (size_t word = 0; word < list.words; word++) {
        uint64_t possible = list.sets[neighbors * place_words + centre * list.words + word];
        uint64_t certain = possible;
        for (int place = 0; place < neighbors && possible; place++) {
            uint64_t any = 0;
            for (int at = 0; at < count; at++) {
                uint64_t allowing = list.sets[place * place_words + states[at] * list.words + word];
                any |= allowing, certain &= allowing;
            }
            possible &= any;
        }
        for (; possible; possible &= possible - 1) {
            int bit = __builtin_ctzll(possible);
            if (list.outcomes[64 * word + bit] != state_to_byte(centre, stepper->states))
                return false;
            if (certain >> bit & 1)
                return true;
        }
    }
    return true;
}

/* True only if a cell in state `centre` stays so while its neighbours are among `states`. */
static bool stays(const Stepper *stepper, int centre, const int *states, int count) {
    return (stepper->table->list.words ? stays_by_list : stays_by_diagram)(stepper, centre, states,
                                                                           count);
}

/* Takes states in order while they fit, since rules give their lowest states to backgrounds. `work`
 * is what it costs to ask `stays` about one state. */
static void find_calm_and_fixed(Stepper *stepper, size_t work) {
    StateTable *table = stepper->table;
    int states = stepper->states, calm[MOST_CODES], every[MOST_STATES];
    for (int state = 0; state < states; state++)
        every[state] = state;
    for (int state = 0; state < MIN(states, MOST_CODES); state++)
        if (stays(stepper, state, every, states) && table->fixed.count < MOST_CODES / 2)
            add_code(&table->fixed, state);
    int tries = MIN((size_t)states, 1 + SEARCH_WORK / work);
    for (int state = 0; state < tries && table->calm.count < MOST_CODES; state++) {
        int count = table->calm.count + 1, staying = 0;
        calm[count - 1] = state;
        while (staying < count && stays(stepper, calm[count - 1 - staying], calm, count))
            staying++;
        if (staying == count)
            add_code(&table->calm, state);
    }
}

static Stepper *with_table(const Kernel *kernel, int states, const uint8_t *places, int place_count,
                           size_t entry_count) {
    size_t table_bytes = sizeof(StateTable) + entry_count * sizeof(uint32_t);
    Stepper *stepper = stepper_new(METHOD_STATES, kernel, states, table_bytes);
    if (!stepper)
        return NULL;
    StateTable *table = stepper->table = (StateTable *)(stepper + 1);
    table->place_count = place_count;
    for (int at = 0; at < place_count; at++) {
        table->places[at] = places[at];
        table->sees_corners |= places[at] % 2 == 0 && places[at] != CENTRE_PLACE;
    }
    stepper->cost = 200;
    stepper->run = (Routines){.rows = states_step_rows, .leaves = states_step_leaves};
    return stepper;
}

Stepper *stepper_from_diagram(int kernel, int states, const uint8_t *places, int place_count,
                              const uint32_t *entries, size_t node_count) {
    size_t entry_count = node_count * states + SPARE_ENTRIES;
    Stepper *stepper = with_table(kernel_at(kernel), states, places, place_count,
                                  entry_count + node_count / 4 + 1);
    if (!stepper)
        return NULL;
    StateTable *table = stepper->table;
    table->node_count = node_count, table->depths = (uint8_t *)(table->entries + entry_count);
    for (size_t node = 0; node < node_count; node++)
        for (int state = 0; state < states; state++) {
            int entry = entries[node * states + state], below = table->depths[node] + 1;
            if (below < place_count)
                table->depths[entry] = below;
            table->entries[node * states + state_to_byte(state, states)] =
                below < place_count ? entry * states : state_to_byte(entry, states);
        }
    find_calm_and_fixed(stepper, node_count);
    return stepper;
}

Stepper *stepper_from_list(int kernel, int states, const uint8_t *places, int place_count,
                           const uint64_t *sets, size_t words, const uint8_t *outcomes) {
    size_t starts = 256 * place_count, set_words = place_count * states * words;
    size_t list_bytes = set_words * sizeof *sets + 64 * words;
    Stepper *stepper = with_table(kernel_at(kernel), states, places, place_count,
                                  starts + list_bytes / sizeof(uint32_t));
    if (!stepper)
        return NULL;
    StateTable *table = stepper->table;
    uint64_t *copy = memcpy(table->entries + starts, sets, set_words * sizeof *sets);
    table->list = (TransitionList){words, copy, (uint8_t *)(copy + set_words)};
    for (size_t at = 0; at < 64 * words; at++)
        table->list.outcomes[at] = state_to_byte(outcomes[at], states);
    for (int at = 0; at < place_count; at++)
        for (int state = 0; state < states; state++)
            table->entries[256 * at + state_to_byte(state, states)] = (at * states + state) * words;
    stepper->cost += 8 * words;
    find_calm_and_fixed(stepper, place_count * words);
    return stepper;
}

Stepper *stepper_from_marked(const Stepper *base, int states, Shape shape, const uint8_t *table) {
    uint8_t places[9];
    int count = 0;
    for (int place = 0; place < 9; place++)
        if (shape_neighbors(shape) >> place & 1)
            places[count++] = place;
    places[count++] = CENTRE_PLACE;
    Stepper *stepper = with_table(base->kernel, states, places, count, 0);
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
