#include "search/walker.h"
#include "tree/soup.h"

static const uint64_t ODD = 0x9e3779b97f4a7c15u;

/* Sets a variable, and then all that follows. False on a contradiction. */
static bool assign(Walker *walker, int32_t first, int first_value) {
    const Plan *plan = walker->plan;
    const Variable *variables = plan->variables;
    const Use *uses = plan->uses;
    const uint8_t *verdicts = walker->implications->verdict;
    const uint32_t *forced_by = walker->implications->forced;
    uint32_t *states = walker->states, forced = first_value == ALIVE ? 1 << 16 : 1;
    int32_t *trail = walker->trail + walker->assigned, *head = walker->queue, *tail = head;
    int32_t population = walker->population, reach = walker->reach;
    uint8_t *values = walker->values, seen = 0;
    for (const int32_t *places = &first;;) {
        int bit = __builtin_ctz(forced), value = DEAD + bit / 16;
        int32_t number = places[bit % 16];
        const Variable *variable = &variables[number];
        values[number] = value, *trail++ = number, reach = MAX(reach, number);
        population += variable->population * (bit / 16);
        const Use *use = uses + variable->first_use, *end = uses + variable[1].first_use;
        for (; use < end; use++) {
            int32_t constraint = use->constraint;
            uint8_t verdict = verdicts[states[constraint] += use->weight * value];
            *tail = constraint, tail += verdict & FORCES, seen |= verdict;
        }
        if (seen & BROKEN)
            break;
        while (head < tail && !(forced = forced_by[states[*head]]))
            head++;
        if (head == tail)
            break;
        places = plan->places[*head];
    }
    walker->work += trail - walker->trail - walker->assigned;
    walker->assigned = trail - walker->trail;
    walker->population = population, walker->reach = reach;
    return !(seen & BROKEN) && population <= plan->goal.max_population;
}

static void undo(Walker *walker, int32_t assigned, int32_t reach) {
    const Variable *variables = walker->plan->variables;
    const Use *uses = walker->plan->uses;
    const int32_t *trail = walker->trail;
    uint32_t *states = walker->states;
    uint8_t *values = walker->values;
    int32_t population = walker->population;
    for (int32_t at = walker->assigned; at > assigned;) {
        int32_t number = trail[--at], value = values[number];
        const Variable *variable = &variables[number];
        values[number] = UNKNOWN, population -= variable->population * (value - DEAD);
        const Use *use = uses + variable->first_use, *end = uses + variable[1].first_use;
        for (; use < end; use++)
            states[use->constraint] -= use->weight * value;
    }
    walker->assigned = assigned, walker->population = population, walker->reach = reach;
}

static bool require(Walker *walker, int32_t variable, int value) {
    int known = walker->values[variable];
    return known ? known == value : assign(walker, variable, value);
}

/* Sets the given cells, and what the box's edges force. */
static bool start(Walker *walker) {
    const Plan *plan = walker->plan;
    const Room *room = &plan->room;
    walker->values[0] = DEAD;
    for (const int *cell = room->given; cell < room->given + 3 * room->given_count; cell += 3)
        if (!require(walker, plan_variable(plan, cell[0] - room->x, cell[1] - room->y, 0),
                     DEAD + cell[2]))
            return false;
    for (int32_t at = 0; at < plan->constraint_count; at++)
        for (uint32_t forced; (forced = walker->implications->forced[walker->states[at]]);) {
            int bit = __builtin_ctz(forced);
            if (!assign(walker, plan->places[at][bit % 16], DEAD + bit / 16))
                return false;
        }
    return true;
}

static void point_at_arrays(Walker *walker) {
    const Plan *plan = walker->plan;
    walker->guesses = (Guess *)(walker + 1);
    walker->states = (uint32_t *)(walker->guesses + plan->variable_count + 1);
    walker->trail = (int32_t *)(walker->states + plan->constraint_count);
    walker->queue = walker->trail + plan->variable_count;
    walker->values = (uint8_t *)(walker->queue + PLACES * plan->constraint_count + 1);
}

Walker *walker_new(const Plan *plan, const Implications *implications, const DeadEnds *dead_ends) {
    size_t bytes = sizeof(Walker) + (plan->variable_count + 1) * (sizeof(Guess) + 5) +
                   (plan->constraint_count + 1) * (PLACES + 1) * sizeof(int32_t) + 2 * CACHE_LINE;
    Walker *walker = calloc(1, bytes);
    if (!walker)
        return NULL;
    *walker = (Walker){plan, implications, dead_ends, .bytes = bytes};
    point_at_arrays(walker);
    memcpy(walker->states, plan->first_states, plan->constraint_count * sizeof *walker->states);
    walker->guesses[0] = (Guess){.variable = 1, .tied = low_bits(plan->comparison_count)};
    walker->stuck = !start(walker);
    walker->reach = 0;
    return walker;
}

