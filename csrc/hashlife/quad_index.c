#include "hashlife/quad_index.h"

#define CLOSED 0x80000000u /* a slot that is not empty, and names record 0 under any mask */
enum { LEAST_MASK = (1 << 22) - 1, REINDEX_LOOKAHEAD = 8, RECORDS_PER_RESERVATION = 128 };
enum { SPARE_BUCKETS_PER_THREAD = 256 * LEAST_BUCKETS, HUGE_PAGE_BUCKETS = 1 << 18 };

static int size_rank(uint32_t size) { return __builtin_ctz(size / LEAST_BUCKETS); }

static void push_table(QuadIndex *index, uint32_t *list, uint32_t first) {
    index->links[first / LEAST_BUCKETS] = *list, *list = first;
}

static uint32_t pop_table(QuadIndex *index, uint32_t *list) {
    uint32_t first = *list;
    *list = index->links[first / LEAST_BUCKETS];
    return first;
}

/* The first bucket of an outgrown table, or of part of one, or else of a new one; 0 for none. */
static uint32_t take_table(QuadIndex *index, uint32_t size) {
    for (int rank = size_rank(size); rank < TABLE_SIZES; rank++)
        if (index->spare[rank]) {
            uint32_t first = pop_table(index, &index->spare[rank]);
            while (rank-- > size_rank(size))
                push_table(index, &index->spare[rank], first + (LEAST_BUCKETS << rank));
            return first;
        }
    if (index->capacity - index->used < size)
        return 0;
    __atomic_store_n(&index->used, index->used + size, __ATOMIC_RELAXED);
    __atomic_store_n(&index->largest, MAX(index->largest, size), __ATOMIC_RELAXED);
    return index->used - size;
}

static void close_table(IndexView view, Table table) {
    for (uint32_t at = 0; at <= table.mask; at++) {
        Bucket *bucket = bucket_at(view, table, at);
        for (uint32_t filled; (filled = scan_bucket(view, bucket, 0).filled) < BUCKET_SLOTS;)
            pool_take_slot(&bucket->slots[filled], CLOSED, true);
    }
}

/* Copies a table's slots to an empty one. */
static void copy_table(IndexView view, Table from, Table to) {
    enum { AT_ONCE = LEAST_BUCKETS * BUCKET_SLOTS };
    for (uint32_t first = 0; first < from.mask; first += LEAST_BUCKETS) {
        const uint32_t *slots = (const uint32_t *)bucket_at(view, from, first);
        uint32_t taken[AT_ONCE], hashes[AT_ONCE], count = 0;
        for (int at = 0; at < AT_ONCE; at++) {
            taken[count] = LOAD_PUBLISHED(&slots[at]);
            count += (taken[count] & view.mask) != 0;
        }
        for (uint32_t at = 0; at < count; at++) /* apart from the rest, so that misses overlap */
            hashes[at] = quad_hash(view.records[taken[at] & view.mask].quad);
        for (uint32_t at = 0; at < count; at++) {
            uint32_t filled, hash = hashes[at];
            while ((filled = scan_bucket(view, bucket_at(view, to, hash), 0).filled) ==
                   BUCKET_SLOTS)
                hash++;
            bucket_at(view, to, hash)->slots[filled] = taken[at];
        }
    }
}

static bool replace_table(QuadIndex *index, Table *table, bool shared) {
    IndexView view = index_view(index);
    Table old = *table;
    uint32_t size = MAX(2 * (old.mask + 1), LEAST_BUCKETS);
    spin_lock(&index->lists_locked);
    Table grown = {size_rank(size) < TABLE_SIZES ? take_table(index, size) : 0, size - 1};
    if (!grown.first)
        index->pool->failed = true;
    else if (old.first) /* even a spare one is not taken before this call ends */
        push_table(index, (shared ? index->retired : index->spare) + size_rank(size / 2),
                   old.first);
    spin_unlock(&index->lists_locked);
    if (!grown.first)
        return false;
    memset(bucket_at(view, grown, 0), 0, size * sizeof(Bucket));
    if (shared)
        close_table(view, old);
    copy_table(view, old, grown);
    __atomic_store(table, &grown, __ATOMIC_RELEASE);
    return true;
}

bool quad_index_grow(QuadIndex *index, Table *table, Table seen, bool shared) {
    atomic_bool *lock = &index->table_locks[(table - index->tables) % TABLE_LOCKS];
    spin_lock(lock);
    bool grown = table->first != seen.first || replace_table(index, table, shared);
    spin_unlock(lock);
    return grown;
}

void quad_index_init(QuadIndex *index, Pool *pool) {
    pool_seal(pool);
    *index = (QuadIndex){.pool = pool, .mask = LEAST_MASK, .next_to_index = 1};
}

