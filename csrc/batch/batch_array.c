/* A batch's groups from arrays of states, and back; and pasting into single grids.
 *
 * The same stretch of eight slots packs into one bundle of bytes, and sixteen such bundles are a
 * transposition away from being 16 bytes of each cell's vector. */
#include "batch/batch.h"
#include "batch/state_bytes.h"
#include "dense/flat.h"

enum { BUNDLES = 16, PART_SLOTS = 8 * BUNDLES, STRETCH = 1024, MAX_SLOTS = 64 * MAX_LANES };

/* The same cells of 128 slots. Their number is at least 16, and the last 16 may overlap others. */
typedef struct {
    const Batch *batch;
    uint8_t *starts[MAX_SLOTS]; /* of each slot's cells in the array */
    int64_t lengths[MAX_SLOTS];
    int first_slot;
    int64_t first, count, room; /* `room` is for one plane of a bundle */
    uint8_t bundles[BUNDLES][STRETCH + 16];
    uint8_t spares[8][STRETCH]; /* stand in for slots that end within the stretch */
} Stretch;

ALWAYS_INLINE void exchange_vectors(Stretch *stretch, uint64_t *cells, int plane, bool packing) {
    const Batch *batch = stretch->batch;
    int64_t width = batch->grid.width, step = batch->lanes, left = width - stretch->first % width;
    int64_t count = MIN(stretch->count, batch->band_rows * width);
    uint64_t *cell = cells + plane * batch->layout.plane_stride + stretch->first_slot / 64 +
                     stretch->first / width * batch->layout.pitch + (width - left) * step;
    for (int64_t done = 0, at = plane * stretch->room; done < count; done += 16, at += 16) {
        Bytes rows[16];
        if (packing) {
            EVERY(i, 16) rows[i] = load_bytes(&stretch->bundles[i][at]);
            transpose_bytes(rows);
        }
        uint64_t spare[2] = {0}, *places[16];
        EVERY(i, 16) {
            places[i] = done + i < count ? cell : spare;
            cell += --left ? step : 3 * step; /* past the ghosts */
            left = left ? left : width;
        }
        if (packing) {
            EVERY(i, 16) store_bytes(places[i], rows[i]);
        } else {
            EVERY(i, 16) rows[i] = load_bytes(places[i]);
            transpose_bytes(rows);
            EVERY(i, 16) store_bytes(&stretch->bundles[i][at], rows[i]);
        }
    }
}

/* How many of the stretch's cells a slot has. */
ALWAYS_INLINE int64_t cells_in(const Stretch *stretch, int slot) {
    return MIN(MAX(stretch->lengths[slot] - stretch->first, 0), stretch->count);
}

/* Points at the stretch of each of a bundle's slots. False if they are all unused. */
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

ALWAYS_INLINE void pack_sixteen(uint8_t *const slots[8], int64_t at, int plane, int planes,
                                uint8_t *packed, Bytes seen[2]) {
    Bytes bits[8];
    EVERY(bit, 8) {
        Bytes states = load_bytes(slots[bit] + at), *most = &seen[bit % 2];
        *most = planes == 1 ? *most | states : *most ^ ((*most ^ states) & (Bytes)(states > *most));
        bits[bit] = plane_of_states(states, plane, planes);
    }
    store_bytes(packed + at, join_bits(bits));
}

