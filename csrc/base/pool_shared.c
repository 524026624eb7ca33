#include "base/pool_shared.h"

void pool_claim(Pool *pool, Claim *claim) {
    uint32_t first = __atomic_fetch_add(&pool->count, RECORDS_PER_CLAIM, __ATOMIC_RELAXED);
    *claim = (Claim){first, first + RECORDS_PER_CLAIM, true};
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
