/* A search as a puzzle. Each cell of each generation is a variable, which symmetric cells share. A
 * constraint ties a 3x3 block to its centre's next state. The state of a constraint is a number
 * with a base-3 digit for each of those ten places, and a table says what follows from it. */
#pragma once
#include "base/bits.h"

enum { UNKNOWN, DEAD, ALIVE };
enum { PLACES = 10, STATES = 59049 }; /* 3^PLACES */
enum { QUIET, FORCES, BROKEN };
enum { MAX_COMPARISONS = 32 };

/* What each state of a constraint means. A flashing rule has a half for each parity. */
typedef struct {
    uint8_t verdict[2 * STATES];
    uint32_t forced[2 * STATES]; /* bit i: place i must be dead; bit 16 + i: it must be alive */
    uint64_t demand[2 * STATES]; /* a hash of what it still asks of its unknown places */
} Implications;

typedef struct {
    int32_t constraint, weight;
} Use;

/* Variables are numbered in the order in which they are guessed, row by row. Number 0 stands for
 * all that is outside the box, and is dead. */
typedef struct {
    int32_t first_use;    /* its uses end where those of the next begin */
    int32_t population;   /* how many cells of generation 0 it stands for */
    int32_t row;          /* the first variable of its row */
    int32_t first_open;   /* constraints before this have only earlier variables */
    int32_t last_touched; /* constraints after this have only later variables */
    uint8_t anchors;      /* bit i: it is in anchor i, of which some variable must be alive */
    uint8_t anchors_due;  /* the anchors that have only earlier rows */
} Variable;

/* The pattern beside its image in a mirror or in another phase, which keeps each row in place. */
typedef struct {
    int32_t *image; /* of each variable */
    bool ordered;   /* the image is found too, so only the lesser of the two is wanted */
    bool strict;    /* if they are equal, the period is a shorter one */
} Comparison;

typedef struct {
    Goal goal;
    Room room;
    bool limits_population;
    int32_t variable_count, constraint_count, comparison_count;
    int32_t *cells;      /* each one's variable, by generation, y and x */
    Variable *variables; /* and one more, for the end */
    Use *uses;
    int32_t (*places)[PLACES]; /* each constraint's variables */
    uint32_t *first_states;
    Comparison comparisons[MAX_COMPARISONS];
} Plan;

void implications_fill(Implications *implications, const Goal *goal);
/* It is one allocation. NULL on failure. */
Plan *plan_new(const Goal *goal, const Room *room);
/* For x and y from the box's corner, and generations 0 to twice the period. */
int32_t plan_variable(const Plan *plan, int x, int y, int generation);
