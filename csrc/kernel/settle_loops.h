/* Stepping the settling engine's board. */

enum { CORE_BITS = ((1 << BOARD_CORE) - 1) << BOARD_HALO, EDGE_BITS = (1 << BOARD_HALO) - 1 };

#define SQUARE_ROW(square, row) ((vec32 *)(square))[(row) % SQUARE_VECTORS][(row) / SQUARE_VECTORS]

/* One stored row, with the halo from the tiles on each side of it. */
VECTOR_INLINE uint32_t row_with_halo(const BoardTile *tile, int side, int row) {
    int place = board_row_place(row, LANES);
    return tile->sides[side][place] | tile[-1].sides[side][place] >> BOARD_CORE |
           tile[1].sides[side][place] << BOARD_CORE;
}

VECTOR_INLINE vec stored_vector(const BoardTile *tile, int side, int at) {
    vec cells;
    memcpy(&cells, tile->sides[side] + at * 2 * LANES, sizeof cells);
    return cells;
}

VECTOR_INLINE vec core_of(vec cells, int at) {
    vec32 mask = {0};
    UNROLLED for (int lane = 0; lane < 2 * LANES; lane++) {
        int row = lane * SQUARE_VECTORS + at;
        mask[lane] = row >= BOARD_HALO && row < BOARD_HALO + BOARD_CORE ? CORE_BITS : 0;
    }
    return cells & (vec)mask;
}

/* The columns in which cells changed: near the top, anywhere, and near the bottom. */
typedef struct {
    uint32_t top, all, bottom;
} ChangedColumns;

VECTOR_INLINE ChangedColumns step_board_tile(const Stepper *stepper, Circuit circuit,
                                             BoardTile *tile, int side, int stride) {
    vec32 gathered[SQUARE_VECTORS], changes[SQUARE_VECTORS];
    UNROLLED for (int at = 0; at < SQUARE_VECTORS; at++) gathered[at] =
        ((vec32)stored_vector(tile, side, at) +
         ((vec32)stored_vector(tile - 1, side, at) >> BOARD_CORE)) |
        (vec32)stored_vector(tile + 1, side, at) << BOARD_CORE;
    UNROLLED for (int row = 0; row < BOARD_HALO; row++) {
        SQUARE_ROW(gathered, row) = row_with_halo(tile - BOARD_PITCH, side, BOARD_CORE + row);
        SQUARE_ROW(gathered, BOARD_HALO + BOARD_CORE + row) =
            row_with_halo(tile + BOARD_PITCH, side, BOARD_HALO + row);
    }
    vec now[SQUARE_VECTORS], next[SQUARE_VECTORS], any = {0};
    UNROLLED for (int at = 0; at < SQUARE_VECTORS; at++) now[at] = (vec)gathered[at];
    for (int generation = 0; generation < stride; generation++) {
        step_square(stepper, circuit, now, next);
        UNROLLED for (int at = 0; at < SQUARE_VECTORS; at++) now[at] = next[at];
    }
    UNROLLED for (int at = 0; at < SQUARE_VECTORS; at++) {
        vec core = core_of(now[at], at), change = core ^ stored_vector(tile, side, at);
        memcpy(tile->sides[!side] + at * 2 * LANES, &core, sizeof core);
        changes[at] = (vec32)change, any |= change;
    }
    uint64_t all = 0;
    UNROLLED for (int lane = 0; lane < LANES; lane++) all |= any[lane];
    ChangedColumns changed = {0, all | all >> 32, 0};
    UNROLLED for (int row = 0; row < BOARD_HALO; row++) {
        changed.top |= SQUARE_ROW(changes, BOARD_HALO + row);
        changed.bottom |= SQUARE_ROW(changes, BOARD_CORE + row);
    }
    return changed;
}

/* Wakes those of the three tiles about (x, y) that these columns reach. Returns any guarded. */
VECTOR_INLINE uint64_t wake_across(const Board *board, BoardSet *awake, uint64_t *rows, int x,
                                   int y, uint32_t columns) {
    uint64_t west = (columns & EDGE_BITS << BOARD_HALO) != 0, here = columns != 0;
    uint64_t east = columns >> BOARD_CORE != 0, woken = (west | here << 1 | east << 2) << (x - 1);
    awake->columns[y] |= woken;
    *rows |= here << y;
    return woken & board->guarded.columns[y];
}

VECTOR_INLINE int step_board_rounds(const Stepper *stepper, Circuit circuit, Board *board,
                                    int stride, int rounds) {
    int side = board->side, done = 0;
    uint64_t rows = board->awake[side].rows, alarm = 0;
    board->awake[side].rows = 0;
    for (; done < rounds && rows && !alarm; done++, side = !side) {
        BoardSet *awake = &board->awake[side], *next = &board->awake[!side];
        uint64_t next_rows = 0;
        board->used.rows |= rows;
        do { /* one loop for rows and columns, so that a round has one branch to mispredict */
            int y = __builtin_ctzll(rows);
            uint64_t columns = awake->columns[y], others = columns & (columns - 1);
            int x = __builtin_ctzll(columns);
            board->used.columns[y] |= columns;
            awake->columns[y] = others;
            rows &= rows - !others;
            ChangedColumns changed =
                step_board_tile(stepper, circuit, board->tiles + y * BOARD_PITCH + x, side, stride);
            alarm |= wake_across(board, next, &next_rows, x, y - 1, changed.top) |
                     wake_across(board, next, &next_rows, x, y, changed.all) |
                     wake_across(board, next, &next_rows, x, y + 1, changed.bottom);
        } while (rows);
        rows = next_rows;
    }
    board->side = side, board->awake[side].rows = rows;
    return rows ? done : rounds;
}

#define DEFINE_BOARD_ROUTINES(circuit)                                                             \
    TARGETED static int board_##circuit(const Stepper *stepper, Board *board, int stride,          \
                                        int rounds) {                                              \
        if (CIRCUIT_##circuit == CIRCUIT_LIFE && stride == 2)                                      \
            return step_board_rounds(stepper, CIRCUIT_LIFE, board, 2, rounds);                     \
        return step_board_rounds(stepper, CIRCUIT_##circuit, board, stride, rounds);               \
    }
#define LIST_BOARD_ROUTINES(circuit)                                                               \
    { board_##circuit }
