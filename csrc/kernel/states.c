/* Consulting a state table for just the cells that may change.
 *
 * Bit planes tell cheaply which cells those are. The rows about them are then spread into a byte
 * for each cell, and the bytes that changed are packed again at the end. */
#include "batch/state_bytes.h"
#include "kernel/marks.h"
#include "kernel/state_table.h"

enum { SIDE = 64 };

/* The cells of a word whose codes are among `set`. */
ALWAYS_INLINE uint64_t cells_in(const CodeSet *set, const uint64_t *word, ptrdiff_t plane_stride,
                                int planes) {
    uint64_t found = 0;
    for (int at = 0; at < set->count; at++) {
        uint64_t differs = 0;
        for (int plane = 0; plane < planes; plane++)
            differs |= word[plane * plane_stride] ^ set->bits[at][plane];
        found |= ~differs;
    }
    return found;
}

ALWAYS_INLINE void unpack(const Stepper *stepper, int planes, const uint64_t *word,
                          ptrdiff_t plane_stride, int groups, uint8_t *bytes) {
    for (int group = 0; group < groups; group++) {
        const uint8_t *bits = (const uint8_t *)word + group;
        uint64_t eight = SPREAD[*bits] * (stepper->states - 1);
        for (int plane = 1; plane < planes; plane++)
            eight |= SPREAD[bits[8 * plane * plane_stride]] << (plane - 1);
        memcpy(bytes + 8 * group, &eight, 8);
    }
}

/* A bit for each. */
static inline uint64_t nonzero_bytes(uint64_t bytes) {
    return bytes_to_bits((((bytes & 127 * EACH_BYTE) + 127 * EACH_BYTE) | bytes) >> 7);
}

/* Packs each group of eight bytes that has one of `cells`. */
ALWAYS_INLINE void pack(const Stepper *stepper, int planes, const uint8_t *bytes, uint64_t cells,
                        uint64_t *word, ptrdiff_t plane_stride) {
    while (cells) {
        int group = __builtin_ctzll(cells) / 8;
        cells &= ~((uint64_t)255 << 8 * group);
        uint64_t eight = load_word(bytes + 8 * group),
                 other = eight ^ EACH_BYTE * (stepper->states - 1);
        uint8_t live = ~nonzero_bytes(other);
        uint8_t *bits = (uint8_t *)word + group;
        *bits = live;
        for (int plane = 1; plane < planes; plane++)
            bits[8 * plane * plane_stride] = bytes_to_bits(eight >> (plane - 1)) & ~live;
    }
}

/* Where each of the table's places is, from a cell's byte. Marks and lists have its own last. */
typedef struct {
    const StateTable *table;
    int states, count;
    ptrdiff_t offsets[9];
} Walk;

static Walk plan_walk(const Stepper *stepper, ptrdiff_t east, ptrdiff_t south) {
    const StateTable *table = stepper->table;
    Walk walk = {table, stepper->states, table->place_count, {0}};
    for (int at = 0; at < walk.count; at++)
        walk.offsets[at] = (table->places[at] % 3 - 1) * east + (table->places[at] / 3 - 1) * south;
    return walk;
}

ALWAYS_INLINE uint8_t next_by_diagram(const Walk *walk, int count, const uint8_t *cell) {
    const uint32_t *entries = walk->table->entries;
    size_t node = 0;
#pragma GCC unroll 9
    for (int at = 0; at < count; at++)
        node = entries[node + cell[walk->offsets[at]]];
    return node;
}

ALWAYS_INLINE uint8_t next_by_list(const Walk *walk, int count, const uint8_t *cell) {
    const TransitionList *list = &walk->table->list;
    const uint64_t *sets[9] = {0};
#pragma GCC unroll 9
    for (int at = 0; at < count; at++)
        sets[at] = list->sets + walk->table->entries[256 * at + cell[walk->offsets[at]]];
    for (size_t word = 0; word < list->words; word++) {
        uint64_t matching = ~(uint64_t)0;
#pragma GCC unroll 9
        for (int at = 0; at < count; at++)
            matching &= sets[at][word];
        if (matching)
            return list->outcomes[64 * word + __builtin_ctzll(matching)];
    }
    return *cell;
}

ALWAYS_INLINE uint8_t next_by_marks(const Walk *walk, int count, const uint8_t *cell) {
    const Marks *marks = &walk->table->marks;
    uint64_t signs = marks->signs[count - 1][*cell];
#pragma GCC unroll 8
    for (int at = 0; at < count - 1; at++)
        signs |= marks->signs[at][cell[walk->offsets[at]]];
    int lives = marks->lives[signs >> 32], state = marks->states[*cell];
    if ((uint32_t)signs < 1 << WALL && state < 16)
        return marks->usual[*cell][lives];
    return state_to_byte(next_marked(state, lives, signs), walk->states);
}

typedef enum { BY_DIAGRAM, BY_LIST, BY_MARKS } Lookup;

