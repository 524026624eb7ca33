/* Makes each allocation fail in turn. Every call must report it, leak nothing (LeakSanitizer
 * watches), and leave its world so whole that trying again gives the right result.
 * The Makefile links each test_failures*.c with --wrap for malloc, calloc and realloc. */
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
/* For HashLife, which gets past a failure by collecting, and then has nothing to report. */
#define RETRY_OR_RECOVER(call)                                                                     \
    do {                                                                                           \
        bool to_come = allocations < doomed;                                                       \
        RETRY(call);                                                                               \
        reports = to_come && allocations >= doomed ? 1 : reports;                                  \
    } while (0)
#define REMAKE(pointer, call) RETRY(((pointer) = (call)) ? STATUS_OK : STATUS_NO_MEMORY)

static inline uint64_t digest(const Tree *tree) {
    uint64_t fingerprint, population[3];
    RETRY(tree_fingerprint(tree, &fingerprint));
    RETRY(tree_measure(tree, CELL_COUNT, population));
    return fingerprint + population[0];
}

/* `use` returns a digest of its results. */
static inline void fail_each_allocation(const char *name, uint64_t (*use)(void)) {
    allocations = doomed = 0;
    uint64_t expected = use();
    for (long count = allocations; doomed < count;) {
        allocations = reports = 0, doomed++;
        CHECK(use() == expected);
        CHECK(reports == 1);
    }
    printf("%s: ok, %ld allocations failed in turn\n", name, doomed);
}
