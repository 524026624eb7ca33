/* The dense engine's layout, and what kernels do with it. */
#ifndef PYLIFE_ROWS_H
#define PYLIFE_ROWS_H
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

typedef struct {
    /* Steps and seals `rows` dense rows, whose neighbours are sealed. */
    void (*step)(const Stepper *stepper, const RowLayout *layout, const uint64_t *from,
                 uint64_t *to, int64_t rows);
} RowRoutines;

#endif
