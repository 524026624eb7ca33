/* What the dense and tiled engines have in common. Each starts with a Flat. */
#pragma once
#include "base/team.h"
#include "kernel/stepper.h"

#define FLAT_LIMIT ((int64_t)1 << 61) /* no cell is this far from the origin */
#define EVERYWHERE ((Box){-FLAT_LIMIT, -FLAT_LIMIT, 2 * FLAT_LIMIT, 2 * FLAT_LIMIT})

typedef struct {
    void (*free)(Flat *flat);
    /* Adds from 1 to `most` to the generation, or pauses part of the way through. */
    Status (*step)(Flat *flat, uint64_t most, Team *team);
    int (*state_at)(const Flat *flat, int64_t x, int64_t y);
    Status (*set_state)(Flat *flat, int64_t x, int64_t y, int state);
    void (*scan)(const Flat *flat, Box region, BlockVisitor visit, void *context);
    uint64_t (*population)(Flat *flat);
    uint64_t (*quick_hash)(const Flat *flat); /* may be NULL */
    /* Takes one strip: blocks at one y, left to right, with no more planes than the engine. Their
     * cells are on the grid. */
    Status (*paste)(Flat *flat, const Block *blocks, size_t count, PasteMode mode);
} FlatMethods;

struct Flat {
    const FlatMethods *methods;
    const Stepper *stepper;
    Grid grid;
    uint64_t generation, activity, bytes;
};

/* One plane's word after a paste. The last two mark the cells that are not dead, in any plane. */
static inline uint64_t pasted_word(PasteMode mode, uint64_t old, uint64_t pasted,
                                   uint64_t old_cells, uint64_t pasted_cells) {
    uint64_t added = mode == PASTE_OR ? pasted : mode == PASTE_XOR ? pasted & ~old_cells : 0;
    return (old & ~pasted_cells) | added;
}

/* Pastes `count` words of each plane. */
void paste_words(uint64_t *restrict to, size_t to_stride, const uint64_t *restrict from,
                 size_t from_stride, size_t count, int planes, PasteMode mode);

/* The tiled engine as a dense one, with every tile of a finite grid, so that dead cells may come
 * alive; and what that would take of the budget. */
Status tiles_new_covering(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);
double tiles_covering_bytes(const Stepper *stepper, const Grid *grid);
