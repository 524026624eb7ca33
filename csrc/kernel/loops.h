/* Each instruction set's file includes this once, and gets a Kernel with every layout's loops
 * specialised for every circuit. */
#include "kernel/columns.h"
#include "kernel/leaves_loops.h"
#include "kernel/rows_loops.h"
#include "kernel/settle_loops.h"
#include "kernel/stack_loops.h"

EACH_CIRCUIT(DEFINE_ROW_ROUTINES)
EACH_CIRCUIT(DEFINE_STACK_ROUTINES)
EACH_CIRCUIT(DEFINE_LEAF_ROUTINES)
EACH_CIRCUIT(DEFINE_BOARD_ROUTINES)

#define LIST_ROUTINES(circuit)                                                                     \
    [CIRCUIT_##circuit] = {LIST_ROW_ROUTINES(circuit), stack_##circuit, leaves_##circuit,          \
                           trace_##circuit, board_##circuit},

const Kernel KERNEL = {KERNEL_NAME, LANES, {EACH_CIRCUIT(LIST_ROUTINES)}};
