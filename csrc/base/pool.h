/* The one container: records of a fixed size, found by the key that each starts with.
 *
 * Records are numbered from 1 in the order they came. Record 0 is all zeros and stands for "none".
 * Adding may move records, so hold numbers, not pointers. A failed addition returns 0 and sets
 * `failed`, so that a whole job can check once, at its end. */
#pragma once
#include "base/bits.h"
#include "base/team.h"

typedef struct {
    char *records;
    uint32_t *slots; /* open addressing: a record's number under `mask`, more of its hash above */
    uint32_t mask;
    uint32_t count, capacity;       /* both include record 0 */
    uint32_t key_size, record_size; /* the key is a multiple of 8 bytes */
    bool failed;
    bool sealed;   /* it has no index */
    bool has_gaps; /* zeroed records that threads claimed and did not use */
} Pool;

/* Returns false, with `failed` set, if there is no memory. pool_free is safe either way. With no
 * key, the pool is a plain list. */
bool pool_init(Pool *pool, size_t key_size, size_t record_size);
void pool_free(Pool *pool);
/* Makes room for `extra` more records. `team` may be NULL. */
bool pool_reserve(Pool *pool, uint32_t extra, Team *team);
/* Adds a zeroed record to a plain list, or gives NULL. */
void *pool_append(Pool *pool);
/* Rebuilds the index after records were moved or `count` was lowered. */
void pool_reindex(Pool *pool);
/* Drops the index of a pool that will only be read by number, or be indexed in another way. */
void pool_seal(Pool *pool);

/* What a record costs, with its share of a large index at its emptiest. */
static inline uint64_t pool_record_bytes(const Pool *pool) { return pool->record_size + 13; }
/* Safe while threads add. */
static inline uint32_t pool_count(const Pool *pool) {
    return __atomic_load_n(&pool->count, __ATOMIC_RELAXED);
}
static inline uint64_t pool_bytes(const Pool *pool) {
    return pool_count(pool) * pool_record_bytes(pool);
}

static inline bool pool_has_room(const Pool *pool, uint32_t extra) {
    return pool->capacity - pool_count(pool) >= extra;
}

static inline void *pool_at(const Pool *pool, uint32_t number) {
    return pool->records + (size_t)number * pool->record_size;
}

ALWAYS_INLINE uint64_t pool_hash(const void *key, size_t key_size) {
    uint64_t hash = 0x243f6a8885a308d3u;
    for (size_t at = 0; at < key_size; at += 8)
        hash = mix(hash ^ load_word((const char *)key + at), 0x9e3779b97f4a7c15u);
    return hash;
}

ALWAYS_INLINE uint32_t pool_slot(uint32_t mask, uint64_t hash, uint32_t number) {
    return ((uint32_t)(hash >> 32) & ~mask) | number;
}

ALWAYS_INLINE bool pool_slot_holds(const Pool *pool, uint32_t slot, uint32_t tag, const void *key,
                                   size_t key_size, size_t record_size) {
    return (slot ^ tag) <= pool->mask &&
           !memcmp(pool->records + (slot & pool->mask) * record_size, key, key_size);
}

ALWAYS_INLINE void pool_write(Pool *pool, uint32_t number, const void *key, size_t key_size,
                              size_t record_size) {
    char *record = pool->records + number * record_size;
    memcpy(record, key, key_size);
    memset(record + key_size, 0, record_size - key_size);
}

/* The slot that holds the key, or else the empty one where it belongs. Hot callers pass the sizes
 * as constants. */
ALWAYS_INLINE uint32_t *pool_probe(const Pool *pool, const void *key, uint64_t hash,
                                   size_t key_size, size_t record_size) {
    uint32_t mask = pool->mask, tag = hash >> 32;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t slot = pool->slots[at];
        if (!slot || pool_slot_holds(pool, slot, tag, key, key_size, record_size))
            return &pool->slots[at];
    }
}

/* The number of the key's record, or 0. */
ALWAYS_INLINE uint32_t pool_find(const Pool *pool, const void *key, size_t key_size,
                                 size_t record_size) {
    return *pool_probe(pool, key, pool_hash(key, key_size), key_size, record_size) & pool->mask;
}

ALWAYS_INLINE uint32_t pool_intern_sized(Pool *pool, const void *key, size_t key_size,
                                         size_t record_size) {
    uint64_t hash = pool_hash(key, key_size);
    if (__builtin_expect(pool->count == pool->capacity, 0) && !pool_reserve(pool, 1, NULL))
        return 0;
    uint32_t *slot = pool_probe(pool, key, hash, key_size, record_size);
    if (*slot)
        return *slot & pool->mask;
    pool_write(pool, pool->count, key, key_size, record_size);
    *slot = pool_slot(pool->mask, hash, pool->count);
    return pool->count++;
}

/* The number of the key's record, which is added, zeroed after the key, if it is new. */
uint32_t pool_intern(Pool *pool, const void *key);

/* A pool of these maps one word to another. */
typedef struct {
    uint64_t key, value;
} Memo;

static inline bool memo_init(Pool *memo) { return pool_init(memo, sizeof(uint64_t), sizeof(Memo)); }

static inline bool memo_get(const Pool *memo, uint64_t key, uint64_t *value) {
    uint32_t number = pool_find(memo, &key, 8, sizeof(Memo));
    *value = ((const Memo *)memo->records)[number].value;
    return number != 0;
}

static inline uint64_t memo_put(Pool *memo, uint64_t key, uint64_t value) {
    uint32_t number = pool_intern_sized(memo, &key, 8, sizeof(Memo));
    if (number)
        ((Memo *)memo->records)[number].value = value;
    return value;
}
