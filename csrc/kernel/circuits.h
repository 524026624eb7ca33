/* Every range-1 rule as logic on vectors of cells, for all three engines.
 *
 * Circuits step two rows at once, because the two share the work on the rows that both can see. */
#include "kernel/vector.h"

enum { MAX_COLUMNS = 2, MAX_BATCH = 2 * MAX_COLUMNS };

typedef struct {
    vec low, high;
} Sum;

/* Three cells side by side. Whatever a circuit does not read is optimised away. */
typedef struct {
    vec west, centre, east;
    Sum sum;
    vec windows[4]; /* in windows[i], nibble n starts with the three cells about cell 4 * n + i */
} Triple;

/* `a ^ b` is computed once wherever two sums share those inputs. */
VECTOR_INLINE Sum add(vec a, vec b, vec c) {
#if defined(LOGIC_TERNARY)
    return (Sum){xor3(a, b, c), TERNARY(a, b, c, 0xe8)};
#elif defined(LOGIC_TWO_INPUT)
    return (Sum){(a ^ b) ^ c, (a & b) | ((a ^ b) & c)};
#else
    return (Sum){(a ^ b) ^ c, choose(a ^ b, c, a)};
#endif
}

/* Life, from the sums of two rows, one of which holds the centre, and of a third. Both circuits
 * came from a search for the fewest gates, so their wires have no simple meaning; they rely on the
 * centre being part of the pair's sum. Lines that use only `a` and `b` serve two rows. */
VECTOR_INLINE vec life(Sum a, Sum b, Sum third, vec centre) {
    vec odd = a.low ^ b.low, fours = a.high & b.high;
#if defined(LOGIC_TWO_INPUT)
    vec twos = a.high ^ b.high, skew = twos ^ b.low, odd_twos = twos ^ third.high;
    vec mixed = (third.low ^ a.low) | odd, may_live = (third.low ^ odd) | centre;
    return ((skew | odd_twos) ^ fours) & may_live & ~(odd_twos ^ mixed);
#else
    vec skew = xor_cleared(a.high, a.low, odd);
    vec crowded = choose(skew, b.high, a.high), parity = xor_cleared(odd, fours, skew);
    vec ones = xor_cleared(third.low, parity, centre & third.low);
    return choose(xor3(b.high, third.high, skew), ones & ~crowded, centre & ~ones);
#endif
}

/* The function whose value for (high, low) is bit 2 * high + low of a constant truth table. */
VECTOR_INLINE vec of_two(int table, vec high, vec low) {
    vec none = {0};
    const vec even[8] = {none,       low & ~high, high & ~low, high ^ low,
                         high & low, low,         high,        high | low};
    return table & 1 ? ~even[7 - table / 2] : even[table / 2];
}

/* Other counting rules. The total with the centre is 2 * half + odd, and what happens at each half
 * is one of 16 functions of (centre, odd). A predictable branch picks it for a whole batch. */

typedef struct {
    vec centre[MAX_BATCH], odd[MAX_BATCH];
    vec carry[MAX_BATCH], twos[MAX_BATCH], fours[MAX_BATCH]; /* half = carry + twos + 2 * fours */
} Totals;

#define OUTCOME(table)                                                                             \
    case table:                                                                                    \
        UNROLLED for (int i = 0; i < count; i++) {                                                 \
            vec outcome = of_two(table, totals->centre[i], totals->odd[i]);                        \
            next[i] = mask ? overlaid(next[i], mask[i], outcome) : outcome;                        \
            next[i] = count > 2 ? made_here(next[i]) : next[i];                                    \
        }                                                                                          \
        break;
#define FOUR_OUTCOMES(first) OUTCOME(first) OUTCOME(first + 1) OUTCOME(first + 2) OUTCOME(first + 3)

/* Writes a half's outcome to `next`: under the mask, if one is given. */
VECTOR_INLINE void apply_outcome(int table, const Totals *totals, const vec *mask, int count,
                                 vec *next) {
    switch (table & 15) {
        FOUR_OUTCOMES(0)
        FOUR_OUTCOMES(4)
        FOUR_OUTCOMES(8)
        FOUR_OUTCOMES(12)
    }
}

VECTOR_INLINE void add_neighbors(Circuit circuit, Triple above, Triple level, Triple below,
                                 bool pair_is_above, Totals *totals, int i) {
    Sum ones, twos;
    if (circuit == CIRCUIT_MOORE) {
        Sum a = pair_is_above ? above.sum : level.sum, b = pair_is_above ? level.sum : below.sum;
        Sum third = pair_is_above ? below.sum : above.sum;
        ones = add(a.low, b.low, third.low);
        twos = add(a.high, b.high, third.high);
    } else if (circuit == CIRCUIT_VON_NEUMANN) {
        ones = add(above.centre, below.centre, level.sum.low);
        twos = (Sum){level.sum.high, {0}};
    } else {
        Sum north = add(above.west, above.centre, below.centre);
        ones = add(north.low, below.east, level.sum.low);
        twos = (Sum){north.high ^ level.sum.high, north.high & level.sum.high};
    }
    totals->centre[i] = level.centre, totals->odd[i] = ones.low;
    totals->carry[i] = ones.high, totals->twos[i] = twos.low, totals->fours[i] = twos.high;
}

