/* Wide batches: the way of tasks that seek a partial result, or whose nodes have two layers.
 *
 * Their lookups depend on each other in longer chains than round.c's pipeline has turns. So each
 * link of the chain is made for many tasks at once, which lets the cache misses overlap. */
#ifndef PYLIFE_WIDE_H
#define PYLIFE_WIDE_H
#include "hashlife/tasks.h"

enum { MOST_WANTED = 18 * WIDE_BATCH + 1 };

typedef struct {
    uint32_t tasks[WIDE_BATCH], count;
} WideBatch;

/* Records of one pool to be found or made, and where to put their numbers. */
typedef struct {
    Quad quads[MOST_WANTED];
    Node *nodes[MOST_WANTED];
    int count;
} Wanted;

static inline void want(Wanted *wanted, Quad quad, Node *node) {
    *node = 0;
    wanted->quads[wanted->count] = quad, wanted->nodes[wanted->count] = node;
    wanted->count += !quad_is_empty(quad);
}

/* Wants the nine squares of an unmarked branch above SQUARE_LEVEL. */
void want_squares(const Tree *tree, Wanted *wanted, Node node, Node nine[9]);
/* Finds what is wanted of BRANCHES or PAIRS, and empties the list. */
void find_wanted(Worker *worker, int which, Wanted *wanted);
/* As ask_at, for any node. */
void ask(Worker *worker, Place place, Question question, Node node, int level);

/* streams.c: takes tasks at the stage STREAMING further. */
void run_stream_stage(Worker *worker, const WideBatch *batch, Wanted *wanted);

#endif
