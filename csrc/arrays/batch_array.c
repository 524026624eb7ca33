/* A batch's groups from arrays of states, and back.
 *
 * The same stretch of eight slots packs into one stream of bytes, and sixteen such streams are a
 * transposition away from being 16 bytes of each cell's vector. */
#include "arrays/batch.h"
#include "arrays/state_bytes.h"

enum { STREAMS = 16, PART_SLOTS = 8 * STREAMS, STRETCH = 1024, MAX_SLOTS = 64 * MAX_LANES };

/* The same cells of 128 slots. Their number is at least 16, and the last 16 may overlap others. */
typedef struct {
    const Batch *batch;
    uint8_t *starts[MAX_SLOTS]; /* of each slot's cells in the array */
    int64_t lengths[MAX_SLOTS];
    int first_slot;
    int64_t first, count, room; /* `room` is for one plane of a stream */
    uint8_t streams[STREAMS][STRETCH + 16];
    uint8_t spares[8][STRETCH]; /* stand in for slots that end within the stretch */
} Stretch;

#define EACH_SIXTEEN(at, count)                                                                    \
    for (int64_t at = 0, last_ = (count)-16; at <= last_;                                          \
         at = at < last_ ? MIN(at + 16, last_) : last_ + 1)

ALWAYS_INLINE void transpose_bytes(Bytes rows[16]) {
    EVERY(round, 4) {
        Bytes next[16];
        EVERY(i, 16) next[i] = interleaved(rows[i / 2], rows[8 + i / 2], i % 2);
        EVERY(i, 16) rows[i] = next[i];
    }
}

ALWAYS_INLINE void exchange_vectors(Stretch *stretch, uint64_t *cells, int plane, bool packing) {
    const Batch *batch = stretch->batch;
    int64_t width = batch->grid.width, step = batch->lanes, ghosts = 2 * step;
    int64_t x = stretch->first % width, done = 0;
    int64_t count = MIN(stretch->count, batch->band_rows * width);
    uint64_t *cell = cells + plane * batch->layout.plane_stride + stretch->first_slot / 64 +
                     stretch->first / width * batch->layout.pitch + x * step;
    for (; done < count; done += 16) {
        Bytes rows[16];
        int64_t at = plane * stretch->room + done;
        if (packing) {
            EVERY(i, 16) rows[i] = load_bytes(&stretch->streams[i][at]);
            transpose_bytes(rows);
        }
        EVERY(i, 16) {
            if (packing && done + i < count)
                store_bytes(cell, rows[i]);
            if (!packing)
                rows[i] = done + i < count ? load_bytes(cell) : (Bytes){0};
            bool ends_row = ++x == width;
            cell += ends_row ? step + ghosts : step, x = ends_row ? 0 : x;
        }
        if (!packing) {
            transpose_bytes(rows);
            EVERY(i, 16) store_bytes(&stretch->streams[i][at], rows[i]);
        }
    }
}

/* How many of the stretch's cells a slot has. */
ALWAYS_INLINE int64_t cells_in(const Stretch *stretch, int slot) {
    return MIN(MAX(stretch->lengths[slot] - stretch->first, 0), stretch->count);
}

/* Points at the stretch of each of a stream's slots. False if they are all unused. */
ALWAYS_INLINE bool find_slots(Stretch *stretch, int first_slot, uint8_t *slots[8]) {
    int64_t any = 0;
    EVERY(bit, 8) {
        int64_t cells = cells_in(stretch, first_slot + bit);
        slots[bit] = cells == stretch->count ? stretch->starts[first_slot + bit] + stretch->first
                                             : stretch->spares[bit];
        any |= cells;
    }
    return any;
}

NEVER_INLINE void exchange_spare(Stretch *stretch, int slot, bool packing) {
    uint8_t *spare = stretch->spares[slot % 8];
    int64_t cells = cells_in(stretch, slot);
    if (packing)
        memset(spare + cells, 0, stretch->count - cells);
    if (cells) {
        uint8_t *states = stretch->starts[slot] + stretch->first;
        memcpy(packing ? spare : states, packing ? states : spare, cells);
    }
}