ALWAYS_INLINE uint64_t walk_cells(const Walk *shared, Lookup lookup, int count,
                                  const uint8_t *restrict from, uint8_t *restrict to,
                                  uint64_t cells) {
    const Walk walk = *shared;
    uint64_t changed = 0;
    for (; cells; cells &= cells - 1) {
        int x = __builtin_ctzll(cells);
        to[x] = lookup == BY_MARKS  ? next_by_marks(&walk, count, from + x)
                : lookup == BY_LIST ? next_by_list(&walk, count, from + x)
                                    : next_by_diagram(&walk, count, from + x);
        changed |= (uint64_t)(to[x] != from[x]) << x;
    }
    return changed;
}

/* Steps some cells of a row of bytes, and returns those that changed. */
static uint64_t step_cells(const Walk *walk, const uint8_t *from, uint8_t *to, uint64_t cells) {
    if (walk->table->base)
        return walk->count == 9 ? walk_cells(walk, BY_MARKS, 9, from, to, cells)
                                : walk_cells(walk, BY_MARKS, walk->count, from, to, cells);
    if (walk->table->list.words)
        return walk->count == 9 ? walk_cells(walk, BY_LIST, 9, from, to, cells)
                                : walk_cells(walk, BY_LIST, walk->count, from, to, cells);
    return walk->count == 5   ? walk_cells(walk, BY_DIAGRAM, 5, from, to, cells)
           : walk->count == 9 ? walk_cells(walk, BY_DIAGRAM, 9, from, to, cells)
                              : walk_cells(walk, BY_DIAGRAM, walk->count, from, to, cells);
}

/* The cells of a row that see any of `cells`, which points at that row among others. */
ALWAYS_INLINE uint64_t near(const StateTable *table, const uint64_t *cells) {
    uint64_t upright = cells[-1] | cells[0] | cells[1];
    uint64_t beside = table->sees_corners ? upright : cells[0];
    return upright | beside << 1 | beside >> 1;
}

/* Steps a column of words. A cell's neighbours in its row are the same bit of the vectors beside
 * it, so a row of bytes holds the west word, the word itself and the east. */
ALWAYS_INLINE void step_column(const Stepper *stepper, int planes, const RowLayout *layout,
                               const uint64_t *top, uint64_t *to, int64_t rows) {
    const StateTable *table = stepper->table;
    ptrdiff_t pitch = layout->pitch, stride = layout->plane_stride, lanes = stepper->kernel->lanes;
    Walk walk = plan_walk(stepper, SIDE, 3 * SIDE);
    uint8_t bytes[SIDE][3 * SIDE], next[SIDE];
    uint64_t restless[SIDE];
    int unpacked = -1;
    for (int y = -1; y <= rows; y++) {
        restless[y + 1] = 0;
        for (int side = -1; side <= 1; side++)
            restless[y + 1] |=
                ~cells_in(&table->calm, top + y * pitch + side * lanes, stride, planes);
    }
    for (int y = 0; y < rows; y++, to += pitch) {
        const uint64_t *from = top + y * pitch;
        for (int plane = 0; plane < planes; plane++)
            to[plane * stride] = from[plane * stride];
        uint64_t cells = restless[y] | restless[y + 1] | restless[y + 2];
        if (!cells || !(cells &= ~cells_in(&table->fixed, from, stride, planes)))
            continue;
        for (unpacked = MAX(unpacked, y - 1); unpacked <= y + 1; unpacked++)
            for (int side = -1; side <= 1; side++)
                unpack(stepper, planes, top + unpacked * pitch + side * lanes, stride, 8,
                       bytes[unpacked + 1] + (side + 1) * SIDE);
        memcpy(next, bytes[y + 1] + SIDE, SIDE);
        pack(stepper, planes, next, step_cells(&walk, bytes[y + 1] + SIDE, next, cells), to,
             stride);
    }
}

/* Two buffers of bytes take turns. A cell that changes is stepped again in the next generation, so
 * the buffer that it left behind catches up. */
