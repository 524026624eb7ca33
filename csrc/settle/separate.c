#include "settle/separate.h"

enum { WIDEST_GAP_IN_AN_OBJECT = 16 }; /* times the rule's range */
enum { FEW_CLUSTERS = 64, MOST_COMPARISONS = 2048, REPLICATOR_CLEARANCE = 64 };

static bool moves(const Track *track) { return track->dx || track->dy; }

/* Looks up each group's shape. Returns how many do not recur, or SIZE_MAX if too many. */
static size_t find_clusters(Separator *separator, CellSpan cells, Thoroughness thoroughness) {
    Work *work = separator->shapes->work;
    Groups *groups = &separator->groups;
    if (!groups_list(work, separator->leaders.at, cells.count, groups) ||
        !RESIZE(work, separator->grouped, cells.count) ||
        !RESIZE(work, separator->clusters, groups->count))
        return SIZE_MAX;
    for (size_t at = 0; at < cells.count; at++)
        separator->grouped.at[at] = cells.at[groups->members.at[at]];
    size_t failures = 0;
    for (size_t group = 0; group < groups->count; group++) {
        uint32_t start = groups->starts.at[group];
        CellSpan own = {separator->grouped.at + start, groups->starts.at[group + 1] - start};
        AshObject object = shapes_find(separator->shapes, own, thoroughness.period);
        if (!object.shape)
            return SIZE_MAX;
        /* What is known from longer runs is ignored, so that no result depends on earlier work. */
        uint32_t period = object.shape->period;
        if (!period && thoroughness.replicators)
            period = object.shape->replicates_in;
        bool recurs = period && period <= thoroughness.period;
        Track track = recurs ? object_track(object) : (Track){cells_edges(own), 0, 0, 1};
        separator->clusters.at[group] =
            (Cluster){object, track, groups->members.at[start], recurs, 0, INT64_MAX};
        uint32_t ended_at = object.shape->ended_at;
        if (!recurs)
            separator->trials += MIN(ended_at ? ended_at : UINT32_MAX, thoroughness.period);
        if ((failures += !recurs) > thoroughness.most_failures ||
            (thoroughness.most_trials && separator->trials > thoroughness.most_trials))
            return SIZE_MAX;
    }
    return failures;
}

/* Clusters are swept along a slant, so that no row, column or diagonal of them is abreast. */
static int64_t sweep_start(const Cluster *cluster) {
    return cluster->track.edges.left + 2 * cluster->track.edges.top;
}

static int in_sweep_order(const void *first, const void *second) {
    const Cluster *a = first, *b = second;
    int64_t order = sweep_start(a) != sweep_start(b) ? sweep_start(a) - sweep_start(b)
                                                     : (int64_t)a->first_cell - b->first_cell;
    return (order > 0) - (order < 0);
}

static void note_neighbour(Cluster *cluster, const Cluster *other, int64_t distance) {
    if (!cluster->recurs && distance < cluster->distance)
        cluster->distance = distance, cluster->nearest = other->first_cell;
}

/* For objects of one velocity that are apart now. Each yes makes a new shape to run and split, so
 * it is worth comparing the cells of small ones. */
static bool may_come_near(AshObject a, AshObject b, int64_t gap) {
    uint64_t first = a.shape->track.period, second = b.shape->track.period;
    uint64_t period = first == second ? first : first * second;
    for (uint64_t generation = 1, compared = 0; generation < period; generation++) {
        int64_t ax, ay, bx, by;
        CellSpan own = object_cells(a, generation, &ax, &ay),
                 other = object_cells(b, generation, &bx, &by);
        bool near = (compared += own.count * other.count) > MOST_COMPARISONS;
        for (const Cell *one = own.at; one < own.at + own.count && !near; one++)
            for (const Cell *two = other.at; two < other.at + other.count; two++)
                near |=
                    MAX(llabs(one->x + ax - two->x - bx), llabs(one->y + ay - two->y - by)) <= gap;
        if (near)
            return true;
    }
    return false;
}

/* Joins clusters that keep company and might touch in a later phase, and with `fragments`, each
 * that does not recur to its nearest. Tells whether it joined any. */
