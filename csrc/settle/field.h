/* A field steps cells on the plane: on the board while the rule and their size allow, and otherwise
 * on the tiles engine. */
#pragma once
#include "kernel/glider.h"
#include "settle/board.h"

enum { REVIEW_STRIDE = 64 }; /* generations between looks for gliders, and for signs of settling */
enum { MOST_GLIDERS = MOST_GUARDS / 4 };

typedef struct {
    Work *work;
    uint64_t generation;
    Flat *tiles; /* NULL while the cells are on the board */

    Board board;
    int64_t left, top; /* the board's place on the plane */
    int stride;        /* of the board's latest round */
    Glider gliders[MOST_GLIDERS];
    int glider_count;
    Cells moving; /* on their way from the board to tiles */
} Field;

void field_free(Field *field);
/* The cells may be in any order, and repeat. */
bool field_load(Field *field, CellSpan cells, uint64_t generation);
/* False if it failed or paused, perhaps part of the way. */
bool field_step(Field *field, uint64_t generations);
uint64_t field_population(Field *field);
/* Appends the cells in reading order. */
bool field_append_cells(Field *field, Cells *cells);

/* At a review: a number that repeats if the cells do, however their parts move. */
uint64_t field_signature(Field *field);
/* Whether all that is on the board has period 1 or 2. */
bool field_is_asleep(Field *field);
/* How many cells across the changing part may be. */
int64_t field_active_span(Field *field);

/* gliders.c */

/* At a review: takes lone gliders off the board. */
void gliders_lift(Field *field);
/* Puts back each glider that might meet something before the next review, and guards the way of the
 * others. False if one must be put back beyond the board. */
bool gliders_guard(Field *field);
/* Merges them into the cells from `first` on. */
bool gliders_merge(const Field *field, Cells *cells, size_t first);
