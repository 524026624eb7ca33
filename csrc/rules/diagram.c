/* Building decision diagrams, so that those of one function come out the same. */
#include "rules/diagram.h"
#include <stdlib.h>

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

Status diagram_add_node(DiagramBuilder *builder, int depth, const uint32_t *entries,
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
        status = diagram_add_node(builder, depth, entries + at * builder->states, numbers + at);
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
