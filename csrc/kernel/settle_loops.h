/* Stepping the settling engine's board.
 *
 * A vector holds one row from each of several pairs. Blocks of rows flow down a strip through two
 * stages, one for each generation. A stage knows only the rows that it has been given, so its
 * output lags by one row; and where the flow starts afresh, the first two pairs come out wrong. */

enum { VECTOR_PAIRS = 2 * LANES, WRONG_PAIRS = 2 };
enum { CORE_BITS = ((1 << BOARD_CORE) - 1) << BOARD_HALO };

/* Narrow vectors go two at a time, so that there is work to do while each waits on its last gate.
 */
VECTOR_INLINE int block_columns(Circuit circuit) {
    return LANES == 2 && circuit != CIRCUIT_TABLE ? 2 : 1;
}

/* Takes a block, upper rows first, through a stage that remembers the vectors `before` it. */
VECTOR_INLINE void run_stage(const Stepper *stepper, Circuit circuit, bool steps, Triple before[2],
                             vec *block) {
    int columns = block_columns(circuit);
    Triple rows[4][MAX_COLUMNS];
    UNROLLED for (int at = 0; at < 2 * columns; at++) {
        int half = at / columns, column = at % columns;
        rows[2 + half][column] = shifted_triple(block[at]);
        rows[half][column] = slid_triple(before[half], rows[2 + half][column], true);
        before[half] = rows[2 + half][column];
    }
    if (steps)
        run_circuit(stepper, circuit, columns, rows, block);
    else
        UNROLLED for (int at = 0; at < 2 * columns; at++) block[at] =
            rows[1 + at / columns][at % columns].centre;
}

VECTOR_INLINE vec32 load_rows(const uint32_t *at) {
    vec32 rows;
    memcpy(&rows, at, sizeof rows);
    return rows;
}

VECTOR_INLINE vec rows_with_halo(const uint32_t *at) {
    return (vec)((load_rows(at) + (load_rows(at - STRIP_SIZE) >> BOARD_CORE)) |
                 load_rows(at + STRIP_SIZE) << BOARD_CORE);
}

/* A block that has been stepped, and whose changes have yet to wake anything. */
typedef struct {
    uint64_t changes[MAX_COLUMNS * LANES]; /* the columns in which each pair changed, two a word */
    ptrdiff_t band, strip, first_pair;
} SteppedBlock;

/* Pairs to wake: in the strip to the west, in the same strip, and in that to the east. */
typedef struct {
    uint64_t west, own, east;
} Waking;

VECTOR_INLINE void wake_in_band(BoardSet *awake, ptrdiff_t band, ptrdiff_t strip, Waking pairs) {
    uint64_t *woken = &awake->pairs[band][strip];
    woken[-1] |= pairs.west, woken[0] |= pairs.own, woken[1] |= pairs.east;
    uint64_t strips = (pairs.west != 0) | (pairs.own != 0) << 1 | (pairs.east != 0) << 2;
    awake->strips[band] |= strips << (strip - 1);
}

/* The pairs near those that changed, counted from the one before the block. For the next strips, it
 * is quicker to go by a word's two pairs, and wake a few too many. */
VECTOR_INLINE Waking near_changes(const uint64_t *changes, int pairs) {
    const uint64_t both = 0x100000001;
    uint64_t carries = 0, west = 0, east = 0;
    UNROLLED for (int at = 0; at < pairs / 2; at++) {
        uint64_t near_word = low_bits(4) << 2 * at;
        /* Any change carries into bit 30 of its half of the word. */
        carries = carries >> 2 | ((changes[at] + CORE_BITS * both) & both << 30);
        west |= changes[at] & (3 << BOARD_HALO) * both ? near_word : 0;
        east |= changes[at] & (3 << BOARD_CORE) * both ? near_word : 0;
    }
    uint64_t changed = (uint32_t)(carries | carries >> 31) >> (32 - pairs);
    uint64_t near = changed | changed << 1 | changed << 2;
    return (Waking){west & near, near, east & near};
}

VECTOR_INLINE void wake_near(BoardSet *awake, const SteppedBlock *block, int pairs) {
    Waking near = near_changes(block->changes, pairs);
    ptrdiff_t band = block->band, first = block->first_pair - 1;
    if (__builtin_expect(first < 0 || first + pairs + 2 > BAND_PAIRS, 0)) {
        band -= first < 0, first &= BAND_PAIRS - 1;
        int past = BAND_PAIRS - first;
        wake_in_band(awake, band + 1, block->strip,
                     (Waking){near.west >> past, near.own >> past, near.east >> past});
        awake->bands |= (uint64_t)3 << band;
    }
    wake_in_band(awake, band, block->strip,
                 (Waking){near.west << first, near.own << first, near.east << first});
}

/* Steps the awake pairs of one band of a strip. Each block's changes are looked at while the next
 * is being stepped: sooner, that work would only sit waiting for them, and hold the next block up.
 */