ALWAYS_INLINE Bytes pack_stream(Stretch *stretch, int stream, int planes) {
    uint8_t *slots[8], highest = stretch->batch->stepper->states - 1;
    int first_slot = stretch->first_slot + 8 * stream;
    Bytes wrong = {0};
    if (!find_slots(stretch, first_slot, slots)) {
        memset(stretch->streams[stream], 0, planes == 1 ? stretch->count : STRETCH);
        return wrong;
    }
    EVERY(bit, 8) if (slots[bit] == stretch->spares[bit]) {
        exchange_spare(stretch, first_slot + bit, true);
    }
    for (int plane = 0; plane < planes; plane++) {
        uint8_t *packed = stretch->streams[stream] + plane * stretch->room;
        EACH_SIXTEEN(at, stretch->count) {
            Bytes bits[8], seen = {0};
            EVERY(bit, 8) {
                Bytes states = load_bytes(slots[bit] + at);
                seen |= planes == 1 ? states : (Bytes)(states > highest);
                bits[bit] = plane_of_states(states, plane, planes) << bit;
            }
            wrong |= seen;
            store_bytes(packed + at, ((bits[0] + bits[1]) + (bits[2] + bits[3])) +
                                         ((bits[4] + bits[5]) + (bits[6] + bits[7])));
        }
    }
    return wrong & 0xfe;
}

ALWAYS_INLINE void unpack_stream(Stretch *stretch, int stream, int planes) {
    uint8_t *slots[8];
    const uint8_t *packed = stretch->streams[stream];
    int64_t first_slot = stretch->first_slot + 8 * stream, room = stretch->room;
    if (!find_slots(stretch, first_slot, slots))
        return;
    EVERY(bit, 8) {
        EACH_SIXTEEN(at, stretch->count) {
            Bytes bits[MAX_PLANES];
            for (int plane = 0; plane < MAX(planes, 1); plane++)
                bits[plane] = load_bytes(packed + plane * room + at) >> bit & 1;
            store_bytes(slots[bit] + at, states_of_planes(bits, planes));
        }
        if (slots[bit] == stretch->spares[bit])
            exchange_spare(stretch, first_slot + bit, false);
    }
}

static void place_slots(Stretch *stretch, const Batch *batch, int grids, uint8_t *states) {
    int64_t area = batch->grid.width * batch->grid.height;
    int64_t band_cells = batch->band_rows * batch->grid.width;
    int per_word = 64 / batch->bands;
    stretch->batch = batch;
    stretch->room = STRETCH / batch->stepper->planes & -16;
    memset(stretch->lengths, 0, 64 * batch->lanes * sizeof *stretch->lengths);
    for (int first = 0, word = 0; first < grids; first += per_word, word++)
        for (int grid = first, slot = 64 * word; grid < MIN(first + per_word, grids); grid++)
            for (int64_t at = 0; at < area; at += band_cells, slot++) {
                stretch->starts[slot] = states + grid * area + at;
                stretch->lengths[slot] = MIN(band_cells, area - at);
            }
}

ALWAYS_INLINE bool exchange(const Batch *batch, uint64_t *cells, int grids, uint8_t *states,
                            int planes, bool packing) {
    Stretch stretch;
    Bytes wrong = {0};
    place_slots(&stretch, batch, grids, states);
    int64_t total = MAX(batch->band_rows * batch->grid.width, 16);
    for (stretch.first_slot = 0; stretch.first_slot < 64 * batch->lanes;
         stretch.first_slot += PART_SLOTS)
        for (int64_t first = 0; first < total; first += stretch.room) {
            stretch.first = MIN(first, total - 16);
            stretch.count = MIN(stretch.room, total - stretch.first);
            for (int stream = 0; packing && stream < STREAMS; stream++)
                wrong |= pack_stream(&stretch, stream, planes);
            for (int plane = 0; plane < planes; plane++)
                exchange_vectors(&stretch, cells, plane, packing);
            for (int stream = 0; !packing && stream < STREAMS; stream++)
                unpack_stream(&stretch, stream, planes);
        }
    return !any_byte(wrong);
}

bool batch_pack(const Batch *batch, uint64_t *cells, int grids, const uint8_t *states) {
    int planes = batch->stepper->planes;
    return planes == 1 ? exchange(batch, cells, grids, (uint8_t *)states, 1, true)
                       : exchange(batch, cells, grids, (uint8_t *)states, planes, true);
}

void batch_unpack(const Batch *batch, uint64_t *cells, int grids, uint8_t *states) {
    int planes = batch->stepper->planes;
    if (planes == 1)
        exchange(batch, cells, grids, states, 1, false);
    else
        exchange(batch, cells, grids, states, planes, false);
}
