/* Sixteen characters of runs at once, where each run is one letter and at most one digit.
 *
 * Each letter takes its length from the character before it. Neighbouring runs are then joined in
 * pairs, three times over, which leaves a word of at most 37 cells for each half of the text. */
#ifndef PYLIFE_SHORT_RUNS_H
#define PYLIFE_SHORT_RUNS_H
#include "batch/state_bytes.h"
#include "formats/reader.h"

typedef uint16_t Pairs __attribute__((vector_size(16)));
typedef uint32_t Fours __attribute__((vector_size(16)));

typedef struct {
    int characters; /* that come before anything else; the last may be a count or a line end */
    Bytes states;
    Pairs lengths; /* in cells, of each character, and then of larger groups */
    Fours pair_lengths;
    Words four_lengths, half_lengths;
} ShortRuns;

/* It looks at the character before `at` too. Only the first `letters` from A on are taken. */
ALWAYS_INLINE ShortRuns find_short_runs(const uint8_t *at, Syntax syntax, uint8_t letters) {
    Bytes text = load_bytes(at), count = load_bytes(at - 1) - '0', states;
    Bytes dead = (Bytes)(text == '.'), passed = (Bytes)(text - '1' < 9);
    if (is_picture(syntax))
        states = (Bytes)((text == 'O') | (text == 'o') | (text == '*') | (text == 'X')) & 1;
    else
        states = (Bytes)(text - 'A' < letters) & (text - 'A' + 1);
    if (syntax == SYNTAX_RLE) {
        dead |= (Bytes)(text == 'b'), passed |= (Bytes)(text == '\n');
        states |= (Bytes)(text == 'o') & 1;
    }
    Bytes tags = dead | (Bytes)(states != 0), counted = (Bytes)(count < 10);
    Words others = (Words) ~(tags | (passed & ~counted));

    ShortRuns runs = {.characters = 16, .states = states};
    if (others[0] | others[1]) {
        const Bytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        uint8_t first =
            (others[0] ? 0 : 8) + __builtin_ctzll(others[0] ? others[0] : others[1]) / 8;
        runs.characters = first;
        tags &= (Bytes)(places < first);
    }
    runs.lengths = (Pairs)(tags & ((counted & count) | (~counted & 1)));
    runs.pair_lengths = (Fours)((runs.lengths & 0xff) + (runs.lengths >> 8));
    runs.four_lengths = (Words)((runs.pair_lengths & 0xffff) + (runs.pair_lengths >> 16));
    runs.half_lengths = (runs.four_lengths & 0xffffffff) + (runs.four_lengths >> 32);
    return runs;
}

/* One plane of the cells of each half. */
ALWAYS_INLINE Words short_run_cells(const ShortRuns *runs, int plane, int planes) {
    Pairs set = (Pairs)plane_of_states(runs->states, plane, planes), one = (Pairs){0} + 1;
    Pairs middle = one << (runs->lengths & 0xff), end = one << (Pairs)runs->pair_lengths;
    Fours pairs = (Fours)((middle - 1) * (set & 1) + (end - middle) * (set >> 8));
    Words fours = (Words)((pairs & 0xffff) | pairs >> 16 << (runs->pair_lengths & 0xffff));
    return (fours & 0xffffffff) | fours >> 32 << (runs->four_lengths & 0xffffffff);
}

#endif
