#include "base/system.h"
#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

void yield_processor(void) { sched_yield(); }

void prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    /* Rounded outward: advice on part of a mapping would split it, and make realloc copy. */
    uintptr_t lead = (uintptr_t)memory % sysconf(_SC_PAGESIZE);
    if (size >= 4 << 20)
        madvise((void *)((uintptr_t)memory - lead), lead + size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