/* Looks at the rows that were finished since the last guess. False if they are not wanted. */
static bool pass_rows(const Walker *walker, const Guess *last, Guess *guess) {
    const Plan *plan = walker->plan;
    const Variable *variable = &plan->variables[guess->variable];
    const uint8_t *values = walker->values;
    int32_t from = plan->variables[last->variable].row, to = variable->row;
    if (last->anchors != plan->variables[plan->variable_count].anchors_due)
        for (int32_t at = from; at < to; at++)
            guess->anchors |= values[at] == ALIVE ? plan->variables[at].anchors : 0;
    if (variable->anchors_due & ~guess->anchors)
        return false;
    for (uint32_t tied = guess->tied; tied; tied &= tied - 1) {
        const Comparison *comparison = &plan->comparisons[__builtin_ctz(tied)];
        int32_t at = from;
        while (at < to && values[at] == values[comparison->image[at]])
            at++;
        if (at < to ? comparison->ordered && values[at] == DEAD
                    : comparison->strict && to == plan->variable_count)
            return false;
        guess->tied ^= at < to ? tied & -tied : 0;
    }
    return true;
}

/* A hash of all that is left to solve. Unlike the cells so far, it is often the same. */
static uint64_t key_of(const Walker *walker, const Guess *guess) {
    const Plan *plan = walker->plan;
    const Variable *variables = plan->variables, *variable = &variables[guess->variable];
    const uint64_t *demands = walker->implications->demand;
    int32_t reach = MAX(walker->reach, guess->variable), last = variables[reach].last_touched;
    uint64_t population = plan->limits_population ? walker->population : 0;
    uint64_t key = scramble(walker->dead_ends->salt + ((uint64_t)reach << 32 | guess->variable));
    key = scramble(key + ((uint64_t)guess->tied << 32 | population << 2 | guess->anchors));
    if (guess->tied || guess->anchors != variables[plan->variable_count].anchors_due)
        for (int32_t at = variable->row; at <= reach; at++)
            key = mix(key + walker->values[at], ODD);
    uint64_t factor = ODD;
    for (int32_t at = variable->first_open; at <= last; at++)
        key += mix(demands[walker->states[at]], factor += ODD);
    return key | 1;
}

static _Atomic uint64_t *slot_of(const Walker *walker, uint64_t key) {
    return &walker->dead_ends->slots[scramble(key) & (walker->dead_ends->count - 1)];
}

static void blame(Walker *walker, int32_t variable) {
    if (variable != walker->culprits[0])
        walker->culprits[1] = walker->culprits[0], walker->culprits[0] = variable;
}

/* A variable that could be neither dead nor alive often still cannot, after a guess far from it.
 * Trying it at once only rules things out, so the order of the finds stays the same. */
static bool probe_culprits(Walker *walker) {
    for (int at = 0; at < 2; at++) {
        int32_t variable = walker->culprits[at], assigned = walker->assigned, reach = walker->reach;
        for (int value = ALIVE; value >= DEAD && !walker->values[variable]; value--) {
            bool possible = assign(walker, variable, value);
            undo(walker, assigned, reach);
            if (!possible && !assign(walker, variable, DEAD + ALIVE - value))
                return blame(walker, variable), false;
        }
    }
    return true;
}

/* Goes back to the last open guess, and tries it alive. False if there is none. */
static bool retreat(Walker *walker) {
    for (; walker->depth; walker->depth--) {
        Guess *guess = &walker->guesses[walker->depth];
        walker->fertile = MIN(walker->fertile, walker->depth);
        if (guess->open) {
            guess->open = false;
            undo(walker, guess->assigned, guess->reach);
            if (!assign(walker, guess->variable, ALIVE))
                blame(walker, guess->variable);
            else if (probe_culprits(walker))
                return true;
        }
        if (guess->key && walker->depth > walker->fertile) {
            atomic_store_explicit(slot_of(walker, guess->key), guess->key, memory_order_relaxed);
            walker->recorded++;
        }
    }
    return false;
}

WalkResult walker_run(Walker *walker, uint64_t until) {
    const Plan *plan = walker->plan;
    while (walker->work++ < until) {
        if (walker->stuck && !retreat(walker))
            return WALK_ENDED;
        walker->fertile = MIN(walker->fertile, walker->depth);
        Guess *last = &walker->guesses[walker->depth], *guess = last + 1;
        int32_t variable = last->variable;
        while (walker->values[variable])
            variable++;
        *guess =
            (Guess){variable, walker->assigned, walker->reach, last->tied, last->anchors, true, 0};
        walker->stuck = true;
        bool new_row = plan->variables[variable].row > last->variable;
        if ((new_row || variable == plan->variable_count) && !pass_rows(walker, last, guess))
            continue;
        if (variable == plan->variable_count) {
            walker->fertile = walker->depth;
            return WALK_FOUND;
        }
        if (new_row) {
            guess->key = key_of(walker, guess);
            if (atomic_load_explicit(slot_of(walker, guess->key), memory_order_relaxed) ==
                guess->key)
                continue;
        }
        walker->depth++;
        walker->stuck = !assign(walker, variable, DEAD);
    }
    return WALK_TIRED;
}

int32_t walker_first_open(const Walker *walker) {
    for (int32_t depth = 1; depth <= walker->depth; depth++)
        if (walker->guesses[depth].open)
            return depth;
    return 0;
}

Walker *walker_split(Walker *walker, int32_t depth) {
    Walker *other = malloc(walker->bytes);
    if (!other)
        return NULL;
    walker->fertile = MAX(walker->fertile, depth);
    point_at_arrays(memcpy(other, walker, walker->bytes));
    walker->guesses[depth].open = false;
    other->depth = depth, other->stuck = true, other->recorded = 0;
    return other;
}
