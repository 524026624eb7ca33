/* Rules, compiled for the kernels. */

typedef struct Stepper Stepper; /* a rule, compiled for one instruction set */
typedef enum { SHAPE_OTHER, SHAPE_MOORE, SHAPE_VON_NEUMANN, SHAPE_HEXAGONAL } Shape;

/* The name of the index-th kernel that this processor runs, fastest first; NULL past the last. */
const char *kernel_name(int index);

/* A range-1 rule. Bit i of the 64-byte `table` is the next state of neighbourhood i, whose bits
 * are in reading order. Any shape but SHAPE_OTHER promises that only the count matters. */
Stepper *stepper_from_table(int kernel, int states, Shape shape, const uint8_t *table);
/* A rule that counts the cells in `spans`: dy, first dx and last dx for each. `fates` has a byte
 * for each count: bit 0 for birth, bit 1 for survival. */
Stepper *stepper_from_spans(int states, int range, const int32_t *spans, size_t span_count,
                            const uint8_t *fates, size_t fate_count);
/* A rule that sees its neighbours' states, as a decision diagram. A node is `states` entries. The
 * root is node 0; the state of the cell at each of `places` (0 to 8, in reading order) in turn
 * picks an entry, which is the next node's number, or after the last place the next state.
 * The last place is the cell itself, and entries lead only to later nodes. */
Stepper *stepper_from_diagram(int kernel, int states, const uint8_t *places, int place_count,
                              const uint32_t *entries, size_t node_count);
/* Makes two steppers of one shape take turns. Each must then outlive the other's use. */
void stepper_alternate(Stepper *even, Stepper *odd);
void stepper_free(Stepper *stepper);
