#include "base/pool.h"
#include "base/system.h"
#include <stdlib.h>

enum { FIRST_SLOTS = 32, SMALL_POOL_SLOTS = 1 << 17, REINDEX_LOOKAHEAD = 16 };

static bool resize(Pool *pool, uint64_t slot_count) {
    uint64_t capacity = slot_count / 8 * 5;
    char *records = slot_count >> 32 ? NULL : realloc(pool->records, capacity * pool->record_size);
    if (!records)
        return false;
    pool->records = records;
    uint32_t *slots = malloc(slot_count * sizeof *slots);
    if (!slots)
        return false;
    free(pool->slots);
    prefer_huge_pages(records, capacity * pool->record_size);
    prefer_huge_pages(slots, slot_count * sizeof *slots);
    pool->slots = slots;
    pool->mask = slot_count - 1;
    pool->capacity = capacity;
    pool_reindex(pool);
    return true;
}

bool pool_init(Pool *pool, size_t key_size, size_t record_size) {
    *pool = (Pool){.count = 1, .key_size = key_size, .record_size = record_size};
    pool->failed = !resize(pool, FIRST_SLOTS);
    if (!pool->failed)
        memset(pool->records, 0, record_size);
    return !pool->failed;
}

bool pool_grow(Pool *pool) {
    /* While the room to spare costs little, larger strides save most of the reindexing. */
    uint64_t slots = pool->mask + (uint64_t)1;
    pool->failed = pool->failed || !resize(pool, slots * (slots < SMALL_POOL_SLOTS ? 4 : 2));
    return !pool->failed;
}

void pool_reindex(Pool *pool) {
    uint32_t mask = pool->mask, *slots = pool->slots;
    memset(slots, 0, (mask + (size_t)1) * sizeof *slots);
    for (uint32_t first = 1; first < pool->count; first += REINDEX_LOOKAHEAD) {
        uint64_t hashes[REINDEX_LOOKAHEAD];
        uint32_t count = MIN(REINDEX_LOOKAHEAD, pool->count - first);
        for (uint32_t i = 0; i < count; i++) {
            hashes[i] = pool_hash(pool_at(pool, first + i), pool->key_size);
            __builtin_prefetch(&slots[hashes[i] & mask], 1);
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t at = hashes[i] & mask;
            while (slots[at])
                at = (at + 1) & mask;
            slots[at] = ((uint32_t)(hashes[i] >> 32) & ~mask) | (first + i);
        }
    }
}

void pool_seal(Pool *pool) {
    free(pool->slots);
    pool->slots = NULL;
}

Pool pool_sealed_copy(const Pool *pool) {
    size_t size = (size_t)pool->count * pool->record_size;
    Pool copy = *pool;
    copy.records = malloc(size), copy.slots = NULL, copy.capacity = pool->count;
    copy.failed = !copy.records;
    if (copy.records) {
        prefer_huge_pages(copy.records, size);
        memcpy(copy.records, pool->records, size);
    }
    return copy;
}

void pool_free(Pool *pool) {
    pool_seal(pool);
    free(pool->records);
    pool->records = NULL;
}

uint32_t pool_intern(Pool *pool, const void *key) {
    uint64_t hash = pool_hash(key, pool->key_size);
    return pool_intern_hashed(pool, key, hash, pool->key_size, pool->record_size);
}
