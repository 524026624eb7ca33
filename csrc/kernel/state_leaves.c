/* Machines of many states repeat themselves far more in 8x8 cells than in 32x32, and a cell of
 * theirs is slow to step. So leaves are cut into 4x4 patches, and the middle of every four patches,
 * two generations on, is looked up in a small cache. */
#include "kernel/state_leaves.h"
#include "kernel/state_table.h"
#include <stdlib.h>

/* A patch has a word for every four planes. Row y of plane p is the nibble at bit 16 * y + 4 * p.
 */
enum { MOST_WORDS = (MAX_PLANES + 3) / 4, PATCHES = 2 * LEAF_SIDE / 4, MOST_ENTRY_BITS = 17 };

/* An entry is four patches and their result. Zeros are a true one, as empty space stays empty. */
struct StateCache {
    int shift; /* from a hash to an entry */
    uint64_t entries[];
};

static int patch_words(const Stepper *stepper) { return (stepper->planes + 3) / 4; }

StateCache *state_cache_new(const Stepper *stepper, size_t bytes) {
    size_t entry_bytes = 5 * patch_words(stepper) * sizeof(uint64_t);
    /* History has circuits, which are faster still. */
    int most = stepper->table->base ? 1 : MOST_ENTRY_BITS;
    int bits = MIN(MAX(bit_length(bytes / entry_bytes) - 1, 1), most);
    StateCache *cache = calloc(1, sizeof *cache + (entry_bytes << bits));
    if (cache)
        cache->shift = 64 - bits;
    return cache;
}

/* Turns four planes' words, of four leaf rows each, into four patches side by side, or back. */
ALWAYS_INLINE void swap_nibbles(uint64_t words[4]) {
#pragma GCC unroll 4
    for (int pair = 0; pair < 4; pair++) {
        int apart = pair < 2 ? 2 : 1, first = pair < 2 ? pair : 2 * (pair - 2);
        uint64_t change = (words[first] >> 4 * apart ^ words[first + apart]) &
                          (apart == 2 ? 0x00ff00ff00ff00ffu : 0x0f0f0f0f0f0f0f0fu);
        words[first] ^= change << 4 * apart;
        words[first + apart] ^= change;
    }
}

NEVER_INLINE void fill_entry(const Stepper *stepper, const uint64_t *north, const uint64_t *south,
                             uint64_t *entry) {
    int words = patch_words(stepper);
    uint64_t rows[4 * MOST_WORDS][8], *result = entry + 4 * words;
    for (int at = 0; at < 2 * words; at++)
        entry[at] = north[at], entry[2 * words + at] = south[at];
    for (int word = 0; word < words; word++)
        for (int half = 0; half < 2; half++) {
            const uint64_t *west = entry + 2 * half * words + word;
            uint64_t planes[4] = {west[0], west[words]};
            swap_nibbles(planes);
            for (int plane = 0; plane < 4; plane++)
                for (int y = 0; y < 4; y++)
                    rows[4 * word + plane][4 * half + y] = planes[plane] >> 16 * y & 255;
        }
    states_advance_small(stepper, (uint64_t *)rows);
    for (int word = 0; word < words; word++) {
        uint64_t patch = 0;
        for (int plane = 0; plane < 4; plane++)
            for (int y = 0; y < 4; y++)
                patch |= (rows[4 * word + plane][2 + y] >> 2 & 15) << (16 * y + 4 * plane);
        result[word] = patch;
    }
}

/* Hashes each two patches that are side by side in a row. */
ALWAYS_INLINE void hash_pairs(const uint64_t *row, int words, int count, uint64_t *hashes) {
    uint64_t before = 0;
#pragma GCC unroll 8
    for (int x = 0; x <= count; x++) {
        uint64_t own = 0;
        for (int at = 0; at < words; at++)
            own = (own ^ row[x * words + at]) * 0x9e3779b97f4a7c15u, own ^= own >> 32;
        if (x)
            hashes[x - 1] = own + (before << 23 | before >> 41);
        before = own;
    }
}

/* Replaces the north-west of every four patches with their middle, two generations on. All the
 * entries are fetched first, so that their cache misses overlap. */
