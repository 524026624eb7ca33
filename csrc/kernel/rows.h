/* The dense engine's layout, and what batches add to it. */
#pragma once
#include "base/bits.h"

/* A dense row is `vectors` vectors of `lanes` words, with a ghost vector at each end. Cell x is in
 *
 *     vector x % vectors,   lane x / vectors % lanes,   bit x / (vectors * lanes)
 *
 * so the cells left and right of a whole vector are the vectors before and after it, with no shift.
 * With 3 vectors of 2 lanes, the first cells lie like this:
 *
 *               ghost | vector 0  vector 1  vector 2 | ghost
 *     lane 0    -1  5 |  0  6      1  7      2  8    |  3  9
 *     lane 1     2  8 |  3  9      4 10      5 11    |  6 12
 *
 * Sealing a row writes its ghosts, and the cell beyond its last. Later bits hold rubbish. */
typedef struct {
    int64_t vectors;
    size_t pitch, plane_stride; /* in words */
    size_t last_word, beyond_word;
    int last_bit;
    uint64_t beyond_mask; /* 0 if the row is full, and the cell beyond is only in the ghost */
    uint64_t wraps;       /* 1 if the two ends see each other, else 0 */
    bool unsealed;        /* in a batch, whose ghosts are filled another way */
} RowLayout;

ALWAYS_INLINE void seal_beyond(uint64_t *row, const RowLayout *layout, uint64_t east) {
    row[layout->beyond_word] ^= (row[layout->beyond_word] ^ -east) & layout->beyond_mask;
}

/* After seal_beyond. Each ghost is the far vector moved by one lane, with the odd lane made good.
 */
ALWAYS_INLINE void seal_ghosts(uint64_t *row, const RowLayout *layout, int lanes, uint64_t west,
                               uint64_t east) {
    uint64_t *end = row + layout->vectors * lanes, first = row[0], last = end[-1];
    uint64_t moved[2][MAX_LANES];
    size_t bytes =
        (lanes > 2 ? lanes : 1) * sizeof *row; /* a whole vector, unless one word will do */
    int skip = lanes == 2;
    memcpy(moved[0], end - lanes - 1 + skip, bytes);
    memcpy(moved[1], row + 1, bytes);
    memcpy(row - lanes + skip, moved[0], bytes);
    memcpy(end, moved[1], bytes);
    row[-lanes] = last << 1 | west;
    end[lanes - 1] = first >> 1 | east << 63;
}

ALWAYS_INLINE void seal_row(uint64_t *row, const RowLayout *layout, int lanes) {
    uint64_t east = row[0] & layout->wraps;
    if (layout->beyond_mask)
        seal_beyond(row, layout, east);
    seal_ghosts(row, layout, lanes, row[layout->last_word] >> layout->last_bit & layout->wraps,
                east);
}

ALWAYS_INLINE void seal_rows(uint64_t *top, const RowLayout *layout, int lanes, int64_t rows) {
    for (int64_t y = 0; y < rows && !layout->unsealed; y++)
        seal_row(top + y * layout->pitch, layout, lanes);
}

/* Rows of a few words can be unpacked without transposing them. The same 16 bits of each word hold
 * a quarter of the row, and each quarter's cells lie among those bytes in the same way. */
enum { SHORT_ROW_WORDS = 8 };

typedef struct {
    int64_t width, words, pitch;
    uint8_t bytes[16 * SHORT_ROW_WORDS], bits[16 * SHORT_ROW_WORDS]; /* of each cell */
} ShortRows;

/* In a batch, the `slots` of `count` vectors are cleared, or filled from as many vectors elsewhere
 * whose words are moved up `by` so many bits. */
typedef struct {
    int32_t to, count; /* in vectors, from cell (0, 0) */
    int64_t from;      /* in words */
    int by;
    bool clears;
    uint64_t slots[MAX_LANES];
} Move;

/* A B/S rule's bit in each vector that step_mixed reads. For each total, centre included, there is
 * a live cell's fate; then whether a dead cell's differs, for the totals that both can have. */
enum { MIXED_RULE_VECTORS = 18 };

static inline uint32_t mixed_rule_bits(uint32_t birth_and_survival) {
    uint32_t birth = birth_and_survival & 0x1ff, if_alive = birth_and_survival >> 8 & 0x3fe;
    return (birth & 1) | if_alive | ((birth ^ if_alive) & 0x1fe) << 9;
}
