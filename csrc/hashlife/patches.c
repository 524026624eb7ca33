/* The base case for rules that see every state of their neighbours.
 *
 * A cell of theirs is slow to step, but their machines are made of few kinds of 4x4 patch. So each
 * kind gets a number, and a leaf is sixteen of those. Four numbers are one word, by which a table
 * gives the patch in their middle, two generations on. Each worker has a cache of its own.
 *
 * Squares are stepped in batches, one layer at a time, so that their cache misses overlap. */
#include "hashlife/tasks.h"
#include "kernel/state_table.h"

/* Layer n is the patches of generation 2 * n, which are n fewer across than those of layer 0. */
enum { PATCH_SIDE = 4, PER_LEAF = LEAF_SIDE / PATCH_SIDE, PER_SQUARE = 2 * PER_LEAF };
enum { MOST_PATCHES = 1 << 16, MOST_NEW_PATCHES = PATCH_BATCH * 4 * PER_SQUARE * PER_SQUARE };
/* The table of middles has 2^bits entries, and the rest of the cache is sized to match. */
enum { LEAST_BITS = 12, MOST_BITS = 18, MIDDLES_PER_LEAF = 4, BYTES_PER_MIDDLE = 56 };
static const uint64_t SCRAMBLE = 0x9e3779b97f4a7c15u; /* odd, so that no two keys share a product */

typedef uint16_t Patch; /* never 0 */

/* A leaf's layers in turn, which are the same in every square that has it. */
typedef struct {
    Patch patches[16 + 9 + 4 + 1];
    Node complement; /* of the leaf, so that zeros name none */
} CutLeaf;

ALWAYS_INLINE int place_in_leaf(int layer, int x, int y) {
    return (const int[]){0, 16, 16 + 9, 16 + 9 + 4}[layer] + y * (PER_LEAF - layer) + x;
}

/* In each of the three tables, a new entry replaces the one in its place. */
struct PatchCache {
    Pool patches; /* each is a byte for each cell */
    int bits;
    size_t leaf_mask, table_bytes;
    CutLeaf *cuts; /* by the leaf's number */
    Node *guesses; /* the leaf last made of patches with that hash */
    /* The top `bits` of a scrambled key are its place. The rest are kept there, above the patch. */
    uint64_t *middles;
};

PatchCache *patch_cache_new(size_t bytes) {
    int bits = MIN(MAX(bit_length(bytes / BYTES_PER_MIDDLE) - 1, LEAST_BITS), MOST_BITS);
    size_t leaves = ((size_t)1 << bits) / MIDDLES_PER_LEAF;
    size_t table_bytes = (sizeof(uint64_t) << bits) + leaves * (sizeof(CutLeaf) + sizeof(Node));
    PatchCache *cache = calloc(1, sizeof *cache + CACHE_LINE + table_bytes);
    if (!cache || !pool_init(&cache->patches, PATCH_SIDE * PATCH_SIDE, PATCH_SIDE * PATCH_SIDE) ||
        !pool_reserve(&cache->patches, MOST_NEW_PATCHES, NULL)) {
        patch_cache_free(cache);
        return NULL;
    }
    prefer_huge_pages(cache, table_bytes);
    cache->bits = bits, cache->leaf_mask = leaves - 1, cache->table_bytes = table_bytes;
    cache->middles = vector_aligned(cache + 1);
    cache->cuts = (CutLeaf *)(cache->middles + (1 << bits));
    cache->guesses = (Node *)(cache->cuts + leaves);
    return cache;
}

void patch_cache_free(PatchCache *cache) {
    if (cache)
        pool_free(&cache->patches);
    free(cache);
}

void patch_cache_forget_leaves(PatchCache *cache) {
    if (cache)
        memset(cache->cuts, 0, (cache->leaf_mask + 1) * sizeof(CutLeaf));
}

/* Starts afresh if the numbers or the memory might run out within a batch. */
static void make_room(PatchCache *cache) {
    Pool *pool = &cache->patches;
    if (pool->count + MOST_NEW_PATCHES <= MIN(1u << cache->bits, MOST_PATCHES) &&
        pool_reserve(pool, MOST_NEW_PATCHES, NULL))
        return;
    pool->count = 1, pool->failed = false;
    pool_reindex(pool);
    memset(cache->middles, 0, cache->table_bytes);
}

