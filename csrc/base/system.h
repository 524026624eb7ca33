/* What the core asks of the operating system. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* `run` and `context` are for the caller to set. A Thread must not move while it runs. */
typedef struct {
    void (*run)(void *context);
    void *context, *handle;
} Thread;

/* Starts a thread whose stack holds the deepest tree, or returns false. */
bool thread_start(Thread *thread);
void thread_join(Thread *thread);

/* The instructions beyond its architecture's least that this processor and system allow. */
typedef enum { HAS_AVX2 = 1, HAS_AVX512 = 2, HAS_SHA3 = 4 } Extensions;
Extensions processor_extensions(void);

double seconds_now(void);
/* Lets another thread run, if one is waiting for this processor. */
void yield_processor(void);
/* As realloc, for memory that starts on a cache line, `*offset` bytes into its allocation. Only the
 * first `kept` bytes are sure to stay. */
void *aligned_realloc(void *memory, size_t *offset, size_t kept, size_t size);
void aligned_free(void *memory, size_t offset);
/* A hint for large allocations, where page faults and TLB misses cost more than the work. */
void prefer_huge_pages(void *memory, size_t size);
