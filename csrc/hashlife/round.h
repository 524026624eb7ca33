/* The rounds of work that one worker has under way. round.c says why they overlap. */
#ifndef PYLIFE_ROUND_H
#define PYLIFE_ROUND_H
#include "hashlife/tasks.h"

enum { MOST_LOOKUPS = (5 + 2 * 4 + 2) * BATCH + 1 };

/* A branch to be found or made. */
typedef struct {
    Quad quad;
    uint64_t hash;
    const Bucket *home;
    Node node;   /* the likeliest */
    Place place; /* for its result; or, for a task that is closing, that task's number */
} Lookup;

/* A branch whose result was not known. */
typedef struct {
    Node node;
    Place place;
} Miss;

typedef struct {
    LeafRow rows[MAX_PLANES * LEAF_SIDE];
    uint64_t hash;
} NewLeaf;

typedef struct {
    uint32_t tasks[2 * BATCH], count;
} Taken;

typedef struct {
    int size; /* in tasks; 0 once it has ended */
    Taken fresh, halfway, squares;
    Lookup *joins, *lookups_end; /* the lookups from `joins` on are those of closing tasks */
    Miss *misses_end;
    Lookup lookups[MOST_LOOKUPS];
    Miss misses[MOST_LOOKUPS + 4 * BATCH];
    NewLeaf leaves[2 * BATCH];
} Round;

typedef struct {
    unsigned turn;
    Round rounds[ROUNDS];
} Pipeline;

static inline void pipeline_init(Pipeline *pipeline) {
    pipeline->turn = 0;
    for (int at = 0; at < ROUNDS; at++)
        pipeline->rounds[at].size = pipeline->rounds[at].fresh.count = 0;
}

/* Takes each round a turn further, and begins another unless `draining`. Returns how many tasks
 * were under way. Tasks may be moved or collected only after that has been 0. */
int run_turn(Worker *worker, Pipeline *pipeline, bool draining);

#endif
