/* Stepping a group under a rule that counts: sixteen grids at a time, with one in each lane.
 *
 * The grids are laid out flat, with a margin of what lies beyond their edges. Running sums over
 * that, read at the plan's taps, give each cell's count: see counting.h. */
#include "batch/batch.h"
#include "batch/state_bytes.h"
#include "kernel/counting.h"

typedef uint16_t Eight __attribute__((vector_size(16), aligned(2)));
typedef uint8_t EightBytes __attribute__((vector_size(8)));

typedef struct {
    Eight half[2];
} Sums;

#define EACH_HALF _Pragma("GCC unroll 2") for (int h = 0; h < 2; h++)

DEFINE_DECAY(decay, uint64_t)

static int64_t padded(const Batch *batch, int64_t side) { return side + 2 * batch->stepper->range; }

static int64_t padded_area(const Batch *batch) {
    return padded(batch, batch->grid.width) * padded(batch, batch->grid.height);
}

/* The zeros before the first sum, which are as far back as any pass or tap reaches. */
static int64_t leading_zeros(const Batch *batch) {
    return TAP_REACH * (padded(batch, batch->grid.width) + 1);
}

bool batch_takes(const Stepper *stepper) {
    return stepper->method != METHOD_COUNTING || stepper->counting->short_keys;
}

bool batch_plan_counting(Batch *batch) {
    batch->scratch_words =
        (leading_zeros(batch) + padded_area(batch)) * sizeof(Sums) / sizeof(uint64_t);
    int32_t *source = batch->sources = malloc(padded_area(batch) * sizeof *source);
    int64_t range = batch->stepper->range;
    for (int64_t y = -range; source && y < batch->grid.height + range; y++)
        for (int64_t x = -range; x < batch->grid.width + range; x++)
            *source++ = place_of(batch, x, y).word;
    return batch->sources;
}

/* 1 or 0 for each of sixteen slots. */
ALWAYS_INLINE Sums spread(const CountingPlan *plan, const uint64_t *word, int bit) {
    const Eight *cells = (const Eight *)plan->tables_16 + CELLS;
    return (Sums){{cells[*word >> bit & 255], cells[*word >> bit >> 8 & 255]}};
}

static Sums weighed(const Batch *batch, const uint64_t *word, int bit) {
    const Stepper *stepper = batch->stepper;
    Sums weights = {0};
    for (int slot = 0; slot < 16; slot++) {
        int state = planes_state(word, batch->layout.plane_stride, stepper->planes, bit + slot);
        weights.half[slot / 8][slot % 8] = stepper->counting->state_weights[state & 255];
    }
    return weights;
}

ALWAYS_INLINE void sum_along_rows(const Batch *batch, const uint64_t *from, int bit, Sums *sums,
                                  int row_step, bool weighs_states) {
    const CountingPlan *plan = batch->stepper->counting;
    const int32_t *source = batch->sources, *end = source + padded_area(batch);
    uint16_t one_back = -(row_step == 1), two_back = -(row_step == 2);
    for (Sums last = {0}, earlier = {0}; source < end; source++) {
        Sums sum =
            weighs_states ? weighed(batch, from + *source, bit) : spread(plan, from + *source, bit);
        EACH_HALF sum.half[h] += (last.half[h] & one_back) + (earlier.half[h] & two_back);
        earlier = last, *sums++ = last = sum;
    }
}

/* Steps sixteen slots of up to four cells side by side. */
ALWAYS_INLINE void step_cells(const Batch *batch, const Sums *sums, const uint64_t *from,
                              uint64_t *to, int bit, int count) {
    const CountingPlan *plan = batch->stepper->counting;
    int64_t pitch = padded(batch, batch->grid.width), lanes = batch->lanes;
    Sums keys[4], below[4] = {0};
    EVERY(i, count) EACH_HALF {
        keys[i].half[h] = spread(plan, from + i * lanes, bit).half[h] * (uint16_t)plan->alive_key;
    }
    for (const Tap *tap = plan->taps.list; tap < plan->taps.list + plan->taps.count; tap++) {
        const Sums *entries = sums + tap->dy * pitch + tap->dx;
        EVERY(i, count) EACH_HALF keys[i].half[h] += entries[i].half[h] * (uint16_t)tap->weight;
    }
    /* A cell lives if its key is below an odd number of thresholds: the sign bits say which. */
    for (size_t at = 0; at < plan->threshold_count; at++)
        EVERY(i, count) EACH_HALF {
            below[i].half[h] ^= keys[i].half[h] - (uint16_t)plan->thresholds[at];
        }
    EVERY(i, count) EACH_HALF {
        EightBytes lives = __builtin_convertvector(below[i].half[h] >> 15, EightBytes);
        ((uint8_t *)(to + i * lanes))[bit / 8 + h] = bytes_to_bits((uint64_t)lives);
    }
}

static void step_slots(const Batch *batch, const uint64_t *from, uint64_t *to, int bit,
                       Sums *sums) {
    const CountingPlan *plan = batch->stepper->counting;
    int64_t width = batch->grid.width, pitch = padded(batch, width), area = padded_area(batch);
    if (plan->scheme.row_step == 1 && !plan->weighs_states)
        sum_along_rows(batch, from, bit, sums, 1, false);
    else
        sum_along_rows(batch, from, bit, sums, plan->scheme.row_step, plan->weighs_states);
    for (int pass = 0; pass < plan->scheme.pass_count; pass++) {
        int64_t back = plan->scheme.passes[pass].dy * pitch + plan->scheme.passes[pass].dx;
        for (int64_t at = 0; at < area; at++)
            EACH_HALF sums[at].half[h] += sums[at - back].half[h];
    }
    sums += batch->stepper->range * (pitch + 1);
    for (int64_t y = 0; y < batch->grid.height; y++, sums += pitch) {
        int64_t x = 0, at = y * batch->layout.pitch;
        for (; x + 4 <= width; x += 4, at += 4 * batch->lanes)
            step_cells(batch, sums + x, from + at, to + at, bit, 4);
        for (; x < width; x++, at += batch->lanes)
            step_cells(batch, sums + x, from + at, to + at, bit, 1);
    }
}

void batch_step_counting(const Batch *batch, int grids, const uint64_t *from, uint64_t *to,
                         uint64_t *scratch) {
    for (int slot = 0; slot < grids; slot += 16)
        step_slots(batch, from + slot / 64, to + slot / 64, slot % 64,
                   (Sums *)scratch + leading_zeros(batch));
    if (batch->stepper->planes > 1)
        decay(batch->stepper, batch->stepper->planes, from, to, batch->layout.plane_stride,
              batch->grid.height * batch->layout.pitch);
}
