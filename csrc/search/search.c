/* Shares a box's branches among threads, and hands on their finds in the order of the branches.
 *
 * Threads walk in short rounds. Between rounds, the caller's thread splits walkers until there is
 * one for each thread, so nothing needs a lock. */
#include "base/team.h"
#include "search/walker.h"
#include "tree/soup.h"

enum { STRIDE = 256, ROUND = 256 * STRIDE }; /* in a walker's work: 10 microseconds, and 2 ms */
enum { FIRST_SLOTS = 1 << 12, MOST_SLOTS = 1 << 22 };
enum { HEADER = 3, MOST_WAITING_WORDS = 1 << 22 };

/* A stretch of the branches, and its finds that have not been taken. */
typedef struct Part {
    struct Part *next;
    Walker *walker; /* NULL once it has ended */
    int64_t *finds;
    size_t words, capacity;
    WalkResult result; /* WALK_FOUND while a find waits for memory */
} Part;

struct Search {
    Goal goal;
    int threads;
    uint64_t memory, recorded;
    DeadEnds dead_ends;
    Plan *plan;
    Part *parts, *running[MAX_THREADS];
    atomic_bool round_over;
    Implications implications;
};

Search *search_new(const Goal *goal, int threads, uint64_t memory) {
    Search *search = calloc(1, sizeof *search);
    _Atomic uint64_t *slots = calloc(FIRST_SLOTS, sizeof *slots);
    if (!search || !slots)
        return free(search), free(slots), NULL;
    search->goal = *goal, search->threads = MIN(threads, MAX_THREADS);
    search->memory = memory;
    search->dead_ends = (DeadEnds){slots, FIRST_SLOTS, 0};
    implications_fill(&search->implications, goal);
    return search;
}

static void drop_part(Part **link) {
    Part *part = *link;
    *link = part->next;
    free(part->walker), free(part->finds), free(part);
}

static void drop_box(Search *search) {
    while (search->parts)
        drop_part(&search->parts);
    free(search->plan);
    search->plan = NULL;
}

void search_free(Search *search) {
    drop_box(search);
    free(search->dead_ends.slots), free(search);
}

Status search_begin(Search *search, const Room *room) {
    drop_box(search);
    search->dead_ends.salt = scramble(search->dead_ends.salt + 1);
    if ((search->plan = plan_new(&search->goal, room)) &&
        (search->parts = calloc(1, sizeof(Part))) &&
        (search->parts->walker =
             walker_new(search->plan, &search->implications, &search->dead_ends)))
        return STATUS_OK;
    drop_box(search);
    return STATUS_NO_MEMORY;
}

/* Writes x, y and 1 for each live cell of a generation, and counts them. */
static int64_t list_cells(const Walker *walker, int generation, int64_t *cells) {
    const Room *room = &walker->plan->room;
    const int32_t *variable = walker->plan->cells + generation * room->width * room->height;
    int64_t *cell = cells;
    for (int y = 0; y < room->height; y++)
        for (int x = 0; x < room->width; x++)
            if (walker->values[*variable++] == ALIVE)
                *cell++ = room->x + x, *cell++ = room->y + y, *cell++ = 1;
    return (cell - cells) / 3;
}

/* Lowers `key` to the hash of these cells in one orientation, wherever they are. */
static void lower_key(uint64_t key[2], const int64_t *cells, int64_t count, Matrix by) {
    int64_t left = INT64_MAX, top = INT64_MAX;
    uint64_t sums[2] = {0};
    for (const int64_t *cell = cells; cell < cells + 3 * count; cell += 3) {
        left = MIN(left, by.xx * cell[0] + by.xy * cell[1]);
        top = MIN(top, by.yx * cell[0] + by.yy * cell[1]);
    }
    for (const int64_t *cell = cells; cell < cells + 3 * count; cell += 3) {
        int64_t x = by.xx * cell[0] + by.xy * cell[1], y = by.yx * cell[0] + by.yy * cell[1];
        uint64_t hash = scramble(((x - left + 1) << 32) + y - top);
        sums[0] += hash, sums[1] += scramble(hash);
    }
    if (memcmp(sums, key, sizeof sums) < 0)
        memcpy(key, sums, sizeof sums);
}

static bool keep_find(Part *part) {
    const Plan *plan = part->walker->plan;
    size_t needed = part->words + HEADER + 3 * plan->room.width * plan->room.height;
    if (needed > part->capacity) {
        int64_t *finds = realloc(part->finds, 2 * needed * sizeof *finds);
        if (!finds)
            return false;
        part->finds = finds, part->capacity = 2 * needed;
    }
    int64_t *find = part->finds + part->words, *cells = find + HEADER;
    find[0] = find[1] = -1;
    for (int generation = plan->goal.period; generation > 0;) {
        generation -= 1 + plan->goal.flashes;
        find[2] = list_cells(part->walker, generation, cells);
        for (int at = 0; at < plan->goal.symmetry_count; at++)
            lower_key((uint64_t *)find, cells, find[2], plan->goal.symmetries[at]);
    }
    part->words += find[2] ? HEADER + 3 * find[2] : 0;
    return true;
}