ALWAYS_INLINE void advance(const Stepper *stepper, int planes, Square square, int generations,
                           uint64_t *earlier) {
    const StateTable *table = stepper->table;
    Walk walk = plan_walk(stepper, 1, SIDE);
    uint8_t bytes[2][SIDE][SIDE];
    uint64_t changes[2][SIDE], movable[SIDE], unsaved[SIDE];
    /* Sets of rows */
    uint64_t changed = 0, unpacked = 0, with_unsaved = 0;
    for (int y = 0; y < square.height; y++) {
        changes[0][y] =
            ~cells_in(&table->calm, square.words + y, SQUARE_ROWS, planes) & low_bits(square.width);
        changes[1][y] = unsaved[y] = 0;
        changed |= (uint64_t)(changes[0][y] != 0) << y;
    }
    for (int done = 0;; done++) {
        int now = done % 2, left = generations - done;
        for (; (!left || (earlier && left == 2)) && with_unsaved;
             with_unsaved &= with_unsaved - 1) {
            int y = __builtin_ctzll(with_unsaved);
            pack(stepper, planes, bytes[now][y], unsaved[y], square.words + y, SQUARE_ROWS);
            unsaved[y] = 0;
        }
        if (!left)
            return;
        for (int plane = 0; earlier && left == 2 && plane < planes; plane++)
            memcpy(earlier + plane * SQUARE_ROWS, square.words + plane * SQUARE_ROWS,
                   square.height * sizeof *earlier);

        uint64_t columns = low_bits(square.width - done - 1) & ~low_bits(done + 1);
        uint64_t rows = (changed | changed << 1 | changed >> 1) &
                        low_bits(square.height - done - 1) & ~low_bits(done + 1);
        uint64_t needed = rows | rows << 1 | rows >> 1;
        for (uint64_t missing = needed & ~unpacked; missing; missing &= missing - 1) {
            int y = __builtin_ctzll(missing);
            const uint64_t *word = square.words + y;
            unpack(stepper, planes, word, SQUARE_ROWS, (square.width + 7) / 8, bytes[0][y]);
            memcpy(bytes[1][y], bytes[0][y], SIDE);
            movable[y] = ~cells_in(&table->fixed, word, SQUARE_ROWS, planes);
        }
        unpacked |= needed;

        uint64_t before = changed;
        for (changed = 0; rows; rows &= rows - 1) {
            int y = __builtin_ctzll(rows);
            uint64_t cells = near(table, changes[now] + y) & columns & movable[y];
            cells = step_cells(&walk, bytes[now][y], bytes[!now][y], cells);
            changes[!now][y] = cells;
            unsaved[y] |= cells;
            changed |= (uint64_t)(cells != 0) << y;
        }
        with_unsaved |= changed;
        for (; before; before &= before - 1)
            changes[now][__builtin_ctzll(before)] = 0;
    }
}

/* The cells of an 8x8 block that see any of `cells`, but for those at its rim. */
static uint64_t near_in_block(const StateTable *table, uint64_t cells) {
    uint64_t upright = cells << 8 | cells | cells >> 8;
    uint64_t beside = table->sees_corners ? upright : cells;
    return (upright | beside << 1 | beside >> 1) & 0x007e7e7e7e7e7e00u;
}

void states_step_block(const Stepper *stepper, uint8_t *cells) {
    Walk walk = plan_walk(stepper, 1, 8);
    uint8_t next[64];
    uint64_t filled = 0;
    for (int y = 0; y < 8; y++)
        filled |= nonzero_bytes(load_word(cells + 8 * y)) << 8 * y;
    memcpy(next, cells, sizeof next);
    uint64_t changed = step_cells(&walk, cells, next, near_in_block(walk.table, filled));
    step_cells(&walk, next, cells, near_in_block(walk.table, changed) & 0x00003c3c3c3c0000u);
}

/* The usual numbers of planes are compiled as constants. */
#define WITH_PLANES(function, ...)                                                                 \
    (stepper->planes == 3   ? function(stepper, 3, __VA_ARGS__)                                    \
     : stepper->planes == 4 ? function(stepper, 4, __VA_ARGS__)                                    \
     : stepper->planes == 5 ? function(stepper, 5, __VA_ARGS__)                                    \
                            : function(stepper, stepper->planes, __VA_ARGS__))

void states_unpack_leaf(const Stepper *stepper, const LeafRow *rows, uint8_t *cells) {
    for (int at = 0; at < LEAF_WORDS; at++)
        WITH_PLANES(unpack, (const uint64_t *)rows + at, LEAF_WORDS, 8, cells + 64 * at);
}

void states_pack_leaf(const Stepper *stepper, const uint8_t *cells, LeafRow *rows) {
    for (int at = 0; at < LEAF_WORDS; at++)
        WITH_PLANES(pack, cells + 64 * at, ~(uint64_t)0, (uint64_t *)rows + at, LEAF_WORDS);
}

void states_step_rows(const Stepper *stepper, const RowLayout *layout, const uint64_t *from,
                      uint64_t *to, int64_t rows) {
    for (int64_t at = 0; at < layout->vectors * stepper->kernel->lanes; at++)
        WITH_PLANES(step_column, layout, from + at, to + at, rows);
}

void states_advance(const Stepper *stepper, Square square, int generations, uint64_t *earlier) {
    if (!stepper->table->base || !history_advance(stepper, square, generations, earlier))
        WITH_PLANES(advance, square, generations, earlier);
}

void states_step_leaves(const Stepper *stepper, const LeafRow *const leaves[4], int generations,
                        LeafRow *middle) {
    enum { ROWS = 2 * LEAF_SIDE };
    uint64_t rows[MAX_PLANES * SQUARE_ROWS];
    for (int plane = 0; plane < stepper->planes; plane++)
        for (int y = 0; y < ROWS; y++) {
            const LeafRow *const *pair = leaves + y / LEAF_SIDE * 2;
            int row = plane * LEAF_SIDE + y % LEAF_SIDE;
            rows[plane * SQUARE_ROWS + y] = pair[0][row] | (uint32_t)pair[1][row] << LEAF_SIDE;
        }
    states_advance(stepper, (Square){rows, ROWS, ROWS}, generations, NULL);
    for (int plane = 0; plane < stepper->planes; plane++)
        for (int y = 0; y < LEAF_SIDE; y++)
            *middle++ = rows[plane * SQUARE_ROWS + LEAF_SIDE / 2 + y] >> LEAF_SIDE / 2;
}
