/* A rule in the form that kernels run, and what a kernel offers the engines. */
#ifndef PYLIFE_STEPPER_H
#define PYLIFE_STEPPER_H
#include "tree/tree.h"

enum { MAX_LANES = 8, MAX_VECTOR_BYTES = MAX_LANES * 8 };

typedef enum {
    CIRCUIT_LIFE,
    CIRCUIT_MOORE,
    CIRCUIT_VON_NEUMANN,
    CIRCUIT_HEXAGONAL,
    CIRCUIT_TABLE,
    CIRCUIT_COUNT
} Circuit;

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

/* A stack is a column of vectors in which each lane holds rows of a different 64-cell window. */
enum { STACK_ROWS = 72 };

typedef struct {
    /* Steps and seals `rows` dense rows, whose neighbours are sealed. */
    void (*step_rows)(const Stepper *stepper, const RowLayout *layout, const uint64_t *from,
                      uint64_t *to, int64_t rows);
    /* Steps an even number of rows of a stack. Planes are STACK_ROWS vectors apart. */
    void (*step_stack)(const Stepper *stepper, const uint64_t *from, uint64_t *to, int rows);
    /* The middle of four leaves, at most LEAF_SIDE / 2 generations on. */
    void (*step_leaves)(const Stepper *stepper, const LeafRow *const leaves[4], int generations,
                        LeafRow *middle);
} Routines;

typedef struct {
    const char *name;
    int lanes;
    Routines circuits[CIRCUIT_COUNT];
} Kernel;

const Kernel *kernel_at(int index);

/* One of the glider's 16 forms. Row y of its 3x3 box is the three bits from bit 3 * y. */
typedef struct {
    uint16_t cells;
    int8_t dx, dy; /* its heading: how far it goes in four generations */
    int8_t x, y;   /* of the box, from that of the first of its heading's four phases */
} GliderForm;

enum { GLIDER_FORMS = 16, GLIDER_PERIOD = 4, GLIDER_CELLS = 5 };

/* A count is a signed sum of entries in a table of running sums: see counting.c. */
typedef struct {
    int32_t dx, dy;
} Tap;

struct Stepper {
    int states, planes, range;

    /* Range 1 */
    const Kernel *kernel;
    Circuit circuit;
    Routines run;
    /* For each half of the total, centre included: a truth table over (centre, total is odd). */
    uint8_t outcomes[5];
    /* For the upper and the lower of two rows, by six cells of theirs: a bit for each value of the
     * three cells above or below. */
    uint8_t by_pair[2][64];

    bool has_glider;
    GliderForm glider[GLIDER_FORMS]; /* each heading's four phases in turn */

    /* Wider */
    bool diagonal;
    Tap *taps;
    size_t tap_pairs;                /* one to add, then one to subtract */
    bool narrow;                     /* whether keys fit in 16 bits, with one to spare */
    uint32_t alive_key, *thresholds; /* the keys at which a cell's fate changes */
    size_t threshold_count;
    void *byte_tables;
};

/* Moves decaying cells on, given the old planes and a new plane 0 that knew nothing of decay. */
#define DEFINE_DECAY(name, Bits)                                                                   \
    ALWAYS_INLINE void name(const Stepper *stepper, const Bits *from, Bits *to,                    \
                            size_t plane_stride, size_t count) {                                   \
        int planes = stepper->planes, last_code = state_to_code(stepper->states - 1);              \
        for (size_t at = 0; at < count; at++) {                                                    \
            Bits decaying = {0}, lingering = {0};                                                  \
            for (int plane = 1; plane < planes; plane++) {                                         \
                Bits bit = from[plane * plane_stride + at];                                        \
                decaying |= bit;                                                                   \
                lingering |= last_code >> plane & 1 ? ~bit : bit;                                  \
            }                                                                                      \
            Bits carry = decaying | (from[at] & ~to[at]);                                          \
            to[at] &= ~decaying;                                                                   \
            for (int plane = 1; plane < planes; plane++) {                                         \
                Bits bit = from[plane * plane_stride + at];                                        \
                to[plane * plane_stride + at] = (bit ^ carry) & lingering;                         \
                carry &= bit;                                                                      \
            }                                                                                      \
        }                                                                                          \
    }

#endif
