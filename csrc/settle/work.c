#include "settle/work.h"

enum { EFFORT_BETWEEN_CLOCKS = 1 << 13 };

bool work_note(Work *work, Status status) {
    if (work->status <= STATUS_PAUSED)
        work->status = MAX(work->status, status);
    return !work->status;
}

bool work_goes_on(Work *work, uint64_t effort) {
    if ((work->effort += effort) >= EFFORT_BETWEEN_CLOCKS) {
        work->effort = 0;
        if (work->interrupted || (work->deadline && seconds_now() > work->deadline))
            work_note(work, STATUS_PAUSED);
    }
    return !work->status;
}

void *work_resize(Work *work, void *memory, size_t old_size, size_t size) {
    bool fits = work->bytes - old_size + size <= work->budget;
    Allocation *old = memory ? (Allocation *)memory - 1 : NULL;
    Allocation *resized = fits ? realloc(old, sizeof *old + size) : NULL;
    if (!resized) {
        work_note(work, fits ? STATUS_NO_MEMORY : STATUS_OVER_BUDGET);
        return NULL;
    }
    if (!memory)
        *resized = (Allocation){work->allocations, &work->allocations};
    *resized->link = resized;
    if (resized->next)
        resized->next->link = &resized->next;
    work->bytes += size - old_size;
    return resized + 1;
}

void work_free(Work *work) {
    for (Allocation *first; (first = work->allocations); free(first))
        work->allocations = first->next;
}

bool work_grow_list(Work *work, void *items, size_t *capacity, size_t count, size_t item_size) {
    size_t room = MAX(count + 16, *capacity + *capacity / 2);
    void *memory;
    memcpy(&memory, items, sizeof memory);
    if (!(memory = work_resize(work, memory, *capacity * item_size, room * item_size)))
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = room;
    return true;
}
