/* A rule in the form that kernels run. */
#pragma once
#include "kernel/routines.h"

typedef enum {
    CIRCUIT_LIFE,
    CIRCUIT_MOORE,
    CIRCUIT_VON_NEUMANN,
    CIRCUIT_HEXAGONAL,
    CIRCUIT_TABLE,
    CIRCUIT_COUNT
} Circuit;

#define EACH_CIRCUIT(DO) DO(LIFE) DO(MOORE) DO(VON_NEUMANN) DO(HEXAGONAL) DO(TABLE)

typedef struct {
    const char *name;
    int lanes;
    Routines circuits[CIRCUIT_COUNT];

    /* Writes a byte for each cell of short rows in one plane, and then rubbish until the last row
     * is 64 * `words` long. */
    void (*unpack)(const ShortRows *plan, const uint64_t *from, int64_t rows, uint8_t *states);
    /* For batches. Steps rows in which each bit of a vector has a rule of its own. */
    void (*step_mixed)(const uint64_t *rules, const RowLayout *layout, const uint64_t *from,
                       uint64_t *to, int64_t rows);
    /* Wraps the rows' ends if the layout does, and then makes the moves. */
    void (*fill_ghosts)(const RowLayout *layout, uint64_t *cells, int64_t rows, const Move *moves,
                        size_t move_count);
    /* Counts the cells in each bit of a vector. The `short_slots` have only `short_rows`. */
    void (*count_slots)(const RowLayout *layout, int planes, const uint64_t *cells, int64_t rows,
                        int64_t short_rows, const uint64_t *short_slots, uint32_t *counts);
} Kernel;

const Kernel *kernel_at(int index);

/* One of the glider's 16 forms. Its 3x3 box has a byte for each row. */
typedef struct {
    uint32_t cells;
    int8_t dx, dy; /* its heading: how far it goes in four generations */
    int8_t x, y;   /* of the box, from that of the first of its heading's four phases */
} GliderForm;

enum { GLIDER_FORMS = 16, GLIDER_PERIOD = 4, GLIDER_CELLS = 5 };

/* How a rule is stepped, and so what an engine must supply. */
typedef enum {
    METHOD_CIRCUIT,  /* `run`: range 1, and of a neighbour only plane 0 matters */
    METHOD_COUNTING, /* counting.h: any range, and of a neighbour only plane 0 matters */
    METHOD_STATES,   /* state_table.h: range 1, and every plane of a neighbour matters */
} Method;

typedef struct CountingPlan CountingPlan;
typedef struct StateTable StateTable;

struct Stepper {
    Method method;
    const Kernel *kernel;
    int states, planes, range;
    int cost; /* roughly how long a cell takes, if a cell of Life takes 1 */
    /* For the following generation: the stepper itself, unless the background flashes. Then two
     * take turns, which have the same method and circuit. */
    const Stepper *next;

    /* METHOD_STATES */
    StateTable *table;

    /* METHOD_CIRCUIT */
    Circuit circuit;
    Routines run;
    /* For each half of the total, centre included: a truth table over (centre, total is odd). */
    uint8_t outcomes[5];
    uint8_t pair_tables[2 * 64 + MAX_VECTOR_BYTES]; /* see pair_table */

    bool has_glider;
    GliderForm glider[GLIDER_FORMS]; /* each heading's four phases in turn */

    /* METHOD_COUNTING */
    CountingPlan *counting;
};

/* One of range 1, followed in memory by `extra` zeroed bytes for its table or plan. */
Stepper *stepper_new(Method method, const Kernel *kernel, int states, size_t extra);

/* For the upper or the lower of two rows, by six cells of theirs: a bit for each value of the three
 * cells above or below. It is aligned, since one that spans two pages is half as fast. */
static inline uint8_t *pair_table(const Stepper *stepper, int row) {
    return (uint8_t *)vector_aligned((void *)stepper->pair_tables) + 64 * row;
}

/* The places of a 3x3 block that a shape counts, as bits in reading order. */
static inline int shape_neighbors(Shape shape) {
    return shape == SHAPE_MOORE ? 0757 : shape == SHAPE_HEXAGONAL ? 0653 : 0252;
}

/* The stepper for the step from `generation`, given that for the step from generation 0. */
static inline const Stepper *stepper_at(const Stepper *first, uint64_t generation) {
    return generation % 2 ? first->next : first;
}

/* Moves decaying cells on, given the old planes and a new plane 0 that knew nothing of decay. */
#define DEFINE_DECAY(name, Bits)                                                                   \
    ALWAYS_INLINE void name(const Stepper *stepper, int planes, const Bits *from, Bits *to,        \
                            size_t plane_stride, size_t count) {                                   \
        int last_code = state_to_code(stepper->states - 1);                                        \
        for (size_t at = 0; at < count; at++) {                                                    \
            Bits decaying = {0}, lingering = {0};                                                  \
            for (int plane = 1; plane < planes; plane++) {                                         \
                Bits bit = from[plane * plane_stride + at];                                        \
                decaying |= bit;                                                                   \
                lingering |= last_code >> plane & 1 ? ~bit : bit;                                  \
            }                                                                                      \
            Bits carry = decaying | (from[at] & ~to[at]);                                          \
            to[at] &= ~decaying;                                                                   \
            for (int plane = 1; plane < planes; plane++) {                                         \
                Bits bit = from[plane * plane_stride + at];                                        \
                to[plane * plane_stride + at] = (bit ^ carry) & lingering;                         \
                carry &= bit;                                                                      \
            }                                                                                      \
        }                                                                                          \
    }
