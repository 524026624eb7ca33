/* Rules, compiled for the kernels. */

typedef struct Stepper Stepper; /* a rule, compiled for one instruction set */
typedef enum { SHAPE_OTHER, SHAPE_MOORE, SHAPE_VON_NEUMANN, SHAPE_HEXAGONAL } Shape;

/* The name of the index-th kernel that this processor runs, fastest first; NULL past the last. */
const char *kernel_name(int index);

/* A range-1 rule. Bit i of the 64-byte `table` is the next state of neighbourhood i, whose bits
 * are in reading order. Any shape but SHAPE_OTHER promises that only the count matters. */
Stepper *stepper_from_table(int kernel, int states, Shape shape, const uint8_t *table);
/* History (7 states) or Super (26), with marks that are felt within `shape`. It borrows `base`, a
 * two-state stepper without B0 that was made from `table`. */
Stepper *stepper_from_marked(const Stepper *base, int states, Shape shape, const uint8_t *table);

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
/* The same kind of rule, as a list of 64 * `words` transitions. For each place and then each state,
 * `sets` has a bit for each transition that allows that state there. The first that every place
 * allows gives its entry in `outcomes`, and with none the cell stays. The last place is the cell.
 */
Stepper *stepper_from_list(int kernel, int states, const uint8_t *places, int place_count,
                           const uint64_t *sets, size_t words, const uint8_t *outcomes);
/* Makes two steppers of one shape take turns. Each must then outlive the other's use. */
void stepper_alternate(Stepper *even, Stepper *odd);
int stepper_planes(const Stepper *stepper);
/* Roughly how long a cell takes, if a cell of Life takes 1. */
int stepper_cost(const Stepper *stepper);
void stepper_free(Stepper *stepper);

/* Building the diagrams that stepper_from_diagram takes. After a failure, only freeing is left. */

typedef struct DiagramBuilder DiagramBuilder;

/* The cell's own state is asked for first or last, as `centre_depth` says. */
DiagramBuilder *diagram_new(int states, int place_count, int centre_depth, int64_t most_entries);
void diagram_free(DiagramBuilder *builder);
/* Adds `count` nodes, whose entries are numbers in the next layer, and gives their own numbers. */
Status diagram_add(DiagramBuilder *builder, int depth, const uint32_t *entries, size_t count,
                   uint32_t *numbers);
size_t diagram_node_count(const DiagramBuilder *builder);
/* Writes the nodes that `root` leads to, in the order of their first use, and the size of each
 * layer. That is 0 for a place that never matters. */
Status diagram_finish(const DiagramBuilder *builder, uint32_t root, uint32_t *entries,
                      uint32_t *sizes);

typedef struct {
    uint64_t words[4];
} StateSet;

/* Each row has the numbers of the sets that its neighbours match, in the diagram's order, then that
 * for the cell itself, then the new state. To `permute`, the neighbours' numbers must be sorted. */
typedef struct {
    const uint32_t *rows;
    size_t count; /* under 2^24 */
    const StateSet *sets;
    uint32_t any_state; /* the number of the set of all states */
    bool permute;
} Transitions;

/* Adds the nodes of a rule in which the first row that matches wins, and with none the cell stays.
 * It is over budget after `work`, whose unit takes about a nanosecond. */
Status diagram_add_table(DiagramBuilder *builder, Transitions table, int64_t work, uint32_t *root);
