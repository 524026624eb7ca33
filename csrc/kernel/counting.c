/* Counting neighbours of any shape with a table of running sums.
 *
 * Summing the cells along two directions, a and b, gives a table S from which any cell is
 * S(p) - S(p - a) - S(p - b) + S(p - a - b). Added over a neighbourhood, nearly all those terms
 * cancel, and the few left are its taps. Summing right and down leaves 4 for a square of any size;
 * summing along the diagonals leaves 8 for a diamond. */
#include "kernel/counting.h"
#include <stdlib.h>

typedef uint32_t Four __attribute__((vector_size(16), aligned(4), may_alias));

enum { TAP_REACH = 2 }; /* taps lie up to this far outside the neighbourhood */

DEFINE_DECAY(decay, uint64_t)

/* Compiling */

typedef struct {
    int reach, side;
    int32_t *weights;
} Stencil;

static int32_t *weight_at(Stencil stencil, int dx, int dy) {
    return &stencil.weights[(dy + stencil.reach) * stencil.side + dx + stencil.reach];
}

static void add_cell(Stencil stencil, bool diagonal, int dx, int dy) {
    *weight_at(stencil, dx, dy) += 1;
    *weight_at(stencil, dx - 1, dy - diagonal) -= 1;
    *weight_at(stencil, dx + diagonal, dy - 1) -= 1;
    *weight_at(stencil, dx - !diagonal, dy - 1 - diagonal) += 1;
}

/* Fills the stencil, and returns how many pairs of taps it takes. */
static size_t draw_stencil(Stencil stencil, bool diagonal, bool with_centre, const int32_t *spans,
                           size_t span_count) {
    size_t area = (size_t)stencil.side * stencil.side, pairs = 0;
    memset(stencil.weights, 0, area * sizeof *stencil.weights);
    for (const int32_t *span = spans; span < spans + 3 * span_count; span += 3)
        for (int dx = span[1]; dx <= span[2]; dx++)
            add_cell(stencil, diagonal, dx, span[0]);
    if (with_centre)
        add_cell(stencil, diagonal, 0, 0);
    for (size_t at = 0; at < area; at++)
        pairs += MAX(stencil.weights[at], 0);
    return pairs;
}

static void list_taps(Stencil stencil, Tap *taps) {
    Tap *next[2] = {taps, taps + 1};
    for (int dy = -stencil.reach; dy <= stencil.reach; dy++)
        for (int dx = -stencil.reach; dx <= stencil.reach; dx++) {
            int32_t weight = *weight_at(stencil, dx, dy);
            for (int left = abs(weight); left; left--, next[weight < 0] += 2)
                *next[weight < 0] = (Tap){dx, dy};
        }
}

static bool compile(Stepper *stepper, Stencil stencil, const int32_t *spans, size_t span_count,
                    const uint8_t *fates, size_t fate_count) {
    /* Counting the centre too fills a hole that would cost four more taps. */
    bool with_centre = false;
    stepper->tap_pairs = SIZE_MAX;
    for (int choice = 0; choice < 4; choice++) {
        size_t pairs = draw_stencil(stencil, choice / 2, choice % 2, spans, span_count);
        if (pairs < stepper->tap_pairs)
            stepper->tap_pairs = pairs, stepper->diagonal = choice / 2, with_centre = choice % 2;
    }
    stepper->taps = calloc(2 * stepper->tap_pairs + 2, sizeof(Tap));
    stepper->fates = calloc(fate_count + 1, 1);
    if (!stepper->taps || !stepper->fates)
        return false;
    draw_stencil(stencil, stepper->diagonal, with_centre, spans, span_count);
    list_taps(stencil, stepper->taps);
    for (size_t count = 0; count < fate_count; count++) {
        stepper->fates[count] |= fates[count] & 1;
        stepper->fates[count + with_centre] |= fates[count] & 2;
    }
    return true;
}

Stepper *stepper_from_spans(int states, int range, const int32_t *spans, size_t span_count,
                            const uint8_t *fates, size_t fate_count) {
    Stencil stencil = {range + TAP_REACH, 2 * (range + TAP_REACH) + 1, NULL};
    stencil.weights = malloc((size_t)stencil.side * stencil.side * sizeof *stencil.weights);
    Stepper *stepper = malloc(sizeof *stepper);
    if (stepper)
        *stepper = (Stepper){.states = states, .planes = planes_for(states), .range = range};
    if (!stepper || !stencil.weights ||
        !compile(stepper, stencil, spans, span_count, fates, fate_count)) {
        stepper_free(stepper);
        stepper = NULL;
    }
    free(stencil.weights);
    return stepper;
}

/* Counting. A row of sums has an entry for each bit of a row, and 4 zeros before them. Above the
 * first row is one of zeros, and above that two spare rows for the first diagonal. */

static size_t sums_pitch(const Counter *counter) { return 64 * counter->pitch + 4; }

static uint32_t *sums_row(const Counter *counter, int y) {
    return counter->sums + (y + 3) * sums_pitch(counter) + 4;
}

bool counter_init(Counter *counter, const Stepper *stepper, int side) {
    int margin = stepper->range + TAP_REACH, rows = side + 2 * margin;
    *counter = (Counter){.side = side, .margin = margin, .pitch = ceil_div(rows, 64)};
    counter->bits = malloc(rows * counter->pitch * sizeof *counter->bits);
    counter->sums = calloc((rows + 4) * sums_pitch(counter), sizeof *counter->sums);
    counter->offsets = malloc(2 * stepper->tap_pairs * sizeof *counter->offsets);
    if (!counter->bits || !counter->sums || !counter->offsets) {
        counter_free(counter);
        return false;
    }
    for (size_t at = 0; at < 2 * stepper->tap_pairs; at++)
        counter->offsets[at] =
            stepper->taps[at].dy * (ptrdiff_t)sums_pitch(counter) + stepper->taps[at].dx;
    return true;
}

