/* Counting neighbours of any shape with a table of running sums.
 *
 * Summing the cells along two directions, a and b, gives a table S from which any cell is
 * S(p) - S(p - a) - S(p - b) + S(p - a - b). Added over a neighbourhood, nearly all those terms
 * cancel, and the few left are its taps. Summing right and down leaves 4 for a square of any size;
 * summing along the diagonals leaves 8 for a diamond. */
#include "kernel/counting.h"
#include <stdlib.h>

typedef uint8_t EightBytes __attribute__((vector_size(8)));

enum { TAP_REACH = 2 }; /* taps lie up to this far outside the neighbourhood */

/* The byte tables hold, for each byte of cells: the cells, their running sum, and their total. */
enum { CELLS = 0, RUNNING = 256, TOTAL = 512, TABLE_ENTRIES = 768 };

#define Count uint16_t
#define TYPED(name) name##_16
#include "kernel/counting_loops.h"
#define Count uint32_t
#define TYPED(name) name##_32
#include "kernel/counting_loops.h"

DEFINE_DECAY(decay, uint64_t)

static size_t count_size(const Stepper *stepper) { return stepper->short_keys ? 2 : 4; }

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

/* A dead cell's key is its count, and a live cell's follows all of those. */
static void list_thresholds(Stepper *stepper, const uint8_t *fates, size_t fate_count) {
    bool lived = false;
    for (size_t key = 0; key <= 2 * fate_count; key++) {
        bool lives = key < 2 * fate_count && fates[key % fate_count] >> key / fate_count & 1;
        if (lives != lived)
            stepper->thresholds[stepper->threshold_count++] = key;
        lived = lives;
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
    stepper->short_keys = 2 * fate_count <= INT16_MAX;
    stepper->alive_key = fate_count - with_centre; /* the taps add the rest */
    stepper->thresholds = malloc((2 * fate_count + 1) * sizeof *stepper->thresholds);
    stepper->byte_tables = malloc(TABLE_ENTRIES * 8 * count_size(stepper));
    if (!stepper->taps || !stepper->thresholds || !stepper->byte_tables)
        return false;
    draw_stencil(stencil, stepper->diagonal, with_centre, spans, span_count);
    list_taps(stencil, stepper->taps);
    list_thresholds(stepper, fates, fate_count);
    if (stepper->short_keys)
        fill_tables_16(stepper->byte_tables);
    else
        fill_tables_32(stepper->byte_tables);
    return true;
}

Stepper *stepper_from_spans(int states, int range, const int32_t *spans, size_t span_count,
                            const uint8_t *fates, size_t fate_count) {
    Stencil stencil = {range + TAP_REACH, 2 * (range + TAP_REACH) + 1, NULL};
    stencil.weights = malloc((size_t)stencil.side * stencil.side * sizeof *stencil.weights);
    Stepper *stepper = malloc(sizeof *stepper);
    if (stepper)
        *stepper = (Stepper){METHOD_COUNTING, states,     planes_for(states),
                             range,           .cost = 50, .next = stepper};
    if (!stepper || !stencil.weights ||
        !compile(stepper, stencil, spans, span_count, fates, fate_count)) {
        stepper_free(stepper);
        stepper = NULL;
    }
    free(stencil.weights);
    return stepper;
}

/* Counting */

bool counter_init(Counter *counter, const Stepper *stepper, int side) {
    int margin = stepper->range + TAP_REACH, rows = side + 2 * margin;
    *counter = (Counter){.side = side, .margin = margin, .planes = 1, .pitch = ceil_div(rows, 64)};
    counter->bits = malloc(rows * counter->pitch * sizeof *counter->bits);
    counter->sums_pitch = 64 * counter->pitch + 8;
    counter->sums = calloc((rows + 4) * counter->sums_pitch, count_size(stepper));
    counter->offsets = malloc(2 * stepper->tap_pairs * sizeof *counter->offsets);
    if (!counter->bits || !counter->sums || !counter->offsets) {
        counter_free(counter);
        return false;
    }
    for (size_t at = 0; at < 2 * stepper->tap_pairs; at++)
        counter->offsets[at] = stepper->taps[at].dy * counter->sums_pitch + stepper->taps[at].dx;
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

void counter_add(Counter *counter, int plane, int64_t x, int64_t y, uint64_t cells) {
    int rows = counter->side + 2 * counter->margin;
    uint64_t *row = counter->bits + (plane * rows + y + counter->margin) * counter->pitch;
    x += counter->margin;
    for (int64_t word = MAX(x >> 6, 0); word <= (x + 63) >> 6 && word < (int64_t)counter->pitch;
         word++)
        row[word] |= shifted(cells, x - 64 * word);
}

void counter_step(Counter *counter, const Stepper *stepper, int width, int height,
                  const uint64_t *from, uint64_t *to) {
    size_t plane_words = (size_t)counter->side * counter->side / 64;
    memset(to, 0, plane_words * sizeof *to);
    (stepper->short_keys ? step_square_16 : step_square_32)(counter, stepper, width, height, from,
                                                            to);
    if (stepper->planes > 1)
        decay(stepper, from, to, plane_words, plane_words);
}
