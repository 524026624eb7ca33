/* The counting kernel's loops, for one type of count. counting.c includes this twice, after
 * defining Count and TYPED: 16 bits are twice as fast, and 32 serve any range.
 * Sums may wrap, because the differences that make a count do not. */
#define Eight TYPED(Eight)
typedef Count Eight __attribute__((vector_size(8 * sizeof(Count)), aligned(sizeof(Count))));

/* A row of sums has 8 zeros, then an entry for each bit of a row of cells. Above row 0 is one of
 * zeros, and above that are two spare rows for the first diagonal. */
static Count *TYPED(sums_row)(const Counter *counter, int y) {
    return (Count *)counter->sums + (y + 3) * counter->sums_pitch + 8;
}

static void TYPED(fill_tables)(Count tables[][8]) {
    for (int byte = 0; byte < 256; byte++)
        for (int x = 0; x < 8; x++) {
            tables[CELLS + byte][x] = byte >> x & 1;
            tables[RUNNING + byte][x] = __builtin_popcount(byte & low_bits(x + 1));
            tables[TOTAL + byte][x] = __builtin_popcount(byte);
        }
}

static void TYPED(sum_row)(const Counter *counter, const Stepper *stepper, int y, int bytes) {
    const uint8_t *bits = (const uint8_t *)(counter->bits + y * counter->pitch);
    const Eight *tables = stepper->byte_tables;
    const Count *above = TYPED(sums_row)(counter, y - 1);
    Eight *sums = (Eight *)TYPED(sums_row)(counter, y), before = {0};
    if (!stepper->diagonal) {
        for (int at = 0; at < bytes; at++) {
            int byte = bits[at];
            sums[at] = ((const Eight *)above)[at] + before + tables[RUNNING + byte];
            before += tables[TOTAL + byte];
        }
        return;
    }
    const Eight *up_left = (const Eight *)(TYPED(sums_row)(counter, y ? -2 - (y + 1) % 2 : -1) - 1);
    Eight *first = (Eight *)TYPED(sums_row)(counter, -2 - y % 2);
    for (int at = 0; at < bytes; at++) {
        first[at] = up_left[at] + tables[CELLS + bits[at]];
        sums[at] = ((const Eight *)(above + 1))[at] + first[at];
    }
}

/* The next states of the 64 cells whose own entries start at `sums`. */
static uint64_t TYPED(step_word)(const Counter *counter, const Stepper *stepper, const Count *sums,
                                 uint64_t alive) {
    const Eight *cells = (const Eight *)stepper->byte_tables + CELLS;
    Eight keys[8], below[8] = {{0}};
#pragma GCC unroll 8
    for (int at = 0; at < 8; at++)
        keys[at] = cells[alive >> 8 * at & 255] * (Count)stepper->alive_key;
    for (size_t pair = 0; pair < stepper->tap_pairs; pair++) {
        const Eight *plus = (const Eight *)(sums + counter->offsets[2 * pair]);
        const Eight *minus = (const Eight *)(sums + counter->offsets[2 * pair + 1]);
#pragma GCC unroll 8
        for (int at = 0; at < 8; at++)
            keys[at] += plus[at] - minus[at];
    }
    /* A cell lives if its key is below an odd number of thresholds: the sign bits say which. */
    for (size_t threshold = 0; threshold < stepper->threshold_count; threshold++)
#pragma GCC unroll 8
        for (int at = 0; at < 8; at++)
            below[at] ^= keys[at] - (Count)stepper->thresholds[threshold];
    uint64_t next = 0;
#pragma GCC unroll 8
    for (int at = 0; at < 8; at++)
        next |= bytes_to_bits((uint64_t) __builtin_convertvector(
                    below[at] >> (8 * sizeof(Count) - 1), EightBytes))
                << 8 * at;
    return next;
}

static void TYPED(step_square)(const Counter *counter, const Stepper *stepper, int width,
                               int height, const uint64_t *from, uint64_t *to) {
    int margin = counter->margin, bytes = ceil_div(width + 2 * margin, 8);
    for (int y = 0; y < height + 2 * margin; y++)
        TYPED(sum_row)(counter, stepper, y, bytes);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x += 64) {
            const Count *sums = TYPED(sums_row)(counter, y + margin) + margin + x;
            size_t word = x / 64 * counter->side + y;
            to[word] = TYPED(step_word)(counter, stepper, sums, from[word]) & low_bits(width - x);
        }
}

#undef Eight
#undef Count
#undef TYPED
