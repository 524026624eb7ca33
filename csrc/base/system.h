/* What the core asks of the operating system. */
#ifndef PYLIFE_SYSTEM_H
#define PYLIFE_SYSTEM_H
#include <stddef.h>

double seconds_now(void);
/* Lets another thread run, if one is waiting for this processor. */
void yield_processor(void);
/* A hint for large allocations, where page faults and TLB misses cost more than the work. */
void prefer_huge_pages(void *memory, size_t size);

#endif
