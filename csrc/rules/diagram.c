/* Building decision diagrams, so that those of one function come out the same. */
#include "base/pool.h"

enum { MOST_STATES = 256, MOST_PLACES = 9 };

/* The distinct nodes so far, in a pool for each place. */
struct DiagramBuilder {
    int states, place_count, centre_depth;
    int64_t room; /* for more entries */
    Pool layers[MOST_PLACES];
};

DiagramBuilder *diagram_new(int states, int place_count, int centre_depth, int64_t most_entries) {
    DiagramBuilder *builder = malloc(sizeof *builder);
    if (!builder)
        return NULL;
    *builder = (DiagramBuilder){states, place_count, centre_depth, .room = most_entries};
    size_t size = (states + states % 2) * sizeof(uint32_t);
    for (int depth = 0; depth < place_count; depth++)
        if (!pool_init(&builder->layers[depth], size, size)) {
            diagram_free(builder);
            return NULL;
        }
    return builder;
}

void diagram_free(DiagramBuilder *builder) {
    for (int depth = 0; depth < builder->place_count; depth++)
        pool_free(&builder->layers[depth]);
    free(builder);
}

/* Gives the number of a node in its layer. Nodes are counted from 1. */
static Status add_node(DiagramBuilder *builder, int depth, const uint32_t *entries,
                       uint32_t *number) {
    uint32_t key[MOST_STATES + 1];
    memcpy(key, entries, builder->states * sizeof *key);
    key[builder->states] = 0;
    Pool *layer = &builder->layers[depth];
    uint32_t count = layer->count;
    if (!(*number = pool_intern(layer, key)))
        return STATUS_NO_MEMORY;
    builder->room -= (int64_t)(layer->count - count) * builder->states;
    return builder->room < 0 ? STATUS_OVER_BUDGET : STATUS_OK;
}

Status diagram_add(DiagramBuilder *builder, int depth, const uint32_t *entries, size_t count,
                   uint32_t *numbers) {
    Status status = STATUS_OK;
    for (size_t at = 0; at < count && !status; at++)
        status = add_node(builder, depth, entries + at * builder->states, numbers + at);
    return status;
}

size_t diagram_node_count(const DiagramBuilder *builder) {
    size_t count = 0;
    for (int depth = 0; depth < builder->place_count; depth++)
        count += builder->layers[depth].count - 1;
    return count;
}

Status diagram_finish(const DiagramBuilder *builder, uint32_t root, uint32_t *entries,
                      uint32_t *sizes) {
    size_t room = diagram_node_count(builder) + 1;
    uint32_t *memory = malloc(3 * room * sizeof *memory);
    if (!memory)
        return STATUS_NO_MEMORY;
    /* The nodes in use in this layer and the next, and where each old number is among the next. */
    uint32_t *used = memory, *next = memory + room, *position = memory + 2 * room;
    uint32_t count = 1, written = 0;
    used[0] = root;
    for (int depth = 0, states = builder->states; depth < builder->place_count; depth++) {
        bool last = depth + 1 == builder->place_count;
        bool matters = last || depth == builder->centre_depth;
        uint32_t next_count = 0, *entry = entries + (size_t)written * states;
        memset(position, 0, room * sizeof *position);
        for (uint32_t at = 0; at < count; at++) {
            const uint32_t *node = pool_at(&builder->layers[depth], used[at]);
            for (int state = 0; state < states; state++) {
                uint32_t old = node[state];
                if (!last && !position[old])
                    next[next_count++] = old, position[old] = next_count;
                *entry++ = last ? old : written + count + position[old] - 1;
                matters |= old != node[0];
            }
        }
        /* If the place never matters, each node leads to its own in the next layer, in order. */
        written += sizes[depth] = matters ? count : 0;
        memcpy(used, next, next_count * sizeof *used);
        count = next_count;
    }
    free(memory);
    return STATUS_OK;
}

/* Compiling a list of transitions, of which the first that matches wins.
 *
 * A depth-first search tries each state at each place, and keeps a list of the transitions that
 * still match. Cases with the same list share a node. */

enum { MOST_REMEMBERED = 3000000, NODE_WORK = 100 };

/* A transition's number, above a bit for each of its neighbours that is still to be matched. */
typedef uint32_t Match;
enum { NEIGHBOR_BITS = 8, NEIGHBORS = (1 << NEIGHBOR_BITS) - 1 };

