/* Stepping HashLife's leaves. */

/* Four leaves are 32 rows of 32 cells. Row y is in vector y % SQUARE_VECTORS, so the rows above and
 * below a vector are whole vectors too, rotated by one row only at the two ends. */
enum { SQUARE_SIDE = 2 * LEAF_SIDE, SQUARE_VECTORS = SQUARE_SIDE / (2 * LANES) };

VECTOR_INLINE void step_square(const Stepper *stepper, Circuit circuit, const vec *from, vec *to) {
    Triple first = shifted_triple(from[0]), last = shifted_triple(from[SQUARE_VECTORS - 1]);
    Triple rows[4][MAX_COLUMNS] = {{slid_triple(last, last, true)}, {first}};
    UNROLLED for (int y = 0; y < SQUARE_VECTORS; y += 2) {
        bool at_end = y + 2 == SQUARE_VECTORS;
        rows[2][0] = shifted_triple(from[y + 1]);
        rows[3][0] = at_end ? slid_triple(first, first, false) : shifted_triple(from[y + 2]);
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

/* A circuit's step_square. Each inlined copy takes long to compile, so where squares go through
 * memory anyway, the circuits share one loop that calls this. */
typedef void StepSquare(const Stepper *stepper, const vec *from, vec *to);

TARGETED NEVER_INLINE void step_planes(const Stepper *stepper, StepSquare *step,
                                       const LeafRow *const leaves[4], int generations,
                                       LeafRow *middle) {
    vec squares[2][MAX_PLANES * SQUARE_VECTORS];
    for (int plane = 0; plane < stepper->planes; plane++)
        read_square(leaves, plane, squares[generations % 2] + plane * SQUARE_VECTORS);
    for (; generations; generations--, stepper = stepper->next) {
        vec *from = squares[generations % 2], *to = squares[!(generations % 2)];
        step(stepper, from, to);
        if (stepper->planes > 1)
            decay(stepper, from, to, SQUARE_VECTORS, SQUARE_VECTORS);
    }
    for (int plane = 0; plane < stepper->planes; plane++)
        write_middle(squares[0] + plane * SQUARE_VECTORS, middle + plane * LEAF_SIDE);
}

/* Life's circuit is so small that its square stays in registers. */
VECTOR_INLINE void step_life_leaves(const Stepper *stepper, const LeafRow *const leaves[4],
                                    int generations, LeafRow *middle) {
    vec now[SQUARE_VECTORS], next[SQUARE_VECTORS];
    read_square(leaves, 0, now);
    for (; generations; generations--) {
        step_square(stepper, CIRCUIT_LIFE, now, next);
        memcpy(now, next, sizeof now);
    }
    write_middle(now, middle);
}

TARGETED NEVER_INLINE void trace_leaves(const Stepper *stepper, StepSquare *step,
                                        const LeafRow *const leaves[4], SquareTrace *trace) {
    vec squares[TRACED + 1][SQUARE_VECTORS];
    read_square(leaves, 0, squares[0]);
    for (int generation = 0; generation < TRACED; generation++)
        step(stepper, squares[generation], squares[generation + 1]);
    _Pragma("GCC unroll 1") for (int generation = 0; generation <= TRACED; generation++) {
        uint32_t dealt[SQUARE_VECTORS][2 * LANES];
        memcpy(dealt, squares[generation], sizeof dealt);
        for (int lane = 0; lane < 2 * LANES; lane++)
            UNROLLED for (int at = 0; at < SQUARE_VECTORS; at++)
                trace->rows[generation][lane * SQUARE_VECTORS + at] = dealt[at][lane];
    }
}