static bool join_clusters(Separator *separator, bool fragments) {
    Work *work = separator->shapes->work;
    Cluster *clusters = separator->clusters.at, *end = clusters + separator->clusters.count;
    int64_t range = work->stepper->range, reach = (fragments ? WIDEST_GAP_IN_AN_OBJECT : 2) * range;
    bool swept = separator->clusters.count > FEW_CLUSTERS, joined = false;
    if (swept)
        qsort(clusters, separator->clusters.count, sizeof *clusters, in_sweep_order);
    for (Cluster *a = clusters, *b; a < end; a++) {
        Edges edges = a->track.edges;
        int64_t last = swept ? edges.right + 2 * edges.bottom + 3 * reach : INT64_MAX;
        for (b = a + 1; b < end && sweep_start(b) <= last; b++) {
            int64_t distance = edges_distance(edges, b->track.edges);
            if (distance > reach)
                continue;
            note_neighbour(a, b, distance);
            note_neighbour(b, a, distance);
            if (a->recurs && b->recurs && distance <= 2 * range &&
                same_velocity(&a->track, &b->track) &&
                may_come_near(a->object, b->object, 2 * range)) {
                groups_join(separator->leaders.at, a->first_cell, b->first_cell);
                joined = true;
            }
        }
        if (fragments && a->distance <= reach) {
            groups_join(separator->leaders.at, a->first_cell, a->nearest);
            joined = true;
        }
        if (!work_goes_on(work, (b - a) / 8))
            return false;
    }
    return joined;
}

static void list_objects(Separator *separator) {
    Work *work = separator->shapes->work;
    for (size_t at = 0; at < separator->clusters.count && !work->status; at++) {
        AshObject whole = separator->clusters.at[at].object;
        if (!separator->clusters.at[at].recurs || !whole.shape->period) {
            (void)APPEND(work, separator->objects, whole);
        } else if (whole.shape->parts.count || shape_split(separator->shapes, whole.shape)) {
            const AshObjects *parts = &whole.shape->parts;
            for (const AshObject *part = parts->at; part < parts->at + parts->count; part++)
                (void)APPEND(work, separator->objects,
                             (AshObject){part->shape, whole.x + part->x, whole.y + part->y});
        }
    }
}

size_t separate(Separator *separator, CellSpan cells, Thoroughness thoroughness) {
    Work *work = separator->shapes->work;
    size_t failures = SIZE_MAX;
    separator->objects.count = separator->trials = 0;
    if (!RESIZE(work, separator->leaders, cells.count))
        return SIZE_MAX;
    Nearness interacting = {2 * work->stepper->range, separator->shapes->hexagonal};
    join_near(work, cells.at, separator->leaders.at, interacting, 0, cells.count);
    for (bool joined = true; joined && !work->status;) {
        if ((failures = find_clusters(separator, cells, thoroughness)) == SIZE_MAX)
            return SIZE_MAX;
        joined = join_clusters(separator, failures && --thoroughness.tries > 0);
    }
    list_objects(separator);
    return work->status ? SIZE_MAX : failures;
}

/* A box around the objects that stand still. False if there are none. */
static bool find_still_ash(const AshObjects *objects, Track *ash) {
    *ash = (Track){NO_EDGES, 0, 0, 1};
    for (const AshObject *object = objects->at; object < objects->at + objects->count; object++)
        if (object->shape->period && !moves(&object->shape->track))
            ash->edges = edges_around(ash->edges, object_track(*object).edges);
    return ash->edges.left <= ash->edges.right;
}

int64_t next_parting(Separator *separator) {
    Work *work = separator->shapes->work;
    AshObject *objects = separator->objects.at;
    size_t count = separator->objects.count, ships = 0;
    for (size_t at = 0; at < count; at++)
        if (moves(&objects[at].shape->track)) {
            AshObject ship = objects[at];
            objects[at] = objects[ships], objects[ships++] = ship;
        }
    Track ash;
    int64_t gap = 2 * work->stepper->range;
    uint64_t soonest = NEVER_NEAR; /* which is the largest, without its sign */
    bool has_ash = ships && find_still_ash(&separator->objects, &ash);
    for (size_t ship = 0; ship < ships; ship++) {
        Track track = object_track(objects[ship]);
        size_t end = has_ash && parting_time(&track, &ash, gap) != NEVER_NEAR ? count : ships;
        for (size_t at = ship + 1; at < end; at++) {
            Track other = object_track(objects[at]);
            if (!same_velocity(&track, &other))
                soonest = MIN(soonest, (uint64_t)parting_time(&track, &other, gap));
        }
        if (!work_goes_on(work, end - ship))
            break;
    }
    return soonest;
}

bool replicator_has_left(const Separator *separator) {
    const AshObjects *objects = &separator->objects;
    Track ash;
    bool has_ash = find_still_ash(objects, &ash);
    for (const AshObject *object = objects->at; object < objects->at + objects->count; object++)
        if (object->shape->replicates_in &&
            (!has_ash ||
             edges_distance(object_track(*object).edges, ash.edges) > REPLICATOR_CLEARANCE))
            return true;
    return false;
}