/* Lists are remembered by 128 bits of hash, as keeping them whole would take far more memory. */
typedef struct {
    uint64_t hash[2];
    uint64_t node;
} Remembered;

typedef struct {
    Match *at;
    size_t count, capacity;
} Matches;

typedef struct {
    DiagramBuilder *builder;
    Transitions table;
    int64_t work_left;
    uint8_t *wild; /* for each transition: the neighbours that match anything */
    Pool remembered;
    Matches lists[MOST_PLACES]; /* for the node being made at each depth */
    int centre;                 /* the cell's own state, if that is asked for first */
} Compiler;

/* The sets of its neighbours, then that of the cell itself, then its new state. */
static const uint32_t *row_of(const Compiler *compiler, Match match) {
    return compiler->table.rows +
           (size_t)(match >> NEIGHBOR_BITS) * (compiler->builder->place_count + 1);
}

static bool holds(const Compiler *compiler, uint32_t set, int state) {
    return compiler->table.sets[set].words[state / 64] >> state % 64 & 1;
}

/* Makes room for `count` more. */
static bool reserve(Matches *list, size_t count) {
    if (list->count + count <= list->capacity)
        return true;
    size_t capacity = 2 * (list->count + count);
    Match *moved = realloc(list->at, capacity * sizeof *moved);
    if (moved)
        list->at = moved, list->capacity = capacity;
    return moved;
}

/* Adds what the matches of one transition become if any neighbour of theirs takes this state. */
static size_t match_in_any_order(const Compiler *compiler, const Match *matches, size_t count,
                                 int state, Matches *to) {
    const uint32_t *row = row_of(compiler, *matches);
    int taking = 0, repeats = 0; /* of equal sets, which lie together, only the first is tried */
    for (int at = 0; at < compiler->builder->place_count - 1; at++) {
        taking |= holds(compiler, row[at], state) << at;
        repeats |= (at && row[at] == row[at - 1]) << at;
    }
    uint64_t found[4] = {0};
    size_t used = 0;
    for (; used < count && (matches[used] ^ *matches) <= NEIGHBORS; used++) {
        int left = matches[used] & NEIGHBORS;
        for (int choices = left & taking & ~(left << 1 & repeats); choices;
             choices &= choices - 1) {
            int rest = left ^ (choices & -choices);
            found[rest / 64] |= (uint64_t)1 << rest % 64;
        }
    }
    for (int word = 0; word < 4; word++)
        for (; found[word]; found[word] &= found[word] - 1)
            to->at[to->count++] =
                (*matches & ~NEIGHBORS) | 64 * word | __builtin_ctzll(found[word]);
    return used;
}

/* Drops the matches that cannot win, as those before them are certain for all their centres. */
static void drop_hidden(const Compiler *compiler, Matches *list) {
    const DiagramBuilder *builder = compiler->builder;
    StateSet taken = {{0}};
    size_t kept = 0;
    for (size_t at = 0; at < list->count; at++) {
        Match match = list->at[at];
        const uint64_t *centres =
            compiler->table.sets[row_of(compiler, match)[builder->place_count - 1]].words;
        bool certain = !(match & NEIGHBORS & ~compiler->wild[match >> NEIGHBOR_BITS]);
        uint64_t open = 0;
        for (int word = 0; word * 64 < builder->states; word++) {
            open |= centres[word] & ~taken.words[word];
            taken.words[word] |= certain ? centres[word] : 0;
        }
        list->at[kept] = match;
        kept += open != 0;
        if (certain && builder->centre_depth == 0)
            break;
    }
    list->count = kept;
}

/* Fills the next list with the matches of this depth's that allow a state. */
static bool narrow_down(Compiler *compiler, int depth, int state) {
    const DiagramBuilder *builder = compiler->builder;
    Matches *from = &compiler->lists[depth], *to = from + 1;
    bool is_centre = depth == builder->centre_depth;
    int slot = is_centre ? builder->place_count - 1 : depth - !builder->centre_depth;
    to->count = 0;
    if (compiler->table.permute && !is_centre) {
        for (size_t at = 0; at < from->count;) {
            if (!reserve(to, NEIGHBORS + 1))
                return false;
            at += match_in_any_order(compiler, from->at + at, from->count - at, state, to);
        }
    } else {
        if (!reserve(to, from->count))
            return false;
        Match matched = is_centre ? 0 : 1 << slot, *end = to->at;
        for (size_t at = 0; at < from->count; at++) {
            *end = from->at[at] & ~matched;
            end += holds(compiler, row_of(compiler, from->at[at])[slot], state);
        }
        to->count = from->count ? end - to->at : 0;
    }
    drop_hidden(compiler, to);
    return true;
}

