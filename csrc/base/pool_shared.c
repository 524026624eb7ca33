#include "base/pool_shared.h"

void pool_claim(Pool *pool, Claim *claim) {
    uint32_t first = pool_count(pool), end;
    do
        end = (first / RECORDS_PER_CLAIM + 1) * RECORDS_PER_CLAIM;
    while (!__atomic_compare_exchange_n(&pool->count, &first, end, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
    *claim = (Claim){first, end, true};
}

void pool_release(Pool *pool, Claim *claim) {
    if (claim->end == pool->count) {
        pool->count = claim->next;
    } else if (claim->next < claim->end) {
        memset(pool_at(pool, claim->next), 0, (claim->end - claim->next) * pool->record_size);
        pool->has_gaps = true;
    }
    *claim = (Claim){0};
}