ALWAYS_INLINE void step_patches(const Stepper *stepper, StateCache *cache, int words, int side,
                                uint64_t *patches) {
    uint64_t hashes[PATCHES][PATCHES], *entries[PATCHES][PATCHES];
    int shift = cache->shift;
    hash_pairs(patches, words, side, hashes[0]);
    for (int y = 0; y < side; y++) {
        hash_pairs(patches + (y + 1) * PATCHES * words, words, side, hashes[y + 1]);
#pragma GCC unroll 8
        for (int x = 0; x < side; x++) {
            uint64_t hash = hashes[y][x] * 0xbf58476d1ce4e5b9u + hashes[y + 1][x];
            entries[y][x] = cache->entries + 5 * words * (hash >> shift);
            __builtin_prefetch(entries[y][x]);
            __builtin_prefetch(entries[y][x] + 5 * words - 1);
        }
    }
    for (int y = 0; y < side; y++)
#pragma GCC unroll 8
        for (int x = 0; x < side; x++) {
            uint64_t *north = patches + (y * PATCHES + x) * words, *south = north + PATCHES * words;
            uint64_t *entry = entries[y][x], differs = 0;
            for (int at = 0; at < 2 * words; at++)
                differs |= (entry[at] ^ north[at]) | (entry[2 * words + at] ^ south[at]);
            if (__builtin_expect(differs != 0, 0))
                fill_entry(stepper, north, south, entry);
            for (int at = 0; at < words; at++)
                north[at] = entry[4 * words + at];
        }
}

ALWAYS_INLINE void step_by_cache(const Stepper *stepper, StateCache *cache, int words,
                                 const LeafRow *const leaves[4], LeafRow *middle) {
    uint64_t patches[PATCHES * PATCHES * MOST_WORDS];
    for (int y = 0; y < PATCHES; y++)
        for (int x = 0; x < PATCHES; x += 4)
            for (int word = 0; word < words; word++) {
                const LeafRow *rows = leaves[y / 4 * 2 + x / 4] + 4 * word * LEAF_SIDE + y % 4 * 4;
                uint64_t four[4];
                for (int at = 0; at < 4; at++)
                    four[at] =
                        4 * word + at < stepper->planes ? load_word(rows + at * LEAF_SIDE) : 0;
                swap_nibbles(four);
                for (int at = 0; at < 4; at++)
                    patches[(y * PATCHES + x + at) * words + word] = four[at];
            }
#pragma GCC unroll 4
    for (int side = PATCHES - 1; side >= PATCHES / 2; side--)
        step_patches(stepper, cache, words, side, patches);
    for (int y = 0; y < PATCHES / 2; y++)
        for (int word = 0; word < words; word++) {
            uint64_t four[4];
            for (int at = 0; at < 4; at++)
                four[at] = patches[(y * PATCHES + at) * words + word];
            swap_nibbles(four);
            for (int at = 0; at < MIN(4, stepper->planes - 4 * word); at++)
                memcpy(middle + (4 * word + at) * LEAF_SIDE + 4 * y, four + at, sizeof *four);
        }
}

static void step_directly(const Stepper *stepper, const LeafRow *const leaves[4], int generations,
                          LeafRow *middle) {
    enum { SIDE = 2 * LEAF_SIDE };
    uint64_t rows[MAX_PLANES * SIDE];
    for (int at = 0; at < stepper->planes * SIDE; at++) {
        const LeafRow *const *pair = leaves + at % SIDE / LEAF_SIDE * 2;
        int row = at / SIDE * LEAF_SIDE + at % LEAF_SIDE;
        rows[at] = pair[0][row] | (uint32_t)pair[1][row] << LEAF_SIDE;
    }
    states_advance(stepper, (Square){rows, 1, SIDE, SIDE, SIDE}, generations, NULL);
    for (int plane = 0; plane < stepper->planes; plane++)
        for (int y = 0; y < LEAF_SIDE; y++)
            *middle++ = rows[plane * SIDE + LEAF_SIDE / 2 + y] >> LEAF_SIDE / 2;
}

void states_step_leaves(const Stepper *stepper, StateCache *cache, const LeafRow *const leaves[4],
                        int generations, LeafRow *middle) {
    if (!cache || stepper->table->base || generations != LEAF_SIDE / 2)
        step_directly(stepper, leaves, generations, middle);
    else if (patch_words(stepper) == 1)
        step_by_cache(stepper, cache, 1, leaves, middle);
    else if (patch_words(stepper) == 2)
        step_by_cache(stepper, cache, 2, leaves, middle);
    else
        step_by_cache(stepper, cache, MOST_WORDS, leaves, middle);
}
