/* The dense engine: every cell of a finite grid, twice over, in the rows that rows.h draws. */
#pragma once
#include "dense/flat.h"

typedef struct {
    Flat flat;
    RowLayout layout;
    int lanes;
    uint64_t *buffers[2]; /* cell (0, 0) of even and odd generations; rows -1 and `height` exist */
    uint64_t *on_grid;    /* a row with the bits of real cells set */
    uint64_t *columns, *strip; /* scratch: 64 rows, and 64 for each plane */
    ShortRows short_rows;
    bool sealed;
    size_t bands_done; /* of a generation that was paused */
} Dense;

typedef struct {
    size_t word;
    int bit;
} Slot;

static inline int64_t dense_row_words(const Dense *dense) {
    return dense->layout.vectors * dense->lanes;
}

static inline Slot dense_slot(const Dense *dense, int64_t x) {
    int64_t vectors = dense->layout.vectors, place = x / vectors;
    return (Slot){x % vectors * dense->lanes + (place & (dense->lanes - 1)),
                  place >> __builtin_ctz(dense->lanes)};
}

/* Row y of plane 0, `ahead` generations from now. */
static inline uint64_t *dense_row(const Dense *dense, int ahead, int64_t y) {
    return dense->buffers[(dense->flat.generation + ahead) % 2] + y * (int64_t)dense->layout.pitch;
}

int dense_state_at(const Flat *flat, int64_t x, int64_t y);
Status dense_set_state(Flat *flat, int64_t x, int64_t y, int state);
uint64_t dense_population(Flat *flat);
uint64_t dense_quick_hash(const Flat *flat);
/* False where it does not apply. */
bool dense_to_array(const Flat *flat, Box box, uint8_t *states);
Status dense_step(Flat *flat, uint64_t most, Team *team);
void dense_scan(const Flat *flat, Box region, BlockVisitor visit, void *context);
Status dense_paste(Flat *flat, const Block *blocks, size_t count, PasteMode mode);
