/* What a kernel offers for one circuit: routines for each layout of cells. */
#ifndef PYLIFE_ROUTINES_H
#define PYLIFE_ROUTINES_H
#include "kernel/leaves.h"
#include "kernel/rows.h"
#include "kernel/settle.h"
#include "kernel/stack.h"

typedef struct {
    RowRoutines rows;
    StackRoutines stack;
    LeafRoutines leaves;
    BoardRoutines board;
} Routines;

#endif
