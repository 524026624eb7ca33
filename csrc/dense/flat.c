/* The flat engines' entry points: stepping, what a scan can answer, pasting and recording. */
#include "dense/dense.h"
#include "batch/bitmap.h"
#include "tiles/tiles.h"
#include "tree/canvas.h"

void flat_free(Flat *flat) {
    if (flat && flat->tiled)
        tiles_free((Tiles *)flat);
    else
        free(flat);
}

static void scan(const Flat *flat, Box region, BlockVisitor visit, void *context) {
    (flat->tiled ? tiles_scan : dense_scan)(flat, region, visit, context);
}

/* Steps until that generation, or pauses at the deadline. */
static Status step_to(Flat *flat, uint64_t end, Team *team) {
    Status status = STATUS_OK;
    while (!status && flat->generation != end) {
        status = (flat->tiled ? tiles_step : dense_step)(flat, end - flat->generation, team);
        if (!status && flat->generation != end && team_is_late(team))
            status = STATUS_PAUSED;
    }
    return status;
}

Status flat_step(Flat *flat, uint64_t generations, int threads, double seconds) {
    Team team;
    team_init(&team, threads, seconds);
    Status status = step_to(flat, flat->generation + generations, &team);
    team_dismiss(&team);
    return status;
}

int flat_state_at(const Flat *flat, int64_t x, int64_t y) {
    return (flat->tiled ? tiles_state_at : dense_state_at)(flat, x, y);
}

Status flat_set_state(Flat *flat, int64_t x, int64_t y, int state) {
    return (flat->tiled ? tiles_set_state : dense_set_state)(flat, x, y, state);
}

uint64_t flat_population(Flat *flat) {
    return (flat->tiled ? tiles_population : dense_population)(flat);
}

Box flat_bounds(const Flat *flat) {
    Edges edges = NO_EDGES;
    scan(flat, EVERYWHERE, edges_add_block, &edges);
    return edges_box(edges);
}

static void add_fingerprint(void *sum, const Block *block) {
    *(uint64_t *)sum = fingerprint_add(*(uint64_t *)sum, block_fingerprint(block));
}

uint64_t flat_fingerprint(const Flat *flat, bool movable) {
    if (!movable && !flat->tiled)
        return dense_quick_hash(flat);
    uint64_t sum = 0;
    scan(flat, EVERYWHERE, add_fingerprint, &sum);
    return sum;
}

void flat_raster(const Flat *flat, int64_t x, int64_t y, Raster raster) {
    scan(flat, (Box){x, y, raster.width << raster.zoom, raster.height << raster.zoom},
         raster_add_block, &(PlacedRaster){raster, x, y});
}

Tree *flat_to_tree(const Flat *flat, int64_t origin[2]) {
    Canvas canvas;
    if (canvas_init(&canvas, flat->stepper->planes))
        scan(flat, EVERYWHERE, canvas_add_block, &canvas);
    return canvas_finish(&canvas, origin);
}

void paste_words(uint64_t *restrict to, size_t to_stride, const uint64_t *restrict from,
                 size_t from_stride, size_t count, int planes, PasteMode mode) {
    for (size_t at = 0; planes == 1 && at < count; at++)
        to[at] = pasted_word(mode, to[at], from[at], to[at], from[at]);
    for (size_t at = 0; planes > 1 && at < count; at++) {
        uint64_t old_cells = 0, pasted_cells = 0;
        for (int plane = 0; plane < planes; plane++)
            old_cells |= to[plane * to_stride + at], pasted_cells |= from[plane * from_stride + at];
        for (int plane = 0; plane < planes; plane++) {
            uint64_t *word = &to[plane * to_stride + at];
            *word =
                pasted_word(mode, *word, from[plane * from_stride + at], old_cells, pasted_cells);
        }
    }
}

typedef struct {
    Flat *flat;
    int64_t x, y;
    PasteMode mode;
} Paste;

static Status paste_strip(void *context, const Block *blocks, size_t count) {
    const Paste *paste = context;
    /* The blocks are the walk's scratch, so they can be moved where they are. */
    for (Block *block = (Block *)blocks; block < blocks + count; block++) {
        block->x += paste->x, block->y += paste->y;
        block->planes = MIN(block->planes, paste->flat->stepper->planes);
    }
    return (paste->flat->tiled ? tiles_paste : dense_paste)(paste->flat, blocks, count,
                                                            paste->mode);
}

Status flat_paste_tree(Flat *flat, const Tree *tree, int64_t x, int64_t y, PasteMode mode) {
    return tree_strips(tree, paste_strip, &(Paste){flat, x, y, mode});
}

Status flat_paste_bitmap(Flat *flat, const Bitmap *bitmap, int64_t x, int64_t y, PasteMode mode) {
    return bitmap_strips(bitmap, paste_strip, &(Paste){flat, x, y, mode});
}

Status flat_to_array(const Flat *flat, Box box, uint8_t *states) {
    if (dense_to_array(flat, box, states))
        return STATUS_OK;
    Bitmap *bitmap = bitmap_new(box.width, box.height, flat->stepper->planes);
    if (!bitmap)
        return STATUS_NO_MEMORY;
    bitmap_clear(bitmap);
    scan(flat, box, bitmap_add_block, &(PlacedBitmap){bitmap, -box.x, -box.y});
    bitmap_to_array(bitmap, states);
    bitmap_free(bitmap);
    return STATUS_OK;
}

static Status record_frame(Flat *flat, const Recording *recording) {
    size_t at = recording->done * recording->stride;
    Box box = recording->box;
    if (recording->populations)
        recording->populations[at] = flat_population(flat);
    return recording->states
               ? flat_to_array(flat, box, recording->states + at * box.width * box.height)
               : STATUS_OK;
}

Status flat_record(Flat *flat, Recording *recording, int threads, double seconds) {
    Team team;
    team_init(&team, threads, seconds);
    Status status = STATUS_OK;
    for (; !status && recording->done < recording->count; recording->done++) {
        status = step_to(flat, recording->first + recording->done * recording->every, &team);
        if (status || (status = record_frame(flat, recording)))
            break;
        status = team_is_late(&team) ? STATUS_PAUSED : STATUS_OK;
    }
    team_dismiss(&team);
    return status;
}
