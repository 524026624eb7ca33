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
 * still match. Cases with the same list share a node. The search has its own stack, to pause. */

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
    Match *list;
    size_t count, capacity;
    Remembered key;
    int state; /* the next to try */
    uint32_t entries[MOST_STATES];
} Frame;

struct TableCompiler {
    DiagramBuilder *builder;
    Transitions table;
    Pool remembered;
    int depth;
    Frame frames[MOST_PLACES];
    uint8_t wild[]; /* for each transition: the neighbours that match anything */
};

/* The sets of its neighbours, then that of the cell itself, then its new state. */
static const uint32_t *row_of(const TableCompiler *compiler, Match match) {
    return compiler->table.rows +
           (size_t)(match >> NEIGHBOR_BITS) * (compiler->builder->place_count + 1);
}

static bool holds(const TableCompiler *compiler, uint32_t set, int state) {
    return compiler->table.sets[set].words[state / 64] >> state % 64 & 1;
}

/* Makes room for `count` more. */
static bool reserve(Frame *frame, size_t count) {
    if (frame->count + count <= frame->capacity)
        return true;
    size_t capacity = 2 * (frame->count + count);
    Match *list = realloc(frame->list, capacity * sizeof *list);
    if (list)
        frame->list = list, frame->capacity = capacity;
    return list;
}

/* Adds what the matches of one transition become if any neighbour of theirs takes this state. */
static size_t match_in_any_order(const TableCompiler *compiler, const Match *matches, size_t count,
                                 int state, Frame *to) {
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
            to->list[to->count++] =
                (*matches & ~NEIGHBORS) | 64 * word | __builtin_ctzll(found[word]);
    return used;
}

/* Drops the matches that cannot win, as those before them are certain for all their centres. */
static void drop_hidden(const TableCompiler *compiler, Frame *frame) {
    const DiagramBuilder *builder = compiler->builder;
    StateSet taken = {{0}};
    size_t kept = 0;
    for (size_t at = 0; at < frame->count; at++) {
        Match match = frame->list[at];
        const uint64_t *centres =
            compiler->table.sets[row_of(compiler, match)[builder->place_count - 1]].words;
        bool certain = !(match & NEIGHBORS & ~compiler->wild[match >> NEIGHBOR_BITS]);
        uint64_t open = 0;
        for (int word = 0; word * 64 < builder->states; word++) {
            open |= centres[word] & ~taken.words[word];
            taken.words[word] |= certain ? centres[word] : 0;
        }
        frame->list[kept] = match;
        kept += open != 0;
        if (certain && builder->centre_depth == 0)
            break;
    }
    frame->count = kept;
}

/* Fills the next frame's list with the matches that allow this frame's state. */
static bool narrow_down(TableCompiler *compiler, const Frame *from, Frame *to) {
    const DiagramBuilder *builder = compiler->builder;
    int slot = builder->centre_depth ? compiler->depth
               : compiler->depth     ? compiler->depth - 1
                                     : builder->place_count - 1;
    bool is_centre = compiler->depth == builder->centre_depth;
    to->count = 0;
    if (compiler->table.permute && !is_centre) {
        for (size_t at = 0; at < from->count;) {
            if (!reserve(to, NEIGHBORS + 1))
                return false;
            at += match_in_any_order(compiler, from->list + at, from->count - at, from->state, to);
        }
    } else {
        if (!reserve(to, from->count))
            return false;
        Match matched = is_centre ? 0 : 1 << slot, *end = to->list;
        for (size_t at = 0; at < from->count; at++) {
            *end = from->list[at] & ~matched;
            end += holds(compiler, row_of(compiler, from->list[at])[slot], from->state);
        }
        to->count = from->count ? end - to->list : 0;
    }
    drop_hidden(compiler, to);
    return true;
}

/* Fills the entries of a frame at the last place. */
static void decide(const TableCompiler *compiler, Frame *frame) {
    const DiagramBuilder *builder = compiler->builder;
    for (int state = 0; state < builder->states; state++)
        frame->entries[state] = builder->centre_depth ? state : compiler->frames[0].state;
    StateSet decided = {{0}};
    for (size_t at = 0; at < frame->count; at++) {
        Match match = frame->list[at];
        const uint32_t *row = row_of(compiler, match);
        int slot = __builtin_ctz((match & NEIGHBORS) | 1 << (builder->place_count - 1));
        for (int word = 0; word * 64 < builder->states; word++) {
            uint64_t states = compiler->table.sets[row[slot]].words[word] & ~decided.words[word];
            for (decided.words[word] |= states; states; states &= states - 1)
                frame->entries[64 * word + __builtin_ctzll(states)] = row[builder->place_count];
        }
    }
    frame->state = builder->states;
}