VECTOR_INLINE void step_pairs(const Stepper *stepper, Circuit circuit, int stride,
                              const uint32_t *from, uint32_t *to, ptrdiff_t band, ptrdiff_t strip,
                              uint64_t left, Triple stages[2][2], SteppedBlock *stepped,
                              BoardSet *next) {
    static const uint32_t valid[WRONG_PAIRS + 2 * MAX_LANES] = {
        [WRONG_PAIRS... WRONG_PAIRS + 2 * MAX_LANES - 1] = CORE_BITS};
    const int columns = block_columns(circuit), pairs = columns * VECTOR_PAIRS;
    ptrdiff_t at = -BAND_PAIRS;
    do {
        ptrdiff_t restart = __builtin_ctzll(left) - WRONG_PAIRS;
        const uint32_t *mask = valid + (restart < at) * WRONG_PAIRS;
        at = MAX(at, restart);
        const uint32_t *old = from + at;
        uint32_t *new = to + at;
        __asm__("" : "+r"(mask), "+r"(old), "+r"(new)); /* or there is a branch, and much adding */
        vec block[MAX_BATCH], changes[MAX_COLUMNS] = {0};
        UNROLLED for (int i = 0; i < 2 * columns; i++) block[i] =
            rows_with_halo(old + 1 + i / columns * STRIP_PITCH + i % columns * VECTOR_PAIRS);
        run_stage(stepper, circuit, true, stages[0], block);
        wake_near(next, stepped, pairs);
        run_stage(stepper, circuit, stride == 2, stages[1], block);
        UNROLLED for (int i = 0; i < 2 * columns; i++) {
            int place = i / columns * STRIP_PITCH + i % columns * VECTOR_PAIRS;
            vec before = (vec)load_rows(old + place);
            vec rows = i % columns ? (vec)((vec32)block[i] & CORE_BITS)
                                   : choose((vec)load_rows(mask), block[i], before);
            memcpy(new + place, &rows, sizeof rows);
            changes[i % columns] |= rows ^ before;
        }
        memcpy(stepped->changes, changes, columns * sizeof(vec));
        __asm__("" : "+m"(stepped->changes));
        stepped->band = band, stepped->strip = strip, stepped->first_pair = at;
        at += pairs;
        left &= ~(uint64_t)1 << (MIN(at, BAND_PAIRS) - 1);
    } while (left);
}

/* Brings `bands` up to date, and tells whether a guarded pair or the rim woke. */
VECTOR_INLINE bool finish_round(const Board *board, BoardSet *next, uint64_t stepped_bands) {
    uint64_t alarm = 0, bands = 0;
    for (uint64_t left = next->bands | stepped_bands; left; left &= left - 1) {
        int band = __builtin_ctzll(left);
        bands |= (uint64_t)(next->strips[band] != 0) << band;
        alarm |= next->strips[band] & RIM_STRIPS;
    }
    next->bands = bands;
    for (const BoardGuard *guard = board->guards; guard < board->guards + board->guard_count;
         guard++)
        alarm |= next->pairs[guard->band][guard->strip] & guard->pairs;
    return alarm || bands & RIM_BANDS;
}

/* A fresh start writes back the old cells of its wrong pairs, so bands go from the bottom up. */
VECTOR_INLINE bool step_board_once(const Stepper *stepper, Circuit circuit, Board *board,
                                   int stride) {
    const int side = board->side;
    BoardSet *awake = &board->awake[side], *next = &board->awake[!side];
    SteppedBlock stepped = {.band = 1, .strip = 1, .first_pair = 1};
    Triple stages[2][2] = {0};
    uint64_t all_bands = awake->bands;
    board->used.bands |= all_bands, awake->bands = 0, board->side = !side;
    for (uint64_t bands = all_bands, band; bands; bands ^= (uint64_t)1 << band) {
        band = bit_length(bands) - 1;
        uint64_t strips = awake->strips[band];
        board->used.strips[band] |= strips, awake->strips[band] = 0;
        do {
            ptrdiff_t strip = __builtin_ctzll(strips);
            uint64_t pairs = awake->pairs[band][strip];
            board->used.pairs[band][strip] |= pairs, awake->pairs[band][strip] = 0;
            uint32_t *rows = board->rows + strip * STRIP_SIZE + band * BAND_PAIRS;
            step_pairs(stepper, circuit, stride, rows + side * SIDE_SIZE, rows + !side * SIDE_SIZE,
                       band, strip, pairs, stages, &stepped, next);
        } while (strips &= strips - 1);
    }
    wake_near(next, &stepped, block_columns(circuit) * VECTOR_PAIRS);
    return finish_round(board, next, all_bands);
}

VECTOR_INLINE int step_board_rounds(const Stepper *stepper, Circuit circuit, Board *board,
                                    int stride, int rounds) {
    for (int done = 1; done <= rounds && board->awake[board->side].bands; done++)
        if (step_board_once(stepper, circuit, board, stride))
            return done;
    return rounds;
}
