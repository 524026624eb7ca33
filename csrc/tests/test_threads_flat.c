/* Worlds in several threads, each with a team of its own, sharing one tree and one rule. */
#include "tests/support.h"
#include <pthread.h>

enum { SIDE = 1100 };

typedef struct {
    const Stepper *stepper;
    const Tree *tree;
    bool tiled, endless;
    int threads, generations;
    uint64_t fingerprint;
} Work;

static void *step_world(void *context) {
    Work *work = context;
    Flat *flat;
    Grid grid = work->endless ? (Grid){0} : (Grid){SIDE, SIDE, .wraps = true};
    CHECK(!(work->tiled ? tiles_new : dense_new)(work->stepper, &grid, PLENTY, &flat));
    CHECK(!flat_paste_tree(flat, work->tree, 0, 0, PASTE_OR) &&
          !step_fully(flat, work->generations, work->threads));
    work->fingerprint = flat_fingerprint(flat, true);
    flat_free(flat);
    return NULL;
}

int main(void) {
    Tree *tree = tree_from_soup(SIDE, SIDE, 1 << 15, 1);
    Stepper *steppers[] = {life_stepper(), wide_stepper()};
    for (int wide = 0; wide < 2; wide++) {
        /* On a torus, then on the plane; the first of each has one thread. */
        Work works[] = {{.threads = 1},
                        {.threads = 4},
                        {.threads = 4, .tiled = true},
                        {.threads = 1, .tiled = true, .endless = true},
                        {.threads = 4, .tiled = true, .endless = true}};
        pthread_t threads[5];
        for (int at = 0; at < 5; at++) {
            works[at].stepper = steppers[wide], works[at].tree = tree;
            works[at].generations = wide ? 2 : 39;
            CHECK(!pthread_create(&threads[at], NULL, step_world, &works[at]));
        }
        for (int at = 0; at < 5; at++)
            CHECK(!pthread_join(threads[at], NULL) &&
                  works[at].fingerprint == works[at < 3 ? 0 : 3].fingerprint);
        stepper_free(steppers[wide]);
    }
    tree_free(tree);
    puts("flat threads: ok");
    return 0;
}
