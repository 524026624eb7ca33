/* What the dense and tiled engines have in common.
 *
 * An engine's `step` adds from 1 to `most` to the generation, or pauses part of the way through.
 * Its `paste` takes one strip: blocks at one y, left to right, on the grid and within its planes.
 */
#pragma once
#include "base/team.h"
#include "kernel/stepper.h"

#define FLAT_LIMIT ((int64_t)1 << 61) /* no cell is this far from the origin */
#define EVERYWHERE ((Box){-FLAT_LIMIT, -FLAT_LIMIT, 2 * FLAT_LIMIT, 2 * FLAT_LIMIT})

/* One plane's word after a paste. The last two mark the cells that are not dead, in any plane. */
static inline uint64_t pasted_word(PasteMode mode, uint64_t old, uint64_t pasted,
                                   uint64_t old_cells, uint64_t pasted_cells) {
    uint64_t added = mode == PASTE_OR ? pasted : mode == PASTE_XOR ? pasted & ~old_cells : 0;
    return (old & ~pasted_cells) | added;
}

/* Pastes `count` words of each plane. */
void paste_words(uint64_t *restrict to, size_t to_stride, const uint64_t *restrict from,
                 size_t from_stride, size_t count, int planes, PasteMode mode);
