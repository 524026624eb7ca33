/* Counting neighbours of any shape with a table of running sums: see counting.h. */
#include "batch/state_bytes.h"
#include "kernel/counting.h"

enum { WEIGHT_BITS = 4 };
/* Above the sums are two rows for the last pass to start from, and two for each other pass. */
enum { SPARE_ROWS = 2 * MOST_PASSES };

/* The part of a square that may be alive next, and how many cells there are to count. */
typedef struct {
    int left, top, right, bottom; /* `left` is a multiple of 64 */
    size_t population;
} Extent;

static int counter_rows(const Counter *counter) { return counter->side + 2 * counter->margin; }

static uint64_t *bits_row(const Counter *counter, int plane, int y) {
    return counter->bits + ((size_t)plane * counter_rows(counter) + y) * counter->pitch;
}

#define Count uint16_t
#define TYPED(name) name##_16
#include "kernel/counting_loops.h"
#define Count uint32_t
#define TYPED(name) name##_32
#include "kernel/counting_loops.h"

DEFINE_DECAY(decay, uint64_t)

Counter *counter_new(const Stepper *stepper, int side) {
    const CountingPlan *plan = stepper->counting;
    int margin = stepper->range + TAP_REACH, rows = side + 2 * margin;
    int layers = plan->weighs_states ? MAX(stepper->planes, WEIGHT_BITS) : 1;
    size_t pitch = ceil_div(rows, 64), sums_pitch = 64 * pitch + 8;
    size_t bit_words = layers * rows * pitch, next_words = stepper->planes * side * side / 64;
    size_t sum_bytes = (rows + SPARE_ROWS + 1) * sums_pitch * (plan->short_keys ? 2 : 4);
    size_t bytes = sum_bytes + (next_words + bit_words + plan->taps.count) * sizeof(uint64_t);
    Counter *counter = calloc(1, sizeof *counter + MAX_VECTOR_BYTES + bytes);
    if (!counter)
        return NULL;
    *counter = (Counter){side, margin, plan->weighs_states ? stepper->planes : 1, pitch,
                         .sums_pitch = sums_pitch};
    counter->sums = vector_aligned(counter + 1);
    counter->next = (uint64_t *)((char *)counter->sums + sum_bytes);
    counter->bits = counter->next + next_words;
    counter->offsets = (ptrdiff_t *)(counter->bits + bit_words);
    for (size_t at = 0; at < plan->taps.count; at++)
        counter->offsets[at] =
            plan->taps.list[at].dy * counter->sums_pitch + plan->taps.list[at].dx;
    return counter;
}

void counter_clear(Counter *counter) {
    memset(counter->bits, 0,
           counter->planes * counter_rows(counter) * counter->pitch * sizeof *counter->bits);
}

void counter_add(Counter *counter, int plane, int64_t x, int64_t y, uint64_t cells) {
    uint64_t *row = bits_row(counter, plane, y + counter->margin);
    x += counter->margin;
    uint64_t word = x >> 6; /* vast if it is negative */
    if (word < counter->pitch)
        row[word] |= cells << (x & 63);
    if (word + 1 < counter->pitch)
        row[word + 1] |= cells >> 1 >> (~x & 63);
}

ALWAYS_INLINE Extent find_extent(const Counter *counter, const Stepper *stepper, int width,
                                 int height) {
    const CountingPlan *plan = stepper->counting;
    if (plan->births_from_nothing || plan->weighs_states)
        return (Extent){0, 0, width, height, SIZE_MAX};
    int left = INT16_MAX, top = INT16_MAX, right = 0, bottom = 0;
    size_t population = 0;
    for (int y = 0; y < counter_rows(counter); y++) {
        const uint64_t *row = bits_row(counter, 0, y);
        for (int at = 0; at < (int)counter->pitch; at++)
            if (row[at]) {
                left = MIN(left, 64 * at + __builtin_ctzll(row[at]));
                right = MAX(right, 64 * at + bit_length(row[at]));
                top = MIN(top, y), bottom = y + 1;
                population += ones_in(row[at]);
            }
    }
    int before = counter->margin + stepper->range, after = stepper->range - counter->margin;
    return (Extent){MAX(left - before, 0) & -64, MAX(top - before, 0), MIN(right + after, width),
                    MIN(bottom + after, height), population};
}

/* Replaces the planes of the cells' states with those of their weights. */
static void weigh_states(const Counter *counter, const Stepper *stepper) {
    size_t stride = counter_rows(counter) * counter->pitch;
    for (uint64_t *word = counter->bits; word < counter->bits + stride; word++) {
        uint64_t weights[WEIGHT_BITS] = {0}, unweighed = ~(uint64_t)0;
        for (int state = 0; unweighed && state < stepper->states; state++) {
            uint64_t cells = unweighed;
            for (int plane = 0; plane < stepper->planes; plane++)
                cells &= state_to_code(state) >> plane & 1 ? word[plane * stride]
                                                           : ~word[plane * stride];
            for (int bit = 0; bit < WEIGHT_BITS; bit++)
                weights[bit] |= stepper->counting->state_weights[state] >> bit & 1 ? cells : 0;
            unweighed ^= cells;
        }
        for (int bit = 0; bit < WEIGHT_BITS; bit++)
            word[bit * stride] = weights[bit];
    }
}

ALWAYS_INLINE void step(Counter *counter, const Stepper *stepper, Box box, const uint64_t *from) {
    const CountingPlan *plan = stepper->counting;
    size_t plane_words = (size_t)counter->side * counter->side / 64;
    uint64_t *to = memset(counter->next, 0, plane_words * sizeof *to);
    Extent extent = find_extent(counter, stepper, box.width, box.height);
    if (plan->weighs_states)
        weigh_states(counter, stepper);
    bool any = extent.left < extent.right && extent.top < extent.bottom;
    if (any && plan->short_keys)
        step_extent_16(counter, plan, extent, from, to);
    else if (any)
        step_extent_32(counter, plan, extent, from, to);
    if (stepper->planes > 1)
        decay(stepper, stepper->planes, from, to, plane_words, plane_words);
}

COPY_FOR_AVX2(void, step,
              (Counter * counter, const Stepper *stepper, Box box, const uint64_t *from), counter,
              stepper, box, from)

void counter_step(Counter *counter, const Stepper *stepper, Box box, const uint64_t *from) {
    FASTEST(step, counter, stepper, box, from);
}
