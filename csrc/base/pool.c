#include "base/pool_shared.h"

enum { FIRST_SLOTS = 32, SMALL_POOL_SLOTS = 1 << 17 };
/* Records fill slowly, so a smaller pool would waste much of a huge page. */
enum { HUGE_PAGE_POOL_BYTES = 16 << 20 };
enum { SLOTS_PER_PART = 1 << 16, REINDEX_LOOKAHEAD = 16 };

static void clear_part(void *context, size_t part, int worker) {
    (void)worker;
    Pool *pool = context;
    size_t count = MIN(SLOTS_PER_PART, pool->mask + (size_t)1);
    memset(pool->slots + part * SLOTS_PER_PART, 0, count * sizeof *pool->slots);
}

ALWAYS_INLINE bool take_slot(uint32_t *slot, uint32_t value, bool shared) {
    return !__atomic_load_n(slot, __ATOMIC_RELAXED) && pool_take_slot(slot, value, shared);
}

ALWAYS_INLINE void index_records(const Pool *pool, size_t first, size_t end, bool shared) {
    uint32_t mask = pool->mask, *slots = pool->slots;
    uint64_t hashes[REINDEX_LOOKAHEAD];
    for (size_t ahead = first; ahead < end + REINDEX_LOOKAHEAD; ahead++) {
        uint64_t *hash = &hashes[ahead % REINDEX_LOOKAHEAD];
        size_t number = ahead - REINDEX_LOOKAHEAD;
        if (ahead >= first + REINDEX_LOOKAHEAD &&
            !(pool->has_gaps && all_zeros(pool_at(pool, number), pool->key_size))) {
            uint32_t value = pool_slot(mask, *hash, number);
            for (uint32_t at = *hash & mask; !take_slot(&slots[at], value, shared);)
                at = (at + 1) & mask;
        }
        if (ahead < end) {
            *hash = pool_hash(pool_at(pool, ahead), pool->key_size);
            __builtin_prefetch(&slots[*hash & mask], 1);
        }
    }
}

static void index_part(void *context, size_t part, int worker) {
    (void)worker;
    const Pool *pool = context;
    size_t first = part * SLOTS_PER_PART;
    index_records(pool, MAX(first, 1), MIN(first + SLOTS_PER_PART, pool->count), true);
}

static void reindex(Pool *pool, Team *team) {
    size_t slot_count = pool->mask + (size_t)1;
    if (pool->sealed)
        return;
    if (team && team->helper_count) {
        team_run(team, (Job){clear_part, pool, .count = ceil_div(slot_count, SLOTS_PER_PART)});
        team_run(team, (Job){index_part, pool, .count = ceil_div(pool->count, SLOTS_PER_PART)});
    } else {
        memset(pool->slots, 0, slot_count * sizeof *pool->slots);
        index_records(pool, 1, pool->count, false);
    }
}

void pool_reindex(Pool *pool) { reindex(pool, NULL); }

static uint64_t capacity_for(uint64_t slot_count) { return slot_count / 8 * 5; }

static bool resize(Pool *pool, uint64_t slot_count, Team *team) {
    uint64_t capacity = capacity_for(slot_count);
    char *records = slot_count >> 32 ? NULL : realloc(pool->records, capacity * pool->record_size);
    if (!records)
        return false;
    pool->records = records;
    if (capacity * pool->record_size >= HUGE_PAGE_POOL_BYTES)
        prefer_huge_pages(records, capacity * pool->record_size);
    if (!pool->sealed) {
        uint32_t *slots = realloc(pool->slots, slot_count * sizeof *slots);
        if (!slots)
            return false;
        prefer_huge_pages(pool->slots = slots, slot_count * sizeof *slots);
    }
    pool->mask = slot_count - 1;
    pool->capacity = capacity;
    reindex(pool, team);
    return true;
}

bool pool_init(Pool *pool, size_t key_size, size_t record_size) {
    *pool =
        (Pool){.count = 1, .key_size = key_size, .record_size = record_size, .sealed = !key_size};
    pool->failed = !resize(pool, FIRST_SLOTS, NULL);
    if (!pool->failed)
        memset(pool->records, 0, record_size);
    return !pool->failed;
}

bool pool_reserve(Pool *pool, uint32_t extra, Team *team) {
    if (!pool->failed && !pool_has_room(pool, extra)) {
        /* While the room to spare costs little, larger strides save most of the reindexing. */
        uint64_t slots = pool->mask + (uint64_t)1;
        slots *= slots < SMALL_POOL_SLOTS ? 4 : 2;
        while (capacity_for(slots) < (uint64_t)pool->count + extra)
            slots *= 2;
        pool->failed = !resize(pool, slots, team);
    }
    return !pool->failed;
}

void *pool_append(Pool *pool) {
    if (!pool_reserve(pool, 1, NULL))
        return NULL;
    return memset(pool_at(pool, pool->count++), 0, pool->record_size);
}

void pool_seal(Pool *pool) {
    free(pool->slots);
    pool->slots = NULL, pool->sealed = true;
}

void pool_free(Pool *pool) {
    pool_seal(pool);
    free(pool->records);
    pool->records = NULL;
}

uint32_t pool_intern(Pool *pool, const void *key) {
    return pool_intern_sized(pool, key, pool->key_size, pool->record_size);
}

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
