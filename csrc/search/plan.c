#include "search/plan.h"
#include "tree/soup.h"

static const int32_t WEIGHTS[PLACES] = {1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683};
enum { MAY_BE_DEAD = 1, MAY_BE_ALIVE = 1 << 16, EVERY_PLACE = (1 << PLACES) - 1 };
enum { FIRST_ROW = 1, FIRST_PHASE = 2 }; /* the anchors */

/* A state with an unknown place allows what the two allow in which that place is known. Those have
 * higher numbers, so one pass downward fills the table. */
static void fill_half(Implications *out, const uint8_t table[64], int offset) {
    uint32_t *allowed = out->forced + offset, unknown = 0, alive = EVERY_PLACE;
    uint64_t *demand = out->demand + offset;
    for (int state = STATES - 1; state >= 0; state--) {
        if (unknown) {
            int place = __builtin_ctz(unknown), dead = state + WEIGHTS[place];
            uint64_t without = demand[dead], with = demand[dead + WEIGHTS[place]];
            allowed[state] = allowed[dead] | allowed[dead + WEIGHTS[place]];
            demand[state] = with == without ? with : scramble(scramble(with + place) + without);
        } else {
            bool holds = (table[alive % 512 / 8] >> alive % 8 & 1) == alive / 512;
            allowed[state] = holds ? (alive ^ EVERY_PLACE) * MAY_BE_DEAD | alive * MAY_BE_ALIVE : 0;
            demand[state] = holds ? 0 : 0x9e3779b97f4a7c15u;
        }
        uint32_t may = allowed[state], either = may & may >> 16;
        out->verdict[offset + state] = !may ? BROKEN : unknown & ~either ? FORCES : QUIET;
        /* Counts down: the lowest unknown digits become alive, and the next drops by one. */
        uint32_t next = ~unknown & (unknown + 1);
        unknown = (unknown & -next) | (next & ~alive), alive = (alive | (next - 1)) & ~next;
    }
    for (int state = 0; state < STATES; state++) {
        if (out->verdict[offset + state] != FORCES) {
            allowed[state] = 0;
            continue;
        }
        uint32_t open = 0, may = allowed[state];
        for (int place = 0, digits = state; place < PLACES; place++, digits /= 3)
            open |= (digits % 3 == UNKNOWN) << place;
        allowed[state] = may & (open & ~(may & may >> 16)) * (MAY_BE_DEAD | MAY_BE_ALIVE);
    }
}

void implications_fill(Implications *implications, const Goal *goal) {
    for (int half = 0; half <= goal->flashes; half++)
        fill_half(implications, goal->tables[half], half * STATES);
}

static bool inside(const Room *room, int x, int y) {
    return x >= 0 && x < room->width && y >= 0 && y < room->height;
}

static int32_t *cell_at(const Plan *plan, int x, int y, int generation) {
    return &plan->cells[(generation * plan->room.height + y) * plan->room.width + x];
}

int32_t plan_variable(const Plan *plan, int x, int y, int generation) {
    const Goal *goal = &plan->goal;
    for (; generation >= goal->period; generation -= goal->period)
        x -= goal->dx, y -= goal->dy;
    return inside(&plan->room, x, y) ? *cell_at(plan, x, y, generation) : 0;
}

/* A cell, and where it comes in the order: by row, then by its place in the row. */
typedef struct {
    int x, y, generation, row, column;
} Spot;

static int compare_spots(const void *one, const void *other) {
    const Spot *a = one, *b = other;
    return a->row != b->row         ? a->row - b->row
           : a->column != b->column ? a->column - b->column
                                    : a->generation - b->generation;
}

/* Cost grows far faster with the length of a row than with their number. But a ship's front is its
 * most constrained part, so it is worth rows a third longer to start there. */
static bool rows_are_upright(const Plan *plan) {
    int dx = abs(plan->goal.dx), dy = abs(plan->goal.dy);
    return plan->room.width * (3 + (dx > dy)) > plan->room.height * (3 + (dy > dx));
}

/* Places are measured from a point that moves with the ship, and from the ship's front. */
static Spot spot_of(const Plan *plan, int x, int y, int generation) {
    const Goal *goal = &plan->goal;
    int across = (x * goal->period - generation * goal->dx) * (goal->dx > 0 ? -1 : 1);
    int down = (y * goal->period - generation * goal->dy) * (goal->dy > 0 ? -1 : 1);
    if (rows_are_upright(plan))
        return (Spot){x, y, generation, across, down};
    return (Spot){x, y, generation, down, across};
}

