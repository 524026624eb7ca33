/* Trees, with each allocation failed in turn. */
#include "tests/failures.h"

static Status left_edge(const Tree *tree, uint8_t coordinate[8]) {
    memset(coordinate, 0, 8);
    return tree_extreme(tree, false, false, coordinate);
}

static uint64_t use_trees(void) {
    Tree *trees[7];
    int64_t origin[2], cells[] = {-900, 5, 1, 70, 3000, 4, 2, 2, 1};
    REMAKE(trees[0], tree_from_soup(150, 200, 1 << 14, 7));
    REMAKE(trees[1], tree_from_cells(cells, 3, origin));
    REMAKE(trees[2], tree_window(trees[0], BIG(-37), BIG(-1001), tree_level(trees[1])));
    REMAKE(trees[3], tree_combine(trees[1], BIG(0), BIG(0), trees[2], BIG(3), BIG(-9),
                                  tree_level(trees[1]), COMBINE_OR));
    REMAKE(trees[4], tree_crop(trees[3], BIG(50), BIG(3), BIG(1500), BIG(3000)));
    REMAKE(trees[5], tree_orient(trees[4], true, true, false));
    static uint8_t packed[1 << 16], pixels[64 * 64];
    CHECK(tree_pack(trees[5], NULL) <= sizeof packed);
    RETRY(tree_unpack(packed, tree_pack(trees[5], packed), &trees[6]));

    static int64_t listed[3 * 150 * 200];
    uint8_t edge[8];
    uint64_t highest;
    RETRY(tree_list_cells(trees[6], listed));
    RETRY(left_edge(trees[6], edge));
    RETRY(tree_measure(trees[6], HIGHEST_STATE, &highest));
    memset(pixels, 0, sizeof pixels);
    RETRY(tree_raster(trees[6], BIG(5), BIG(9),
                      (Raster){.pixels = pixels, .width = 64, .height = 64, .zoom = 6}));
    uint64_t result = digest(trees[6]) + listed[30] + load_word(edge) + highest +
                      pool_hash(pixels, sizeof pixels);
    for (int at = 0; at < 7; at++)
        tree_free(trees[at]);
    return result;
}

int main(void) {
    fail_each_allocation("trees", use_trees);
    return 0;
}
