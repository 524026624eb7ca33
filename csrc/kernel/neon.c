/* The kernel for NEON, which has bit select. */
#include "kernel/stepper.h"

#ifdef __aarch64__
#define KERNEL kernel_neon
#define KERNEL_NAME "neon"
#define LANES 2
#define LOGIC_NEON
#include "kernel/loops.h"
#endif
