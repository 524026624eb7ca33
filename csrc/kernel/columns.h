/* Walking a circuit down columns of vectors, which every layout's loops build on. */
#include "kernel/circuits.h"

TARGETED DEFINE_DECAY(decay_planes, vec)

TARGETED NEVER_INLINE void decay(const Stepper *stepper, const vec *restrict from, vec *restrict to,
                                 size_t stride, size_t count) {
    if (stepper->planes == 2)
        decay_planes(stepper, 2, from, to, stride, count);
    else if (stepper->planes == 3)
        decay_planes(stepper, 3, from, to, stride, count);
    else
        decay_planes(stepper, stepper->planes, from, to, stride, count);
}

VECTOR_INLINE bool decays(const Stepper *stepper, Circuit circuit) {
    return circuit != CIRCUIT_LIFE && stepper->planes > 1;
}

/* Cells that lie side by side within each lane. The ends of a lane come out wrong. */
VECTOR_INLINE Triple shifted_triple(vec cells) {
    vec west = cells << 1, east = cells >> 1;
#if defined(LOGIC_NEON_SHA3)
    vec pair; /* cells ^ west in one gate, since a rotation is as good as a shift */
    __asm__("rax1 %0.2d, %1.2d, %1.2d" : "=w"(pair) : "w"(cells));
    Sum sum = {pair ^ east, choose(pair, east, cells)};
#else
    Sum sum = add(west, cells, east);
#endif
    return (Triple){west, cells, east, sum, {west, cells, east, cells >> 2}};
}

VECTOR_INLINE Triple slid_triple(Triple first, Triple second, bool from_last) {
    Triple slid = shifted_triple(slid_rows(first.centre, second.centre, from_last));
    slid.sum = (Sum){slid_rows(first.sum.low, second.sum.low, from_last),
                     slid_rows(first.sum.high, second.sum.high, from_last)};
    return slid;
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
    /* If given, these columns end dense rows, which are sealed at once. That is scalar work, and
     * so costs nothing beside the vector work. */
    const RowLayout *seals;
} Columns;

VECTOR_INLINE void read_row(const vec *at, Columns columns, Triple *row) {
    row[0] = columns.shifted ? shifted_triple(*at) : dense_triple(at, add(at[0], at[1], at[-1]));
    if (columns.count == 2)
        row[1] = dense_triple(at + 1, add(at[0], at[1], at[2]));
}

VECTOR_INLINE void seal_ended_row(Columns columns, vec *to) {
    if (columns.seals)
        seal_row((uint64_t *)(to + columns.count - columns.seals->vectors), columns.seals, LANES);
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
        seal_ended_row(columns, to), seal_ended_row(columns, to + pitch);
    }
    if (height && !columns.shifted) {
        read_row(from + pitch, columns, rows[2]);
        read_row(from + pitch, columns, rows[3]);
        run_circuit(stepper, circuit, columns.count, rows, next);
        UNROLLED for (int x = 0; x < columns.count; x++) to[x] = next[x];
        seal_ended_row(columns, to);
    }
}