/* These two take the patch's first cell, among rows of `pitch` bytes. */

ALWAYS_INLINE Patch patch_at(PatchCache *cache, const uint8_t *cells, int pitch) {
    uint8_t key[PATCH_SIDE][PATCH_SIDE];
    for (int y = 0; y < PATCH_SIDE; y++)
        memcpy(key[y], cells + y * pitch, PATCH_SIDE);
    return pool_intern_sized(&cache->patches, key, sizeof key, sizeof key);
}

ALWAYS_INLINE void put_patch(const PatchCache *cache, Patch patch, uint8_t *cells, int pitch) {
    const char *key = pool_at(&cache->patches, patch);
    for (int y = 0; y < PATCH_SIDE; y++)
        memcpy(cells + y * pitch, key + y * PATCH_SIDE, PATCH_SIDE);
}

NEVER_INLINE Patch step_four(const Worker *worker, uint64_t four) {
    uint8_t cells[2 * PATCH_SIDE][2 * PATCH_SIDE];
    for (int q = 0; q < 4; q++)
        put_patch(worker->patch_cache, four >> 16 * q,
                  &cells[q / 2 * PATCH_SIDE][q % 2 * PATCH_SIDE], sizeof *cells);
    states_step_block(worker->life->stepper, *cells);
    return patch_at(worker->patch_cache, &cells[2][2], sizeof *cells);
}

ALWAYS_INLINE uint64_t four_at(const Patch *first, int pitch) {
    uint32_t north, south;
    memcpy(&north, first, sizeof north), memcpy(&south, first + pitch, sizeof south);
    return north | (uint64_t)south << 32;
}

ALWAYS_INLINE Patch middle_of(const Worker *worker, uint64_t *middles, int bits, uint64_t four) {
    uint64_t key = four * SCRAMBLE, *entry = &middles[key >> (64 - bits)];
    uint64_t middle = *entry ^ key << bits;
    if (__builtin_expect(middle - 1 >= ((uint64_t)1 << bits) - 1, 0)) /* none, or another key's */
        *entry = key << bits | (middle = step_four(worker, four));
    return middle;
}

static CutLeaf *cut_for(const PatchCache *cache, Node leaf) {
    return &cache->cuts[leaf & cache->leaf_mask];
}

/* Finds a leaf's later layers from its first. */
static void finish_cut(const Worker *worker, Node leaf, CutLeaf *cut) {
    const PatchCache *cache = worker->patch_cache;
    Patch *next = cut->patches + PER_LEAF * PER_LEAF;
    for (int layer = 0, side = PER_LEAF; side > 1; layer++, side--)
        for (int y = 0; y < side - 1; y++)
            for (int x = 0; x < side - 1; x++)
                *next++ = middle_of(worker, cache->middles, cache->bits,
                                    four_at(cut->patches + place_in_leaf(layer, x, y), side));
    cut->complement = ~leaf;
}

NEVER_INLINE void cut_leaf(const Worker *worker, Node leaf, CutLeaf *cut) {
    uint8_t cells[LEAF_SIDE][LEAF_SIDE];
    states_unpack_leaf(worker->life->stepper, tree_leaf(worker->life->tree, leaf), *cells);
    for (int at = 0; at < PER_LEAF * PER_LEAF; at++)
        cut->patches[at] =
            patch_at(worker->patch_cache,
                     &cells[at / PER_LEAF * PATCH_SIDE][at % PER_LEAF * PATCH_SIDE], LEAF_SIDE);
    finish_cut(worker, leaf, cut);
}

NEVER_INLINE Node join_leaf(Worker *worker, const Patch *patches) {
    uint8_t cells[LEAF_SIDE][LEAF_SIDE];
    for (int at = 0; at < PER_LEAF * PER_LEAF; at++)
        put_patch(worker->patch_cache, patches[at],
                  &cells[at / PER_LEAF * PATCH_SIDE][at % PER_LEAF * PATCH_SIDE], LEAF_SIDE);
    _Alignas(uint64_t) LeafRow rows[MAX_PLANES * LEAF_SIDE];
    states_pack_leaf(worker->life->stepper, *cells, rows);
    Node leaf = add_leaf(worker, rows);
    CutLeaf *cut = cut_for(worker->patch_cache, leaf);
    memcpy(cut->patches, patches, PER_LEAF * PER_LEAF * sizeof(Patch));
    finish_cut(worker, leaf, cut);
    return leaf;
}

