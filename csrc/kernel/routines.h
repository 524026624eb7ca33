/* The loops that feed circuits from each engine's layout. Each instruction set's file includes this
 * once, and gets a Kernel with every loop specialised for every circuit. */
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
    /* Two passes, because a vector load soon after a store to one of its words would stall. */
    uint64_t *end = to_words + rows * layout.pitch;
    for (uint64_t *row = to_words; layout.beyond_mask && row < end; row += layout.pitch)
        seal_beyond(row, &layout, row[0] & layout.wraps);
    for (uint64_t *row = to_words; row < end; row += layout.pitch)
        seal_ghosts(row, &layout, LANES, row[layout.last_word] >> layout.last_bit & layout.wraps,
                    row[0] & layout.wraps);
}

VECTOR_INLINE void step_stack(const Stepper *stepper, Circuit circuit, const uint64_t *from,
                              uint64_t *to, int rows) {
    step_columns(stepper, circuit, (Columns){true, 1, 1}, (const vec *)from, (vec *)to, rows);
    if (decays(stepper, circuit))
        decay(stepper, (const vec *)from, (vec *)to, STACK_ROWS, rows);
}

/* Four leaves are 32 rows of 32 cells. Row y is in vector y % SQUARE_VECTORS, so the rows above and
 * below a vector are whole vectors too, rotated by one row only at the two ends. */
enum { SQUARE_SIDE = 2 * LEAF_SIDE, SQUARE_VECTORS = SQUARE_SIDE / (2 * LANES) };

VECTOR_INLINE Triple rotate_triple(Triple row, bool from_next) {
    Triple rotated = shifted_triple(rotate_rows(row.centre, from_next));
    rotated.sum = (Sum){rotate_rows(row.sum.low, from_next), rotate_rows(row.sum.high, from_next)};
    return rotated;
}

VECTOR_INLINE void step_square(const Stepper *stepper, Circuit circuit, const vec *from, vec *to) {
    Triple first = shifted_triple(from[0]), last = shifted_triple(from[SQUARE_VECTORS - 1]);
    Triple rows[4][MAX_COLUMNS] = {{rotate_triple(last, false)}, {first}};
    UNROLLED for (int y = 0; y < SQUARE_VECTORS; y += 2) {
        bool at_end = y + 2 == SQUARE_VECTORS;
        rows[2][0] = shifted_triple(from[y + 1]);
        rows[3][0] = at_end ? rotate_triple(first, true) : shifted_triple(from[y + 2]);
        run_circuit(stepper, circuit, 1, rows, to + y);
        rows[0][0] = rows[2][0], rows[1][0] = rows[3][0];
    }
}

VECTOR_INLINE void read_square(const LeafRow *const leaves[4], int plane, vec *square) {
    uint32_t rows[SQUARE_SIDE], dealt[SQUARE_VECTORS][2 * LANES];
    for (int half = 0; half < 2; half++)
        for (int y = 0; y < LEAF_SIDE; y++)
            rows[half * LEAF_SIDE + y] = leaves[2 * half][plane * LEAF_SIDE + y] |
                                         (uint32_t)leaves[2 * half + 1][plane * LEAF_SIDE + y]
                                             << 16;
    for (int lane = 0; lane < 2 * LANES; lane++)
        UNROLLED for (int at = 0; at < SQUARE_VECTORS; at++) dealt[at][lane] =
            rows[lane * SQUARE_VECTORS + at];
    memcpy(square, dealt, sizeof dealt);
}

VECTOR_INLINE void write_middle(const vec *square, LeafRow *middle) {
    UNROLLED for (int y = LEAF_SIDE / 2; y < 3 * LEAF_SIDE / 2; y++) *middle++ =
        ((vec32)square[y % SQUARE_VECTORS])[y / SQUARE_VECTORS] >> LEAF_SIDE / 2;
}

VECTOR_INLINE void step_leaves(const Stepper *stepper, Circuit circuit,
                               const LeafRow *const leaves[4], int generations, LeafRow *middle) {
    if (!decays(stepper, circuit)) { /* one plane stays in registers */
        vec now[SQUARE_VECTORS], next[SQUARE_VECTORS];
        read_square(leaves, 0, now);
        while (generations--) {
            step_square(stepper, circuit, now, next);
            memcpy(now, next, sizeof now);
        }
        write_middle(now, middle);
        return;
    }
    vec squares[2][MAX_PLANES * SQUARE_VECTORS];
    for (int plane = 0; plane < stepper->planes; plane++)
        read_square(leaves, plane, squares[generations % 2] + plane * SQUARE_VECTORS);
    for (; generations; generations--) {
        vec *from = squares[generations % 2], *to = squares[!(generations % 2)];
        step_square(stepper, circuit, from, to);
        decay(stepper, from, to, SQUARE_VECTORS, SQUARE_VECTORS);
    }
    for (int plane = 0; plane < stepper->planes; plane++)
        write_middle(squares[0] + plane * SQUARE_VECTORS, middle + plane * LEAF_SIDE);
}

#define DEFINE_ROUTINES(circuit)                                                                   \
    TARGETED static void rows_##circuit(const Stepper *stepper, const RowLayout *layout,           \
                                        const uint64_t *from, uint64_t *to, int64_t rows) {        \
        step_rows(stepper, CIRCUIT_##circuit, layout, from, to, rows);                             \
    }                                                                                              \
    TARGETED static void stack_##circuit(const Stepper *stepper, const uint64_t *from,             \
                                         uint64_t *to, int rows) {                                 \
        step_stack(stepper, CIRCUIT_##circuit, from, to, rows);                                    \
    }                                                                                              \
    TARGETED static void leaves_##circuit(const Stepper *stepper, const LeafRow *const leaves[4],  \
                                          int generations, LeafRow *middle) {                      \
        step_leaves(stepper, CIRCUIT_##circuit, leaves, generations, middle);                      \
    }
#define LIST_ROUTINES(circuit)                                                                     \
    [CIRCUIT_##circuit] = {rows_##circuit, stack_##circuit, leaves_##circuit},
#define EACH_CIRCUIT(DO) DO(LIFE) DO(MOORE) DO(VON_NEUMANN) DO(HEXAGONAL) DO(TABLE)

EACH_CIRCUIT(DEFINE_ROUTINES)

const Kernel KERNEL = {KERNEL_NAME, LANES, {EACH_CIRCUIT(LIST_ROUTINES)}};
