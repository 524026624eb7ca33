/* The counting kernel's loops, for one type of count. counting.c includes this twice, after
 * defining Count and TYPED: 16 bits are twice as fast, and 32 serve any range.
 * Sums may wrap, and may start from anything, because only their differences make a count. */
#define Eight TYPED(Eight)
typedef Count Eight __attribute__((vector_size(8 * sizeof(Count)), aligned(sizeof(Count))));
#define Sixteen TYPED(Sixteen)
typedef Count Sixteen __attribute__((vector_size(16 * sizeof(Count))));

/* A row of sums has 8 spare entries, then one for each bit of a row of cells. */
static Count *TYPED(sums_row)(const Counter *counter, int y) {
    return (Count *)counter->sums + (y + SPARE_ROWS) * counter->sums_pitch + 8;
}

ALWAYS_INLINE void TYPED(sum_rows)(const Counter *counter, const CountingPlan *plan, Extent extent,
                                   int passes, int layers) {
    const Eight *tables = (const Eight *)plan->TYPED(tables);
    int end = ceil_div(extent.right + 2 * counter->margin, 8);
    size_t layer_bytes = 8 * counter_rows(counter) * counter->pitch;
    for (int y = extent.top; y < extent.bottom + 2 * counter->margin; y++) {
        const uint8_t *bits = (const uint8_t *)bits_row(counter, 0, y);
        Eight *sums = (Eight *)TYPED(sums_row)(counter, y), before = {0}, *own[MOST_PASSES];
        const Eight *above[MOST_PASSES];
        for (int pass = 0; pass < passes; pass++) {
            int spare = -SPARE_ROWS + 2 * pass;
            int row = pass + 1 < passes ? spare + !(y % 2) : y - plan->scheme.passes[pass].dy;
            own[pass] = (Eight *)TYPED(sums_row)(counter, spare + y % 2);
            above[pass] = (Eight *)(TYPED(sums_row)(counter, row) - plan->scheme.passes[pass].dx);
        }
        for (int at = extent.left / 8; at < end; at++) {
            Eight sum = before;
            for (int layer = 0; layer < layers; layer++) {
                int byte = bits[layer * layer_bytes + at];
                sum += tables[RUNNING + byte] << layer;
                before += tables[TOTAL + byte] << layer;
            }
            for (int pass = 0; pass < passes; pass++) {
                sum += above[pass][at];
                if (pass + 1 < passes)
                    own[pass][at] = sum;
            }
            sums[at] = sum;
        }
    }
}

/* For a few cells, it is quicker to let each add its neighbourhood, which gives the counts. */
static void TYPED(scatter)(const Counter *counter, const CountingPlan *plan, Extent extent) {
    int margin = counter->margin, left = extent.left + margin, right = extent.right + margin;
    int top = extent.top + margin, bottom = extent.bottom + margin;
    for (int y = top; y < bottom; y++)
        memset(TYPED(sums_row)(counter, y) + left, 0, (right - left) * sizeof(Count));
    for (size_t word = 0; word < counter_rows(counter) * counter->pitch; word++)
        for (uint64_t cells = counter->bits[word]; cells; cells &= cells - 1) {
            int x = word % counter->pitch * 64 + __builtin_ctzll(cells), y = word / counter->pitch;
            for (size_t at = 0; at < plan->row_edges.count; at++) {
                Tap edge = plan->row_edges.list[at];
                if (y - edge.dy >= top && y - edge.dy < bottom && x - edge.dx < right)
                    TYPED(sums_row)(counter, y - edge.dy)[MAX(x - edge.dx, left)] += edge.weight;
            }
        }
    for (int y = top; y < bottom; y++) {
        Count *row = TYPED(sums_row)(counter, y), count = 0;
        for (int x = left; x < right; x++)
            row[x] = count += row[x];
    }
}

/* The next states of the 64 cells whose own entries start at `sums`. */
ALWAYS_INLINE uint64_t TYPED(step_word)(const CountingPlan *plan, const Taps *taps,
                                        const ptrdiff_t *offsets, const Count *sums,
                                        uint64_t alive) {
    const Eight *cells = (const Eight *)plan->TYPED(tables) + CELLS;
    Eight keys[8], below[8] = {{0}};
    EVERY(at, 8) { keys[at] = cells[alive >> 8 * at & 255] * (Count)plan->alive_key; }
    for (size_t tap = 0; tap < taps->paired; tap += 2) {
        const Eight *plus = (const Eight *)(sums + offsets[tap]);
        const Eight *minus = (const Eight *)(sums + offsets[tap + 1]);
        EVERY(at, 8) { keys[at] += plus[at] - minus[at]; }
    }
    for (size_t tap = taps->paired; tap < taps->count; tap++) {
        const Eight *entries = (const Eight *)(sums + offsets[tap]);
        EVERY(at, 8) { keys[at] += entries[at] * (Count)taps->list[tap].weight; }
    }
    /* A cell lives if its key is below an odd number of thresholds: the sign bits say which. */
    for (size_t threshold = 0; threshold < plan->threshold_count; threshold++)
        EVERY(at, 8) { below[at] ^= keys[at] - (Count)plan->thresholds[threshold]; }
    Bytes lives[4];
    EVERY(at, 8) below[at] >>= 8 * sizeof(Count) - 1;
    EVERY(at, 4) {
        Sixteen both;
        memcpy(&both, &below[2 * at], sizeof both);
        lives[at] = __builtin_convertvector(both, Bytes);
    }
    return word_of_bytes(lives);
}

ALWAYS_INLINE void TYPED(step_extent)(const Counter *counter, const CountingPlan *plan,
                                      Extent extent, const uint64_t *from, uint64_t *to) {
    double area = (double)(extent.right - extent.left) * (extent.bottom - extent.top);
    /* Both are in processor cycles, roughly. */
    double to_scatter = 4.0 * extent.population * plan->row_edges.count + 2 * area;
    bool few = plan->row_edges.list && to_scatter < area * plan->taps.count * sizeof(Count) / 32;
    int passes = plan->scheme.pass_count, margin = counter->margin;
    if (few)
        TYPED(scatter)(counter, plan, extent);
    else if (plan->weighs_states)
        TYPED(sum_rows)(counter, plan, extent, passes, WEIGHT_BITS);
    else if (passes == 1)
        TYPED(sum_rows)(counter, plan, extent, 1, 1);
    else if (passes == 2)
        TYPED(sum_rows)(counter, plan, extent, 2, 1);
    else
        TYPED(sum_rows)(counter, plan, extent, passes, 1);

    const Taps own_entry = {(Tap[]){{0, 0, 1}}, 0, 1}, *taps = few ? &own_entry : &plan->taps;
    const ptrdiff_t own_offset = 0, *offsets = few ? &own_offset : counter->offsets;
    for (int y = extent.top; y < extent.bottom; y++)
        for (int x = extent.left; x < extent.right; x += 64) {
            const Count *sums = TYPED(sums_row)(counter, y + margin) + margin + x;
            size_t word = x / 64 * counter->side + y;
            to[word] = TYPED(step_word)(plan, taps, offsets, sums, from[word]) &
                       low_bits(extent.right - x);
        }
}

#undef Eight
#undef Sixteen
#undef Count
#undef TYPED
