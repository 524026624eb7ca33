/* Random state tables, for the C tests. */
#include "tests/support.h"

enum { TABLE_ROWS = 40, TABLE_SETS = 12, USED_STATES = 4 };

/* Set 0 is every state and set 1 is state 0. Row 0 keeps empty space empty. */
typedef struct {
    int states, place_count, centre_depth;
    bool permute;
    StateSet sets[TABLE_SETS];
    uint32_t rows[TABLE_ROWS * 10];
} RandomTable;

/* The neighbours' places, for four of them or for eight. */
static const uint8_t NEIGHBOR_PLACES[8] = {1, 3, 5, 7, 0, 2, 6, 8};

static inline int used_state(const RandomTable *table) {
    int pick = random_below(USED_STATES);
    return pick < 2 ? pick : table->states - 1 - (pick - 2) * (table->states > 3);
}

static inline int by_value(const void *a, const void *b) {
    return *(const uint32_t *)a - *(const uint32_t *)b;
}

static inline void choose_table(RandomTable *table, int states) {
    *table = (RandomTable){states, random_below(2) ? 5 : 9, .permute = random_below(3) == 0};
    table->place_count = table->permute ? 5 : table->place_count;
    table->centre_depth = random_below(2) * (table->place_count - 1);
    for (int state = 0; state < states; state++)
        table->sets[0].words[state / 64] |= (uint64_t)1 << state % 64;
    table->sets[1].words[0] = 1;
    for (int at = 2 * 2; at < 2 * TABLE_SETS; at++) {
        int state = used_state(table);
        table->sets[at / 2].words[state / 64] |= (uint64_t)1 << state % 64;
    }
    for (int at = 0; at < TABLE_ROWS; at++) {
        uint32_t *row = table->rows + at * (table->place_count + 1);
        for (int place = 0; place < table->place_count; place++)
            row[place] = !at ? 1 : random_below(3) ? 0 : random_below(TABLE_SETS);
        row[table->place_count] = at ? used_state(table) : 0;
        if (table->permute)
            qsort(row, table->place_count - 1, sizeof *row, by_value);
    }
}

/* NULL if an allocation fails. */
static inline Stepper *table_stepper(const RandomTable *table) {
    int count = table->place_count, kept = 0;
    DiagramBuilder *builder = diagram_new(table->states, count, table->centre_depth, 1 << 24);
    Transitions rows = {table->rows, TABLE_ROWS, table->sets, 0, table->permute};
    uint32_t root, sizes[9], node_count = 0;
    Status status = builder ? diagram_add_table(builder, rows, INT64_MAX, &root) : STATUS_NO_MEMORY;
    CHECK(status == STATUS_OK || status == STATUS_NO_MEMORY);
    uint32_t *entries = status ? NULL : malloc(diagram_node_count(builder) * table->states * 4);
    Stepper *stepper = NULL;
    if (entries && !diagram_finish(builder, root, entries, sizes)) {
        uint8_t places[9];
        for (int depth = 0; depth < count; depth++) {
            places[kept] =
                depth == table->centre_depth ? 4 : NEIGHBOR_PLACES[depth - !table->centre_depth];
            kept += sizes[depth] > 0, node_count += sizes[depth];
        }
        stepper = stepper_from_diagram(0, table->states, places, kept, entries, node_count);
    }
    free(entries);
    if (builder)
        diagram_free(builder);
    return stepper;
}

/* The same rule as a list, if it does not permute. Its rows are spread over two words. */
static inline Stepper *list_stepper(const RandomTable *table) {
    enum { WORDS = 2, SPACING = 3 };
    uint64_t sets[9 * 256 * WORDS] = {0};
    uint8_t places[9], outcomes[64 * WORDS] = {0};
    int count = table->place_count;
    for (int place = 0; place < count; place++)
        places[place] = place + 1 < count ? NEIGHBOR_PLACES[place] : 4;
    for (int at = 0, bit = 0; at < TABLE_ROWS; at++, bit += SPACING) {
        const uint32_t *row = table->rows + at * (count + 1);
        outcomes[bit] = row[count];
        for (int place = 0; place < count; place++)
            for (int state = 0; state < table->states; state++)
                sets[(place * table->states + state) * WORDS + bit / 64] |=
                    (table->sets[row[place]].words[state / 64] >> state % 64 & 1) << bit % 64;
    }
    return stepper_from_list(0, table->states, places, count, sets, WORDS, outcomes);
}
