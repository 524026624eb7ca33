#include "find/overlaps.h"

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

Tree *mark_overlaps(const Tree *source, OverlapVisitor visit, void *context) {
    Walk walk = {.source = source, .marks = tree_new(1), .visit = visit, .context = context};
    if (!walk.marks)
        return NULL;
    pool_init(&walk.seen, sizeof(Quad), sizeof(Seen));
    Node root = mark_four(&walk, (Node[3][3]){[1][1] = source->root}, source->level);
    walk.marks->branches.failed |= walk.seen.failed;
    pool_free(&walk.seen);
    return tree_finish(walk.marks, root, source->level + 1);
}
