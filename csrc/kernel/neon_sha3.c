/* The kernel for NEON with the SHA-3 extension, which adds two three-input gates. */
#include "kernel/stepper.h"

#ifdef __aarch64__
#define KERNEL kernel_neon_sha3
#define KERNEL_NAME "neon-sha3"
#define LANES 2
#define TARGET SHA3_TARGET
#define LOGIC_NEON_SHA3
#include "kernel/routines.h"
#endif
