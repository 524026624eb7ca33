/* The kernel for AVX-512, where any function of three inputs is one instruction. */
#include "kernel/stepper.h"

#ifdef __x86_64__
#define KERNEL kernel_avx512
#define KERNEL_NAME "avx512"
#define LANES 8
#define TARGET "avx512f,avx512bw,avx512vl"
#define LOGIC_TERNARY
#define TERNARY(a, b, c, table)                                                                    \
    (vec) _mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, table)
#define REPEAT_16(bytes) (vec8) _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)(bytes)))
#define LOOK_UP_16(table, places) (vec8) _mm512_shuffle_epi8((__m512i)(table), (__m512i)(places))
#include "kernel/loops.h"
#endif
