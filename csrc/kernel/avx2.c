/* The kernel for AVX2, which has only two-input logic. */
#include "kernel/stepper.h"

#ifdef __x86_64__
#define KERNEL kernel_avx2
#define KERNEL_NAME "avx2"
#define LANES 4
#define TARGET "avx2"
#define REPEAT_16(bytes) (vec8) _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(bytes)))
#define LOOK_UP_16(table, places) (vec8) _mm256_shuffle_epi8((__m256i)(table), (__m256i)(places))
#include "kernel/loops.h"
#endif
