/* The flat engines' entry points, and everything that a scan of their blocks can answer. */
#include "dense/flat.h"
#include "base/system.h"
#include "tree/canvas.h"

void flat_free(Flat *flat) {
    if (flat)
        flat->methods->free(flat);
}

void slice_begin(Slice *slice, int threads, double seconds) {
    team_init(&slice->team);
    slice->threads = MIN(threads, MAX_THREADS);
    slice->deadline = seconds_now() + seconds;
}

void slice_recruit(Slice *slice, double work_now, double work_ahead) {
    /* A thread takes about 2^21 cell steps to start, and a meeting about 2^16. */
    double useful = MIN(work_now / (1 << 19), work_ahead / (1 << 23));
    team_recruit(&slice->team, MIN(useful, slice->threads));
}

Status slice_step_to(Slice *slice, Flat *flat, uint64_t end) {
    Status status = STATUS_OK;
    while (!status && flat->generation != end) {
        status = flat->methods->step(flat, end - flat->generation, slice);
        if (!status && flat->generation != end && seconds_now() > slice->deadline)
            status = STATUS_PAUSED;
    }
    return status;
}

Status flat_step(Flat *flat, uint64_t generations, int threads, double seconds) {
    Slice slice;
    slice_begin(&slice, threads, seconds);
    Status status = slice_step_to(&slice, flat, flat->generation + generations);
    team_dismiss(&slice.team);
    return status;
}

uint64_t flat_generation(const Flat *flat) { return flat->generation; }

uint64_t flat_activity(const Flat *flat) { return flat->activity; }

uint64_t flat_bytes(const Flat *flat) { return flat->bytes; }

int flat_state_at(const Flat *flat, int64_t x, int64_t y) {
    return flat->methods->state_at(flat, x, y);
}

Status flat_set_state(Flat *flat, int64_t x, int64_t y, int state) {
    return flat->methods->set_state(flat, x, y, state);
}

uint64_t flat_population(Flat *flat) { return flat->methods->population(flat); }

Box flat_bounds(const Flat *flat) {
    Outline outline = NO_OUTLINE;
    flat->methods->scan(flat, EVERYWHERE, outline_add_block, &outline);
    return outline_box(outline);
}

static void add_fingerprint(void *sum, const Block *block) {
    *(uint64_t *)sum = fingerprint_add(*(uint64_t *)sum, block_fingerprint(block));
}

uint64_t flat_fingerprint(const Flat *flat, bool movable) {
    if (!movable && flat->methods->quick_hash)
        return flat->methods->quick_hash(flat);
    uint64_t sum = 0;
    flat->methods->scan(flat, EVERYWHERE, add_fingerprint, &sum);
    return sum;
}

void flat_raster(const Flat *flat, int64_t x, int64_t y, Raster raster) {
    flat->methods->scan(flat,
                        (Box){x, y, raster.width << raster.zoom, raster.height << raster.zoom},
                        raster_add_block, &(PlacedRaster){raster, x, y});
}

Tree *flat_to_tree(const Flat *flat, int64_t origin[2]) {
    Canvas canvas;
    if (canvas_init(&canvas, flat->stepper->planes))
        flat->methods->scan(flat, EVERYWHERE, canvas_add_block, &canvas);
    return canvas_finish(&canvas, origin);
}
