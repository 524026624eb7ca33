/* Getting cells in and out of a dense grid, a strip of 64 rows at a time.
 *
 * Dense rows and plain rows deal their cells out differently, but both are a transposition away
 * from plain columns, which hold 64 rows in a word. */
#include "batch/bitmap.h"
#include "batch/state_bytes.h"
#include "dense/dense.h"

/* Swaps the top-right and bottom-left quarters of squares of 2 * side bits. */
ALWAYS_INLINE void swap_quarters(Words *upper, Words *lower, int side) {
#ifdef __ARM_NEON
    Words a = *upper, b = *lower;
    if (side >= 8) {
        *upper = side == 8    ? (Words)vtrn1q_u8((uint8x16_t)a, (uint8x16_t)b)
                 : side == 16 ? (Words)vtrn1q_u16((uint16x8_t)a, (uint16x8_t)b)
                              : (Words)vtrn1q_u32((uint32x4_t)a, (uint32x4_t)b);
        *lower = side == 8    ? (Words)vtrn2q_u8((uint8x16_t)a, (uint8x16_t)b)
                 : side == 16 ? (Words)vtrn2q_u16((uint16x8_t)a, (uint16x8_t)b)
                              : (Words)vtrn2q_u32((uint32x4_t)a, (uint32x4_t)b);
        return;
    }
#endif
    Words change = (*upper >> side ^ *lower) & UINT64_MAX / (((uint64_t)1 << side) + 1);
    *upper ^= change << side;
    *lower ^= change;
}

/* Three of a transposition's six rounds, on eight rows that are `apart` from each other. */
ALWAYS_INLINE void swap_eight(const uint64_t *from, size_t from_pitch, uint64_t *to,
                              size_t to_pitch, int apart) {
    Words rows[8];
    EVERY(i, 8) rows[i] = (Words)load_bytes(from + i * apart * from_pitch);
    EVERY(round, 3) EVERY(i, 8) if (!(i >> round & 1)) {
        swap_quarters(&rows[i], &rows[i + (1 << round)], apart << round);
    }
    EVERY(i, 8) store_bytes(to + i * apart * to_pitch, (Bytes)rows[i]);
}

/* Transposes each square of 64x64 bits in 64 rows of an even number of words. */
static void transpose_squares(const uint64_t *from, size_t from_pitch, uint64_t *to,
                              size_t to_pitch, int64_t words) {
    for (int y = 0; y < 64; y += 8)
        for (int64_t x = 0; x < words; x += 2)
            swap_eight(from + y * from_pitch + x, from_pitch, to + y * to_pitch + x, to_pitch, 1);
    for (int y = 0; y < 8; y++)
        for (int64_t x = 0; x < words; x += 2)
            swap_eight(to + y * to_pitch + x, to_pitch, to + y * to_pitch + x, to_pitch, 8);
}

/* Column x is word x / 64 of row x % 64 among the plain ones. Among the dense ones, it is the word
 * that holds cell x, in the row that is numbered as its bit. */
ALWAYS_INLINE void exchange_columns(const Dense *dense, uint64_t *restrict plain, bool to_plain) {
    int64_t words = dense_row_words(dense), pitch = dense->layout.pitch, lanes = dense->lanes;
    uint64_t *restrict columns = dense->columns;
    for (int64_t first = 0, lane = 0; lane < lanes; lane++)
        for (int64_t word = lane; word < words; word += lanes, first++)
            EVERY(bit, 64) {
                uint64_t x = first + bit * words, *in_plain = plain + x % 64 * pitch + x / 64;
                uint64_t *in_dense = columns + bit * pitch + word;
                *(to_plain ? in_plain : in_dense) = *(to_plain ? in_dense : in_plain);
            }
}

static Bitmap strip_of(const Dense *dense, int64_t top) {
    const Grid *grid = &dense->flat.grid;
    size_t pitch = dense->layout.pitch;
    return (Bitmap){grid->width,
                    MIN(BLOCK_SIDE, grid->height - top),
                    dense->flat.stepper->planes,
                    pitch,
                    BLOCK_SIDE * pitch,
                    dense->strip};
}

static Bitmap read_strip(const Dense *dense, int64_t top, int64_t left, int64_t right) {
    Bitmap strip = strip_of(dense, top);
    int64_t words = dense_row_words(dense), pitch = strip.pitch, first = left / 64 & -2;
    for (int plane = 0; plane < strip.planes; plane++) {
        const uint64_t *rows = dense_row(dense, 0, top) + plane * dense->layout.plane_stride;
        uint64_t *plain = strip.words + plane * strip.plane_stride;
        if (strip.height < BLOCK_SIDE)
            rows = memcpy(dense->columns, rows, strip.height * pitch * sizeof *rows);
        transpose_squares(rows, pitch, dense->columns, pitch, words);
        exchange_columns(dense, plain, true);
        for (int64_t x = strip.width; x % 64; x++)
            plain[x % 64 * pitch + x / 64] = 0;
        transpose_squares(plain + first, pitch, plain + first, pitch, ceil_div(right, 64) - first);
    }
    return strip;
}

void dense_scan(const Flat *flat, Box region, BlockVisitor visit, void *context) {
    int64_t left = MAX(region.x, 0), right = MIN(region.x + region.width, flat->grid.width);
    int64_t bottom = MIN(region.y + region.height, flat->grid.height);
    for (int64_t top = MAX(region.y, 0); top < bottom && left < right; top += BLOCK_SIDE) {
        Bitmap strip = read_strip((const Dense *)flat, top, left, right);
        for (int64_t x = left & -BLOCK_SIDE; x < right; x += BLOCK_SIDE) {
            uint64_t rows[MAX_PLANES * BLOCK_SIDE];
            Block block = bitmap_block(&strip, x, 0, rows);
            block.y = top;
            visit(context, &block);
        }
    }
}

Status dense_paste(Flat *flat, const Block *blocks, size_t count, PasteMode mode) {
    Dense *dense = (Dense *)flat;
    int64_t top = MAX(blocks->y, 0), words = dense_row_words(dense);
    Bitmap strip = strip_of(dense, top);
    bitmap_clear(&strip);
    for (size_t at = 0; at < count; at++)
        bitmap_add_block(&(PlacedBitmap){&strip, 0, -top}, &blocks[at]);
    for (int plane = 0; plane < strip.planes; plane++) {
        uint64_t *plain = strip.words + plane * strip.plane_stride;
        transpose_squares(plain, strip.pitch, plain, strip.pitch, words);
        exchange_columns(dense, plain, false);
        transpose_squares(dense->columns, strip.pitch, plain, strip.pitch, words);
    }
    for (int64_t y = 0; y < strip.height; y++)
        paste_words(dense_row(dense, 0, top + y), dense->layout.plane_stride,
                    strip.words + y * strip.pitch, strip.plane_stride, words, strip.planes, mode);
    dense->sealed = false;
    return STATUS_OK;
}