typedef struct {
    CutLeaf leaves[4];
    Patch layer[PER_SQUARE][PER_SQUARE]; /* the latest */
    Patch middle[PER_LEAF][PER_LEAF];
    Node *guess;
} PatchedSquare;

#define EACH_OF_LAYER(layer, x, y)                                                                 \
    _Pragma("GCC unroll 8") for (int y = 0; y < PER_SQUARE - (layer); y++)                         \
        _Pragma("GCC unroll 8") for (int x = 0; x < PER_SQUARE - (layer); x++)

ALWAYS_INLINE bool is_in_one_leaf(int layer, int x, int y) {
    return MAX(x % PER_LEAF, y % PER_LEAF) < PER_LEAF - layer;
}

/* Replaces a square's layer with this one, and starts to fetch what the next will look up. */
ALWAYS_INLINE void find_layer(const Worker *worker, int layer, PatchedSquare *square) {
    uint64_t *middles = worker->patch_cache->middles;
    int bits = worker->patch_cache->bits;
    EACH_OF_LAYER(layer, x, y) {
        const CutLeaf *cut = &square->leaves[y / PER_LEAF * 2 + x / PER_LEAF];
        square->layer[y][x] =
            is_in_one_leaf(layer, x, y)
                ? cut->patches[place_in_leaf(layer, x % PER_LEAF, y % PER_LEAF)]
                : middle_of(worker, middles, bits, four_at(&square->layer[y][x], PER_SQUARE));
    }
    EACH_OF_LAYER(layer + 1, x, y) {
        if (layer < PER_LEAF && !is_in_one_leaf(layer + 1, x, y))
            __builtin_prefetch(
                middles + (four_at(&square->layer[y][x], PER_SQUARE) * SCRAMBLE >> (64 - bits)));
    }
}

int step_by_patches(Worker *worker) {
    PatchCache *cache = worker->patch_cache;
    Stack *stack = &worker->stacks[PATCHING];
    int count = MIN(stack->count, PATCH_BATCH);
    const uint32_t *tasks = stack->tasks + (stack->count -= count);
    PatchedSquare squares[PATCH_BATCH], *end = squares + count, *square;
    Quad quads[PATCH_BATCH];
    make_room(cache);
    for (int at = 0; at < count; at++) {
        quads[at] = tree_quad(worker->life->tree, worker->tasks[tasks[at]].node);
        for (int q = 0; q < 4; q++)
            __builtin_prefetch(cut_for(cache, quads[at].child[q]));
    }
    for (int at = 0; at < count; at++) {
        for (int q = 0; q < 4; q++) {
            CutLeaf *cut = cut_for(cache, quads[at].child[q]);
            if (cut->complement != ~quads[at].child[q])
                cut_leaf(worker, quads[at].child[q], cut);
            squares[at].leaves[q] = *cut;
        }
        find_layer(worker, 0, &squares[at]);
    }
#pragma GCC unroll 4
    for (int layer = 1; layer <= PER_LEAF; layer++)
        for (square = squares; square < end; square++)
            find_layer(worker, layer, square);
    for (square = squares; square < end; square++) {
        for (int y = 0; y < PER_LEAF; y++)
            memcpy(square->middle[y], square->layer[y], sizeof *square->middle);
        uint64_t hash = pool_hash(square->middle, sizeof square->middle);
        square->guess = &cache->guesses[hash & cache->leaf_mask];
        __builtin_prefetch(cut_for(cache, *square->guess));
    }
    for (square = squares; square < end; square++) {
        const CutLeaf *cut = cut_for(cache, *square->guess);
        bool is_known = !memcmp(cut->patches, square->middle, sizeof square->middle);
        *square->guess = is_known ? ~cut->complement : join_leaf(worker, *square->middle);
        finish_task(worker, *tasks++, *square->guess);
    }
    worker->finished += count;
    return count;
}