/* Starts on the frame below, unless its node is known already: then it gives that. */
static uint32_t enter(TableCompiler *compiler) {
    Frame *frame = &compiler->frames[compiler->depth + 1];
    uint64_t seed =
        compiler->depth + (compiler->builder->centre_depth ? 0 : 16 * compiler->frames[0].state);
    uint64_t a = mix(seed + 1, 0x243f6a8885a308d3u), b = mix(seed + 1, 0x13198a2e03707345u);
    for (size_t at = 0; at < frame->count; at++) {
        a = mix(a ^ frame->list[at], 0x9e3779b97f4a7c15u);
        b = mix(b + frame->list[at], 0xbf58476d1ce4e5b9u);
    }
    frame->key = (Remembered){{a, b}, 0};
    frame->state = 0;
    uint32_t number = pool_find(&compiler->remembered, &frame->key, 16, sizeof(Remembered));
    compiler->depth += !number;
    return ((const Remembered *)pool_at(&compiler->remembered, number))->node;
}

static Status remember(TableCompiler *compiler, const Frame *frame, uint32_t node) {
    if (compiler->remembered.count > MOST_REMEMBERED)
        return STATUS_OVER_BUDGET;
    uint32_t number = pool_intern(&compiler->remembered, &frame->key);
    if (!number)
        return STATUS_NO_MEMORY;
    ((Remembered *)pool_at(&compiler->remembered, number))->node = node;
    return STATUS_OK;
}

Status table_compile(TableCompiler *compiler, int64_t work, uint32_t *root) {
    DiagramBuilder *builder = compiler->builder;
    while (work > 0) {
        Frame *frame = &compiler->frames[compiler->depth], *below = frame + 1;
        uint32_t node = 0;
        Status status = STATUS_OK;
        if (frame->state == builder->states) {
            work -= NODE_WORK + builder->states;
            if ((status = add_node(builder, compiler->depth, frame->entries, root)) ||
                !compiler->depth || (status = remember(compiler, frame, node = *root)))
                return status;
            frame--, compiler->depth--;
        } else if (!narrow_down(compiler, frame, below)) {
            return STATUS_NO_MEMORY;
        } else if (compiler->depth + 2 < builder->place_count) {
            work -=
                (compiler->table.permute ? 8 : 1) * frame->count + 4 * below->count + NODE_WORK / 4;
            node = enter(compiler);
        } else {
            work -= (compiler->table.permute ? 8 : 1) * frame->count + 4 * below->count +
                    NODE_WORK + 3 * builder->states;
            decide(compiler, below);
            if ((status = add_node(builder, compiler->depth + 1, below->entries, &node)))
                return status;
        }
        if (node)
            frame->entries[frame->state++] = node;
    }
    return STATUS_PAUSED;
}

TableCompiler *table_compiler_new(DiagramBuilder *builder, Transitions table) {
    TableCompiler *compiler = calloc(1, sizeof *compiler + table.count);
    if (!compiler)
        return NULL;
    compiler->builder = builder, compiler->table = table;
    Frame *first = compiler->frames;
    if (!pool_init(&compiler->remembered, 16, sizeof(Remembered)) || !reserve(first, table.count)) {
        table_compiler_free(compiler);
        return NULL;
    }
    for (int neighbors = builder->place_count - 1; first->count < table.count; first->count++) {
        Match match = first->list[first->count] =
            first->count << NEIGHBOR_BITS | low_bits(neighbors);
        for (int at = 0; at < neighbors; at++)
            compiler->wild[first->count] |= (row_of(compiler, match)[at] == table.any_state) << at;
    }
    return compiler;
}

void table_compiler_free(TableCompiler *compiler) {
    for (int depth = 0; depth < MOST_PLACES; depth++)
        free(compiler->frames[depth].list);
    pool_free(&compiler->remembered);
    free(compiler);
}
