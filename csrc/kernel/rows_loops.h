/* Stepping the dense engine's rows, and batches. */
#include "kernel/batch_loops.h"

VECTOR_INLINE void step_rows(const Stepper *stepper, Circuit circuit, const RowLayout *shared,
                             const uint64_t *from_words, uint64_t *to_words, int64_t rows) {
    const RowLayout layout = *shared;
    const vec *from = (const vec *)from_words;
    vec *to = (vec *)to_words;
    int64_t pitch = layout.pitch / LANES, x = 0;
    bool seals_early = circuit == CIRCUIT_LIFE && !layout.unsealed && layout.vectors > 1;
    int64_t singles = circuit == CIRCUIT_TABLE ? layout.vectors : layout.vectors % 2;
    for (; x < singles; x++)
        step_columns(stepper, circuit, (Columns){.count = 1, pitch}, from + x, to + x, rows);
    for (; circuit != CIRCUIT_TABLE && x < layout.vectors - 2 * seals_early; x += 2)
        step_columns(stepper, circuit, (Columns){.count = 2, pitch}, from + x, to + x, rows);
    if (seals_early) {
        step_columns(stepper, circuit, (Columns){.count = 2, pitch, &layout}, from + x, to + x,
                     rows);
        return;
    }
    for (int64_t y = 0; decays(stepper, circuit) && y < rows; y++)
        decay(stepper, from + y * pitch, to + y * pitch, layout.plane_stride / LANES,
              layout.vectors);
    seal_rows(to_words, &layout, LANES, rows);
}

typedef uint16_t Shorts __attribute__((vector_size(16)));

/* The even ones of 32, then the odd ones. */
VECTOR_INLINE void deal_shorts(const Shorts from[4], Shorts to[4]) {
    UNROLLED for (int i = 0; i < 2; i++) {
        to[i] = PICK_FROM(Shorts, from[2 * i], from[2 * i + 1], 0, 2, 4, 6, 8, 10, 12, 14);
        to[2 + i] = PICK_FROM(Shorts, from[2 * i], from[2 * i + 1], 1, 3, 5, 7, 9, 11, 13, 15);
    }
}

VECTOR_INLINE void unpack_words(const ShortRows *plan, int words, const uint64_t *from,
                                int64_t rows, uint8_t *restrict states) {
    int vectors = 16 * words / sizeof(vec8);
    vec8 bytes[16 * SHORT_ROW_WORDS / sizeof(vec8)], bits[sizeof bytes / sizeof *bytes];
    memcpy(bytes, plan->bytes, sizeof bytes), memcpy(bits, plan->bits, sizeof bits);
    for (int64_t width = plan->width, pitch = plan->pitch; rows--; from += pitch, states += width) {
        Shorts quarters[4], halves[4];
        UNROLLED for (int i = 0; i < 4; i++) {
            memcpy(&quarters[i], from + 2 * i % words, sizeof *quarters);
        }
        deal_shorts(quarters, halves), deal_shorts(halves, quarters);
        UNROLLED for (int part = 0; part < 4; part++) UNROLLED for (int i = 0; i < vectors; i++) {
            vec8 found = look_up((const uint8_t *)&quarters[part], 16, bytes[i]);
            vec8 cells = (vec8)((found & bits[i]) != 0) & 1;
            memcpy(states + (part * vectors + i) * sizeof cells, &cells, sizeof cells);
        }
    }
}

TARGETED static void unpack_rows(const ShortRows *plan, const uint64_t *from, int64_t rows,
                                 uint8_t *states) {
    UNROLLED for (int words = LANES; words <= SHORT_ROW_WORDS; words += LANES) {
        if (plan->words == words)
            unpack_words(plan, words, from, rows, states);
    }
}
