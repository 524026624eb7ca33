/* The index of a pool of branches, laid out so that lookups close in time are close in memory.
 *
 * One large hash table would miss the cache and the TLB on nearly every lookup. But a branch is
 * mostly sought soon after its youngest child is, and nodes made together are numbered together. So
 * branches are grouped by their youngest child's number, and each group has a small table of its
 * own, which doubles when it is crowded.
 *
 * Threads add without a lock. One that replaces a table first closes its empty slots, so that no
 * addition is lost, and the old table is not reused while another thread might be reading it. */
#pragma once
#include "base/pool_shared.h"
#include "tree/tree.h"

enum { BUCKET_SLOTS = 8, MOST_PROBES = 4, LEAST_BUCKETS = 32, TABLE_SIZES = 24 };
/* A group of children comes from one thread's claim, so threads seldom write to the same table. */
enum { GROUP_SIZE = RECORDS_PER_CLAIM, GROUP_COUNT = 1 << 16, TABLE_LOCKS = 61 };

/* Slots are as a pool's, and fill from the first. */
typedef struct {
    uint32_t slots[BUCKET_SLOTS];
} Bucket;

/* A power of two of buckets. A group starts with bucket 0 alone, which is closed. */
typedef struct {
    _Alignas(8) uint32_t first;
    uint32_t mask;
} Table;

typedef struct {
    Pool *pool;
    Table *tables; /* by group */
    Bucket *buckets;
    uint32_t mask; /* of a record's number in a slot */
    bool shared;   /* whether it was last reserved for several threads */
    uint32_t capacity;
    uint32_t next_to_index; /* a record's number; 0 once all are in the index */
    size_t offset;          /* of `buckets` in their allocation */
    uint32_t *links;        /* for every LEAST_BUCKETS buckets: the next table in a list */

    char apart[2 * CACHE_LINE]; /* threads read what is above, and take turns to write the rest */
    atomic_bool table_locks[TABLE_LOCKS], lists_locked;
    uint32_t used, largest; /* in buckets: in all, and in one table */
    /* Lists of outgrown tables, by size: those to reuse, and those that may still be read. */
    uint32_t spare[TABLE_SIZES], retired[TABLE_SIZES];
} QuadIndex;

/* Takes over from the pool's own index. Like quad_index_clear, it leaves a reservation due. */
void quad_index_init(QuadIndex *index, Pool *pool);
void quad_index_free(QuadIndex *index);
/* Forgets every record, so that they may be moved. Until the next reservation, which indexes them
 * again, `buckets` is free for the caller to use, and has a slot for each. */
void quad_index_clear(QuadIndex *index);
/* Makes room for that many threads to add for a while. None may be adding now. */
bool quad_index_reserve(QuadIndex *index, int threads);
/* Safe while threads add. */
bool quad_index_has_room(const QuadIndex *index, int threads);
/* For one thread, which has made no reservation. */
Node quad_index_add(QuadIndex *index, Quad quad);
/* Replaces a group's table, unless it is no longer `seen`. Sets the pool's `failed` if it cannot.
 */
bool quad_index_grow(QuadIndex *index, Table *table, Table seen, bool shared);

/* What stays the same while threads add, copied so that it can be held in registers. */
typedef struct {
    Branch *records;
    Table *tables;
    Bucket *buckets;
    uint32_t mask;
    bool shared;
} IndexView;

static inline IndexView index_view(const QuadIndex *index) {
    return (IndexView){(Branch *)index->pool->records, index->tables, index->buckets, index->mask,
                       index->shared};
}

/* The youngest. It is not empty, unless all are. */
static inline Node youngest_child(Quad quad) {
    return MAX(MAX(quad.child[NW], quad.child[NE]), MAX(quad.child[SW], quad.child[SE]));
}

static inline uint64_t quad_hash(Quad quad) {
    return mix(load_word(&quad.child[NW]) ^ 0x243f6a8885a308d3u,
               load_word(&quad.child[SW]) ^ 0x9e3779b97f4a7c15u);
}

