/* Threads that share numbered items of work. A team lives within one call from Python, so no
 * thread outlasts a step or meets a fork. */
#pragma once
#include "base/system.h"
#include <stdatomic.h>

enum { MAX_THREADS = 64 };

/* `worker` is below the number of threads, and no two calls at once share it. */
typedef void (*Task)(void *context, size_t item, int worker);

typedef struct {
    Task task;
    void *context;
    size_t first, count;
    bool pauses; /* after the deadline, no item but the first is begun */
} Job;

/* A run of items. Each worker starts on its own, which keeps data in one core's cache from job to
 * job, and then helps with the others. */
typedef struct {
    _Alignas(128) atomic_size_t next;
    size_t end;
} Share;

typedef struct {
    int most_threads;
    double deadline; /* of the call */
    Thread helpers[MAX_THREADS];
    int helper_count;
    Job job;
    Share shares[MAX_THREADS];
    int share_count;
    atomic_int workers_named, working;
    atomic_uint open_job; /* 0 between jobs */
    unsigned jobs_begun;
    atomic_bool dismissed;
} Team;

/* A lock for work so short that waiting for it costs less than a sleep would. */
void spin_lock(atomic_bool *locked);
void spin_unlock(atomic_bool *locked);

void team_init(Team *team, int most_threads, double seconds);
static inline bool team_is_late(const Team *team) { return seconds_now() > team->deadline; }
/* Starts helpers until there are `threads` in all. Any that cannot start are done without. */
void team_recruit(Team *team, int threads);
/* Starts as many as this much work, in cell steps of Life or their like, pays for. */
void team_recruit_for(Team *team, double work_now, double work_ahead);
/* Returns the first item that was not done, which is `count` unless the deadline passed. */
size_t team_run(Team *team, Job job);
/* It may recruit again afterwards. */
void team_dismiss(Team *team);
