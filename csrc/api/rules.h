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
void stepper_free(Stepper *stepper);
