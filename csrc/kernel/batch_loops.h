/* The loops that only batches need, where each bit of a vector is a different grid. */

VECTOR_INLINE vec load_vector(const uint64_t *words) {
    vec vector;
    memcpy(&vector, words, sizeof vector);
    return vector;
}

TARGETED static void fill_ghosts(const RowLayout *layout, uint64_t *words, int64_t rows,
                                 const Move *moves, size_t move_count) {
    vec *cells = (vec *)words;
    int64_t width = layout->vectors;
    for (vec *row = cells; layout->wraps && rows--; row += width + 2)
        row[-1] = row[width - 1], row[width] = row[0];
    for (const Move *move = moves; move < moves + move_count; move++) {
        vec *to = cells + move->to, *end = to + move->count, slots = load_vector(move->slots);
        const uint64_t *from = words + move->from;
        int by = move->by;
        if (move->clears)
            for (; to < end; to++)
                *to &= ~slots;
        else
            for (; to < end; to++, from += LANES)
                *to = choose(slots, moved_up(load_vector(from), by), *to);
    }
}

/* The next state under each bit's own rule. */
VECTOR_INLINE vec mixed_outcome(const vec *rules, const Totals *totals, int i) {
    vec by_half[5];
    UNROLLED for (int half = 0; half < 5; half++) {
        vec by_total[2];
        UNROLLED for (int odd = 0; odd < 2; odd++) {
            int total = 2 * half + odd;
            by_total[odd] = total == 0 || total == 9
                                ? rules[total]
                                : xor_cleared(rules[total], rules[9 + total], totals->centre[i]);
        }
        by_half[half] = choose(totals->odd[i], by_total[1], by_total[0]);
    }
    vec odd_half = totals->carry[i] ^ totals->twos[i], fours = totals->fours[i];
    vec if_odd = choose(fours, by_half[3], by_half[1]);
    vec if_even =
        choose(fours ^ totals->carry[i], by_half[2], choose(fours, by_half[4], by_half[0]));
    return choose(odd_half, if_odd, if_even);
}

TARGETED static void step_mixed(const uint64_t *rule_words, const RowLayout *layout,
                                const uint64_t *from_words, uint64_t *to_words, int64_t height) {
    vec rules[MIXED_RULE_VECTORS];
    memcpy(rules, rule_words, sizeof rules);
    const Columns columns = {.count = 1, layout->pitch / LANES};
    ptrdiff_t pitch = columns.pitch, width = layout->vectors;
    for (int64_t x = 0; x < width; x++) {
        const vec *restrict from = (const vec *)from_words + x;
        vec *restrict to = (vec *)to_words + x;
        Triple rows[4];
        Totals totals;
        read_row(from - pitch, columns, &rows[0]);
        read_row(from, columns, &rows[1]);
        for (int64_t left = height; left > 0; left -= 2, from += 2 * pitch, to += 2 * pitch) {
            read_row(from + pitch, columns, &rows[2]);
            add_neighbors(CIRCUIT_MOORE, rows[0], rows[1], rows[2], false, &totals, 0);
            to[0] = mixed_outcome(rules, &totals, 0);
            if (left == 1)
                break;
            read_row(from + 2 * pitch, columns, &rows[3]);
            add_neighbors(CIRCUIT_MOORE, rows[1], rows[2], rows[3], true, &totals, 1);
            to[pitch] = mixed_outcome(rules, &totals, 1);
            rows[0] = rows[2], rows[1] = rows[3];
        }
    }
}

/* Counting each bit apart. Bit k of each count is in `digits[k]`. Carries are added in pairs, so
 * the first of a pair waits in `waiting[k]`. */

enum { COUNT_DIGITS = 32 };

typedef struct {
    vec digits[COUNT_DIGITS], waiting[COUNT_DIGITS];
    uint32_t fours_added;
} Counter;

VECTOR_INLINE vec add_pair(vec *digit, vec a, vec b) {
    Sum sum = add(a, b, *digit);
    *digit = sum.low;
    return sum.high;
}

VECTOR_INLINE void add_fours(Counter *counter, vec carry) {
    int digit = 2;
    for (uint32_t added = counter->fours_added++; added & 1; added >>= 1, digit++)
        carry = add_pair(&counter->digits[digit], counter->waiting[digit], carry);
    counter->waiting[digit] = carry;
}

VECTOR_INLINE void count_rows(Counter *counter, const RowLayout *layout, int planes, const vec *row,
                              int64_t rows, vec slots) {
    int64_t width = layout->vectors, plane_stride = layout->plane_stride / LANES;
    vec ones = counter->digits[0], twos = counter->digits[1];
    for (; rows--; row += width + 2)
        for (int64_t x = 0; x < width; x += 4) {
            vec cells[4] = {0};
            for (int plane = 0; plane < planes; plane++)
                UNROLLED for (int i = 0; i < 4; i++) if (x + i < width) {
                    cells[i] |= row[plane * plane_stride + x + i] & slots;
                }
            vec first = add_pair(&ones, cells[0], cells[1]);
            add_fours(counter, add_pair(&twos, first, add_pair(&ones, cells[2], cells[3])));
        }
    counter->digits[0] = ones, counter->digits[1] = twos;
}

TARGETED static void count_slots(const RowLayout *layout, int planes, const uint64_t *words,
                                 int64_t rows, int64_t short_rows, const uint64_t *short_slots,
                                 uint32_t *counts) {
    Counter counter = {0};
    const vec *top = (const vec *)words, *rest = top + short_rows * (layout->vectors + 2);
    if (planes == 1)
        count_rows(&counter, layout, 1, top, short_rows, ~(vec){0});
    else
        count_rows(&counter, layout, planes, top, short_rows, ~(vec){0});
    count_rows(&counter, layout, planes, rest, rows - short_rows, ~load_vector(short_slots));
    int digits = 2 + bit_length(counter.fours_added);
    vec carry = {0};
    for (int digit = 2; digit < digits; digit++) {
        bool waits = counter.fours_added >> (digit - 2) & 1;
        carry = add_pair(&counter.digits[digit], waits ? counter.waiting[digit] : (vec){0}, carry);
    }
    /* Eight digits of eight slots in each word are turned into bytes at once. */
    memset(counts, 0, 64 * LANES * sizeof *counts);
    for (int first = 0; first < digits; first += 8)
        for (int bit = 0; bit < 8; bit++) {
            vec bytes = {0};
            UNROLLED for (int digit = 0; digit < 8; digit++) bytes |=
                (counter.digits[first + digit] >> bit & each_byte(1)) << digit;
            for (int byte = 0; byte < 8 * LANES; byte++)
                counts[8 * byte + bit] |= (uint32_t)((vec8)bytes)[byte] << first;
        }
}
