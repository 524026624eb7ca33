/* Spelling a shape as Catagolue does: strips five rows tall, joined by `z`, with a base-32 digit
 * for each column. The code is the shortest, then the first, over all phases and the rule's
 * symmetries. */
#include "settle/settler.h"

enum { STRIP = 5, LONGEST_GAP = 39, COLUMN_SHIFT = 3, STRIP_SHIFT = 35 };
static const char DIGITS[] = "0123456789abcdefghijklmnopqrstuvwxyz";

/* By a byte at a time, since a long period has many phases to spell. */
static void sort_by_place(uint64_t *cells, uint64_t *spare, size_t count, uint64_t used_bits) {
    for (int shift = COLUMN_SHIFT; shift < 64; shift += 8) {
        if (!(used_bits >> shift & 255))
            continue;
        uint32_t starts[257] = {0};
        for (size_t at = 0; at < count; at++)
            starts[(cells[at] >> shift & 255) + 1]++;
        for (int byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (size_t at = 0; at < count; at++)
            spare[starts[cells[at] >> shift & 255]++] = cells[at];
        memcpy(cells, spare, count * sizeof *cells);
    }
}

static Cell mapped(Cell cell, const int8_t map[4]) {
    return (Cell){map[0] * cell.x + map[1] * cell.y, map[2] * cell.x + map[3] * cell.y, 1};
}

/* Lists each cell's strip, column and row in the strip, as one number, in the order of spelling. */
static bool sort_cells(Settler *settler, CellSpan cells, const int8_t map[4]) {
    if (!RESIZE(&settler->work, settler->code_cells, 2 * cells.count))
        return false;
    int64_t left = INT64_MAX, top = INT64_MAX;
    for (size_t at = 0; at < cells.count; at++) {
        Cell cell = mapped(cells.at[at], map);
        left = MIN(left, cell.x), top = MIN(top, cell.y);
    }
    uint64_t *keys = settler->code_cells.at, used_bits = 0;
    for (size_t at = 0; at < cells.count; at++) {
        Cell cell = mapped(cells.at[at], map);
        uint64_t x = cell.x - left, y = cell.y - top;
        used_bits |= keys[at] = y / STRIP << STRIP_SHIFT | x << COLUMN_SHIFT | y % STRIP;
    }
    sort_by_place(keys, keys + cells.count, cells.count, used_bits);
    return true;
}

static void write_letter(Settler *settler, char letter) {
    (void)APPEND(&settler->work, settler->candidate, letter);
}

static void write_gap(Settler *settler, uint32_t gap) {
    for (uint32_t part; (part = MIN(gap, LONGEST_GAP)); gap -= part) {
        write_letter(settler, "0wxy"[MIN(part, 4) - 1]);
        if (part >= 4)
            write_letter(settler, DIGITS[part - 4]);
    }
}

static void write_candidate(Settler *settler) {
    const uint64_t *cell = settler->code_cells.at, *end = cell + settler->code_cells.count / 2;
    uint32_t strip = 0, x = 0;
    settler->candidate.count = 0;
    while (cell < end) {
        for (; strip < *cell >> STRIP_SHIFT; strip++, x = 0)
            write_letter(settler, 'z');
        uint32_t column = (uint32_t)*cell >> COLUMN_SHIFT, digit = 0;
        for (uint64_t place = *cell >> COLUMN_SHIFT; cell < end && *cell >> COLUMN_SHIFT == place;)
            digit |= 1 << (*cell++ & low_bits(COLUMN_SHIFT));
        write_gap(settler, column - x);
        write_letter(settler, DIGITS[digit]);
        x = column + 1;
    }
    write_letter(settler, '\0');
}

static void keep_if_least(Settler *settler) {
    size_t length = settler->candidate.count, least = settler->code.count;
    if (settler->work.status || (least && length > least) ||
        (length == least && strcmp(settler->candidate.at, settler->code.at) >= 0))
        return;
    if (RESIZE(&settler->work, settler->code, length))
        memcpy(settler->code.at, settler->candidate.at, length);
}

Status settler_spell(Settler *settler, const AshShape *shape, int64_t widest, double most_area,
                     const char **text) {
    Work *work = &settler->work;
    *text = NULL, settler->code.count = 0;
    for (uint32_t phase = 0; phase < shape->period; phase++) {
        CellSpan cells = shape_phase(shape, phase);
        Edges edges = cells_edges(cells);
        int64_t width = edges.right - edges.left + 1, height = edges.bottom - edges.top + 1;
        if ((width + 2.0) * (height + 2.0) > most_area)
            continue;
        if (MAX(width, height) > MIN(widest, 1 << 24))
            return STATUS_OK;
        for (int at = 0; at < settler->shapes.symmetry_count; at++) {
            if (!work_goes_on(work, cells.count) ||
                !sort_cells(settler, cells, settler->shapes.symmetries[at]))
                return work->status;
            write_candidate(settler);
            keep_if_least(settler);
        }
    }
    *text = settler->code.count ? settler->code.at : NULL;
    return work->status;
}
