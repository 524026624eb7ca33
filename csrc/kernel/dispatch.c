/* The kernels that this processor can run, fastest first. */
#include "base/system.h"
#include "kernel/stepper.h"

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512, kernel_neon, kernel_neon_sha3;

const Kernel *kernel_at(int index) {
#if defined(__x86_64__)
    if (processor_extensions() & HAS_AVX512 && index-- == 0)
        return &kernel_avx512;
    if (processor_extensions() & HAS_AVX2 && index-- == 0)
        return &kernel_avx2;
#elif defined(__aarch64__)
    if (processor_extensions() & HAS_SHA3 && index-- == 0)
        return &kernel_neon_sha3;
    if (index-- == 0)
        return &kernel_neon;
#endif
    return index == 0 ? &kernel_portable : NULL;
}

const char *kernel_name(int index) {
    const Kernel *kernel = kernel_at(index);
    return kernel ? kernel->name : NULL;
}
