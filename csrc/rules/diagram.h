/* A decision diagram while it is being built: its distinct nodes, in a pool for each place. */
#ifndef PYLIFE_DIAGRAM_H
#define PYLIFE_DIAGRAM_H
#include "base/pool.h"

enum { MOST_STATES = 256, MOST_PLACES = 9 };

struct DiagramBuilder {
    int states, place_count, centre_depth;
    int64_t room; /* for more entries */
    Pool layers[MOST_PLACES];
};

/* Gives the number of a node in its layer. Nodes are counted from 1. */
Status diagram_add_node(DiagramBuilder *builder, int depth, const uint32_t *entries,
                        uint32_t *number);

#endif
