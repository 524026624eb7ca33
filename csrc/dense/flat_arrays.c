/* Pasting into a flat engine, and recording its generations in arrays. */
#include "batch/bitmap.h"
#include "base/system.h"
#include "dense/flat.h"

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
    return paste->flat->methods->paste(paste->flat, blocks, count, paste->mode);
}

Status flat_paste_tree(Flat *flat, const Tree *tree, int64_t x, int64_t y, PasteMode mode) {
    return tree_strips(tree, paste_strip, &(Paste){flat, x, y, mode});
}

Status flat_paste_bitmap(Flat *flat, const Bitmap *bitmap, int64_t x, int64_t y, PasteMode mode) {
    return bitmap_strips(bitmap, paste_strip, &(Paste){flat, x, y, mode});
}

void flat_to_bitmap(const Flat *flat, Bitmap *bitmap, int64_t x, int64_t y) {
    bitmap_clear(bitmap);
    flat->methods->scan(flat, (Box){-x, -y, bitmap->width, bitmap->height}, bitmap_add_block,
                        &(PlacedBitmap){bitmap, x, y});
}

static void record_frame(Flat *flat, const Recording *recording) {
    size_t at = recording->done * recording->stride;
    Bitmap *bitmap = recording->bitmap;
    if (recording->populations)
        recording->populations[at] = flat_population(flat);
    if (!recording->states)
        return;
    uint8_t *states = recording->states + at * bitmap->width * bitmap->height;
    Box box = {-recording->x, -recording->y, bitmap->width, bitmap->height};
    if (!dense_to_array(flat, box, states)) {
        flat_to_bitmap(flat, bitmap, recording->x, recording->y);
        bitmap_to_array(bitmap, states);
    }
}

Status flat_record(Flat *flat, Recording *recording, int threads, double seconds) {
    Slice slice;
    slice_begin(&slice, threads, seconds);
    Status status = STATUS_OK;
    for (; !status && recording->done < recording->count; recording->done++) {
        status = slice_step_to(&slice, flat, recording->first + recording->done * recording->every);
        if (status)
            break;
        record_frame(flat, recording);
        status = seconds_now() > slice.deadline ? STATUS_PAUSED : STATUS_OK;
    }
    team_dismiss(&slice.team);
    return status;
}
