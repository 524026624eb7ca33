/* Sixteen cells at a time, between a byte for each cell's state and the planes of its code. */
#pragma once
#include "tree/block.h"
#if defined(__ARM_NEON)
#include <arm_neon.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef uint64_t Words __attribute__((vector_size(16)));

#define EVERY(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)

/* Byte i of an entry is bit i of its number. Looking that up is quicker than any arithmetic. */
#define SPREAD_4(n)                                                                                \
    BITS_TO_BYTES(n), BITS_TO_BYTES(n + 1), BITS_TO_BYTES(n + 2), BITS_TO_BYTES(n + 3)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4(n + 4), SPREAD_4(n + 8), SPREAD_4(n + 12)
#define SPREAD_64(n) SPREAD_16(n), SPREAD_16(n + 16), SPREAD_16(n + 32), SPREAD_16(n + 48)
static const uint64_t SPREAD[256] = {SPREAD_64(0), SPREAD_64(64), SPREAD_64(128), SPREAD_64(192)};

ALWAYS_INLINE Bytes load_bytes(const void *at) {
    Bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

ALWAYS_INLINE void store_bytes(void *at, Bytes bytes) { memcpy(at, &bytes, sizeof bytes); }

ALWAYS_INLINE bool any_byte(Bytes bytes) { return ((Words)bytes)[0] | ((Words)bytes)[1]; }

/* 1 for each cell that is set in the plane, else 0. With one plane, states are that already. */
ALWAYS_INLINE Bytes plane_of_states(Bytes states, int plane, int planes) {
    if (planes == 1)
        return states;
    Bytes decayed = states + (Bytes)(states != 0);
    return (plane ? decayed >> (plane - 1) : (Bytes)(states == 1)) & 1;
}

ALWAYS_INLINE Bytes states_of_planes(const Bytes *bits, int planes) {
    Bytes decayed = {0};
    for (int plane = planes - 1; plane > 0; plane--)
        decayed += decayed + bits[plane];
    return bits[0] + decayed - (Bytes)(decayed != 0);
}

/* Bit i of the result is byte i of 64, each of which is 0 or 1. */
ALWAYS_INLINE uint64_t word_of_bytes(const Bytes bytes[4]) {
#if defined(__ARM_NEON)
    const int8x16_t places = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    uint8x16_t low = vpaddq_u8(vshlq_u8(bytes[0], places), vshlq_u8(bytes[1], places));
    uint8x16_t high = vpaddq_u8(vshlq_u8(bytes[2], places), vshlq_u8(bytes[3], places));
    uint8x16_t halves = vpaddq_u8(low, high);
    return ((Words)vpaddq_u8(halves, halves))[0];
#else
    uint64_t word = 0;
#if defined(__SSE2__)
    EVERY(i, 4) word |= (uint64_t)_mm_movemask_epi8((__m128i)((Words)bytes[i] << 7)) << 16 * i;
#else
    EVERY(i, 8) word |= bytes_to_bits(((Words)bytes[i / 2])[i % 2]) << 8 * i;
#endif
    return word;
#endif
}

/* The bytes of the first halves of two vectors, or of their second halves, in turn. */
ALWAYS_INLINE Bytes interleaved(Bytes a, Bytes b, bool second_halves) {
    return second_halves
               ? PICK_FROM(Bytes, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15,
                           31)
               : PICK_FROM(Bytes, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

ALWAYS_INLINE void transpose_bytes(Bytes rows[16]) {
    EVERY(round, 4) {
        Bytes next[16];
        EVERY(i, 16) next[i] = interleaved(rows[i / 2], rows[8 + i / 2], i % 2);
        EVERY(i, 16) rows[i] = next[i];
    }
}

#ifdef __ARM_NEON
#define JOIN(low, high, at) vsliq_n_u8(low, high, at)
#else
#define JOIN(low, high, at) ((low) | (Bytes)((Words)(high) << (at)))
#endif

/* Bit i of each byte is that byte, 0 or 1, of `bits[i]`. It overwrites them. */
ALWAYS_INLINE Bytes join_bits(Bytes bits[8]) {
    EVERY(i, 4) bits[i] = JOIN(bits[2 * i], bits[2 * i + 1], 1);
    EVERY(i, 2) bits[i] = JOIN(bits[2 * i], bits[2 * i + 1], 2);
    return JOIN(bits[0], bits[1], 4);
}

ALWAYS_INLINE Bytes bit_of_bytes(Bytes bytes, int bit) { return (Bytes)((Words)bytes >> bit) & 1; }
