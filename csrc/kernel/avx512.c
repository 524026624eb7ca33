/* The kernel for AVX-512, where any function of three inputs is one instruction. */
#include "kernel/stepper.h"

#ifdef __x86_64__
#define KERNEL kernel_avx512
#define KERNEL_NAME "avx512"
#define LANES 8
#define TARGET "avx512f"
#define LOGIC_TERNARY
#include "kernel/routines.h"
#endif
