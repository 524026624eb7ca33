/* Stepping stacks of tiles. */

/* Steps four rows at a time, as two columns of two, which halves a counting circuit's branches. */
VECTOR_INLINE void step_fours(const Stepper *stepper, Circuit circuit, const vec *restrict from,
                              vec *restrict to, int height) {
    Triple rows[4][MAX_COLUMNS] = {{shifted_triple(from[-1])}, {shifted_triple(from[0])}};
    vec next[MAX_BATCH];
    for (; height >= 4; height -= 4, from += 4, to += 4) {
        rows[0][1] = rows[2][0] = shifted_triple(from[1]);
        rows[1][1] = rows[3][0] = shifted_triple(from[2]);
        rows[2][1] = shifted_triple(from[3]), rows[3][1] = shifted_triple(from[4]);
        run_circuit(stepper, circuit, 2, rows, next);
        to[0] = next[0], to[1] = next[2], to[2] = next[1], to[3] = next[3];
        rows[0][0] = rows[2][1], rows[1][0] = rows[3][1];
    }
    if (height) {
        rows[2][0] = shifted_triple(from[1]), rows[3][0] = shifted_triple(from[2]);
        run_circuit(stepper, circuit, 1, rows, to);
    }
}

VECTOR_INLINE void step_stack(const Stepper *stepper, Circuit circuit, const uint64_t *from,
                              uint64_t *to, int rows) {
    if (circuit != CIRCUIT_TABLE)
        step_fours(stepper, circuit, (const vec *)from, (vec *)to, rows);
    else
        step_columns(stepper, circuit, (Columns){.shifted = true, .count = 1, .pitch = 1},
                     (const vec *)from, (vec *)to, rows);
    if (decays(stepper, circuit))
        decay(stepper, (const vec *)from, (vec *)to, STACK_ROWS, rows);
}
