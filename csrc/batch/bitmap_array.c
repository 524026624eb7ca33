/* Bitmaps from arrays of states, and back. */
#include "batch/bitmap.h"
#include "batch/state_bytes.h"

ALWAYS_INLINE void pack_word(const Bitmap *bitmap, int planes, const uint8_t *states,
                             uint64_t *word, Bytes *seen) {
    Bytes cells[4], bits[4];
    EVERY(i, 4) cells[i] = load_bytes(states + 16 * i);
    *seen |= (cells[0] | cells[1]) | (cells[2] | cells[3]);
    for (int plane = 0; plane < planes; plane++) {
        EVERY(i, 4) bits[i] = plane_of_states(cells[i], plane, planes);
        word[plane * bitmap->plane_stride] = word_of_bytes(bits);
    }
}

/* With one plane it gives up, and returns false, at a row that has a state above 1. */
ALWAYS_INLINE bool pack(const Bitmap bitmap, int planes, const uint8_t *states, Bytes *seen) {
    const uint8_t *end = states + bitmap.width * bitmap.height;
    int64_t whole = bitmap.width / 64, rest = bitmap.width % 64;
    for (uint64_t *word = bitmap.words; states < end; states += rest) {
        for (int64_t at = 0; at < whole; at++, states += 64)
            pack_word(&bitmap, planes, states, word++, seen);
        if (rest) { /* it reads on into the next row, except at the array's end */
            uint8_t last[64];
            bool short_of_room = end - states < 64;
            if (short_of_room)
                memcpy(memset(last, 0, sizeof last), states, rest);
            pack_word(&bitmap, planes, short_of_room ? last : states, word, seen);
            for (int plane = 0; plane < planes; plane++)
                word[plane * bitmap.plane_stride] &= low_bits(rest);
            word++;
        }
        if (planes == 1 && any_byte(*seen & 0xfe))
            return false;
    }
    return true;
}

Bitmap *bitmap_from_array(const uint8_t *states, int64_t width, int64_t height,
                          int *highest_state) {
    Bytes seen = {0};
    Bitmap *bitmap = bitmap_new(width, height, 1);
    if (!bitmap || pack(*bitmap, 1, states, &seen)) {
        *highest_state = any_byte(seen);
        return bitmap;
    }
    bitmap_free(bitmap);
    uint8_t highest = 0;
    for (int64_t at = 0; at < width * height; at++)
        highest = MAX(highest, states[at]);
    *highest_state = highest;
    if ((bitmap = bitmap_new(width, height, planes_for(highest + 1))))
        pack(*bitmap, bitmap->planes, states, &seen);
    return bitmap;
}

/* Byte i of an entry is bit i of its number. Looking that up is quicker than any arithmetic. */
#define SPREAD_4(n)                                                                                \
    BITS_TO_BYTES(n), BITS_TO_BYTES(n + 1), BITS_TO_BYTES(n + 2), BITS_TO_BYTES(n + 3)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4(n + 4), SPREAD_4(n + 8), SPREAD_4(n + 12)
#define SPREAD_64(n) SPREAD_16(n), SPREAD_16(n + 16), SPREAD_16(n + 32), SPREAD_16(n + 48)
static const uint64_t SPREAD[256] = {SPREAD_64(0), SPREAD_64(64), SPREAD_64(128), SPREAD_64(192)};

ALWAYS_INLINE void unpack_word(const Bitmap *bitmap, int planes, const uint64_t *word,
                               uint8_t *states) {
    if (planes == 1) {
        uint64_t cells = *word;
        EVERY(i, 8) memcpy(states + 8 * i, &SPREAD[cells >> 8 * i & 255], 8);
        return;
    }
    for (int at = 0; at < 64; at += 16) {
        Bytes bits[MAX_PLANES];
        for (int plane = 0; plane < MAX(planes, 1); plane++) {
            uint64_t cells = word[plane * bitmap->plane_stride] >> at;
            bits[plane] = (Bytes)(Words){SPREAD[cells & 255], SPREAD[cells >> 8 & 255]};
        }
        store_bytes(states + at, states_of_planes(bits, planes));
    }
}

ALWAYS_INLINE void unpack(const Bitmap bitmap, int planes, uint8_t *states) {
    const uint8_t *end = states + bitmap.width * bitmap.height;
    int64_t whole = bitmap.width / 64, rest = bitmap.width % 64;
    for (const uint64_t *word = bitmap.words; states < end; states += rest) {
        for (int64_t at = 0; at < whole; at++, states += 64)
            unpack_word(&bitmap, planes, word++, states);
        if (rest) { /* it writes on into the next row, except at the array's end */
            uint8_t last[64];
            bool short_of_room = end - states < 64;
            unpack_word(&bitmap, planes, word++, short_of_room ? last : states);
            if (short_of_room)
                memcpy(states, last, rest);
        }
    }
}

void bitmap_to_array(const Bitmap *bitmap, uint8_t *states) {
    if (bitmap->planes == 1)
        unpack(*bitmap, 1, states);
    else
        unpack(*bitmap, bitmap->planes, states);
}
