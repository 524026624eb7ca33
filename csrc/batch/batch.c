/* Making batches, with the plan for their edges; and stepping them a group at a time. */
#include "batch/batch.h"
#include "dense/flat.h"

enum { ARRAY_COST = 6 }; /* of packing or unpacking a cell, in steps of Life */

/* Sets the bits of a vector that hold those bands of each grid, and clears the rest. */
static void mark_slots(const Batch *batch, int first_band, int last_band, uint64_t *slots) {
    memset(slots, 0, batch->lanes * sizeof *slots);
    for (size_t grid = 0; grid < batch->group_size; grid++)
        for (int band = first_band; band <= last_band; band++) {
            size_t slot = grid * batch->bands + band;
            slots[slot / 64] |= (uint64_t)1 << slot % 64;
        }
}

/* Ghosts side by side in some bands, which stand for cells side by side that are `by` bands before.
 * Places count vectors from cell (0, 0). */
typedef struct {
    int32_t to, from, count;
    int first_band, last_band, by;
    bool dead;
} Run;

static int32_t place(const Batch *batch, int64_t x, int64_t row) {
    return row * (batch->grid.width + 2) + x;
}

/* Bits move only within words, so those that cross into the next word take a second move. */
static void add_run(Batch *batch, Run run) {
    int words = floor_div(run.by, 64), bits = floor_mod(run.by, 64);
    int64_t from = (int64_t)run.from * batch->lanes - words;
    Move moves[2] = {{run.to, run.count, from, bits, run.dead, {0}},
                     {run.to, run.count, from - 1, bits - 64, run.dead, {0}}};
    uint64_t slots[MAX_LANES];
    mark_slots(batch, run.first_band, run.last_band, slots);
    for (int lane = 0; run.count && lane < batch->lanes; lane++) {
        moves[0].slots[lane] = slots[lane] & ~low_bits(bits);
        moves[1].slots[lane] = slots[lane] & low_bits(bits);
    }
    for (Move *move = moves, *kept; move < moves + 2; move++)
        if (!all_zeros(move->slots, sizeof move->slots) && (kept = pool_append(&batch->moves)))
            *kept = *move;
}

/* Adds to the run that is growing, or else starts another. */
static void extend(Batch *batch, Run *run, Run next) {
    if (run->first_band == next.first_band && run->last_band == next.last_band &&
        run->by == next.by && run->dead == next.dead && run->to + run->count == next.to &&
        run->from + run->count == next.from) {
        run->count += next.count;
    } else {
        add_run(batch, *run);
        *run = next;
    }
}

/* Fills the place of (x, y), which is just off the grid, in the band that is nearest to it. */
static void add_ghost(Batch *batch, Run *run, int64_t x, int64_t y) {
    int64_t rows = batch->band_rows, band = MIN(MAX(y, 0) / rows, batch->bands - 1);
    int32_t to = place(batch, x, y - band * rows);
    if (grid_locate(&batch->grid, &x, &y))
        extend(batch, run,
               (Run){to, place(batch, x, y % rows), 1, band, band, band - y / rows, false});
    else
        extend(batch, run, (Run){to, to, 1, band, band, 0, true});
}

/* Lists the moves that fill a group's ghosts, for any kind of grid. */
static bool plan_moves(Batch *batch) {
    Run run = {0};
    pool_init(&batch->moves, 0, sizeof(Move));
    int64_t width = batch->grid.width, height = batch->grid.height, rows = batch->band_rows;
    for (int64_t y = 0; batch->grid.wraps && !batch->layout.wraps && y < height; y++)
        add_ghost(batch, &run, -1, y), add_ghost(batch, &run, width, y);
    int32_t above = place(batch, -1, -1), top = place(batch, -1, 0), last = batch->bands - 1;
    int32_t below = place(batch, -1, rows), bottom = place(batch, -1, rows - 1);
    extend(batch, &run, (Run){above, bottom, width + 2, 1, last, 1, false});
    extend(batch, &run, (Run){below, top, width + 2, 0, last - 1, -1, false});
    for (int64_t y = -1; y <= height; y += height + 1)
        for (int64_t x = -1; x <= width; x++)
            add_ghost(batch, &run, x, y);
    add_run(batch, run);
    return !batch->moves.failed;
}

