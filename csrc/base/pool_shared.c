#include "base/pool_shared.h"

enum { RECORDS_PER_CLAIM = 128 };

bool pool_claim(Pool *pool, Claim *claim) {
    claim->next = __atomic_load_n(&pool->count, __ATOMIC_RELAXED);
    do
        claim->end = MIN(claim->next + RECORDS_PER_CLAIM, pool->capacity);
    while (!__atomic_compare_exchange_n(&pool->count, &claim->next, claim->end, true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    claim->refused = claim->next == claim->end;
    return !claim->refused;
}

void pool_release(Pool *pool, const Claim *claim) {
    if (claim->end == pool->count) {
        pool->count = claim->next;
    } else if (claim->next < claim->end) {
        memset(pool_at(pool, claim->next), 0, (claim->end - claim->next) * pool->record_size);
        pool->has_gaps = true;
    }
}
