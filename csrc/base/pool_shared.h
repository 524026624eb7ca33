/* Adding to one pool from several threads at once, and looking up many keys at once. Records stay
 * in place meanwhile: the threads must stop and release their claims before the pool is full. */
#ifndef PYLIFE_POOL_SHARED_H
#define PYLIFE_POOL_SHARED_H
#include "base/pool.h"

/* Loads a record's number that another thread may have published. Processors order a load after the
 * one that gave its address, which costs nothing, but ThreadSanitizer has to be told. */
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define PUBLISHED_ORDER __ATOMIC_ACQUIRE
#endif
#endif
#if defined(__SANITIZE_THREAD__) && !defined(PUBLISHED_ORDER)
#define PUBLISHED_ORDER __ATOMIC_ACQUIRE
#elif !defined(PUBLISHED_ORDER)
#define PUBLISHED_ORDER __ATOMIC_RELAXED
#endif
#define LOAD_PUBLISHED(place) __atomic_load_n(place, PUBLISHED_ORDER)

enum { RECORDS_PER_CLAIM = 128 };

/* Record numbers that one thread may fill. It starts zeroed. */
typedef struct {
    uint32_t next, end;
    bool renewed; /* set whenever it takes more of the pool */
} Claim;

void pool_claim(Pool *pool, Claim *claim);
/* Ends a claim, once no thread is adding. */
void pool_release(Pool *pool, Claim *claim);

/* As pool_intern_hashed, for a key that is not all zeros. `shared`: other threads may be adding. */
ALWAYS_INLINE uint32_t pool_intern_claimed(Pool *pool, Claim *claim, bool shared, const void *key,
                                           uint64_t hash, size_t key_size, size_t record_size) {
    uint32_t mask = pool->mask, tag = hash >> 32, *slots = pool->slots;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t slot = LOAD_PUBLISHED(&slots[at]);
        if (!slot) {
            if (claim->next == claim->end)
                pool_claim(pool, claim);
            pool_write(pool, claim->next, key, key_size, record_size);
            uint32_t filled = pool_slot(mask, hash, claim->next);
            if (!shared)
                slots[at] = filled;
            if (!shared || __atomic_compare_exchange_n(&slots[at], &slot, filled, false,
                                                       __ATOMIC_RELEASE, __ATOMIC_RELAXED))
                return claim->next++;
            slot = LOAD_PUBLISHED(&slots[at]);
        }
        if (pool_slot_holds(pool, slot, tag, key, key_size, record_size))
            return slot & mask;
    }
}

/* What stays the same while threads add, copied so that it can be held in registers. */
typedef struct {
    char *records;
    const uint32_t *slots;
    uint32_t mask;
} PoolView;

static inline PoolView pool_view(const Pool *pool) {
    return (PoolView){pool->records, pool->slots, pool->mask};
}

static inline void pool_prefetch_slot(PoolView pool, uint64_t hash) {
    __builtin_prefetch(&pool.slots[hash & pool.mask], 0, 2);
}

/* The record that most likely has a key of this hash, or 0, found without a branch. */
static inline uint32_t pool_guess(PoolView pool, uint64_t hash) {
    uint32_t tag = pool_slot(pool.mask, hash, 0);
    uint32_t first = LOAD_PUBLISHED(&pool.slots[hash & pool.mask]) ^ tag;
    uint32_t second = LOAD_PUBLISHED(&pool.slots[(hash + 1) & pool.mask]) ^ tag;
    uint32_t number = MIN(first, second);
    return number & -(uint32_t)(number <= pool.mask);
}

/* Starts to fetch the first `size` bytes of a record, which may lie in two cache lines. */
static inline void pool_prefetch(const Pool *pool, uint32_t number, size_t size) {
    const char *record = pool_at(pool, number);
    __builtin_prefetch(record), __builtin_prefetch(record + size - 1);
}

#endif
