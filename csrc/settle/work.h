/* What every part of a settler shares: its status, its time, and lists that keep their memory.
 *
 * The first failure or pause stays in `status`, so that a whole job can check once, at its end. */
#pragma once
#include "kernel/stepper.h"
#include <stdatomic.h>

/* What precedes each list's items, so that all can be freed together. */
typedef struct Allocation {
    struct Allocation *next, **link; /* `link` is the pointer to this one */
} Allocation;

typedef struct {
    Allocation *allocations;
    const Stepper *stepper;
    int threads;
    uint64_t bytes, budget;
    Status status;
    atomic_bool interrupted;
    double deadline; /* 0 if a call never pauses by itself */
    uint64_t effort; /* since the clock was last read */
} Work;

/* Records a status, and tells whether all is still well. */
bool work_note(Work *work, Status status);
/* Whether to go on, after about so many cells were dealt with. */
bool work_goes_on(Work *work, uint64_t effort);
/* As realloc, within the budget. The memory lasts until work_free. */
void *work_resize(Work *work, void *memory, size_t old_size, size_t size);
void work_free(Work *work);

#define LIST(Item)                                                                                 \
    struct {                                                                                       \
        Item *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

bool work_grow_list(Work *work, void *items, size_t *capacity, size_t count, size_t item_size);

/* Each is false if there is no memory. They evaluate their arguments more than once. */
#define RESERVE(work, list, total)                                                                 \
    ((total) < (list).capacity ||                                                                  \
     work_grow_list(work, &(list).at, &(list).capacity, total, sizeof *(list).at))
#define RESIZE(work, list, total) (RESERVE(work, list, total) && ((list).count = (total), true))
#define APPEND(work, list, ...)                                                                    \
    (RESERVE(work, list, (list).count + 1) && ((list).at[(list).count++] = __VA_ARGS__, true))
