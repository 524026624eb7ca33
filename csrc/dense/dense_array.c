/* Whole rows of a two-state dense grid from arrays, and back, with no bitmap between.
 *
 * One bit of a row's vectors holds a run of cells that lie side by side in the array. So eight runs
 * pack into one bundle of bytes, and sixteen bundles transpose into 16 bytes of each vector. */
#include "batch/state_bytes.h"
#include "dense/dense.h"

enum { LEAST_RUN = 5 }; /* runs move 16 cells at a time, so shorter ones waste too much */

static const Dense *with_two_states(const Flat *flat) {
    return !flat->tiled && flat->stepper->planes == 1 ? (const Dense *)flat : NULL;
}

/* How many rows at an array's end have no room for what is read or written past them. */
static int64_t cramped_rows(const Dense *dense, int64_t rows) {
    int64_t width = dense->flat.grid.width;
    return MIN(ceil_div(64 * dense_row_words(dense) + 16 - width, width), rows);
}

static void pack_row(const Dense *dense, const uint8_t *states, uint64_t *row, Bytes *seen) {
    int64_t run = dense->layout.vectors, lanes = dense->lanes, words = run * lanes;
    Bytes any = *seen;
    for (int64_t first = 0; first < run; first += 16)
        for (int lane = 0; lane < lanes; lane += 2) {
            Bytes bundles[16], bits[8];
            for (int bundle = 0; bundle < 16; bundle++) {
                const uint8_t *at = states + (lane + bundle / 8) * run + bundle % 8 * 8 * words;
                EVERY(bit, 8) bits[bit] = load_bytes(at + first + bit * words);
                any |= ((bits[0] | bits[1]) | (bits[2] | bits[3])) |
                       ((bits[4] | bits[5]) | (bits[6] | bits[7]));
                bundles[bundle] = join_bits(bits);
            }
            transpose_bytes(bundles);
            EVERY(i, 16) if (first + i < run) {
                store_bytes(row + (first + i) * lanes + lane, bundles[i]);
            }
        }
    *seen = any;
}

bool dense_from_array(Flat *flat, int64_t top, int64_t rows, const uint8_t *states) {
    Dense *dense = (Dense *)with_two_states(flat);
    if (!dense || dense->layout.vectors < LEAST_RUN)
        return false;
    int64_t width = flat->grid.width, roomy = rows - cramped_rows(dense, rows);
    Bytes seen = {0};
    for (int64_t y = 0; y < rows; y++, states += width) {
        const uint8_t *row = states;
        if (y >= roomy)
            row = memcpy(memset(dense->strip, 0, 64 * dense->layout.pitch), states, width);
        for (int64_t x = 0; y + 1 < rows && x < width; x += 64)
            __builtin_prefetch(states + width + x);
        pack_row(dense, row, dense_row(dense, 0, top + y), &seen);
    }
    dense->sealed = false;
    return !any_byte(seen & 0xfe);
}

static void unpack_row(const Dense *dense, const uint64_t *row, uint8_t *states) {
    int64_t run = dense->layout.vectors, lanes = dense->lanes, room = ceil_div(run, 16) * 16;
    uint8_t *bundles = (uint8_t *)dense->columns;
    for (int64_t first = 0; first < run; first += 16)
        for (int lane = 0; lane < lanes; lane += 2) {
            Bytes vectors[16];
            EVERY(i, 16) vectors[i] = load_bytes(row + MIN(first + i, run) * lanes + lane);
            transpose_bytes(vectors);
            EVERY(i, 16) store_bytes(bundles + (8 * lane + i) * room + first, vectors[i]);
        }
    /* In order, since each run writes rubbish over the start of the next. */
    for (int byte = 0; byte < 8; byte++)
        EVERY(bit, 8) for (int lane = 0; lane < lanes; lane++, states += run) {
            const uint8_t *bundle = bundles + (8 * lane + byte) * room;
            for (int64_t at = 0; at < run; at += 16)
                store_bytes(states + at, bit_of_bytes(load_bytes(bundle + at), bit));
        }
}

static void unpack_rows(const Dense *dense, int64_t top, int64_t rows, uint8_t *states) {
    if (dense_row_words(dense) <= SHORT_ROW_WORDS)
        dense->flat.stepper->kernel->unpack(&dense->short_rows, dense_row(dense, 0, top), rows,
                                            states);
    else
        for (int64_t y = 0; y < rows; y++)
            unpack_row(dense, dense_row(dense, 0, top + y), states + y * dense->flat.grid.width);
}

bool dense_to_array(const Flat *flat, Box box, uint8_t *states) {
    const Dense *dense = with_two_states(flat);
    if (!dense || box.x || box.width != flat->grid.width || box.y < 0 ||
        box.y + box.height > flat->grid.height ||
        (dense->layout.vectors < LEAST_RUN && dense_row_words(dense) > SHORT_ROW_WORDS))
        return false;
    int64_t y = box.height - cramped_rows(dense, box.height);
    for (unpack_rows(dense, box.y, y, states); y < box.height; y++) {
        unpack_rows(dense, box.y + y, 1, (uint8_t *)dense->strip);
        memcpy(states + y * box.width, dense->strip, box.width);
    }
    return true;
}
