/* Finding a small pattern in a tree, at 64 places at a time. */
#include "find/overlaps.h"

typedef struct {
    uint8_t x, y;
    uint16_t code;
} WantedCell;

typedef struct {
    int planes, count;
    WantedCell cells[BLOCK_SIDE * BLOCK_SIDE];
} Wanted;

static void want(Wanted *wanted, const Block *part, int y, uint64_t columns) {
    for (; columns; columns &= columns - 1) {
        int x = __builtin_ctzll(columns);
        int state = planes_state(part->rows + y, part->plane_stride, part->planes, x);
        wanted->cells[wanted->count++] = (WantedCell){x, y, state_to_code(state)};
    }
}

ALWAYS_INLINE bool mark_in_planes(const Wanted *wanted, const Overlap *overlap, uint64_t *marks,
                                  int planes) {
    uint64_t any = 0;
    for (int y = 0; y < BLOCK_SIDE; y++) {
        uint64_t places = ~(uint64_t)0;
        for (const WantedCell *cell = wanted->cells; places && cell < wanted->cells + wanted->count;
             cell++)
            for (int plane = 0; plane < planes; plane++)
                places &= overlap_row(overlap, plane, cell->x, y + cell->y) ^
                          ((uint64_t)(cell->code >> plane & 1) - 1);
        any |= marks[y] = places;
    }
    return any;
}

static bool mark_matches(void *context, const Overlap *overlap, uint64_t marks[BLOCK_SIDE]) {
    const Wanted *wanted = context;
    return wanted->planes == 1 ? mark_in_planes(wanted, overlap, marks, 1)
                               : mark_in_planes(wanted, overlap, marks, wanted->planes);
}

Tree *tree_find(const Tree *whole, const Tree *part, const Tree *mask) {
    uint64_t part_rows[MAX_PLANES * BLOCK_SIDE], mask_rows[MAX_PLANES * BLOCK_SIDE];
    tree_read_block(part, part->root, part_rows);
    tree_read_block(mask, mask->root, mask_rows);
    Block cells = {0, 0, BLOCK_SIDE, part->planes, part_rows, BLOCK_SIDE};
    Block masked = {0, 0, BLOCK_SIDE, mask->planes, mask_rows, BLOCK_SIDE};

    /* Live cells come first, since they rule out the most places. */
    Wanted wanted;
    wanted.planes = MAX(whole->planes, part->planes), wanted.count = 0;
    for (int y = 0; y < BLOCK_SIDE; y++)
        want(&wanted, &cells, y, block_occupied(&cells, y));
    for (int y = 0; y < BLOCK_SIDE; y++)
        want(&wanted, &cells, y, block_occupied(&masked, y) & ~block_occupied(&cells, y));
    return mark_overlaps(whole, mark_matches, &wanted);
}
