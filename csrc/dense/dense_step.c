/* Stepping a dense grid, many generations for each trip through memory.
 *
 * A round splits the rows into bands. Each band runs ahead alone, losing a row at either end with
 * each generation; then the wedges left at the seams are filled in. No cell is stepped twice, two
 * buffers are enough, and threads meet twice a round.
 *
 *     generation 3   \\ //  band  \\ //  band  \\
 *     generation 2    \ /          \ /          \
 *     generation 1     |            |            |
 *
 * Within a band, a short strip goes through every generation while it is in the cache, and each
 * generation of it starts one row further up. */
#include "dense/dense.h"

enum { LEAST_STRIP_ROWS = 32, STRIP_WORDS = 1536, MOST_GENERATIONS = 32, BANDS_PER_THREAD = 4 };
#define ROUND_WORK 2e9 /* cell steps of Life between looks at the clock: some 30 ms */

typedef struct {
    Dense *dense;
    int generations;
    size_t bands;
} Round;

/* Whether each row's ends depend on that row alone, so that kernels can seal it. */
static bool has_plain_edges(const Grid *grid) {
    return !grid->sphere && !grid->mirror_x && !grid->mirror_y && !grid->shift_x && !grid->shift_y;
}

/* Of a neighbour, only plane 0 matters, so the others' edges are left alone. */
static uint64_t bit_at(const Dense *dense, int64_t x, int64_t y) {
    if (!grid_locate(&dense->flat.grid, &x, &y))
        return 0;
    Slot slot = dense_slot(dense, x);
    return dense_row(dense, 0, y)[slot.word] >> slot.bit & 1;
}

static void seal_twisted_edges(Dense *dense) {
    const Grid *grid = &dense->flat.grid;
    for (int64_t y = -1; y <= grid->height; y += grid->height + 1)
        for (int64_t x = 0; x < grid->width; x++) {
            Slot slot = dense_slot(dense, x);
            planes_set_state(dense_row(dense, 0, y) + slot.word, 0, 1, slot.bit,
                             bit_at(dense, x, y));
        }
    for (int64_t y = -1; y <= grid->height; y++) {
        uint64_t *row = dense_row(dense, 0, y);
        uint64_t east = bit_at(dense, grid->width, y);
        seal_beyond(row, &dense->layout, east);
        seal_ghosts(row, &dense->layout, dense->lanes, bit_at(dense, -1, y), east);
    }
}

static void seal_edges(Dense *dense) {
    if (has_plain_edges(&dense->flat.grid))
        seal_rows(dense_row(dense, 0, 0), &dense->layout, dense->lanes, dense->flat.grid.height);
    else
        seal_twisted_edges(dense);
}

static void wrap_top_and_bottom(const Dense *dense, int ahead) {
    if (!dense->flat.grid.wraps)
        return;
    int64_t height = dense->flat.grid.height, pitch = dense->layout.pitch;
    uint64_t *top = dense_row(dense, ahead, 0) - dense->lanes;
    memcpy(top - pitch, top + (height - 1) * pitch, pitch * sizeof *top);
    memcpy(top + height * pitch, top, pitch * sizeof *top);
}

/* Steps rows from `ahead` generations on to the next. */
static void step_rows(const Dense *dense, int ahead, int64_t top, int64_t bottom) {
    const Stepper *stepper = dense->flat.stepper;
    if (top < bottom)
        stepper->run.rows(stepper, &dense->layout, dense_row(dense, ahead, top),
                          dense_row(dense, ahead + 1, top), bottom - top);
}

static int64_t band_top(const Round *round, size_t band) {
    return round->dense->flat.grid.height * band / round->bands;
}

static void step_band(void *context, size_t band, int worker) {
    (void)worker;
    const Round *round = context;
    int64_t top = band_top(round, band), bottom = band_top(round, band + 1);
    int64_t rows = MAX(LEAST_STRIP_ROWS, STRIP_WORDS / round->dense->layout.pitch & -2);
    for (int64_t strip = top; strip < bottom; strip += rows)
        for (int ahead = 0; ahead < round->generations; ahead++)
            step_rows(round->dense, ahead, MAX(strip - ahead, top + ahead),
                      MIN(strip + rows, bottom) - ahead);
}

static void step_seam(void *context, size_t band, int worker) {
    (void)worker;
    const Round *round = context;
    int64_t seam = band_top(round, band), height = round->dense->flat.grid.height;
    for (int ahead = 1; ahead < round->generations; ahead++) {
        if (band == 0) {
            wrap_top_and_bottom(round->dense, ahead);
            step_rows(round->dense, ahead, height - ahead, height);
        }
        step_rows(round->dense, ahead, MAX(seam - ahead, 0), seam + ahead);
    }
}

Status dense_step(Flat *flat, uint64_t most, Team *team) {
    Dense *dense = (Dense *)flat;
    bool plain = has_plain_edges(&flat->grid);
    if (!dense->sealed) {
        seal_edges(dense);
        dense->bands_done = 0;
    }
    if (plain)
        wrap_top_and_bottom(dense, 0);
    dense->sealed = true;

    double work = 64.0 * dense->layout.plane_stride * flat->stepper->cost;
    int64_t height = flat->grid.height;
    Round round = {dense, 1, 1};
    if (plain && work < ROUND_WORK)
        round.generations = MIN(MIN(most, MOST_GENERATIONS), ROUND_WORK / work);
    team_recruit_for(team, work * round.generations, work * most);
    if (work >= ROUND_WORK) /* even one generation is long, so it must be able to pause */
        round.bands = MIN(height, MAX_THREADS * work / ROUND_WORK);
    else if (team->helper_count)
        round.bands = MIN(ceil_div(height, 4 * round.generations),
                          BANDS_PER_THREAD * (team->helper_count + 1));
    round.generations = MIN(round.generations, MAX(height / (int64_t)round.bands / 2, 1));

    dense->bands_done = team_run(
        team, (Job){step_band, &round, dense->bands_done, round.bands, work >= ROUND_WORK});
    if (dense->bands_done < round.bands)
        return STATUS_PAUSED;
    if (round.generations > 1)
        team_run(team, (Job){step_seam, &round, 0, round.bands, 0});
    dense->bands_done = 0;
    dense->sealed = plain;
    flat->generation += round.generations;
    return STATUS_OK;
}
