#include "base/team.h"
#include "base/bits.h"

enum { SPINS_BEFORE_YIELD = 200000 }; /* about 100 microseconds */

/* Jobs follow each other within microseconds, which is less than a sleep would cost. On a busy
 * machine a yield gives up milliseconds, so it comes only after longer than most items take. */
static void wait_a_little(unsigned *spins) {
    if (++*spins > SPINS_BEFORE_YIELD)
        yield_processor();
}

void spin_lock(atomic_bool *locked) {
    for (unsigned spins = 0; atomic_exchange_explicit(locked, true, memory_order_acquire);)
        while (atomic_load_explicit(locked, memory_order_relaxed))
            wait_a_little(&spins);
}

void spin_unlock(atomic_bool *locked) {
    atomic_store_explicit(locked, false, memory_order_release);
}

static void take_items(Team *team, int worker) {
    const Job *job = &team->job;
    for (int turn = 0; turn < team->share_count; turn++) {
        Share *share = &team->shares[(worker + turn) % team->share_count];
        for (size_t item; share->next < share->end && (item = share->next++) < share->end;) {
            job->task(job->context, item, worker);
            if (job->pauses && item + 1 < job->count && team_is_late(team))
                return;
        }
    }
}

static void help(void *context) {
    Team *team = context;
    int worker = ++team->workers_named;
    for (unsigned last_job = 0, spins = 0; !team->dismissed; wait_a_little(&spins)) {
        unsigned job = team->open_job;
        if (!job || job == last_job)
            continue;
        team->working++;
        if (team->open_job == job) /* else the leader has moved on without us */
            take_items(team, worker);
        team->working--;
        last_job = job, spins = 0;
    }
}

void team_init(Team *team, int most_threads, double seconds) {
    team->most_threads = MIN(most_threads, MAX_THREADS), team->deadline = seconds_now() + seconds;
    team->helper_count = team->jobs_begun = 0;
    atomic_init(&team->workers_named, 0);
    atomic_init(&team->working, 0);
    atomic_init(&team->open_job, 0);
    atomic_init(&team->dismissed, false);
}

void team_recruit(Team *team, int threads) {
    while (team->helper_count + 1 < MIN(threads, team->most_threads)) {
        Thread *helper = &team->helpers[team->helper_count];
        *helper = (Thread){.run = help, .context = team};
        if (!thread_start(helper))
            return;
        team->helper_count++;
    }
}

void team_recruit_for(Team *team, double work_now, double work_ahead) {
    /* A thread takes about 2^21 cell steps to start, and a meeting about 2^16. */
    double useful = MIN(work_now / (1 << 19), work_ahead / (1 << 23));
    team_recruit(team, MIN(useful, MAX_THREADS));
}

size_t team_run(Team *team, Job job) {
    bool shared = team->helper_count && job.count - job.first > 1;
    team->job = job;
    /* A job that may stop early must go in order. */
    size_t shares = team->share_count = shared && !job.pauses ? team->helper_count + 1 : 1;
    for (size_t at = 0, start = job.first; at < shares; start = team->shares[at++].end) {
        atomic_store_explicit(&team->shares[at].next, start, memory_order_relaxed);
        team->shares[at].end = job.first + (job.count - job.first) * (at + 1) / shares;
    }
    if (shared)
        team->open_job = ++team->jobs_begun;
    take_items(team, 0);
    if (shared) {
        team->open_job = 0;
        for (unsigned spins = 0; team->working;)
            wait_a_little(&spins);
    }
    size_t reached = team->shares[shares - 1].next;
    return reached < job.count ? reached : job.count;
}

void team_dismiss(Team *team) {
    team->dismissed = true;
    while (team->helper_count)
        thread_join(&team->helpers[--team->helper_count]);
    team->workers_named = 0;
    team->dismissed = false;
}
