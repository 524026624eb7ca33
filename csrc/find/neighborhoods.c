/* Which arrangements of 3x3 cells a tree holds. */
#include "find/overlaps.h"

typedef struct {
    int planes;
    uint64_t *seen;
} Neighborhoods;

static bool note_blocks(void *context, const Overlap *overlap, uint64_t marks[BLOCK_SIDE]) {
    (void)marks;
    const Neighborhoods *found = context;
    for (int y = 0; y < BLOCK_SIDE; y++) {
        uint64_t cells[9], centres = 0;
        for (int at = 0; at < 9; at++)
            centres |= cells[at] = overlap_row(overlap, 0, at % 3, y + at / 3);
        for (int plane = 1; plane < found->planes; plane++)
            centres &= ~overlap_row(overlap, plane, 1, y + 1);
        for (; centres; centres &= centres - 1) {
            int x = __builtin_ctzll(centres), block = 0;
            for (int at = 0; at < 9; at++)
                block |= (cells[at] >> x & 1) << at;
            found->seen[block / 64] |= (uint64_t)1 << block % 64;
        }
    }
    return false;
}

Status tree_neighborhoods(const Tree *tree, uint64_t seen[8]) {
    Tree *no_marks = mark_overlaps(tree, note_blocks, &(Neighborhoods){tree->planes, seen});
    Status status = no_marks ? STATUS_OK : STATUS_NO_MEMORY;
    tree_free(no_marks);
    return status;
}