static void cut_into_bands(Batch *batch, int bands) {
    batch->band_rows = ceil_div(batch->grid.height, bands);
    batch->bands = ceil_div(batch->grid.height, batch->band_rows);
    batch->group_size = 64 * batch->lanes / batch->bands;
    batch->groups = ceil_div(batch->count, batch->group_size);
    batch->layout.plane_stride = batch->layout.pitch * (batch->band_rows + 2);
    batch->group_words = batch->layout.plane_stride * batch->stepper->planes;
}

/* More bands waste fewer slots and fit the cache, but each has ghost rows to fill. */
static void choose_bands(Batch *batch) {
    enum { CACHED_BYTES = 96 << 10 };
    bool counts = batch->stepper->method == METHOD_COUNTING; /* which needs whole grids */
    int best = 1, most = counts ? 1 : MIN(64 * batch->lanes, batch->grid.height);
    double least = 0;
    for (int bands = 1; bands <= most; bands++) {
        cut_into_bands(batch, bands);
        double beyond_cache = (double)batch->group_words * sizeof(uint64_t) / CACHED_BYTES;
        double cost = batch->groups * (batch->band_rows + (bands > 1 ? 2.0 : 1.2)) *
                      (1 + 0.1 * MAX(beyond_cache - 1, 0));
        if (bands == 1 || cost < least)
            best = bands, least = cost;
    }
    cut_into_bands(batch, best);
    mark_slots(batch, best - 1, best - 1, batch->last_band);
}

Batch *batch_new(const Stepper *stepper, const Grid *grid, size_t count, int threads) {
    Batch *batch = malloc(sizeof *batch);
    if (!batch)
        return NULL;
    int lanes = stepper->kernel->lanes;
    bool plain_sides = !grid->sphere && !grid->mirror_y && !grid->shift_y;
    *batch = (Batch){stepper, *grid, .lanes = lanes, .count = count};
    batch->layout = (RowLayout){grid->width, (grid->width + 2) * lanes, .unsealed = true,
                                .wraps = grid->wraps && plain_sides};
    choose_bands(batch);
    batch->workers = MAX(MIN((size_t)MIN(threads, MAX_THREADS), batch->groups), 1);
    bool planned = stepper->counting
                       ? batch_plan_counting(batch)
                       : plan_moves(batch) && (!stepper->table || batch_plan_table(batch));
    size_t cell_words = (batch->groups + batch->workers) * batch->group_words;
    size_t bytes = (cell_words + batch->workers * batch->scratch_words) * sizeof(uint64_t);
    if (planned && (batch->memory = calloc(bytes + MAX_VECTOR_BYTES, 1))) {
        prefer_huge_pages(batch->memory, bytes);
        batch->words = vector_aligned(batch->memory);
        return batch;
    }
    batch_free(batch);
    return NULL;
}

void batch_free(Batch *batch) {
    free(batch->memory);
    pool_free(&batch->moves);
    free(batch->sources);
    free(batch->diagram);
    free(batch->rules);
    free(batch);
}

Status batch_set_rules(Batch *batch, const uint32_t *rules) {
    size_t group_words = MIXED_RULE_VECTORS * batch->lanes;
    if (!(batch->rules = calloc(batch->groups * group_words + 1, sizeof *batch->rules)))
        return STATUS_NO_MEMORY;
    for (size_t grid = 0; grid < batch->count; grid++) {
        uint64_t *vectors = batch->rules + grid / batch->group_size * group_words;
        int first = grid % batch->group_size * batch->bands, end = first + batch->bands;
        for (uint32_t bits = mixed_rule_bits(rules[grid]); bits; bits &= bits - 1)
            for (int lane = first / 64; 64 * lane < end; lane++)
                vectors[__builtin_ctz(bits) * batch->lanes + lane] |=
                    low_bits(end - 64 * lane) & ~low_bits(first - 64 * lane);
    }
    return STATUS_OK;
}

size_t batch_group_size(const Batch *batch) { return batch->group_size; }

