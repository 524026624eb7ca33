/* Threads that add the same branches at once agree on one number for each, while tables grow. */
#include "hashlife/quad_index.h"
#include "tests/support.h"

enum { THREADS = 4, QUADS = 20000, PER_JOB = 200 };

typedef struct {
    QuadIndex index;
    Claim claims[THREADS];
    int first;
    Node numbers[THREADS][QUADS];
} Work;

/* Most have one of a few youngest children, so that a few tables double many times. */
static Quad nth_quad(uint32_t n) {
    return (Quad){{n % 199, n / 199, n % 3 ? 1000 + n % 2 * GROUP_SIZE : 2000 + n, 0}};
}

static void add_quads(void *context, size_t thread, int worker) {
    (void)worker;
    Work *work = context;
    Claim *claim = &work->claims[thread];
    for (int at = 0; at < PER_JOB; at++) {
        int n = work->first + (thread % 2 ? at : PER_JOB - 1 - at);
        Quad quad = nth_quad(n);
        Node unused = pool_next_claimed(work->index.pool, claim);
        work->numbers[thread][n] = quad_index_intern(&work->index, index_view(&work->index), true,
                                                     &quad, quad_hash(quad), unused);
        claim->next += work->numbers[thread][n] == unused;
    }
}

static void check_numbers(Work *work) {
    uint32_t count = work->index.pool->count;
    for (int n = 0; n < QUADS; n++) {
        Quad quad = nth_quad(n);
        Node node = quad_index_add(&work->index, quad);
        CHECK(quads_equal(&index_view(&work->index).records[node].quad, &quad));
        for (int thread = 0; thread < THREADS; thread++)
            CHECK(work->numbers[thread][n] == node);
    }
    CHECK(work->index.pool->count == count);
}

int main(void) {
    static Work work;
    Pool pool;
    Team team;
    CHECK(pool_init(&pool, sizeof(Quad), sizeof(Branch)));
    quad_index_init(&work.index, &pool);
    team_init(&team, THREADS, 0);
    team_recruit(&team, THREADS);
    for (; work.first < QUADS; work.first += PER_JOB) {
        CHECK(pool_reserve(&pool, THREADS * (PER_JOB + RECORDS_PER_CLAIM), NULL));
        CHECK(quad_index_reserve(&work.index, THREADS));
        team_run(&team, (Job){add_quads, &work, .count = THREADS});
        for (int thread = 0; thread < THREADS; thread++)
            pool_release(&pool, &work.claims[thread]);
    }
    team_dismiss(&team);
    CHECK(!pool.failed);
    check_numbers(&work);
    quad_index_clear(&work.index); /* the records are indexed again, but not the gaps among them */
    check_numbers(&work);
    quad_index_free(&work.index), pool_free(&pool);
    puts("index threads: ok");
    return 0;
}