/* One part's round. It ends early when any part ends, so that no thread is idle for long. */
static void walk(void *context, size_t item, int worker) {
    Search *search = context;
    Part *part = search->running[item];
    Walker *walker = part->walker;
    uint64_t end = walker->work + ROUND;
    (void)worker;
    do {
        if (part->result != WALK_FOUND)
            part->result = walker_run(walker, walker->work + STRIDE);
        if (part->result == WALK_FOUND && keep_find(part))
            part->result = WALK_TIRED, walker->work += search->plan->variable_count;
        if (part->result != WALK_TIRED)
            search->round_over = true;
    } while (walker->work < end &&
             !atomic_load_explicit(&search->round_over, memory_order_relaxed));
}

/* Gives the largest open branch to a new part. Without one, or memory for it, a thread idles. */
static Part *split_a_part(Search *search, int running) {
    Part *largest = NULL, *part;
    int32_t least = INT32_MAX;
    for (int at = 0; at < running; at++) {
        int32_t depth = walker_first_open(search->running[at]->walker);
        if (depth && depth < least)
            largest = search->running[at], least = depth;
    }
    if (!largest || !(part = calloc(1, sizeof *part)))
        return NULL;
    if (!(part->walker = walker_split(largest->walker, least)))
        return free(part), NULL;
    part->next = largest->next;
    return largest->next = part;
}

/* Lists the parts for a round. While many finds wait for their turn, only the first goes on. */
static int choose_parts(Search *search) {
    int running = 0;
    size_t waiting = 0;
    for (Part *part = search->parts; part; part = part->next) {
        waiting += part == search->parts ? 0 : part->capacity;
        if (part->walker)
            search->running[running++] = part;
    }
    if (waiting > MOST_WAITING_WORDS)
        return 1;
    int threads = MIN((uint64_t)search->threads, search->memory / 2 / search->parts->walker->bytes);
    for (Part *part; running < threads && (part = split_a_part(search, running));)
        search->running[running++] = part;
    return running;
}

/* Forgets parts that have ended and have no finds. */
static Status tidy_parts(Search *search) {
    Status status = STATUS_OK;
    for (Part **link = &search->parts, *part; (part = *link);) {
        if (part->walker)
            search->recorded += part->walker->recorded, part->walker->recorded = 0;
        if (part->result == WALK_FOUND)
            status = STATUS_NO_MEMORY;
        if (part->result == WALK_ENDED)
            free(part->walker), part->walker = NULL;
        if (!part->walker && !part->words)
            drop_part(link);
        else
            link = &part->next;
    }
    return status;
}

/* The table grows with the search, since a small one stays in the processor's cache. */
static void grow_dead_ends(Search *search) {
    DeadEnds *old = &search->dead_ends;
    size_t count = 4 * old->count;
    if (search->recorded < old->count / 2 ||
        count > MIN(MOST_SLOTS, search->memory / 4 / sizeof *old->slots))
        return;
    search->recorded = 0;
    _Atomic uint64_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return;
    prefer_huge_pages(slots, count * sizeof *slots);
    for (size_t at = 0; at < old->count; at++) {
        uint64_t key = old->slots[at];
        if (key)
            atomic_store_explicit(&slots[scramble(key) & (count - 1)], key, memory_order_relaxed);
    }
    free(old->slots);
    old->slots = slots, old->count = count;
}

Status search_run(Search *search, double seconds) {
    Status status = STATUS_OK;
    tidy_parts(search);
    Team team;
    team_init(&team, search->threads, seconds);
    while (!status && search->parts && !search->parts->words) {
        int running = choose_parts(search);
        team_recruit(&team, running);
        search->round_over = false;
        team_run(&team, (Job){walk, search, 0, running, 0});
        grow_dead_ends(search);
        status = tidy_parts(search);
        if (team_is_late(&team))
            break;
    }
    team_dismiss(&team);
    return status ? status : search->parts ? STATUS_PAUSED : STATUS_OK;
}

const int64_t *search_take(Search *search, size_t *words) {
    Part *first = search->parts;
    *words = first ? first->words : 0;
    if (!*words)
        return NULL;
    first->words = 0;
    return first->finds;
}

double search_progress(const Search *search) {
    const Part *part = search->parts;
    while (part && !part->walker)
        part = part->next;
    if (!part)
        return 1;
    double done = 0, share = 1;
    for (int32_t depth = 1; depth <= part->walker->depth; depth++) {
        share /= 2;
        done += part->walker->values[part->walker->guesses[depth].variable] == ALIVE ? share : 0;
    }
    return done;
}
