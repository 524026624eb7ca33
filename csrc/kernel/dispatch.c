/* Asks the processor which kernels it can run. */
#include "kernel/stepper.h"
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512, kernel_neon, kernel_neon_sha3;

#ifdef __aarch64__
static bool has_sha3(void) {
#if defined(__linux__)
    return getauxval(AT_HWCAP) & 1 << 17; /* HWCAP_SHA3, which older headers lack */
#elif defined(__ARM_FEATURE_SHA3)
    return true;
#else
    return false;
#endif
}
#endif

const Kernel *kernel_at(int index) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && index-- == 0)
        return &kernel_avx512;
    if (__builtin_cpu_supports("avx2") && index-- == 0)
        return &kernel_avx2;
#elif defined(__aarch64__)
    if (has_sha3() && index-- == 0)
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
