/* Stepping the dense engine's rows, and batches. */
#include "kernel/batch_loops.h"

VECTOR_INLINE void step_rows(const Stepper *stepper, Circuit circuit, const RowLayout *shared,
                             const uint64_t *from_words, uint64_t *to_words, int64_t rows) {
    const RowLayout layout = *shared;
    const vec *from = (const vec *)from_words;
    vec *to = (vec *)to_words;
    int64_t pitch = layout.pitch / LANES, x = 0;
    for (; circuit != CIRCUIT_TABLE && x + 2 <= layout.vectors; x += 2)
        step_columns(stepper, circuit, (Columns){false, 2, pitch}, from + x, to + x, rows);
    for (; x < layout.vectors; x++)
        step_columns(stepper, circuit, (Columns){false, 1, pitch}, from + x, to + x, rows);
    for (int64_t y = 0; decays(stepper, circuit) && y < rows; y++)
        decay(stepper, from + y * pitch, to + y * pitch, layout.plane_stride / LANES,
              layout.vectors);
    seal_rows(to_words, &layout, LANES, rows);
}

#define DEFINE_ROW_ROUTINES(circuit)                                                               \
    TARGETED static void rows_##circuit(const Stepper *stepper, const RowLayout *layout,           \
                                        const uint64_t *from, uint64_t *to, int64_t rows) {        \
        step_rows(stepper, CIRCUIT_##circuit, layout, from, to, rows);                             \
    }
#define LIST_ROW_ROUTINES(circuit)                                                                 \
    { rows_##circuit, step_mixed, fill_ghosts, count_slots }
