/* The kernel for NEON with the SHA-3 extension, which adds two three-input gates. */
#include "kernel/stepper.h"

#ifdef __aarch64__
#define KERNEL kernel_neon_sha3
#define KERNEL_NAME "neon-sha3"
#define LANES 2
#if defined(__clang__)
#define TARGET "sha3"
#elif !defined(__ARM_FEATURE_SHA3)
#define TARGET "arch=armv8.2-a+sha3"
#endif
#define LOGIC_NEON
#define LOGIC_NEON_SHA3
#include "kernel/loops.h"
#endif