static Spot image_of(const Plan *plan, Spot spot, Matrix by) {
    int right = plan->room.width - 1, bottom = plan->room.height - 1;
    int x = 2 * spot.x - right, y = 2 * spot.y - bottom;
    return spot_of(plan, (by.xx * x + by.xy * y + right) / 2, (by.yx * x + by.yy * y + bottom) / 2,
                   spot.generation);
}

/* Whether it comes first of the cells that symmetry makes the same. */
static bool leads(const Plan *plan, Spot spot) {
    for (int at = 0; at < plan->room.symmetry_count; at++) {
        Spot image = image_of(plan, spot, plan->room.symmetries[at]);
        if (compare_spots(&image, &spot) < 0)
            return false;
    }
    return true;
}

/* The leading cells of the box and its border, in order. */
static int list_spots(const Plan *plan, Spot *spots) {
    int count = 0;
    for (int generation = 0; generation < plan->goal.period; generation++)
        for (int y = -1; y <= plan->room.height; y++)
            for (int x = -1; x <= plan->room.width; x++) {
                spots[count] = spot_of(plan, x, y, generation);
                count += leads(plan, spots[count]);
            }
    qsort(spots, count, sizeof *spots, compare_spots);
    return count;
}

/* Also notes the cell that each variable stands for, in `homes`. */
static void number_variables(Plan *plan, const Spot *spots, int count, Spot *homes) {
    const Room *room = &plan->room;
    int32_t number = 1;
    for (const Spot *spot = spots; spot < spots + count; spot++) {
        bool returns_inside = inside(room, spot->x + plan->goal.dx, spot->y + plan->goal.dy);
        if (!inside(room, spot->x, spot->y) || (!spot->generation && !returns_inside))
            continue;
        Variable *variable = &plan->variables[number];
        variable->row =
            number > 1 && homes[number - 1].row == spot->row ? variable[-1].row : number;
        for (int at = -1; at < room->symmetry_count; at++) {
            Spot image = at < 0 ? *spot : image_of(plan, *spot, room->symmetries[at]);
            int32_t *cell = cell_at(plan, image.x, image.y, image.generation);
            variable->population += !*cell && !spot->generation;
            *cell = number;
        }
        homes[number++] = *spot;
    }
    plan->variable_count = plan->variables[number].row = number;
}

static void list_constraints(Plan *plan, const Spot *spots, int count) {
    for (const Spot *spot = spots; spot < spots + count; spot++) {
        int32_t number = plan->constraint_count++, *places = plan->places[number];
        for (int at = 0; at < 9; at++)
            places[at] =
                plan_variable(plan, spot->x + at % 3 - 1, spot->y + at / 3 - 1, spot->generation);
        places[9] = plan_variable(plan, spot->x, spot->y, spot->generation + 1);
        plan->first_states[number] = plan->goal.flashes && spot->generation % 2 ? STATES : 0;
        for (int at = 0; at < PLACES; at++)
            if (places[at])
                plan->variables[places[at]].first_use++;
            else
                plan->first_states[number] += DEAD * WEIGHTS[at];
    }
}

/* Each variable's `first_use` comes as its count of uses. */
static void list_uses(Plan *plan) {
    Variable *variables = plan->variables;
    int32_t count = plan->variable_count;
    for (int32_t at = 1; at <= count; at++)
        variables[at].first_use += variables[at - 1].first_use;
    for (int32_t constraint = plan->constraint_count; constraint--;)
        for (int at = 0; at < PLACES; at++)
            if (plan->places[constraint][at])
                plan->uses[--variables[plan->places[constraint][at]].first_use] =
                    (Use){constraint, WEIGHTS[at]};
    variables[count].first_open = plan->constraint_count;
    for (int32_t at = count - 1; at > 0; at--)
        variables[at].first_open =
            MIN(variables[at + 1].first_open, plan->uses[variables[at].first_use].constraint);
    for (int32_t at = 1; at < count; at++)
        variables[at].last_touched = MAX(variables[at - 1].last_touched,
                                         plan->uses[variables[at + 1].first_use - 1].constraint);
}

static bool phase_is_free(const Plan *plan) {
    return !plan->room.given_count && !plan->limits_population;
}

/* A pattern that is free to move can be slid up to the first row. A ship that flies that way can
 * also be run on, until one more generation would take it out of the box. */
