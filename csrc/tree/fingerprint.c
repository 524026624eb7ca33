/* Fingerprints of blocks and trees; api/tree.h has the formula. */
#include "tree/tree.h"

enum { PRIME_GAP = 59 };
const uint64_t FINGERPRINT_PRIME = -(uint64_t)PRIME_GAP, FINGERPRINT_ROW_BASE = 0x9e3779b97f4a7c15u;
static const uint64_t PLANE_BASE = 0xc2b2ae3d27d4eb4fu;

static inline uint64_t reduce(unsigned __int128 value) {
    value = (value >> 64) * PRIME_GAP + (uint64_t)value;
    value = (value >> 64) * PRIME_GAP + (uint64_t)value;
    return value >= FINGERPRINT_PRIME ? value - FINGERPRINT_PRIME : value;
}

static inline uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) {
    return reduce((unsigned __int128)a * b + c);
}

uint64_t fingerprint_add(uint64_t a, uint64_t b) { return multiply_add(a, 1, b); }

/* base^exponent, given the base's inverse for negative exponents. */
static uint64_t power(uint64_t base, uint64_t inverse, int64_t exponent) {
    uint64_t result = 1, square = exponent < 0 ? inverse : base;
    for (uint64_t left = exponent < 0 ? -exponent : exponent; left; left /= 2) {
        if (left & 1)
            result = multiply_add(result, square, 0);
        square = multiply_add(square, square, 0);
    }
    return result;
}

uint64_t block_fingerprint(const Block *block) {
    const uint64_t half = FINGERPRINT_PRIME / 2 + 1, row_base_inverse = 0x1b31fd932dd6dc65u;
    uint64_t sum = 0;
    for (int plane = block->planes - 1; plane >= 0; plane--) {
        uint64_t rows = 0;
        for (int y = block->height - 1; y >= 0; y--)
            rows = multiply_add(rows, FINGERPRINT_ROW_BASE,
                                block->rows[plane * block->plane_stride + y]);
        sum = multiply_add(sum, PLANE_BASE, rows);
    }
    if (!sum)
        return 0;
    sum = multiply_add(sum, power(2, half, block->x), 0);
    return multiply_add(sum, power(FINGERPRINT_ROW_BASE, row_base_inverse, block->y), 0);
}

typedef struct {
    uint64_t right, down; /* the factors for a move by one node of a level */
} Move;

NEVER_INLINE uint64_t node_at_origin(const Tree *tree, Node node) {
    uint64_t rows[MAX_PLANES * BLOCK_SIDE];
    tree_read_block(tree, node, rows);
    return block_fingerprint(&(Block){0, 0, BLOCK_SIDE, tree->planes, rows, BLOCK_SIDE});
}

static uint64_t node_fingerprint(const Tree *tree, Pool *memo, const Move *moves, Node node,
                                 int level) {
    uint64_t sum = 0;
    if (!node || memo->failed || memo_get(memo, node, &sum))
        return sum;
    if (level == BLOCK_LEVEL)
        return memo_put(memo, node, node_at_origin(tree, node));
    uint64_t parts[4];
    for (int q = 0; q < 4; q++)
        parts[q] = node_fingerprint(tree, memo, moves, tree_quad(tree, node).child[q], level - 1);
    Move move = moves[level - 1];
    uint64_t north = multiply_add(parts[NE], move.right, parts[NW]);
    uint64_t south = multiply_add(parts[SE], move.right, parts[SW]);
    return memo_put(memo, node, multiply_add(south, move.down, north));
}

Status tree_fingerprint(const Tree *tree, uint64_t *fingerprint) {
    Move *moves = malloc(tree->level * sizeof *moves);
    if (!moves)
        return STATUS_NO_MEMORY;
    moves[0] = (Move){2, FINGERPRINT_ROW_BASE};
    for (int level = 1; level < tree->level; level++) {
        Move half = moves[level - 1];
        moves[level] =
            (Move){multiply_add(half.right, half.right, 0), multiply_add(half.down, half.down, 0)};
    }
    Pool memo;
    memo_init(&memo);
    *fingerprint = node_fingerprint(tree, &memo, moves, tree->root, tree->level);
    pool_free(&memo);
    free(moves);
    return memo.failed ? STATUS_NO_MEMORY : STATUS_OK;
}