/* Fills the entries of a node at the last place. */
static void decide(const Compiler *compiler, const Matches *list, uint32_t *entries) {
    const DiagramBuilder *builder = compiler->builder;
    for (int state = 0; state < builder->states; state++)
        entries[state] = builder->centre_depth ? state : compiler->centre;
    StateSet decided = {{0}};
    for (size_t at = 0; at < list->count; at++) {
        Match match = list->at[at];
        const uint32_t *row = row_of(compiler, match);
        int slot = __builtin_ctz((match & NEIGHBORS) | 1 << (builder->place_count - 1));
        for (int word = 0; word * 64 < builder->states; word++) {
            uint64_t states = compiler->table.sets[row[slot]].words[word] & ~decided.words[word];
            for (decided.words[word] |= states; states; states &= states - 1)
                entries[64 * word + __builtin_ctzll(states)] = row[builder->place_count];
        }
    }
}

static Remembered key_of(const Compiler *compiler, int depth) {
    const Matches *list = &compiler->lists[depth];
    uint64_t seed = 1 + depth + 16 * compiler->centre;
    uint64_t a = mix(seed, 0x243f6a8885a308d3u), b = mix(seed, 0x13198a2e03707345u);
    for (size_t at = 0; at < list->count; at++) {
        a = mix(a ^ list->at[at], 0x9e3779b97f4a7c15u);
        b = mix(b + list->at[at], 0xbf58476d1ce4e5b9u);
    }
    return (Remembered){{a, b}, 0};
}

/* Finds or adds the node for the list at that depth. */
static Status compile(Compiler *compiler, int depth, uint32_t *node) {
    DiagramBuilder *builder = compiler->builder;
    const Matches *list = &compiler->lists[depth];
    uint32_t entries[MOST_STATES];
    if (depth + 1 == builder->place_count) {
        compiler->work_left -= NODE_WORK + 3 * builder->states;
        decide(compiler, list, entries);
        return add_node(builder, depth, entries, node);
    }
    compiler->work_left -= NODE_WORK / 4;
    Remembered key = key_of(compiler, depth);
    Pool *remembered = &compiler->remembered;
    uint32_t number = pool_intern_sized(remembered, &key, sizeof key.hash, sizeof key);
    if (!number)
        return STATUS_NO_MEMORY;
    if ((*node = ((Remembered *)pool_at(remembered, number))->node))
        return STATUS_OK;
    for (int state = 0; state < builder->states; state++) {
        if (compiler->work_left <= 0 || remembered->count > MOST_REMEMBERED)
            return STATUS_OVER_BUDGET;
        if (!depth && !builder->centre_depth)
            compiler->centre = state;
        if (!narrow_down(compiler, depth, state))
            return STATUS_NO_MEMORY;
        compiler->work_left -= (compiler->table.permute ? 8 : 1) * list->count + 4 * list[1].count;
        Status status = compile(compiler, depth + 1, &entries[state]);
        if (status)
            return status;
    }
    compiler->work_left -= NODE_WORK + builder->states;
    Status status = add_node(builder, depth, entries, node);
    ((Remembered *)pool_at(remembered, number))->node = *node;
    return status;
}

Status diagram_add_table(DiagramBuilder *builder, Transitions table, int64_t work, uint32_t *root) {
    Compiler compiler = {builder, table, work, .wild = calloc(table.count + 1, 1)};
    Matches *all = compiler.lists;
    bool ready = compiler.wild && reserve(all, table.count) &&
                 pool_init(&compiler.remembered, offsetof(Remembered, node), sizeof(Remembered));
    for (int neighbors = builder->place_count - 1; ready && all->count < table.count;
         all->count++) {
        Match match = all->at[all->count] = all->count << NEIGHBOR_BITS | low_bits(neighbors);
        for (int at = 0; at < neighbors; at++)
            compiler.wild[all->count] |= (row_of(&compiler, match)[at] == table.any_state) << at;
    }
    Status status = ready ? compile(&compiler, 0, root) : STATUS_NO_MEMORY;
    for (int depth = 0; depth < MOST_PLACES; depth++)
        free(compiler.lists[depth].at);
    pool_free(&compiler.remembered);
    free(compiler.wild);
    return status;
}
