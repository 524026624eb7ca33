/* Compiling rules for the counting kernel. */
#include "kernel/counting.h"

static const Scheme ALONG_ROWS = {1, 0, {{0}}};
static const Scheme SCHEMES[] = {
    {0, 0, {{0}}},                     /* small or irregular weights */
    {1, 0, {{0}}},                     /* runs of cells */
    {1, 1, {{0, 1}}},                  /* squares, circles and crosses */
    {2, 1, {{0, 2}}},                  /* checkerboards */
    {0, 2, {{1, 1}, {-1, 1}}},         /* diamonds and saltires */
    {1, 2, {{0, 1}, {1, 1}}},          /* shapes on the hexagonal grid */
    {1, 2, {{0, 1}, {0, 1}}},          /* Gaussian weights */
    {1, 3, {{0, 1}, {1, 1}, {-1, 1}}}, /* stars */
};
enum { SCHEME_COUNT = sizeof SCHEMES / sizeof *SCHEMES };

/* A neighbourhood's weights, and room for its taps' with TAP_REACH more on each side. */
typedef struct {
    const int16_t *weights;
    int range, side;
    int16_t *taps;
    Scheme scheme; /* the one that leaves the fewest */
    int extra;     /* added to the middle weight, if that fills a hole that would cost taps */
} Stencil;

static void subtract_moved(Stencil stencil, int dx, int dy) {
    int distance = dy * stencil.side + dx;
    for (int at = 0; at < stencil.side * stencil.side - distance; at++)
        stencil.taps[at] -= stencil.taps[at + distance];
}

/* Fills the stencil's taps, with `extra` added to the middle weight, and counts them. */
static size_t draw_taps(Stencil stencil, Scheme scheme, int extra) {
    int area = stencil.side * stencil.side, width = 2 * stencil.range + 1, count = 0;
    memset(stencil.taps, 0, area * sizeof *stencil.taps);
    for (int y = 0; y < width; y++)
        memcpy(stencil.taps + (y + TAP_REACH) * stencil.side + TAP_REACH,
               stencil.weights + y * width, width * sizeof *stencil.taps);
    stencil.taps[area / 2] += extra;
    if (scheme.row_step)
        subtract_moved(stencil, scheme.row_step, 0);
    for (int pass = 0; pass < scheme.pass_count; pass++)
        subtract_moved(stencil, scheme.passes[pass].dx, scheme.passes[pass].dy);
    for (int at = 0; at < area; at++)
        count += stencil.taps[at] != 0;
    return count;
}

static Taps list_taps(Stencil stencil, Scheme scheme, Tap *list) {
    size_t count = draw_taps(stencil, scheme, stencil.extra), ones[2] = {0};
    int area = stencil.side * stencil.side, reach = stencil.side / 2;
    for (int at = 0; at < area; at++)
        ones[0] += stencil.taps[at] == 1, ones[1] += stencil.taps[at] == -1;
    size_t paired = 2 * MIN(ones[0], ones[1]), next[2] = {0, 1}, next_other = paired;
    for (int at = 0; at < area; at++) {
        int weight = stencil.taps[at];
        if (!weight)
            continue;
        Tap tap = {at % stencil.side - reach, at / stencil.side - reach, weight};
        if (abs(weight) == 1 && next[weight < 0] < paired)
            list[next[weight < 0]] = tap, next[weight < 0] += 2;
        else
            list[next_other++] = tap;
    }
    return (Taps){list, paired, count};
}

static void choose_scheme(Stencil *stencil, bool weighs_states) {
    size_t least = SIZE_MAX;
    for (int choice = 0; choice < SCHEME_COUNT * (weighs_states ? 1 : 2); choice++) {
        Scheme scheme = SCHEMES[choice % SCHEME_COUNT];
        size_t cost = draw_taps(*stencil, scheme, choice / SCHEME_COUNT) + 3 * scheme.pass_count;
        if (cost < least)
            least = cost, stencil->scheme = scheme, stencil->extra = choice / SCHEME_COUNT;
    }
}

static void fill_byte_tables(CountingPlan *plan) {
    int step = plan->scheme.row_step;
    for (int entry = 0; entry < TABLE_ENTRIES; entry++)
        for (int x = 0; x < 8; x++) {
            int in_line = step == 2 ? 0x55 << x % 2 : step ? 0xff : 0;
            int cells = entry >= TOTAL     ? in_line
                        : entry >= RUNNING ? (in_line & ((1 << x) - 1)) | 1 << x
                                           : 1 << x;
            if (plan->short_keys)
                plan->tables_16[entry][x] = ones_in(entry & cells);
            else
                plan->tables_32[entry][x] = ones_in(entry & cells);
        }
}

static void find_thresholds(CountingPlan *plan, Stencil stencil, const Counts sides[2]) {
    int most = !plan->weighs_states, width = 2 * stencil.range + 1;
    for (int state = 0; state < 256; state++)
        most = MAX(most, plan->state_weights[state]);
    int32_t lowest = 0, highest = 0;
    for (int at = 0; at < width * width; at++)
        lowest += MIN(stencil.weights[at], 0) * most, highest += MAX(stencil.weights[at], 0) * most;
    int32_t spread = highest - lowest + 1,
            empty = (lowest + highest) / MAX(most, 1) * plan->state_weights[0];
    plan->short_keys = 2 * spread <= INT16_MAX;
    plan->alive_key = spread - stencil.extra; /* the taps add the rest */
    for (int alive = 0; alive < 2; alive++)
        for (size_t at = 0; at < sides[alive].ranges; at++) {
            const int32_t *limits = sides[alive].limits + 2 * at;
            int32_t low = MAX(limits[0], lowest), high = MIN(limits[1], highest);
            if (low > high)
                continue;
            plan->thresholds[plan->threshold_count++] = alive * spread + low;
            plan->thresholds[plan->threshold_count++] = alive * spread + high + 1;
            plan->births_from_nothing |= !alive && low <= empty && empty <= high;
        }
}

Stepper *stepper_from_weights(int states, int range, const int16_t *weights,
                              const uint8_t *state_weights, Counts birth, Counts survival) {
    Stencil stencil = {weights, range, .side = 2 * (range + TAP_REACH) + 1};
    if (!(stencil.taps = malloc((size_t)stencil.side * stencil.side * sizeof *stencil.taps)))
        return NULL;
    choose_scheme(&stencil, state_weights);
    size_t edges = draw_taps(stencil, ALONG_ROWS, stencil.extra); /* no scheme that wins has more */
    size_t thresholds = 2 * (birth.ranges + survival.ranges);
    size_t bytes = sizeof(CountingPlan) + thresholds * sizeof(int32_t) + 2 * edges * sizeof(Tap);
    Stepper *stepper = stepper_new(METHOD_COUNTING, kernel_at(0), states, bytes);
    if (stepper) {
        CountingPlan *plan = stepper->counting = (CountingPlan *)(stepper + 1);
        if ((plan->weighs_states = state_weights))
            memcpy(plan->state_weights, state_weights, states);
        plan->scheme = stencil.scheme;
        plan->taps = list_taps(stencil, plan->scheme, (Tap *)(plan->thresholds + thresholds));
        if (!plan->weighs_states && edges <= 200u * stencil.side)
            plan->row_edges = list_taps(stencil, ALONG_ROWS, plan->taps.list + edges);
        find_thresholds(plan, stencil, (Counts[]){birth, survival});
        fill_byte_tables(plan);
        stepper->range = range, stepper->cost = 40 + 2 * plan->taps.count;
    }
    free(stencil.taps);
    return stepper;
}
