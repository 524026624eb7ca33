/* Squares: small two-state patterns as plain rows, on which a call costs next to nothing. */
#include "kernel/stepper.h"
#include "tree/tree.h"

enum { MOST_AT_ONCE = LEAF_SIDE / 2 }; /* generations */

Tree *square_to_tree(const uint8_t *cells, int height) {
    uint64_t rows[BLOCK_SIDE] = {0};
    memcpy(rows, cells, height * sizeof *rows);
    Tree *tree = tree_new(1);
    return tree ? tree_finish(tree, tree_add_block(tree, rows), BLOCK_LEVEL) : NULL;
}

void square_from_tree(const Tree *tree, uint64_t *rows) {
    uint64_t planes[MAX_PLANES * BLOCK_SIDE];
    tree_read_block(tree, tree->root, planes);
    memcpy(rows, planes, BLOCK_SIDE * sizeof *rows);
}

/* A leaf's result is half a leaf in from its neighbours' corner, so the cells go in that far. */
void square_step(const Stepper *stepper, const uint8_t *cells, int width, int height,
                 int generations, uint64_t *rows) {
    enum { LEAVES = BLOCK_SIDE / LEAF_SIDE };
    LeafRow leaves[LEAVES][BLOCK_SIDE] = {0}, middle[LEAF_SIDE];
    int inset = MOST_AT_ONCE + generations;
    for (int y = 0; y < height; y++)
        for (int column = 0; column < LEAVES; column++)
            leaves[column][inset + y] = load_word(cells + 8 * y) << inset >> LEAF_SIDE * column;
    memset(rows, 0, BLOCK_SIDE * sizeof *rows);
    for (int y = 0; y < height + 2 * generations; y += LEAF_SIDE)
        for (int x = 0; x < width + 2 * generations; x += LEAF_SIDE) {
            const LeafRow *west = &leaves[x / LEAF_SIDE][y], *east = &leaves[x / LEAF_SIDE + 1][y];
            const LeafRow *around[4] = {west, east, west + LEAF_SIDE, east + LEAF_SIDE};
            stepper->run.leaves(stepper, around, generations, middle);
            for (int row = 0; row < LEAF_SIDE; row++)
                rows[y + row] |= (uint64_t)middle[row] << x;
        }
}

/* Whether, at the first cell in reading order at which they differ, `one` has the live cell. */
static bool is_earlier(const uint64_t *one, const uint64_t *other, int height) {
    for (int y = 0; y < height; y++)
        if (one[y] != other[y])
            return one[y] >> __builtin_ctzll(one[y] ^ other[y]) & 1;
    return false;
}

void square_canonical(const uint8_t *cells, int width, int height, uint64_t *rows) {
    int longer = MAX(width, height), shorter = MIN(width, height);
    memset(rows, 0, BLOCK_SIDE * sizeof *rows);
    for (int way = height > width ? 4 : 0; way < (width > height ? 4 : 8); way++) {
        uint64_t turned[BLOCK_SIDE] = {0};
        for (int y = 0; y < height; y++)
            for (uint64_t row = load_word(cells + 8 * y); row; row &= row - 1) {
                int x = __builtin_ctzll(row), across = way & 4 ? y : x, down = way & 4 ? x : y;
                turned[way & 2 ? shorter - 1 - down : down] |=
                    (uint64_t)1 << (way & 1 ? longer - 1 - across : across);
            }
        if (is_earlier(turned, rows, shorter))
            memcpy(rows, turned, sizeof turned);
    }
}
