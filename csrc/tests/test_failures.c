/* Makes each allocation fail in turn. Every call must report it, leak nothing (LeakSanitizer
 * watches), and leave its world so whole that trying again gives the right result.
 * Link with --wrap for malloc, calloc and realloc. */
#include "tests/support.h"

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

static long allocations, doomed, reports;

static bool fails(void) { return ++allocations == doomed; }

void *__wrap_malloc(size_t size) { return fails() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : __real_calloc(count, size);
}
void *__wrap_realloc(void *memory, size_t size) {
    return fails() ? NULL : __real_realloc(memory, size);
}

/* Only one allocation fails, so a second try must succeed. */
#define RETRY(call)                                                                                \
    do {                                                                                           \
        Status first_try = (call);                                                                 \
        reports += first_try == STATUS_NO_MEMORY;                                                  \
        CHECK(first_try == STATUS_OK || (first_try == STATUS_NO_MEMORY && (call) == STATUS_OK));   \
    } while (0)
#define REMAKE(pointer, call) RETRY(((pointer) = (call)) ? STATUS_OK : STATUS_NO_MEMORY)

static uint64_t digest(const Tree *tree) {
    uint64_t fingerprint, population[3];
    RETRY(tree_fingerprint(tree, &fingerprint));
    RETRY(tree_population(tree, population));
    return fingerprint + population[0];
}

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
    int highest;
    RETRY(tree_list_cells(trees[6], listed));
    RETRY(left_edge(trees[6], edge));
    RETRY(tree_highest_state(trees[6], &highest));
    memset(pixels, 0, sizeof pixels);
    RETRY(tree_raster(trees[6], BIG(5), BIG(9), (Raster){pixels, 64, 64, 6}));
    uint64_t result = digest(trees[6]) + listed[30] + load_word(edge) + highest +
                      pool_hash(pixels, sizeof pixels);
    for (int at = 0; at < 7; at++)
        tree_free(trees[at]);
    return result;
}

static Status new_loaded(const Stepper *stepper, const Tree *tree, bool tiled, Flat **flat) {
    Status status = tiled ? tiles_new(stepper, &(Grid){0}, PLENTY, flat)
                          : dense_new(stepper, &(Grid){140, 130, .wraps = true}, PLENTY, flat);
    if (!status && (status = flat_load(*flat, tree, 0, 0)))
        flat_free(*flat);
    return status;
}

static uint64_t use_flat(bool wide, bool tiled) {
    Stepper *stepper;
    Tree *start, *end;
    Flat *flat;
    int64_t origin[2];
    REMAKE(stepper, wide ? wide_stepper() : life_stepper());
    REMAKE(start, tree_from_soup(130, 100, 1 << 15, 3));
    RETRY(new_loaded(stepper, start, tiled, &flat));
    for (int at = 0; at < 4; at++)
        RETRY(flat_set_state(flat, tiled ? -500 * at : at, 9, 1));
    RETRY(step_fully(flat, wide ? 4 : 500, 1));
    REMAKE(end, flat_to_tree(flat, origin));
    uint64_t result = digest(end);
    Clusters clusters = {0};
    Status status = ash_cluster(flat, 3, &clusters);
    CHECK(status == STATUS_NO_MEMORY || (status == STATUS_OK && clusters.count));
    reports += status == STATUS_NO_MEMORY;
    ash_free_clusters(&clusters);
    tree_free(start), tree_free(end), flat_free(flat), stepper_free(stepper);
    return result;
}

static uint64_t use_dense(void) { return use_flat(false, false) + use_flat(true, false); }
static uint64_t use_tiles(void) { return use_flat(false, true) + use_flat(true, true); }

static uint64_t use_hashlife(void) {
    Stepper *stepper;
    Tree *start;
    HashLife *life;
    REMAKE(stepper, life_stepper());
    REMAKE(start, tree_from_soup(60, 60, 1 << 15, 5));
    RETRY(hashlife_new(stepper, start, 150000, &life)); /* small enough to need collecting */
    RETRY(hashlife_grow(life));
    RETRY(hashlife_set_state(life, BIG(3), BIG(4), 1));
    RETRY(hash_fully(life, 1000, 1));
    CHECK(hashlife_steps(life) == 1);
    uint64_t population;
    RETRY(tree_population(hashlife_tree(life), &population));
    hashlife_free(life), tree_free(start), stepper_free(stepper);
    return population;
}

int main(void) {
    uint64_t (*const uses[])(void) = {use_trees, use_dense, use_tiles, use_hashlife};
    long tried = 0;
    for (size_t use = 0; use < sizeof uses / sizeof *uses; use++) {
        allocations = doomed = 0;
        uint64_t expected = uses[use]();
        for (long count = allocations; doomed < count; tried++) {
            allocations = reports = 0, doomed++;
            CHECK(uses[use]() == expected);
            CHECK(reports == 1);
        }
    }
    printf("failures: ok, %ld allocations failed in turn\n", tried);
    return 0;
}
