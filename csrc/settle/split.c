/* Splitting a shape into objects, as Catagolue does: two blocks side by side are two blocks, but
 * the halves of a beacon need each other.
 *
 * Islands are the parts that never touch, in one generation or from one to the next. Each starts as
 * a group of its own. Where a group, left alone, does something else than it did in the whole, it
 * must be joined to one of the groups that were there; if there are several, each is tried. */
#include "settle/shapes.h"

enum { MOST_CHOICES = 8, SEARCH_EFFORT = 1 << 22 };

/* A cell of one group, and a cell of each group that it may be missing. */
typedef struct {
    uint32_t own, others[MOST_CHOICES];
    int count;
} Need;

static bool find_islands(const Splitting *splitting, Numbers *leaders) {
    const AshShape *whole = splitting->whole;
    Work *work = splitting->shapes->work;
    Nearness near = {work->stepper->range, splitting->shapes->hexagonal};
    const uint32_t *starts = whole->starts.at;
    if (!RESIZE(work, *leaders, whole->cells.count))
        return false;
    for (uint32_t phase = 0; phase < whole->period; phase++)
        join_near(work, whole->cells.at, leaders->at, near, starts[phase], starts[phase + 1]);
    for (uint32_t phase = 0; phase < whole->period; phase++) {
        uint32_t next = (phase + 1) % whole->period;
        join_near_across(work, whole->cells.at, leaders->at, near, starts + phase,
                         next ? 0 : -whole->track.dx, next ? 0 : -whole->track.dy, starts + next);
    }
    return !work->status;
}

/* Puts a group's cells of one phase in `expected`. `member` moves on to those of the next. */
static bool take_phase(Splitting *splitting, uint32_t group, uint32_t phase, uint32_t *member) {
    const Groups *groups = &splitting->groups;
    const AshShape *whole = splitting->whole;
    splitting->expected.count = 0;
    for (; *member < groups->starts.at[group + 1] &&
           groups->members.at[*member] < whole->starts.at[phase + 1];
         ++*member)
        if (!APPEND(splitting->shapes->work, splitting->expected,
                    whole->cells.at[groups->members.at[*member]]))
            return false;
    return true;
}

/* The other groups that have cells within the rule's range of a place, in one phase. */
static Need groups_near(const Splitting *splitting, uint32_t group, uint32_t phase, Cell place) {
    const uint32_t *group_of = splitting->groups.group_of.at;
    CellSpan cells = shape_phase(splitting->whole, phase);
    int range = splitting->shapes->work->stepper->range;
    Need need = {.own = splitting->groups.members.at[splitting->groups.starts.at[group]]};
    for (int64_t y = place.y - range; y <= place.y + range; y++)
        for (size_t at = cells_search(cells, place.x - range, y);
             at < cells.count && cells.at[at].y == y && cells.at[at].x <= place.x + range; at++) {
            uint32_t cell = splitting->whole->starts.at[phase] + at;
            bool known = group_of[cell] == group;
            for (int other = 0; other < need.count; other++)
                known |= group_of[need.others[other]] == group_of[cell];
            if (!known && need.count < MOST_CHOICES)
                need.others[need.count++] = cell;
        }
    return need;
}

/* Runs a group alone for a period. It needs nothing if it does just what it did in the whole. */
static Need find_need(Splitting *splitting, uint32_t group) {
    const AshShape *whole = splitting->whole;
    Field *field = &splitting->shapes->field;
    uint32_t first = splitting->groups.starts.at[group], member = first;
    if (!take_phase(splitting, group, 0, &member) ||
        !field_load(field, span_of(splitting->expected), 0))
        return (Need){0};
    for (uint32_t phase = 0; phase < whole->period; phase++) {
        uint32_t next = (phase + 1) % whole->period;
        int64_t dx = next ? 0 : whole->track.dx, dy = next ? 0 : whole->track.dy;
        member = next ? member : first;
        splitting->seen.count = 0;
        if (!take_phase(splitting, group, next, &member) || !field_step(field, 1) ||
            !field_append_cells(field, &splitting->seen))
            break;
        CellSpan expected = span_of(splitting->expected), seen = span_of(splitting->seen);
        size_t same = cells_matching(expected, dx, dy, seen);
        if (same == expected.count && same == seen.count)
            continue;
        Cell wrong = same < seen.count ? seen.at[same] : (Cell){0, INT64_MAX, 0};
        if (same < expected.count) {
            Cell missing = {expected.at[same].x + dx, expected.at[same].y + dy, 0};
            wrong = comes_before(missing, wrong) ? missing : wrong;
        }
        return groups_near(splitting, group, phase, wrong);
    }
    return (Need){0};
}

static bool copy_numbers(Work *work, Numbers *to, Numbers from) {
    return RESIZE(work, *to, from.count) && memcpy(to->at, from.at, from.count * sizeof *from.at);
}

/* Joins groups until each stands alone, and keeps the result if it is the finest so far. */
static void search(Splitting *splitting, int depth) {
    Numbers leaders = splitting->leaders[depth], *tried = &splitting->leaders[depth + 1];
    Work *work = splitting->shapes->work;
    Groups *groups = &splitting->groups;
    Need choice = {0};
    for (bool joined = true; joined;) {
        if (!groups_list(work, leaders.at, leaders.count, groups) ||
            groups->count <= splitting->best_count || !work_goes_on(work, leaders.count))
            return;
        bool may_choose = (splitting->effort_left -= leaders.count) > 0 && depth < DEEPEST_CHOICE;
        joined = false, choice.count = 0;
        for (uint32_t group = 0; groups->count > 1 && group < groups->count; group++) {
            Need need = find_need(splitting, group);
            if (need.count > 1 && may_choose) {
                choice = choice.count ? choice : need;
            } else if (need.count) {
                groups_join(leaders.at, need.own, need.others[0]);
                joined = true;
            }
        }
    }
    if (!choice.count && copy_numbers(work, &splitting->best, leaders))
        splitting->best_count = groups->count;
    for (int at = 0; at < choice.count && (!at || splitting->effort_left > 0); at++)
        if (copy_numbers(work, tried, leaders)) {
            groups_join(tried->at, choice.own, choice.others[at]);
            search(splitting, depth + 1);
        }
}

static void list_parts(Splitting *splitting, AshShape *whole) {
    Work *work = splitting->shapes->work;
    Groups *groups = &splitting->groups;
    if (!groups_list(work, splitting->best.at, splitting->best.count, groups))
        return;
    for (uint32_t group = 0; group < groups->count; group++) {
        uint32_t member = groups->starts.at[group];
        if (!take_phase(splitting, group, 0, &member))
            return;
        AshObject part =
            shapes_find(splitting->shapes, span_of(splitting->expected), whole->period);
        if (!part.shape || !APPEND(work, whole->parts, part))
            return;
    }
}

bool shape_split(Shapes *shapes, AshShape *shape) {
    Work *work = shapes->work;
    Splitting *splitting = &shapes->splitting;
    splitting->shapes = shapes, splitting->whole = shape;
    splitting->best_count = 0, splitting->effort_left = SEARCH_EFFORT;
    if (find_islands(splitting, splitting->leaders))
        search(splitting, 0);
    if (!work->status)
        list_parts(splitting, shape);
    if (work->status)
        shape->parts.count = 0;
    return !work->status;
}