static void set_anchors(Plan *plan, const Spot *homes) {
    const Goal *goal = &plan->goal;
    bool upright = rows_are_upright(plan);
    int forward = upright ? goal->dx : goal->dy, sideways = upright ? goal->dy : goal->dx;
    int ahead = forward > 0 ? 1 : -1;
    for (int at = 0; at < plan->room.symmetry_count; at++) {
        Matrix by = plan->room.symmetries[at];
        if ((upright ? by.xx : by.yy) != 1)
            return;
    }
    if (plan->room.given_count)
        return;
    bool runs_on = forward && !sideways && phase_is_free(plan) && !goal->flashes;
    int32_t ends[2] = {0};
    for (int32_t at = 1; at < plan->variable_count; at++) {
        Spot home = homes[at];
        int x = home.x + ahead * upright, y = home.y + ahead * !upright;
        bool at_edge = !inside(&plan->room, x, y) ||
                       (!home.generation && !inside(&plan->room, x + goal->dx, y + goal->dy));
        bool leaves = runs_on && home.generation == 1 &&
                      !inside(&plan->room, home.x + goal->dx, home.y + goal->dy);
        plan->variables[at].anchors = at_edge * FIRST_ROW | leaves * FIRST_PHASE;
        ends[0] = at_edge ? at : ends[0], ends[1] = leaves ? at : ends[1];
    }
    for (int32_t at = 1; at <= plan->variable_count; at++)
        for (int anchor = 0; anchor < 2; anchor++)
            if (ends[anchor] && ends[anchor] < plan->variables[at].row)
                plan->variables[at].anchors_due |= 1 << anchor;
}

static bool mirror_is_free(const Plan *plan, Matrix mirror) {
    const Goal *goal = &plan->goal;
    if (plan->room.given_count || plan->room.symmetry_count ||
        (mirror.xx < 0 ? goal->dx : goal->dy))
        return false;
    for (int at = 0; at < goal->symmetry_count; at++)
        if (!memcmp(&goal->symmetries[at], &mirror, sizeof mirror))
            return true;
    return false;
}

static void list_comparisons(Plan *plan, const Spot *homes, int32_t *image) {
    const Goal *goal = &plan->goal;
    int period = goal->period, sign = rows_are_upright(plan) ? 1 : -1;
    Matrix mirror = {sign, 0, 0, -sign};
    bool any_phase = phase_is_free(plan) && !goal->dx && !goal->dy && 2 * period <= MAX_COMPARISONS;
    for (int mirrored = 0; mirrored <= mirror_is_free(plan, mirror); mirrored++)
        for (int later = 0; later < period; later += 1 + goal->flashes) {
            bool strict = !mirrored && later && period % later == 0 &&
                          goal->dx * later % period == 0 && goal->dy * later % period == 0;
            bool ordered = later ? any_phase : mirrored;
            if (!strict && !ordered)
                continue;
            plan->comparisons[plan->comparison_count++] = (Comparison){image, ordered, strict};
            for (int32_t at = 1; at < plan->variable_count; at++) {
                Spot spot = mirrored ? image_of(plan, homes[at], mirror) : homes[at];
                image[at] =
                    plan_variable(plan, spot.x + goal->dx * later / period,
                                  spot.y + goal->dy * later / period, spot.generation + later);
            }
            image += plan->variable_count;
        }
}

Plan *plan_new(const Goal *goal, const Room *room) {
    size_t most = (size_t)(room->width + 2) * (room->height + 2) * goal->period;
    size_t each =
        sizeof(Variable) + PLACES * sizeof(Use) + (PLACES + 2 + MAX_COMPARISONS) * sizeof(int32_t);
    Spot *spots = malloc(2 * most * sizeof *spots);
    Plan *plan = spots ? calloc(1, sizeof *plan + most * each) : NULL;
    if (plan) {
        *plan = (Plan){*goal, *room, .variables = (Variable *)(plan + 1)};
        plan->limits_population = goal->max_population < room->width * room->height;
        plan->uses = (Use *)(plan->variables + most);
        plan->places = (void *)(plan->uses + most * PLACES);
        plan->first_states = (uint32_t *)(plan->places + most);
        plan->cells = (int32_t *)(plan->first_states + most);
        int count = list_spots(plan, spots);
        Spot *homes = spots + most;
        number_variables(plan, spots, count, homes);
        list_constraints(plan, spots, count);
        list_uses(plan);
        set_anchors(plan, homes);
        list_comparisons(plan, homes, plan->cells + most);
    }
    free(spots);
    return plan;
}