uint64_t batch_generation(const Batch *batch) { return batch->generation; }

/* What one call does to each of a run of groups. */
typedef struct {
    Batch *batch;
    size_t first, count; /* grids */
    uint8_t *states;
    int64_t *populations;
    uint64_t every;
    size_t frames, stride;
    atomic_bool refused;
} Work;

static void share_out(Work *work, Task task, double steps_per_cell) {
    const Batch *batch = work->batch;
    double steps = steps_per_cell * work->count * batch->grid.width * batch->grid.height;
    Team team;
    team_init(&team, batch->workers, 0);
    team_recruit_for(&team, steps, steps);
    team_run(&team, (Job){task, work, .count = ceil_div(work->count, batch->group_size)});
    team_dismiss(&team);
}

static int grids_in(const Work *work, size_t item) {
    return MIN(work->batch->group_size, work->count - item * work->batch->group_size);
}

static uint64_t *cells_of(const Work *work, size_t item) {
    return batch_group(work->batch, work->first / work->batch->group_size + item);
}

static uint8_t *states_of(const Work *work, size_t item, size_t frame) {
    const Grid *grid = &work->batch->grid;
    return work->states +
           (frame * work->stride + item * work->batch->group_size) * grid->width * grid->height;
}

static void load_group(void *context, size_t item, int worker) {
    (void)worker;
    Work *work = context;
    uint8_t *states = states_of(work, item, 0);
    if (!batch_pack(work->batch, cells_of(work, item), grids_in(work, item), states))
        work->refused = true;
}

bool batch_load(Batch *batch, size_t first, size_t count, const uint8_t *states) {
    Work work = {batch, first, count, .states = (uint8_t *)states};
    share_out(&work, load_group, ARRAY_COST);
    return !work.refused;
}

static void count_group(const Batch *batch, const uint64_t *cells, int grids,
                        int64_t *populations) {
    uint32_t counts[64 * MAX_LANES];
    int64_t last_band_rows = batch->grid.height - (batch->bands - 1) * batch->band_rows;
    batch->stepper->kernel->count_slots(&batch->layout, batch->stepper->planes, cells,
                                        batch->band_rows, last_band_rows, batch->last_band, counts);
    for (int grid = 0; grid < grids; grid++) {
        const uint32_t *bands = counts + grid * batch->bands;
        populations[grid] = 0;
        for (int band = 0; band < batch->bands; band++)
            populations[grid] += bands[band];
    }
}

static void run_group(void *context, size_t item, int worker) {
    const Work *work = context;
    const Batch *batch = work->batch;
    uint64_t *buffers[2] = {cells_of(work, item), batch_group(batch, batch->groups + worker)};
    uint64_t *scratch = batch->words + (batch->groups + batch->workers) * batch->group_words +
                        worker * batch->scratch_words;
    int now = 0, grids = grids_in(work, item);
    for (size_t frame = 0; frame < work->frames; frame++) {
        for (uint64_t done = 0; done < work->every; done++, now = !now)
            batch_step_group(batch, item, buffers[now], buffers[!now], scratch);
        if (work->states)
            batch_unpack(batch, buffers[now], grids, states_of(work, item, frame));
        if (work->populations)
            count_group(batch, buffers[now], grids,
                        work->populations + frame * work->stride + item * batch->group_size);
    }
    size_t before = batch->layout.pitch + batch->lanes;
    if (now)
        memcpy(buffers[0] - before, buffers[1] - before, batch->group_words * sizeof(uint64_t));
}

void batch_store(Batch *batch, size_t first, size_t count, uint8_t *states) {
    share_out(&(Work){batch, first, count, states, .frames = 1}, run_group, ARRAY_COST);
}

void batch_run(Batch *batch, uint64_t every, size_t frames, uint8_t *states, int64_t *populations,
               size_t stride) {
    double per_frame = (double)every * batch->stepper->cost + (states ? ARRAY_COST : 0);
    share_out(&(Work){batch, 0, batch->count, states, populations, every, frames, stride, false},
              run_group, frames * per_frame);
    batch->generation += every * frames;
}