/* Marks states that the rule lacks. */
ALWAYS_INLINE Bytes pack_bundle(Stretch *stretch, int bundle, int planes) {
    uint8_t *slots[8], highest = stretch->batch->stepper->states - 1;
    int64_t first_slot = stretch->first_slot + 8 * bundle, last = stretch->count - 16;
    Bytes seen[2] = {0};
    if (!find_slots(stretch, first_slot, slots)) {
        memset(stretch->bundles[bundle], 0, planes == 1 ? stretch->count : STRETCH);
        return seen[0];
    }
    EVERY(bit, 8) if (slots[bit] == stretch->spares[bit]) {
        exchange_spare(stretch, first_slot + bit, true);
    }
    /* The processor cannot foresee so many short runs, so the next bundle's are asked for. */
    const uint8_t *coming[8];
    EVERY(bit, 8) {
        int slot = stretch->first_slot + (8 * bundle + 8 + bit) % PART_SLOTS;
        int64_t at = stretch->first + (bundle + 1 < BUNDLES ? 0 : stretch->count);
        coming[bit] = at < stretch->lengths[slot] ? stretch->starts[slot] + at : slots[bit];
    }
    for (int plane = 0; plane < planes; plane++) {
        uint8_t *packed = stretch->bundles[bundle] + plane * stretch->room;
        for (int64_t at = 0; at < last; at += 16) {
            EVERY(i, 2) __builtin_prefetch(coming[at / 16 % 4 * 2 + i] + (at & -64));
            pack_sixteen(slots, at, plane, planes, packed, seen);
        }
        pack_sixteen(slots, last, plane, planes, packed, seen);
    }
    return (Bytes)((seen[0] > highest) | (seen[1] > highest));
}

ALWAYS_INLINE void unpack_sixteen(uint8_t *states, const uint8_t *packed, int bit, int planes,
                                  int64_t room) {
    Bytes bits[MAX_PLANES];
    for (int plane = 0; plane < MAX(planes, 1); plane++)
        bits[plane] = bit_of_bytes(load_bytes(packed + plane * room), bit);
    store_bytes(states, states_of_planes(bits, planes));
}

/* One slot at a time, since memory takes writes fastest in order. */
ALWAYS_INLINE void unpack_bundle(Stretch *stretch, int bundle, int planes) {
    uint8_t *slots[8];
    const uint8_t *packed = stretch->bundles[bundle];
    int64_t first_slot = stretch->first_slot + 8 * bundle, room = stretch->room;
    int64_t last = stretch->count - 16;
    if (!find_slots(stretch, first_slot, slots))
        return;
    for (int bit = 0; bit < 8; bit++) {
        uint8_t *states = slots[bit];
        for (int64_t at = 0; at < last; at += 16)
            unpack_sixteen(states + at, packed + at, bit, planes, room);
        unpack_sixteen(states + last, packed + last, bit, planes, room);
        if (states == stretch->spares[bit])
            exchange_spare(stretch, first_slot + bit, false);
    }
}

/* Starts with no grid in any slot. */
static void clear_slots(Stretch *stretch, const Batch *batch) {
    stretch->batch = batch;
    stretch->room = STRETCH / batch->stepper->planes & -16;
    memset(stretch->lengths, 0, 64 * batch->lanes * sizeof *stretch->lengths);
}

/* Gives some of a group's grids their places in an array. */
static void place_slots(Stretch *stretch, int first_grid, int grids, const uint8_t *states) {
    const Batch *batch = stretch->batch;
    int64_t area = batch->grid.width * batch->grid.height;
    int64_t band_cells = batch->band_rows * batch->grid.width;
    for (int slot = first_grid * batch->bands; grids--; states += area)
        for (int64_t at = 0; at < area; at += band_cells, slot++) {
            stretch->starts[slot] = (uint8_t *)states + at;
            stretch->lengths[slot] = MIN(band_cells, area - at);
        }
}

ALWAYS_INLINE bool exchange(Stretch *stretch, uint64_t *cells, int planes, bool packing) {
    const Batch *batch = stretch->batch;
    Bytes wrong = {0};
    int64_t total = MAX(batch->band_rows * batch->grid.width, 16);
    for (stretch->first_slot = 0; stretch->first_slot < 64 * batch->lanes;
         stretch->first_slot += PART_SLOTS)
        for (int64_t first = 0; first < total; first += stretch->room) {
            stretch->first = MIN(first, total - 16);
            stretch->count = MIN(stretch->room, total - stretch->first);
            for (int bundle = 0; packing && bundle < BUNDLES; bundle++)
                wrong |= pack_bundle(stretch, bundle, planes);
            for (int plane = 0; plane < planes; plane++)
                exchange_vectors(stretch, cells, plane, packing);
            for (int bundle = 0; !packing && bundle < BUNDLES; bundle++)
                unpack_bundle(stretch, bundle, planes);
        }
    return !any_byte(wrong);
}

