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
            next[i] = half == 0 ? outcome : choose(where[i], outcome, next[i]);                    \
        }                                                                                          \
        break;
#define FOUR_OUTCOMES(first) OUTCOME(first) OUTCOME(first + 1) OUTCOME(first + 2) OUTCOME(first + 3)

/* Overwrites `next` wherever the total could have this half and none of those applied later. */
VECTOR_INLINE void apply_outcome(const Stepper *stepper, int half, const Totals *totals, int count,
                                 vec *next) {
    vec where[MAX_BATCH];
    UNROLLED for (int i = 0; i < count; i++) {
        vec odd_half = totals->carry[i] ^ totals->twos[i], fours = totals->fours[i];
        where[i] = half == 4   ? fours
                   : half == 2 ? fours ^ totals->carry[i]
                   : half == 1 ? odd_half
                               : odd_half & fours;
    }
    switch (stepper->outcomes[half] & 15) {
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
    apply_outcome(stepper, 0, &totals, 2 * columns, next);
    if (circuit == CIRCUIT_MOORE)
        apply_outcome(stepper, 4, &totals, 2 * columns, next);
    apply_outcome(stepper, 2, &totals, 2 * columns, next);
    apply_outcome(stepper, 1, &totals, 2 * columns, next);
    if (circuit != CIRCUIT_VON_NEUMANN)
        apply_outcome(stepper, 3, &totals, 2 * columns, next);
}

/* Any table, by its decision diagram. */

typedef vec Batch[MAX_BATCH];

VECTOR_INLINE void run_tier(const Stepper *stepper, int first, int end, int count, Batch cells[3],
                            Batch *values) {
    for (int at = first; at < end; at++) {
        const vec *in[GATE_INPUTS];
        Batch out;
        UNROLLED for (int input = 0; input < GATE_INPUTS; input++) in[input] =
            values[stepper->gates[at].inputs[input]];
        UNROLLED for (int i = 0; i < count; i++) {
            vec a = cells[0][i], b = cells[1][i];
            vec low = choose(b, choose(a, in[3][i], in[2][i]), choose(a, in[1][i], in[0][i]));
            vec high = choose(b, choose(a, in[7][i], in[6][i]), choose(a, in[5][i], in[4][i]));
            out[i] = choose(cells[2][i], high, low);
        }
        UNROLLED for (int i = 0; i < count; i++) values[FIRST_GATE_VALUE + at][i] = out[i];
    }
}

VECTOR_INLINE void run_gates(const Stepper *stepper, int columns, Triple rows[4][MAX_COLUMNS],
                             vec *next) {
    Batch cells[9], values[FIRST_GATE_VALUE + MAX_GATES];
    UNROLLED for (int i = 0; i < 2 * columns; i++) {
        UNROLLED for (int dy = 0; dy < 3; dy++) {
            Triple row = rows[i / columns + dy][i % columns];
            const uint8_t *places = stepper->places + 3 * dy;
            cells[places[0]][i] = row.west, cells[places[1]][i] = row.centre,
            cells[places[2]][i] = row.east;
        }
        UNROLLED for (int table = 0; table < FIRST_GATE_VALUE; table++) values[table][i] =
            of_two(table, cells[8][i], cells[7][i]);
    }
    run_tier(stepper, 0, stepper->first_tier, 2 * columns, cells + 4, values);
    run_tier(stepper, stepper->first_tier, stepper->gate_count, 2 * columns, cells + 1, values);
    UNROLLED for (int i = 0; i < 2 * columns; i++) next[i] =
        choose(cells[0][i], values[stepper->if_alive][i], values[stepper->if_dead][i]);
}

/* Steps the middle two of four rows. `next` receives the upper row's columns, then the lower's. */
VECTOR_INLINE void run_circuit(const Stepper *stepper, Circuit circuit, int columns,
                               Triple rows[4][MAX_COLUMNS], vec *next) {
    if (circuit == CIRCUIT_TABLE) {
        run_gates(stepper, columns, rows, next);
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
