/* Walking a circuit down columns of vectors, which every layout's loops build on. */
#include "kernel/circuits.h"

TARGETED DEFINE_DECAY(decay, vec)

VECTOR_INLINE bool decays(const Stepper *stepper, Circuit circuit) {
    return circuit != CIRCUIT_LIFE && stepper->planes > 1;
}

/* Cells that lie side by side within each lane. The ends of a lane come out wrong. */
VECTOR_INLINE Triple shifted_triple(vec cells) {
    vec west = cells << 1, east = cells >> 1;
    return (Triple){west, cells, east, add(west, cells, east), {west, cells, east, cells >> 2}};
}

/* Cells whose neighbours are in the vectors before and after. */
VECTOR_INLINE Triple dense_triple(const vec *at, Sum sum) {
    Triple row = {at[-1], at[0], at[1], .sum = sum};
    find_windows(&row);
    return row;
}

/* Columns of vectors to walk down: one in a stack, or one or two in dense rows. */
typedef struct {
    bool shifted;
    int count;
    ptrdiff_t pitch;
} Columns;

VECTOR_INLINE void read_row(const vec *at, Columns columns, Triple *row) {
    row[0] = columns.shifted ? shifted_triple(*at) : dense_triple(at, add(at[0], at[1], at[-1]));
    if (columns.count == 2)
        row[1] = dense_triple(at + 1, add(at[0], at[1], at[2]));
}

/* Keeps the rows above in registers. */
VECTOR_INLINE void step_columns(const Stepper *stepper, Circuit circuit, Columns columns,
                                const vec *restrict from, vec *restrict to, int64_t height) {
    ptrdiff_t pitch = columns.pitch;
    Triple rows[4][MAX_COLUMNS];
    vec next[MAX_BATCH];
    read_row(from - pitch, columns, rows[0]);
    read_row(from, columns, rows[1]);
    for (; height >= 2; height -= 2, from += 2 * pitch, to += 2 * pitch) {
        read_row(from + pitch, columns, rows[2]);
        read_row(from + 2 * pitch, columns, rows[3]);
        run_circuit(stepper, circuit, columns.count, rows, next);
        UNROLLED for (int x = 0; x < columns.count; x++) {
            to[x] = next[x], to[pitch + x] = next[columns.count + x];
            rows[0][x] = rows[2][x], rows[1][x] = rows[3][x];
        }
    }
    if (height && !columns.shifted) {
        read_row(from + pitch, columns, rows[2]);
        read_row(from + pitch, columns, rows[3]);
        run_circuit(stepper, circuit, columns.count, rows, next);
        UNROLLED for (int x = 0; x < columns.count; x++) to[x] = next[x];
    }
}