void counter_free(Counter *counter) {
    free(counter->bits);
    free(counter->sums);
    free(counter->offsets);
    *counter = (Counter){0};
}

void counter_clear(Counter *counter) {
    memset(counter->bits, 0,
           (counter->side + 2 * counter->margin) * counter->pitch * sizeof *counter->bits);
}

void counter_add(Counter *counter, int64_t x, int64_t y, uint64_t cells) {
    uint64_t *row = counter->bits + (y + counter->margin) * counter->pitch;
    x += counter->margin;
    for (int64_t word = MAX(x >> 6, 0); word <= (x + 63) >> 6 && word < (int64_t)counter->pitch;
         word++)
        row[word] |= shifted(cells, x - 64 * word);
}

#define EACH_NIBBLE(DO)                                                                            \
    DO(0), DO(1), DO(2), DO(3), DO(4), DO(5), DO(6), DO(7), DO(8), DO(9), DO(10), DO(11), DO(12),  \
        DO(13), DO(14), DO(15)
#define ONES(n) (((n)&1) + ((n) >> 1 & 1) + ((n) >> 2 & 1) + ((n) >> 3 & 1))
#define CELLS(n)                                                                                   \
    { ONES(n & 1), ONES(n & 2), ONES(n & 4), ONES(n & 8) }
#define RUNNING(n)                                                                                 \
    { ONES(n & 1), ONES(n & 3), ONES(n & 7), ONES(n) }
#define TOTAL(n)                                                                                   \
    { ONES(n), ONES(n), ONES(n), ONES(n) }
static const Four NIBBLE_CELLS[] = {EACH_NIBBLE(CELLS)}, NIBBLE_RUNNING[] = {EACH_NIBBLE(RUNNING)},
                  NIBBLE_TOTAL[] = {EACH_NIBBLE(TOTAL)};

static void sum_right_and_down(const Counter *counter, int y, int bytes) {
    const uint8_t *bits = (const uint8_t *)(counter->bits + y * counter->pitch);
    const Four *above = (const Four *)sums_row(counter, y - 1);
    Four *sums = (Four *)sums_row(counter, y), before = {0};
    for (int at = 0; at < bytes; at++) {
        int low = bits[at] & 15, high = bits[at] >> 4;
        Four middle = before + NIBBLE_TOTAL[low];
        *sums++ = *above++ + before + NIBBLE_RUNNING[low];
        *sums++ = *above++ + middle + NIBBLE_RUNNING[high];
        before = middle + NIBBLE_TOTAL[high];
    }
}

static void sum_diagonals(const Counter *counter, int y, int bytes) {
    const uint8_t *bits = (const uint8_t *)(counter->bits + y * counter->pitch);
    const Four *up_left = (const Four *)(sums_row(counter, y ? -2 - (y + 1) % 2 : -1) - 1);
    const Four *up_right = (const Four *)(sums_row(counter, y - 1) + 1);
    Four *first = (Four *)sums_row(counter, -2 - y % 2), *sums = (Four *)sums_row(counter, y);
    for (int at = 0; at < 2 * bytes; at++) {
        first[at] = up_left[at] + NIBBLE_CELLS[bits[at / 2] >> at % 2 * 4 & 15];
        sums[at] = up_right[at] + first[at];
    }
}

/* The next states of the 32 cells whose own entries start at `sums`. */
static uint64_t step_32(const Counter *counter, const Stepper *stepper, const uint32_t *sums,
                        uint64_t alive) {
    Four counts[8] = {{0}};
    for (size_t pair = 0; pair < stepper->tap_pairs; pair++) {
        const Four *plus = (const Four *)(sums + counter->offsets[2 * pair]);
        const Four *minus = (const Four *)(sums + counter->offsets[2 * pair + 1]);
#pragma GCC unroll 8
        for (int at = 0; at < 8; at++)
            counts[at] += plus[at] - minus[at];
    }
    uint32_t each[32];
    memcpy(each, counts, sizeof each);
    uint64_t born = 0, survive = 0;
    for (int x = 0; x < 32; x += 8) {
        uint64_t fates = 0;
#pragma GCC unroll 8
        for (int at = 0; at < 8; at++)
            fates |= (uint64_t)stepper->fates[each[x + at]] << 8 * at;
        born |= bytes_to_bits(fates) << x, survive |= bytes_to_bits(fates >> 1) << x;
    }
    return (born & ~alive) | (survive & alive);
}

void counter_step(Counter *counter, const Stepper *stepper, int width, int height,
                  const uint64_t *from, uint64_t *to) {
    int side = counter->side, margin = counter->margin;
    int bytes = ceil_div(32 * ceil_div(width, 32) + 2 * margin, 8);
    for (int y = 0; y < height + 2 * margin; y++)
        (stepper->diagonal ? sum_diagonals : sum_right_and_down)(counter, y, bytes);
    size_t plane_words = (size_t)side * side / 64;
    memset(to, 0, plane_words * sizeof *to);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x += 32) {
            const uint32_t *sums = sums_row(counter, y + margin) + margin + x;
            size_t word = x / 64 * side + y;
            uint64_t next = step_32(counter, stepper, sums, from[word] >> x % 64);
            to[word] |= (next & low_bits(width - x)) << x % 64;
        }
    if (stepper->planes > 1)
        decay(stepper, from, to, plane_words, plane_words);
}
