/* The first generation at which a settled pattern was already its objects, found by bisection. */
#include "settle/settler.h"

static uint64_t population_at(const SettleReport *report, uint64_t generation) {
    uint64_t population = 0;
    int64_t dx, dy;
    for (size_t at = 0; at < report->object_count; at++)
        population +=
            object_cells(report->objects[at], generation - report->generation, &dx, &dy).count;
    return population;
}

static bool is_ash(Settler *settler, Cells cells, uint64_t generation) {
    const SettleReport *report = &settler->report;
    bool same = cells.count == population_at(report, generation);
    if (!same)
        return false;
    /* Objects that are traced back may overlap, so a cell's state is negated once it is taken. */
    for (size_t at = 0; same && at < report->object_count; at++) {
        int64_t dx, dy;
        CellSpan own = object_cells(report->objects[at], generation - report->generation, &dx, &dy);
        for (const Cell *cell = own.at; same && cell < own.at + own.count; cell++) {
            size_t place = cells_search(span_of(cells), cell->x + dx, cell->y + dy);
            CellSpan found = {cells.at + place, cells.count - place};
            if ((same = cells_matching((CellSpan){cell, 1}, dx, dy, found)))
                cells.at[place].state *= -1;
        }
    }
    for (size_t at = 0; at < cells.count; at++)
        cells.at[at].state = llabs(cells.at[at].state);
    work_goes_on(&settler->work, cells.count);
    return same;
}

Status settler_find_lifespan(Settler *settler) {
    Field *field = &settler->shapes.field;
    Cells *earlier = &settler->earlier, *later = &settler->present;
    uint64_t active = 0, settled = settler->report.generation;
    earlier->count = 0;
    if (!cells_append(&settler->work, earlier, span_of(settler->start)))
        return settler->work.status;
    if (is_ash(settler, *earlier, 0))
        settled = 0;
    for (bool rewind = true; settled - active > 1;) {
        uint64_t step = (settled - active) / 2;
        step -= step > 2 && step % 2; /* the board takes two generations at a time */
        later->count = 0;
        if ((rewind && !field_load(field, span_of(*earlier), active)) || !field_step(field, step) ||
            !field_append_cells(field, later))
            return settler->work.status;
        if ((rewind = is_ash(settler, *later, active + step))) {
            settled = active + step;
        } else {
            Cells spare = *earlier;
            *earlier = *later, *later = spare, active += step;
        }
    }
    settler->report.lifespan = settled;
    settler->report.final_population = population_at(&settler->report, settled);
    return settler->work.status;
}
