/* Adding to one pool from several threads at once. Records stay in place meanwhile: when the pool
 * is full, the threads must stop and release their claims before it can grow. */
#ifndef PYLIFE_POOL_SHARED_H
#define PYLIFE_POOL_SHARED_H
#include "base/pool.h"

/* Record numbers that one thread may fill. It starts zeroed. */
typedef struct {
    uint32_t next, end;
    bool refused;
} Claim;

bool pool_claim(Pool *pool, Claim *claim);
/* Ends a claim, once no thread is adding. */
void pool_release(Pool *pool, const Claim *claim);

/* As pool_intern_hashed, for a key that is not all zeros. Returns 0 if the pool is full. */
ALWAYS_INLINE uint32_t pool_intern_shared(Pool *pool, Claim *claim, const void *key, uint64_t hash,
                                          size_t key_size, size_t record_size) {
    uint32_t mask = pool->mask, tag = hash >> 32;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t slot = __atomic_load_n(&pool->slots[at], __ATOMIC_ACQUIRE);
        if (!slot) {
            if (claim->next == claim->end && !pool_claim(pool, claim))
                return 0;
            pool_write(pool, claim->next, key, key_size, record_size);
            if (__atomic_compare_exchange_n(&pool->slots[at], &slot,
                                            pool_slot(mask, hash, claim->next), false,
                                            __ATOMIC_RELEASE, __ATOMIC_RELAXED))
                return claim->next++;
            slot = __atomic_load_n(&pool->slots[at], __ATOMIC_ACQUIRE);
        }
        if (pool_slot_holds(pool, slot, tag, key, key_size, record_size))
            return slot & mask;
    }
}

#endif