static bool pack(Stretch *restrict stretch, uint64_t *cells) {
    int planes = stretch->batch->stepper->planes;
    return planes == 1 ? exchange(stretch, cells, 1, true) : exchange(stretch, cells, planes, true);
}

bool batch_pack(const Batch *batch, uint64_t *cells, int grids, const uint8_t *states) {
    Stretch stretch;
    clear_slots(&stretch, batch), place_slots(&stretch, 0, grids, states);
    return pack(&stretch, cells);
}

void batch_unpack(const Batch *batch, uint64_t *cells, int grids, uint8_t *states) {
    Stretch stretch;
    clear_slots(&stretch, batch), place_slots(&stretch, 0, grids, states);
    if (batch->stepper->planes == 1)
        exchange(&stretch, cells, 1, false);
    else
        exchange(&stretch, cells, batch->stepper->planes, false);
}

/* Stamps as large as the grids are packed into a spare group, and pasted a word at a time. */
static void paste_whole(Batch *batch, const int64_t *grids, size_t count, const uint8_t *stamps,
                        size_t stride, PasteMode mode) {
    uint64_t *spare = batch_group(batch, batch->groups);
    Stretch stretch;
    for (size_t at = 0; at < count;) {
        size_t group = grids[at] / batch->group_size;
        clear_slots(&stretch, batch);
        for (; at < count && grids[at] / batch->group_size == group; at++)
            place_slots(&stretch, grids[at] % batch->group_size, 1, stamps + at * stride);
        pack(&stretch, spare);
        paste_words(batch_group(batch, group), batch->layout.plane_stride, spare,
                    batch->layout.plane_stride, batch->band_rows * batch->layout.pitch,
                    batch->stepper->planes, mode);
    }
}

static int pasted_state(PasteMode mode, bool marks, int old, int state) {
    if (marks && old && (old ^ state) & 1)
        return old & 1 ? old : state;
    return mode == PASTE_ERASE || (mode == PASTE_XOR && old) ? 0 : state;
}

static void paste_cells(const Batch *batch, size_t grid, const Place *places, int count,
                        const uint8_t *states, PasteMode mode, bool marks) {
    uint64_t *cells = batch_group(batch, grid / batch->group_size);
    size_t first_slot = grid % batch->group_size * batch->bands;
    size_t stride = batch->layout.plane_stride, planes = batch->stepper->planes;
    for (int at = 0; at < count; at++) {
        size_t slot = first_slot + places[at].band;
        uint64_t *word = cells + places[at].word + slot / 64, state = states[at];
        if (planes == 1) {
            *word = pasted_word(mode, *word, state << slot % 64, *word, state << slot % 64);
        } else if (state) {
            state = pasted_state(mode, marks, planes_state(word, stride, planes, slot % 64), state);
            planes_set_state(word, stride, planes, slot % 64, state);
        }
    }
}

void batch_paste(Batch *batch, const int64_t *grids, size_t count, Box box, const uint8_t *stamps,
                 size_t stride, PasteMode mode, bool marks) {
    if (!marks && !memcmp(&box, &(Box){0, 0, batch->grid.width, batch->grid.height}, sizeof box)) {
        paste_whole(batch, grids, count, stamps, stride, mode);
        return;
    }
    Place places[STRETCH];
    for (int64_t first = 0, area = box.width * box.height; first < area; first += STRETCH) {
        int length = MIN(STRETCH, area - first);
        for (int64_t at = first; at < first + length; at++)
            places[at - first] = place_of(batch, box.x + at % box.width, box.y + at / box.width);
        for (size_t at = 0; at < count; at++)
            paste_cells(batch, grids[at], places, length, stamps + at * stride + first, mode,
                        marks);
    }
}
