/* Adding to one pool from several threads at once, and looking up many keys at once. Records stay
 * in place meanwhile: the threads must stop and release their claims before the pool is full. */
#pragma once
#include "base/pool.h"

/* Loads a record's number that another thread may have published. */
#define LOAD_PUBLISHED(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)

/* Claims end on multiples of this. */
enum { RECORDS_PER_CLAIM = 256 };

/* Record numbers that one thread may fill. It starts zeroed. */
typedef struct {
    uint32_t next, end;
    bool renewed; /* set whenever it takes more of the pool */
} Claim;

void pool_claim(Pool *pool, Claim *claim);
/* Ends a claim, once no thread is adding. */
void pool_release(Pool *pool, Claim *claim);

/* The number that the claim's next record will have. */
static inline uint32_t pool_next_claimed(Pool *pool, Claim *claim) {
    if (claim->next == claim->end)
        pool_claim(pool, claim);
    return claim->next;
}

/* Fills a slot that was seen empty. If `shared`, another thread may get there first. */
ALWAYS_INLINE bool pool_take_slot(uint32_t *slot, uint32_t value, bool shared) {
    if (shared)
        return __atomic_compare_exchange_n(slot, &(uint32_t){0}, value, false, __ATOMIC_RELEASE,
                                           __ATOMIC_RELAXED);
    *slot = value;
    return true;
}

/* As pool_intern, for a key that is not all zeros. `shared`: other threads may be adding. */
ALWAYS_INLINE uint32_t pool_intern_claimed(Pool *pool, Claim *claim, bool shared, const void *key,
                                           uint64_t hash, size_t key_size, size_t record_size) {
    uint32_t mask = pool->mask, tag = hash >> 32, *slots = pool->slots;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t slot = LOAD_PUBLISHED(&slots[at]);
        if (!slot) {
            pool_write(pool, pool_next_claimed(pool, claim), key, key_size, record_size);
            if (pool_take_slot(&slots[at], pool_slot(mask, hash, claim->next), shared))
                return claim->next++;
            slot = LOAD_PUBLISHED(&slots[at]);
        }
        if (pool_slot_holds(pool, slot, tag, key, key_size, record_size))
            return slot & mask;
    }
}

static inline void pool_prefetch_slot(const Pool *pool, uint64_t hash) {
    __builtin_prefetch(&pool->slots[hash & pool->mask], 0, 2);
}

/* The record that most likely has a key of this hash, or 0, found without a branch. */
static inline uint32_t pool_guess(const Pool *pool, uint64_t hash) {
    uint32_t tag = pool_slot(pool->mask, hash, 0);
    uint32_t first = LOAD_PUBLISHED(&pool->slots[hash & pool->mask]) ^ tag;
    uint32_t second = LOAD_PUBLISHED(&pool->slots[(hash + 1) & pool->mask]) ^ tag;
    uint32_t number = MIN(first, second);
    return number & -(uint32_t)(number <= pool->mask);
}

/* Starts to fetch the first `size` bytes of a record, which may lie in two cache lines. */
static inline void pool_prefetch(const Pool *pool, uint32_t number, size_t size) {
    const char *record = pool_at(pool, number);
    __builtin_prefetch(record), __builtin_prefetch(record + size - 1);
}
