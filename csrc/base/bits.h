/* What every part of the core includes, and arithmetic on words, rows of bits and big integers. */
#pragma once
#include "base/system.h"
#include "pylife.h"

#include <stdlib.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
/* For the last step of a deep recursion, whose buffers would otherwise be in every frame. */
#define NEVER_INLINE static __attribute__((noinline))
/* Calls an inline function, from a copy that is compiled for AVX2 if the processor has it. A file
 * first makes the copy. */
#ifdef __x86_64__
#define COPY_FOR_AVX2(Result, name, parameters, ...)                                               \
    __attribute__((target("avx2"))) static Result name##_avx2 parameters {                         \
        return name(__VA_ARGS__);                                                                  \
    }
#define FASTEST(name, ...)                                                                         \
    (processor_extensions() & HAS_AVX2 ? name##_avx2(__VA_ARGS__) : name(__VA_ARGS__))
#else
#define COPY_FOR_AVX2(...)
#define FASTEST(name, ...) name(__VA_ARGS__)
#endif
/* A vector of those elements of two others. */
#ifdef __clang__
#define PICK_FROM(Vector, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK_FROM(Vector, a, b, ...) __builtin_shuffle(a, b, (Vector){__VA_ARGS__})
#endif
#define EACH_BYTE 0x0101010101010101u
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { CACHE_LINE = 64 };
enum { MAX_LANES = 8, MAX_VECTOR_BYTES = MAX_LANES * 8 }; /* of the widest kernel */

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes are packed lowest first");

/* The first place for vectors in memory that has MAX_VECTOR_BYTES to spare. */
static inline uint64_t *vector_aligned(void *memory) {
    return (uint64_t *)(((uintptr_t)memory + MAX_VECTOR_BYTES) & -MAX_VECTOR_BYTES);
}

/* For a positive divisor. */
static inline int64_t floor_div(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t floor_mod(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }
static inline int64_t ceil_div(int64_t a, int64_t b) { return -floor_div(-a, b); }

static inline int bit_length(uint64_t word) { return word ? 64 - __builtin_clzll(word) : 0; }

/* The lowest `count` bits, for any count. */
static inline uint64_t low_bits(int64_t count) {
    return count >= 64 ? ~(uint64_t)0 : count <= 0 ? 0 : ((uint64_t)1 << count) - 1;
}

/* Moves bits up by any distance, or down if it is negative. */
static inline uint64_t shifted(uint64_t word, int64_t distance) {
    if (distance >= 64 || distance <= -64)
        return 0;
    return distance >= 0 ? word << distance : word >> -distance;
}

/* Byte i of the result is bit i of `bits`. */
#define BITS_TO_BYTES(bits)                                                                        \
    ((((bits)*EACH_BYTE & 0x8040201008040201u) + 0x7f7f7f7f7f7f7f7fu) >> 7 & EACH_BYTE)
static inline uint64_t bits_to_bytes(uint8_t bits) { return BITS_TO_BYTES(bits); }

/* Bit i of the result is the lowest bit of byte i. */
static inline uint64_t bytes_to_bits(uint64_t bytes) {
    return (bytes & EACH_BYTE) * 0x0102040810204080u >> 56;
}

/* Counting bits without the popcount instruction, which x86-64 cannot assume and Arm has only for
 * vectors. Up to 31 of these can be added before a byte overflows. */
ALWAYS_INLINE uint64_t ones_per_byte(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu;
}

ALWAYS_INLINE int sum_of_bytes(uint64_t bytes) {
    uint64_t pairs = (bytes & 0x00ff00ff00ff00ffu) + (bytes >> 8 & 0x00ff00ff00ff00ffu);
    return pairs * 0x0001000100010001u >> 48;
}

ALWAYS_INLINE int ones_in(uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__) /* where GCC's builtin is a library call */
    return ones_per_byte(word) * EACH_BYTE >> 56;
#else
    return __builtin_popcountll(word);
#endif
}

static inline uint64_t load_word(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* For a multiple of 8 bytes. */
ALWAYS_INLINE bool all_zeros(const void *bytes, size_t size) {
    uint64_t any = 0;
    for (size_t at = 0; at < size; at += 8)
        any |= load_word((const char *)bytes + at);
    return !any;
}

/* Both halves of the product, so that every bit of the inputs counts. */
static inline uint64_t mix(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline int big_is_negative(Big number) { return number.bytes[number.size - 1] >> 7; }

static inline int big_bit(Big number, int index) {
    if ((size_t)index / 8 >= number.size)
        return big_is_negative(number);
    return number.bytes[index / 8] >> index % 8 & 1;
}

/* The bits from `first` up to `end`, which are at most 63. */
static inline int64_t big_bits(Big number, int first, int end) {
    int64_t bits = 0;
    while (end-- > first)
        bits = bits << 1 | big_bit(number, end);
    return bits;
}

static inline int big_trailing_zeros(Big number, int most) {
    int zeros = 0;
    while (zeros < most && !big_bit(number, zeros))
        zeros++;
    return zeros;
}
