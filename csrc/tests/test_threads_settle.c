/* Settlers that share a stepper, and are interrupted from another thread. */
#include "tests/support.h"
#include <pthread.h>
#include <time.h>

static void *settle_until_interrupted(void *settler) {
    Status status = STATUS_OK;
    for (uint64_t seed = 0; !status; seed++) {
        Tree *soup = tree_from_soup(16, 16, 1 << 15, seed);
        settler_begin(settler, 1, PLENTY, 0);
        CHECK(!settler_load(settler, soup));
        status = settler_run(settler, (SettleLimits){10000, 10000, true, 0, false});
        tree_free(soup);
    }
    CHECK(status == STATUS_PAUSED);
    return NULL;
}

int main(void) {
    enum { THREADS = 3 };
    Stepper *stepper = life_stepper();
    Settler *settlers[THREADS];
    pthread_t threads[THREADS];
    for (int at = 0; at < THREADS; at++) {
        settlers[at] = settler_new(stepper, (int8_t[]){1, 0, 0, 1}, 1);
        CHECK(!pthread_create(&threads[at], NULL, settle_until_interrupted, settlers[at]));
    }
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    for (int at = 0; at < THREADS; at++) {
        settler_interrupt(settlers[at]);
        pthread_join(threads[at], NULL);
        settler_free(settlers[at]);
    }
    stepper_free(stepper);
    puts("settlers on threads: ok");
    return 0;
}