VECTOR_INLINE void run_counts(const Stepper *stepper, Circuit circuit, int columns,
                              Triple rows[4][MAX_COLUMNS], vec *next) {
    Totals totals;
    UNROLLED for (int i = 0; i < 2 * columns; i++) {
        int y = i / columns, x = i % columns;
        add_neighbors(circuit, rows[y][x], rows[y + 1][x], rows[y + 2][x], y, &totals, i);
    }
    const uint8_t *outcomes = stepper->outcomes;
    int count = 2 * columns;
    /* An odd half is 3 if there are fours. An even one is 2 in the middle, or else 4 if there are.
     */
    vec odd_half[MAX_BATCH], middle[MAX_BATCH], if_odd[MAX_BATCH];
    UNROLLED for (int i = 0; i < count; i++) {
        odd_half[i] = totals.carry[i] ^ totals.twos[i];
        middle[i] = totals.carry[i] ^ totals.fours[i];
    }
    if (outcomes[0] || (circuit == CIRCUIT_MOORE && outcomes[4])) {
        apply_outcome(outcomes[0], &totals, NULL, count, next);
        if (circuit == CIRCUIT_MOORE && outcomes[4] != outcomes[0])
            apply_outcome(outcomes[4], &totals, totals.fours, count, next);
        apply_outcome(outcomes[2], &totals, middle, count, next);
    } else { /* the usual case, compiled with its constant */
        apply_outcome(0, &totals, NULL, count, next);
        apply_outcome(outcomes[2], &totals, middle, count, next);
    }
    apply_outcome(outcomes[1], &totals, NULL, count, if_odd);
    if (circuit != CIRCUIT_VON_NEUMANN)
        apply_outcome(outcomes[3], &totals, totals.fours, count, if_odd);
    UNROLLED for (int i = 0; i < count; i++) next[i] = choose(odd_half[i], if_odd[i], next[i]);
}

/* Any table, by looking up a byte for each cell. */

/* Deals three vectors of cells out into `windows`. */
VECTOR_INLINE void find_windows(Triple *row) {
    vec west = row->west, centre = row->centre;
    vec pairs[2] = {choose(each_byte(0x55), west, centre << 1),
                    choose(each_byte(0x55), west >> 1, centre)};
    UNROLLED for (int i = 0; i < 4; i++) row->windows[i] =
        choose(each_byte(0x33), pairs[i % 2] >> (i & 2), moved_up(row->east, 2 - i));
}

/* The two middle rows pick a byte of the table, and the row above or below picks its bit. */
VECTOR_INLINE void run_table(const Stepper *stepper, Triple rows[4][MAX_COLUMNS], vec *next) {
    static const uint8_t bit_for[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    vec lives[2] = {0};
    UNROLLED for (int cell = 0; cell < 8; cell++) {
        int i = cell % 4, nibble = cell - i;
        vec lower = moved_up(rows[2][0].windows[i], 3 - nibble) & each_byte(070);
        vec pair = xor_cleared(lower, rows[1][0].windows[i] >> nibble, ~each_byte(7));
        UNROLLED for (int y = 0; y < 2; y++) {
            vec8 outer = (vec8)rows[3 * y][0].windows[i] >> nibble & 15;
            vec8 fates = look_up(pair_table(stepper, y), 64, (vec8)pair);
            vec found = has_bit(fates, look_up(bit_for, 16, outer));
            lives[y] = made_here(xor_cleared(lives[y], found, ~each_byte(1 << cell)));
        }
    }
    next[0] = lives[0], next[1] = lives[1];
}

/* Steps the middle two of four rows. `next` receives the upper row's columns, then the lower's.
 * A table takes one column. */
VECTOR_INLINE void run_circuit(const Stepper *stepper, Circuit circuit, int columns,
                               Triple rows[4][MAX_COLUMNS], vec *next) {
    if (circuit == CIRCUIT_TABLE) {
        run_table(stepper, rows, next);
    } else if (circuit != CIRCUIT_LIFE) {
        run_counts(stepper, circuit, columns, rows, next);
    } else {
        UNROLLED for (int x = 0; x < columns; x++) {
            Sum upper = rows[1][x].sum, lower = rows[2][x].sum;
            next[x] = life(upper, lower, rows[0][x].sum, rows[1][x].centre);
            next[columns + x] = life(upper, lower, rows[3][x].sum, rows[2][x].centre);
        }
    }
}
