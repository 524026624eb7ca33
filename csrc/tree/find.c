/* Looking through a tree's cells, at 64 places at a time: for a small pattern, or for which 3x3
 * arrangements it holds. Each block is visited with the three to its right and below, so that
 * anything up to a block across is seen whole, and each distinct four are visited once. */
#include "tree/tree.h"

typedef struct {
    uint64_t blocks[4][MAX_PLANES * BLOCK_SIDE];
} Overlap;

/* The 64 cells from (x, y) rightward in one plane, for an x below 64 and a y below 128. */
static inline uint64_t overlap_row(const Overlap *overlap, int plane, int x, int y) {
    int west = y / BLOCK_SIDE * 2, row = plane * BLOCK_SIDE + y % BLOCK_SIDE;
    return overlap->blocks[west][row] >> x | overlap->blocks[west + 1][row] << 1 << (63 - x);
}

/* It may mark cells of the top-left block in `marks`, which start clear, and says if it did. */
typedef bool (*OverlapVisitor)(void *context, const Overlap *overlap, uint64_t marks[BLOCK_SIDE]);

typedef struct {
    Quad quad;
    Node marks;
} Seen;

typedef struct {
    const Tree *source;
    Tree *marks;
    OverlapVisitor visit;
    void *context;
    Pool seen;
    Overlap overlap;
} Walk;

NEVER_INLINE Node mark_block(Walk *walk, Quad quad) {
    uint64_t marks[BLOCK_SIDE] = {0};
    for (int q = 0; q < 4; q++)
        tree_read_block(walk->source, quad.child[q], walk->overlap.blocks[q]);
    bool marked = walk->visit(walk->context, &walk->overlap, marks);
    return marked ? tree_add_block(walk->marks, marks) : 0;
}

static Node mark_top_left(Walk *walk, Quad quad, int level);

/* Marks the four top-left nodes of nine, which are of `level`. */
static Node mark_four(Walk *walk, Node nine[3][3], int level) {
    Quad marks;
    for (int q = 0; q < 4; q++) {
        const Node *upper = &nine[q / 2][q % 2], *lower = &nine[q / 2 + 1][q % 2];
        marks.child[q] =
            mark_top_left(walk, (Quad){{upper[0], upper[1], lower[0], lower[1]}}, level);
    }
    return tree_add_branch(walk->marks, marks);
}

static Node mark_top_left(Walk *walk, Quad quad, int level) {
    if (quad_is_empty(quad) || walk->seen.failed || tree_failed(walk->marks))
        return 0;
    uint32_t known = walk->seen.count, entry = pool_intern(&walk->seen, &quad);
    if (entry < known)
        return ((Seen *)pool_at(&walk->seen, entry))->marks;
    Node marks, nine[3][3];
    if (level == BLOCK_LEVEL) {
        marks = mark_block(walk, quad);
    } else {
        for (int at = 0; at < 9; at++)
            nine[at / 3][at % 3] = quad_grandchild(walk->source, quad, level, at % 3, at / 3);
        marks = mark_four(walk, nine, level - 1);
    }
    return ((Seen *)pool_at(&walk->seen, entry))->marks = marks;
}

/* The marks, as a tree a level above the source, which fills its bottom-right quarter. The planes
 * that the source lacks are clear. NULL on failure. */
static Tree *mark_overlaps(const Tree *source, OverlapVisitor visit, void *context) {
    Walk walk = {.source = source, .marks = tree_new(1), .visit = visit, .context = context};
    if (!walk.marks)
        return NULL;
    pool_init(&walk.seen, sizeof(Quad), sizeof(Seen));
    Node root = mark_four(&walk, (Node[3][3]){[1][1] = source->root}, source->level);
    walk.marks->branches.failed |= walk.seen.failed;
    pool_free(&walk.seen);
    return tree_finish(walk.marks, root, source->level + 1);
}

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
        int state = block_state(part, x, y);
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
