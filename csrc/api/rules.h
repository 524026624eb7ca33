/* Rules, compiled for the kernels. */

typedef struct Stepper Stepper; /* a rule, compiled for one instruction set */
typedef enum { SHAPE_OTHER, SHAPE_MOORE, SHAPE_VON_NEUMANN, SHAPE_HEXAGONAL } Shape;

/* The name of the index-th kernel that this processor runs, fastest first; NULL past the last. */
const char *kernel_name(int index);

/* A range-1 rule. Bit i of the 64-byte `table` is the next state of neighbourhood i, whose bits
 * are in reading order. Any shape but SHAPE_OTHER promises that only the count matters. */
Stepper *stepper_from_table(int kernel, int states, Shape shape, const uint8_t *table);
/* History (7 states) or Super (26) over such a table without B0. Marks are felt within `shape`. */
Stepper *stepper_from_marked(int kernel, int states, Shape shape, const uint8_t *base);

/* Neighbour counts: the lowest and the highest of each of some ranges, which do not overlap. */
typedef struct {
    const int32_t *limits;
    size_t ranges;
} Counts;

/* A rule that adds up `weights`, which fill the square of its range in reading order. Each is
 * multiplied by its cell's entry, at most 15, in `state_weights`; NULL counts just state 1. */
Stepper *stepper_from_weights(int states, int range, const int16_t *weights,
                              const uint8_t *state_weights, Counts birth, Counts survival);
/* A rule that sees its neighbours' states, as a decision diagram. A node is `states` entries. The
 * root is node 0; the state of the cell at each of `places` (0 to 8, in reading order) in turn
 * picks an entry, which is the next node's number, or after the last place the next state.
 * One place is the cell itself, and entries lead only to later nodes. */
Stepper *stepper_from_diagram(int kernel, int states, const uint8_t *places, int place_count,
                              const uint32_t *entries, size_t node_count);
/* Makes two steppers of one shape take turns. Each must then outlive the other's use. */
void stepper_alternate(Stepper *even, Stepper *odd);
int stepper_planes(const Stepper *stepper);
/* Roughly how long a cell takes, if a cell of Life takes 1. */
int stepper_cost(const Stepper *stepper);
void stepper_free(Stepper *stepper);
