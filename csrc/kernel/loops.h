/* Each instruction set's file includes this once, and gets a Kernel with every layout's loops
 * specialised for every circuit. */
#include "kernel/columns.h"
#include "kernel/leaves_loops.h"
#include "kernel/rows_loops.h"
#include "kernel/settle_loops.h"
#include "kernel/stack_loops.h"

#define DEFINE_ROUTINES(circuit)                                                                   \
    TARGETED static void rows_##circuit(const Stepper *stepper, const RowLayout *layout,           \
                                        const uint64_t *from, uint64_t *to, int64_t rows) {        \
        step_rows(stepper, CIRCUIT_##circuit, layout, from, to, rows);                             \
    }                                                                                              \
    TARGETED static void stack_##circuit(const Stepper *stepper, const uint64_t *from,             \
                                         uint64_t *to, int rows) {                                 \
        step_stack(stepper, CIRCUIT_##circuit, from, to, rows);                                    \
    }                                                                                              \
    TARGETED static void square_##circuit(const Stepper *stepper, const vec *restrict from,        \
                                          vec *restrict to) {                                      \
        step_square(stepper, CIRCUIT_##circuit, from, to);                                         \
    }                                                                                              \
    TARGETED static void leaves_##circuit(const Stepper *stepper, const LeafRow *const leaves[4],  \
                                          int generations, LeafRow *middle) {                      \
        if (CIRCUIT_##circuit == CIRCUIT_LIFE)                                                     \
            step_life_leaves(stepper, leaves, generations, middle);                                \
        else                                                                                       \
            step_planes(stepper, square_##circuit, leaves, generations, middle);                   \
    }                                                                                              \
    TARGETED static void trace_##circuit(const Stepper *stepper, const LeafRow *const leaves[4],   \
                                         SquareTrace *trace) {                                     \
        trace_leaves(stepper, square_##circuit, leaves, trace);                                    \
    }                                                                                              \
    TARGETED static int board_##circuit(const Stepper *stepper, Board *board, int stride,          \
                                        int rounds) {                                              \
        return CIRCUIT_##circuit == CIRCUIT_LIFE && stride == 2                                    \
                   ? step_board_rounds(stepper, CIRCUIT_LIFE, board, 2, rounds)                    \
                   : step_board_rounds(stepper, CIRCUIT_##circuit, board, stride, rounds);         \
    }
#define LIST_ROUTINES(circuit)                                                                     \
    [CIRCUIT_##circuit] = {rows_##circuit, stack_##circuit, leaves_##circuit, trace_##circuit,     \
                           board_##circuit},

EACH_CIRCUIT(DEFINE_ROUTINES)

const Kernel KERNEL = {KERNEL_NAME, LANES,      {EACH_CIRCUIT(LIST_ROUTINES)},
                       unpack_rows, step_mixed, fill_ghosts,
                       count_slots};
