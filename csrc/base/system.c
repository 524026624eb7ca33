#include "base/system.h"
#include "base/bits.h"
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

void yield_processor(void) { sched_yield(); }

void *aligned_realloc(void *memory, size_t *offset, size_t kept, size_t size) {
    char *start = realloc(memory ? (char *)memory - *offset : NULL, size + CACHE_LINE);
    if (!start)
        return NULL;
    size_t before = *offset;
    *offset = -(uintptr_t)start % CACHE_LINE;
    return *offset == before ? start + before : memmove(start + *offset, start + before, kept);
}

void aligned_free(void *memory, size_t offset) { free(memory ? (char *)memory - offset : NULL); }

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
