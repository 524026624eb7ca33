/* The kernel for AVX2, which has only two-input logic. */
#include "kernel/stepper.h"

#ifdef __x86_64__
#define KERNEL kernel_avx2
#define KERNEL_NAME "avx2"
#define LANES 4
#define TARGET "avx2"
#include "kernel/routines.h"
#endif
