/* What the core asks of the operating system. */
#ifndef PYLIFE_SYSTEM_H
#define PYLIFE_SYSTEM_H
#include <stddef.h>

double seconds_now(void);
/* Lets another thread run, if one is waiting for this processor. */
void yield_processor(void);
/* As realloc, for memory that starts on a cache line, `*offset` bytes into its allocation. Only the
 * first `kept` bytes are sure to stay. */
void *aligned_realloc(void *memory, size_t *offset, size_t kept, size_t size);
void aligned_free(void *memory, size_t offset);
/* A hint for large allocations, where page faults and TLB misses cost more than the work. */
void prefer_huge_pages(void *memory, size_t size);

#endif
