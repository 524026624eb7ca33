/* Separating cells into objects, and proving that they will never meet. */
#pragma once
#include "settle/shapes.h"

typedef struct {
    uint32_t period;      /* the longest to look for */
    int tries;            /* a group that does not recur is joined to its nearest for the next */
    size_t most_failures; /* more groups than this that do not recur end it at once */
    bool replicators;     /* whether they count as recurring */
    uint64_t most_trials; /* more `trials` than this end it too, unless it is 0 */
} Thoroughness;

/* A group of cells, with the box that it keeps to. */
typedef struct {
    AshObject object;
    Track track;
    uint32_t first_cell;
    bool recurs;
    uint32_t nearest; /* for one that does not: the first cell of the nearest other */
    int64_t distance;
} Cluster;

typedef struct {
    Shapes *shapes;
    Numbers leaders;
    Groups groups;
    Cells grouped;
    LIST(Cluster) clusters;
    AshObjects objects;
    uint64_t trials; /* in the latest separation: generations of the groups that did not recur */
} Separator;

/* Lists the `objects` in the cells, with the groups that do not recur. Objects of one velocity
 * never affect each other. Returns how many groups did not recur, or SIZE_MAX if it gave up. */
size_t separate(Separator *separator, CellSpan cells, Thoroughness thoroughness);
/* The generations until some two objects have passed each other, or NEVER_NEAR. */
int64_t next_parting(Separator *separator);
/* Whether a replicator has got clear of all the objects that stand still. */
bool replicator_has_left(const Separator *separator);
