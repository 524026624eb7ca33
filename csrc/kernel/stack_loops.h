/* Stepping stacks of tiles. */

VECTOR_INLINE void step_stack(const Stepper *stepper, Circuit circuit, const uint64_t *from,
                              uint64_t *to, int rows) {
    step_columns(stepper, circuit, (Columns){.shifted = true, .count = 1, .pitch = 1},
                 (const vec *)from, (vec *)to, rows);
    if (decays(stepper, circuit))
        decay(stepper, (const vec *)from, (vec *)to, STACK_ROWS, rows);
}

#define DEFINE_STACK_ROUTINES(circuit)                                                             \
    TARGETED static void stack_##circuit(const Stepper *stepper, const uint64_t *from,             \
                                         uint64_t *to, int rows) {                                 \
        step_stack(stepper, CIRCUIT_##circuit, from, to, rows);                                    \
    }
#define LIST_STACK_ROUTINES(circuit)                                                               \
    { stack_##circuit }