void quad_index_free(QuadIndex *index) {
    free(index->tables), free(index->links);
    aligned_free(index->buckets, index->offset);
}

void quad_index_clear(QuadIndex *index) {
    if (index->used)
        memset(index->tables, 0, GROUP_COUNT * sizeof(Table));
    memset(index->spare, 0, sizeof index->spare), memset(index->retired, 0, sizeof index->retired);
    index->used = index->largest = 0, index->next_to_index = 1;
}

/* Enough for a few of the largest tables to double at once, and for many small ones. */
static uint64_t buckets_needed(const QuadIndex *index, int threads) {
    uint64_t used = __atomic_load_n(&index->used, __ATOMIC_RELAXED);
    uint64_t largest = __atomic_load_n(&index->largest, __ATOMIC_RELAXED);
    uint64_t slot_for_each = index->pool->capacity / BUCKET_SLOTS + 1;
    return MAX(used + 8 * largest + threads * SPARE_BUCKETS_PER_THREAD, slot_for_each);
}

bool quad_index_has_room(const QuadIndex *index, int threads) {
    return buckets_needed(index, threads) <= index->capacity;
}

static bool make_room(QuadIndex *index, int threads) {
    uint64_t needed = buckets_needed(index, threads);
    if (needed <= index->capacity)
        return true;
    uint64_t capacity = needed + needed / 2;
    size_t link_bytes = (capacity / LEAST_BUCKETS + 1) * sizeof *index->links;
    uint32_t *links = capacity >> 32 ? NULL : realloc(index->links, link_bytes);
    if (!links)
        return false;
    index->links = links;
    Bucket *buckets = aligned_realloc(index->buckets, &index->offset, index->used * sizeof(Bucket),
                                      capacity * sizeof(Bucket));
    if (!buckets)
        return false;
    if (capacity >= HUGE_PAGE_BUCKETS)
        prefer_huge_pages(buckets, capacity * sizeof(Bucket));
    index->buckets = buckets, index->capacity = capacity;
    return true;
}

/* As the pool grows, its numbers take bits from the tags. */
static void widen_mask(QuadIndex *index) {
    uint32_t taken = index->pool->mask & ~index->mask, *slots = (uint32_t *)index->buckets;
    for (size_t at = 0, end = taken ? (size_t)index->used * BUCKET_SLOTS : 0; at < end; at++)
        slots[at] &= ~taken;
    index->mask |= taken;
}

/* Indexes a few more of the records, and returns false if there was no room. */
static bool index_some(QuadIndex *index) {
    IndexView view = index_view(index);
    Node count = index->pool->count,
         end = MIN(index->next_to_index + RECORDS_PER_RESERVATION, count);
    for (Node node = index->next_to_index; node < end; index->next_to_index = ++node) {
        Quad ahead = view.records[MIN(node + REINDEX_LOOKAHEAD, count - 1)].quad;
        __builtin_prefetch(home_bucket(view, ahead, quad_hash(ahead)));
        Branch branch = view.records[node];
        if (quad_is_empty(branch.quad)) /* a thread claimed it, and did not use it */
            continue;
        if (!quad_index_intern(index, view, false, &branch.quad, quad_hash(branch.quad), node))
            return false;
        view.records[node] = branch;
    }
    if (end == count)
        index->next_to_index = 0;
    return true;
}

bool quad_index_reserve(QuadIndex *index, int threads) {
    index->shared = threads > 1;
    if (!index->tables && !(index->tables = calloc(GROUP_COUNT, sizeof(Table))))
        return false;
    if (!make_room(index, threads))
        return false;
    widen_mask(index);
    if (!index->used) {
        index->used = LEAST_BUCKETS;
        for (int at = 0; at < BUCKET_SLOTS; at++)
            index->buckets[0].slots[at] = CLOSED;
    }
    for (int rank = 0; rank < TABLE_SIZES; rank++)
        while (index->retired[rank])
            push_table(index, &index->spare[rank], pop_table(index, &index->retired[rank]));
    while (index->next_to_index) {
        if (!index_some(index))
            index->pool->failed = false; /* making room is next */
        if (!make_room(index, threads))
            return false;
    }
    return true;
}

Node quad_index_add(QuadIndex *index, Quad quad) {
    Pool *pool = index->pool;
    if (quad_is_empty(quad) || !pool_reserve(pool, 1, NULL))
        return 0;
    bool ready =
        !index->next_to_index && pool->mask <= index->mask && quad_index_has_room(index, 1);
    if (!ready && !quad_index_reserve(index, 1)) {
        pool->failed = true;
        return 0;
    }
    Node node =
        quad_index_intern(index, index_view(index), false, &quad, quad_hash(quad), pool->count);
    pool->count += node == pool->count;
    return node;
}
