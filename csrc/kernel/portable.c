/* The kernel in plain operators, for any processor. */
#include "kernel/stepper.h"

#define KERNEL kernel_portable
#define KERNEL_NAME "portable"
#define LANES 2
#include "kernel/loops.h"
