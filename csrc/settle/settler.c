/* Running one pattern, and choosing when to examine it. */
#include "settle/settler.h"

enum { LEAST_MATCHES = 2, LEAST_PERIOD = 64, LEAST_TRIES = 3, REPLICATOR_PERIOD = 1024 };
enum { LAST_TRIES = 8, LAST_FAILURES = 8 };
enum { CELL_COUNT_STRIDE = 256, CROWDED_SPAN = 160 };
/* Routine examinations are for the long-lived, and for those that spread as replicators do. */
enum { FIRST_ROUTINE = 2048, LONG_LIVED = 8192, REPLICATOR_SPAN = 600 };

Settler *settler_new(const Stepper *stepper, const int8_t *symmetries, int symmetry_count) {
    Settler *settler = calloc(1, sizeof *settler);
    if (!settler)
        return NULL;
    Work *work = &settler->work;
    Shapes *shapes = settler->separator.shapes = &settler->shapes;
    work->stepper = stepper;
    settler->field.work = shapes->work = shapes->field.work = work;
    shapes->symmetry_count = symmetry_count;
    memcpy(shapes->symmetries, symmetries, symmetry_count * sizeof *shapes->symmetries);
    for (int at = 0; at < symmetry_count; at++) { /* only a hexagon's mix x with y */
        const int8_t *map = shapes->symmetries[at];
        shapes->hexagonal |= (map[0] && map[1]) || (map[2] && map[3]);
    }
    if (memo_init(&shapes->by_hash))
        return settler;
    settler_free(settler);
    return NULL;
}

void settler_free(Settler *settler) {
    if (!settler)
        return;
    field_free(&settler->field);
    field_free(&settler->shapes.field);
    pool_free(&settler->shapes.by_hash);
    work_free(&settler->work);
    free(settler);
}

uint64_t settler_bytes(const Settler *settler) { return settler->work.bytes; }

void settler_begin(Settler *settler, int threads, uint64_t budget, double seconds) {
    Work *work = &settler->work;
    work->threads = threads, work->budget = MAX(budget, work->bytes);
    work->status = STATUS_OK, work->deadline = seconds ? seconds_now() + seconds : 0;
}

void settler_interrupt(Settler *settler) { settler->work.interrupted = true; }

const SettleReport *settler_report(const Settler *settler) { return &settler->report; }

void settler_restart(Settler *settler) {
    settler->progress = (Progress){.next_routine = FIRST_ROUTINE};
    settler->report = (SettleReport){.population = settler->start.count};
}

Status settler_load(Settler *settler, const Tree *tree) {
    settler->start.count = 0;
    cells_append_tree(&settler->work, &settler->start, tree, 0, 0);
    settler_restart(settler);
    return settler->work.status;
}

static bool list_present(Settler *settler) {
    settler->present.count = 0;
    return settler->progress.loaded
               ? field_append_cells(&settler->field, &settler->present)
               : cells_append(&settler->work, &settler->present, span_of(settler->start));
}

static void report_objects(Settler *settler) {
    settler->report.objects = settler->separator.objects.at;
    settler->report.object_count = settler->separator.objects.count;
}

/* Returns the period with which the signatures seem to repeat, or 0. */
static uint32_t note_signature(Steadiness *steadiness, uint32_t signature) {
    uint32_t latest = signature + 1, ready = 0; /* 0 is no sample */
    for (uint32_t at = 0; at < STEADY_PERIODS; at++) {
        steadiness->matches[at] =
            steadiness->recent[at] == latest ? steadiness->matches[at] + 1 : 0;
        ready |= steadiness->matches[at] >= at + LEAST_MATCHES;
    }
    memmove(steadiness->recent + 1, steadiness->recent, (STEADY_PERIODS - 1) * sizeof latest);
    steadiness->recent[0] = latest;
    for (uint32_t at = 0; ready; at++)
        if (steadiness->matches[at] >= at + LEAST_MATCHES)
            return (at + 1) * REVIEW_STRIDE;
    return 0;
}

/* Decides from cheap signs whether an examination is due. Each false alarm makes the next more
 * thorough, in case the cause was a long period or an object in many pieces. */
static void review(Settler *settler, SettleLimits limits) {
    Progress *progress = &settler->progress;
    Field *field = &settler->field;
    uint64_t generation = field->generation;
    uint32_t period = note_signature(&progress->steadiness, field_signature(field));
    if (field_is_asleep(field))
        period = LEAST_PERIOD;
    if (generation < progress->not_before)
        return;
    int false_alarms = MIN(progress->examinations, 16);
    if (period) {
        uint64_t longer = MIN((uint64_t)LEAST_PERIOD << false_alarms, generation / 2);
        progress->due =
            (Thoroughness){.period = MIN(MAX(MAX(period, LEAST_PERIOD), longer), INT32_MAX),
                           .tries = LEAST_TRIES + false_alarms,
                           .most_failures = (size_t)4 << 2 * MIN(false_alarms, 12)};
    } else if (generation >= progress->next_routine) {
        progress->next_routine = generation + generation / 4;
        if (generation >= LONG_LIVED ||
            (limits.stop_at_replicators && field_active_span(field) >= REPLICATOR_SPAN))
            progress->due =
                (Thoroughness){.period = MIN(MAX(REPLICATOR_PERIOD, generation / 16), INT32_MAX),
                               .tries = LEAST_TRIES,
                               .most_failures = generation / 1024,
                               .replicators = limits.stop_at_replicators};
    }
}

