/* The thin layer between circuits and an instruction set: a vector type and its gates.
 * The including file sets LANES, and may set TARGET and LOGIC_ macros. For x86 it also names the
 * instructions that are spelled differently at each width. */
#if defined(__x86_64__) && defined(TARGET)
#include <immintrin.h>
#elif defined(LOGIC_NEON)
#include <arm_neon.h>
#endif

#ifdef TARGET
#define TARGETED __attribute__((target(TARGET)))
#else
#define TARGETED
#endif
#define VECTOR_INLINE TARGETED ALWAYS_INLINE
#ifdef __clang__ /* given a count, it unrolls before inlining has made the bounds constant */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

typedef uint64_t vec __attribute__((vector_size(8 * LANES)));

/* choose: `a` where `mask` is set, else `b`.  xor3: a ^ b ^ c.  xor_cleared: a ^ (b & ~c). */
#if defined(LOGIC_TERNARY)
VECTOR_INLINE vec choose(vec mask, vec a, vec b) { return TERNARY(mask, a, b, 0xca); }
VECTOR_INLINE vec xor3(vec a, vec b, vec c) { return TERNARY(a, b, c, 0x96); }
VECTOR_INLINE vec xor_cleared(vec a, vec b, vec c) { return TERNARY(a, b, c, 0xb4); }
#else
#if defined(LOGIC_NEON)
VECTOR_INLINE vec choose(vec mask, vec a, vec b) {
#ifdef __clang__ /* which makes three instructions of the intrinsic */
    __asm__("bsl %0.16b, %1.16b, %2.16b" : "+w"(mask) : "w"(a), "w"(b));
    return mask;
#else
    return (vec)vbslq_u64((uint64x2_t)mask, (uint64x2_t)a, (uint64x2_t)b);
#endif
}
#else
#define LOGIC_TWO_INPUT
VECTOR_INLINE vec choose(vec mask, vec a, vec b) { return (a & mask) | (b & ~mask); }
#endif
#if defined(LOGIC_NEON_SHA3)
/* Assembly, because compilers differ on whether a target attribute unlocks these intrinsics. */
#define SHA3_GATE(instruction, a, b, c)                                                            \
    __asm__(instruction " %0.16b, %1.16b, %2.16b, %3.16b" : "=w"(a) : "w"(a), "w"(b), "w"(c));     \
    return a
VECTOR_INLINE vec xor3(vec a, vec b, vec c) { SHA3_GATE("eor3", a, b, c); }
VECTOR_INLINE vec xor_cleared(vec a, vec b, vec c) { SHA3_GATE("bcax", a, b, c); }
#else
VECTOR_INLINE vec xor3(vec a, vec b, vec c) { return a ^ b ^ c; }
VECTOR_INLINE vec xor_cleared(vec a, vec b, vec c) { return a ^ (b & ~c); }
#endif
#endif

/* As choose, for when it is `under` that is not needed again. */
VECTOR_INLINE vec overlaid(vec under, vec mask, vec over) {
#if defined(__clang__) && defined(LOGIC_NEON)
    if (__builtin_constant_p(under[0]) || __builtin_constant_p(over[0]))
        return (over & mask) | (under & ~mask);
    __asm__("bit %0.16b, %1.16b, %2.16b" : "+w"(under) : "w"(over), "w"(mask));
    return under;
#else
    return choose(mask, over, under);
#endif
}

/* Keeps a compiler from moving the work for a vector elsewhere, where it would tie up registers. */
VECTOR_INLINE vec made_here(vec bits) {
#if defined(LOGIC_NEON)
    __asm__ volatile("" : "+w"(bits));
#elif defined(__x86_64__) && defined(TARGET)
    __asm__ volatile("" : "+v"(bits));
#endif
    return bits;
}

VECTOR_INLINE vec each_byte(uint8_t byte) { return (vec){0} + byte * EACH_BYTE; }

/* Each lane's bits, moved down if the distance is negative. */
VECTOR_INLINE vec moved_up(vec bits, int distance) {
    return distance >= 0 ? bits << distance : bits >> -distance;
}

typedef uint8_t vec8 __attribute__((vector_size(8 * LANES)));

/* All ones in each byte that has that byte's one bit. Each spelling is its processor's shortest. */
VECTOR_INLINE vec has_bit(vec8 bytes, vec8 bit) {
#ifdef __x86_64__
    return (vec)((bytes & bit) == bit);
#else
    return (vec)((bytes & bit) != 0);
#endif
}

/* look_up: the entry of a table of 16 or 64 bytes for each byte of `places`. */
#if defined(LOGIC_NEON)
VECTOR_INLINE vec8 look_up(const uint8_t *table, int size, vec8 places) {
    return size == 16 ? vqtbl1q_u8(vld1q_u8(table), places)
                      : vqtbl4q_u8(vld1q_u8_x4(table), places);
}
#elif defined(LOOK_UP_16)
VECTOR_INLINE vec8 look_up(const uint8_t *table, int size, vec8 places) {
    /* Each part undoes the one before, except where its place is negative and so gives 0. */
    vec8 found = {0}, before = {0};
    UNROLLED for (int first = 0; first < size; first += 16) {
        vec8 part = REPEAT_16(table + first);
        found ^= LOOK_UP_16(part ^ before, places - (uint8_t)first);
        before = part;
    }
    return found;
}
#else
/* Inlining this loop makes the kernel take over a minute to compile. */
NEVER_INLINE vec8 look_up(const uint8_t *table, int size, vec8 places) {
    places &= (uint8_t)(size - 1);
    for (size_t at = 0; at < sizeof places; at++)
        places[at] = table[places[at]];
    return places;
}
#endif

/* A vector seen as 32-bit rows, and the numbers of as many from `first` on. */
typedef uint32_t vec32 __attribute__((vector_size(8 * LANES)));

#define FOUR_FROM(first) first, first + 1, first + 2, first + 3
#if LANES == 2
#define ROWS_FROM(first) FOUR_FROM(first)
#elif LANES == 4
#define ROWS_FROM(first) FOUR_FROM(first), FOUR_FROM(first + 4)
#else
#define ROWS_FROM(first)                                                                           \
    FOUR_FROM(first), FOUR_FROM(first + 4), FOUR_FROM(first + 8), FOUR_FROM(first + 12)
#endif

/* The rows of one vector and then another, from the first one's last row or from its second. */
VECTOR_INLINE vec slid_rows(vec first, vec second, bool from_last) {
    return (vec)(from_last ? PICK_FROM(vec32, (vec32)first, (vec32)second, ROWS_FROM(2 * LANES - 1))
                           : PICK_FROM(vec32, (vec32)first, (vec32)second, ROWS_FROM(1)));
}