/* Groups of leaves count down from the last, and both kinds wrap around. */
static inline Table *table_for(IndexView index, Quad quad) {
    Node youngest = youngest_child(quad);
    return &index.tables[(youngest / GROUP_SIZE ^ -(youngest >> 31)) % GROUP_COUNT];
}

static inline Table read_table(Table *table) {
    Table seen;
    __atomic_load(table, &seen, __ATOMIC_ACQUIRE);
    return seen;
}

static inline Bucket *bucket_at(IndexView index, Table table, uint64_t hash) {
    return &index.buckets[table.first + (hash & table.mask)];
}

/* The first bucket in which a branch may be. */
static inline const Bucket *home_bucket(IndexView index, Quad quad, uint64_t hash) {
    return bucket_at(index, read_table(table_for(index, quad)), hash);
}

/* A bucket at one moment. */
typedef struct {
    uint32_t
        number; /* in the slot with a tag; past the mask if none has it; maybe wrong if two do */
    uint32_t filled;
} BucketScan;

typedef uint32_t Slots __attribute__((vector_size(16), aligned(4), may_alias));

ALWAYS_INLINE BucketScan scan_bucket(IndexView index, const Bucket *bucket, uint32_t tag) {
    if (index.shared) { /* a vector's load is not atomic, and a wrong record may be half written */
        BucketScan scan = {UINT32_MAX, 0};
        for (int at = 0; at < BUCKET_SLOTS; at++) {
            uint32_t slot = LOAD_PUBLISHED(&bucket->slots[at]);
            scan = (BucketScan){MIN(scan.number, slot ^ tag), scan.filled + !!slot};
        }
        return scan;
    }
    Slots low = *(const Slots *)bucket->slots, high = *(const Slots *)(bucket->slots + 4);
    Slots empty = (Slots)((low == 0) + (high == 0)); /* each counts -1 */
    low ^= tag, high ^= tag;
    Slots found = (low | (Slots)(low > index.mask)) & (high | (Slots)(high > index.mask));
    found &= PICK_FROM(Slots, found, found, 2, 3, 0, 1);
    empty += PICK_FROM(Slots, empty, empty, 2, 3, 0, 1);
    return (BucketScan){found[0] & found[1], BUCKET_SLOTS + empty[0] + empty[1]};
}

/* The branch that most likely has this hash, or 0, found without a jump. */
static inline Node guess_branch(IndexView index, const Bucket *home, uint64_t hash) {
    uint32_t number = scan_bucket(index, home, pool_slot(index.mask, hash, 0)).number;
    return number & -(uint32_t)(number <= index.mask);
}

ALWAYS_INLINE Node find_in_bucket(IndexView index, const Bucket *bucket, uint32_t tag,
                                  uint32_t likeliest, const Quad *quad) {
    if (quads_equal(&index.records[likeliest].quad, quad))
        return likeliest;
    for (int at = 0; at < BUCKET_SLOTS; at++) {
        uint32_t number = LOAD_PUBLISHED(&bucket->slots[at]) ^ tag;
        if (number <= index.mask && quads_equal(&index.records[number].quad, quad))
            return number;
    }
    return 0;
}

/* The number of the branch with these children, not all empty. If there is none, it is `unused`,
 * whose record is then written. `shared`: other threads may be adding. */
ALWAYS_INLINE Node quad_index_intern(QuadIndex *index, IndexView view, bool shared,
                                     const Quad *quad, uint64_t hash, Node unused) {
    uint32_t tag = pool_slot(view.mask, hash, 0);
    Table *table = table_for(view, *quad), seen;
    do {
        seen = read_table(table);
        for (uint32_t probes = 0; probes < MOST_PROBES;) {
            Bucket *bucket = bucket_at(view, seen, hash + probes);
            BucketScan scan = scan_bucket(view, bucket, tag);
            Node found;
            if (scan.number <= view.mask &&
                (found = find_in_bucket(view, bucket, tag, scan.number, quad)))
                return found;
            if (scan.filled == BUCKET_SLOTS) {
                probes++;
                continue;
            }
            view.records[unused] = (Branch){*quad, 0};
            if (pool_take_slot(&bucket->slots[scan.filled], tag | unused, shared))
                return unused;
        }
    } while (quad_index_grow(index, table, seen, shared));
    return 0;
}