static void examine(Settler *settler) {
    Progress *progress = &settler->progress;
    Separator *separator = &settler->separator;
    if (!list_present(settler))
        return;
    int64_t wait = 0;
    if (!separate(separator, span_of(settler->present), progress->due)) {
        bool replicates = false;
        for (size_t at = 0; at < separator->objects.count; at++)
            replicates |= !separator->objects.at[at].shape->period;
        if (replicates ? replicator_has_left(separator)
                       : (wait = next_parting(separator)) == NEVER_NEAR && !settler->work.status)
            settler->report.outcome = replicates ? SETTLE_REPLICATES : SETTLE_SETTLED;
    }
    if (settler->work.status)
        return;
    progress->due.period = 0;
    uint64_t generation = settler->field.generation;
    uint64_t delay =
        MIN((uint64_t)REVIEW_STRIDE << MIN(progress->examinations, 32), generation / 4);
    progress->not_before = generation + MAX((uint64_t)MAX(wait, 0), delay);
    progress->examinations++, progress->trials += separator->trials;
}

/* Counting the board is slow enough to be done only now and then, and if much of it is active. */
static bool is_crowded(Field *field, uint64_t most_cells) {
    return (field->tiles || field->generation % CELL_COUNT_STRIDE == 0) &&
           field_active_span(field) >= CROWDED_SPAN && field_population(field) > most_cells;
}

static bool load_field(Settler *settler) {
    return settler->progress.loaded ||
           (settler->progress.loaded = field_load(&settler->field, span_of(settler->start), 0));
}

bool settle(Settler *settler, SettleLimits limits) {
    Progress *progress = &settler->progress;
    SettleReport *report = &settler->report;
    Field *field = &settler->field;
    if (!load_field(settler))
        return false;
    while (report->outcome == SETTLE_ACTIVE && !settler->work.status) {
        if (progress->due.period) {
            progress->due.most_trials = limits.trials ? limits.trials - progress->trials : 0;
            examine(settler);
            continue;
        }
        if (field->generation >= limits.generations && limits.last_look) {
            limits.last_look = false;
            /* Longer periods would cost many times the run itself, where it is still active. */
            progress->due = (Thoroughness){.period = MAX(LEAST_PERIOD, field->generation / 8),
                                           .tries = LAST_TRIES,
                                           .most_failures = LAST_FAILURES};
            continue;
        }
        if (field->generation >= limits.generations ||
            (limits.trials && progress->trials >= limits.trials))
            break;
        uint64_t next = (field->generation / REVIEW_STRIDE + 1) * REVIEW_STRIDE;
        field_step(field, next - field->generation);
        if (field->generation < next)
            break;
        if (is_crowded(field, limits.cells))
            report->outcome = SETTLE_CROWDED;
        else
            review(settler, limits);
    }
    report->generation = field->generation;
    report_objects(settler);
    return !settler->work.status;
}

Status settler_run(Settler *settler, SettleLimits limits) {
    if (settle(settler, limits))
        settler->report.population = field_population(&settler->field);
    return settler->work.status;
}

Status settler_separate(Settler *settler, uint32_t period, int tries) {
    if (list_present(settler))
        separate(&settler->separator, span_of(settler->present),
                 (Thoroughness){.period = period, .tries = tries, .most_failures = SIZE_MAX - 1});
    report_objects(settler);
    return settler->work.status;
}

Status settler_whole_shape(Settler *settler, uint32_t period, AshShape **shape) {
    *shape = NULL;
    if (list_present(settler) && settler->present.count)
        *shape = shapes_find(&settler->shapes, span_of(settler->present), period).shape;
    return settler->work.status;
}

Status settler_populations(Settler *settler, uint64_t *populations, size_t count, size_t *done) {
    Field *field = &settler->field;
    while (*done < count && !settler->work.status && load_field(settler)) {
        uint64_t before = field->generation;
        field_step(field, 1);
        if (field->generation > before)
            populations[(*done)++] = field_population(field);
    }
    return settler->work.status;
}

Status settler_snapshot(Settler *settler, Tree **tree, int64_t origin[2]) {
    if (!list_present(settler))
        return settler->work.status;
    *tree = tree_from_cells((const int64_t *)settler->present.at, settler->present.count, origin);
    return *tree ? STATUS_OK : STATUS_NO_MEMORY;
}
