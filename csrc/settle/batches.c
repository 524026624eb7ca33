/* Settling many patterns in one call: users' own, or the soups of a census. */
#include "settle/settler.h"
#include "tree/soup.h"

enum { SOUP_SIDE = 16 };

Status settler_fates(Settler *settler, const Tree *const *trees, size_t count, SettleLimits limits,
                     SettleReport *fates, AshShape *const **shapes) {
    Work *work = &settler->work;
    const SettleReport *report = &settler->report;
    settler->fate_shapes.count = 0;
    for (size_t at = 0; at < count; at++) {
        if (settler_load(settler, trees[at]))
            break;
        SettleLimits own = limits;
        own.cells += FATE_GROWTH * settler->start.count;
        if (!settle(settler, own) ||
            (report->outcome == SETTLE_SETTLED && settler_find_lifespan(settler)))
            break;
        fates[at] = *report;
        if (report->outcome != SETTLE_SETTLED)
            fates[at].object_count = 0;
        for (size_t i = 0; i < fates[at].object_count; i++)
            (void)APPEND(work, settler->fate_shapes, report->objects[i].shape);
    }
    *shapes = settler->fate_shapes.at;
    return work->status;
}

void numbered_soups(uint64_t first_seed, size_t count, uint8_t *bits) {
    memset(bits, 0, count * SOUP_BYTES);
    for (size_t soup = 0; soup < count; soup++)
        for (int y = 0; y < SOUP_SIDE; y++, bits += SOUP_SIDE / 8) {
            uint64_t cells = soup_word(first_seed + soup, 1 << (DENSITY_BITS - 1), 0, y);
            for (int x = 0; x < SOUP_SIDE; x++)
                bits[x / 8] |= (cells >> x & 1) << (7 - x % 8);
        }
}

static bool start_soup(Settler *settler, SoupBatch batch, uint32_t soup) {
    const uint8_t *bits = batch.bits + (size_t)soup * SOUP_BYTES;
    if (!RESERVE(&settler->work, settler->start, batch.layout_count))
        return false;
    Cell *next = settler->start.at;
    for (const int16_t *entry = batch.layout; entry < batch.layout + 3 * batch.layout_count;
         entry += 3) {
        unsigned bit = entry[0];
        *next = (Cell){entry[1], entry[2], 1};
        next += bits[bit / 8] >> (7 - bit % 8) & 1;
    }
    settler->start.count = next - settler->start.at;
    settler_restart(settler);
    return true;
}

/* `number` is the place from 1 of the shape's count, or 0 until it has one. */
static void count_one(Settler *settler, AshShape *shape, uint32_t *number, uint32_t soup) {
    if (!*number) {
        if (!APPEND(&settler->work, settler->counts, (ShapeCount){.shape = shape}))
            return;
        *number = settler->counts.count;
    }
    ShapeCount *count = &settler->counts.at[*number - 1];
    count->count++;
    if (count->sample_count < CENSUS_SAMPLES &&
        (!count->sample_count || count->samples[count->sample_count - 1] != soup))
        count->samples[count->sample_count++] = soup;
}

/* Cells may be listed twice where a soup's halves overlap, and in any order. */
static bool put_start_in_order(Settler *settler) {
    Field *field = &settler->shapes.field;
    bool loaded = field_load(field, span_of(settler->start), 0);
    settler->start.count = 0;
    return loaded && field_append_cells(field, &settler->start);
}

/* A soup's lifespan is found only if it ran for long enough to be among the longest. */
static void rank_lifespan(Settler *settler, uint32_t soup, uint64_t least, SoupCounts *found) {
    if (found->longest_count == CENSUS_LONGEST)
        least = found->longest[CENSUS_LONGEST - 1].lifespan + 1;
    if (settler->report.generation < least || !put_start_in_order(settler) ||
        settler_find_lifespan(settler) || settler->report.lifespan < least)
        return;
    found->longest_count = MIN(found->longest_count + 1, CENSUS_LONGEST);
    size_t place = found->longest_count - 1;
    for (; place && found->longest[place - 1].lifespan < settler->report.lifespan; place--)
        found->longest[place] = found->longest[place - 1];
    found->longest[place] = (SoupLifespan){soup, settler->report.lifespan};
}

Status settler_census(Settler *settler, SoupBatch batch, SettleLimits limits, SoupCounts *found) {
    Work *work = &settler->work;
    const SettleReport *report = &settler->report;
    uint32_t replicators_number = 0;
    *found = (SoupCounts){0};
    settler->counts.count = settler->unsettled.count = 0;
    for (uint32_t soup = 0; soup < batch.count && !work->status; soup++) {
        if (!start_soup(settler, batch, soup) || !settle(settler, limits))
            break;
        if (report->outcome == SETTLE_ACTIVE || report->outcome == SETTLE_CROWDED) {
            (void)APPEND(work, settler->unsettled, soup);
            continue;
        }
        for (size_t at = 0; at < report->object_count; at++) {
            AshShape *shape = report->objects[at].shape;
            if (shape->period)
                count_one(settler, shape, &shape->count_number, soup);
        }
        if (report->outcome == SETTLE_REPLICATES)
            count_one(settler, NULL, &replicators_number, soup);
        else
            rank_lifespan(settler, soup, batch.least_lifespan, found);
    }
    for (size_t at = 0; at < settler->counts.count; at++)
        if (settler->counts.at[at].shape)
            settler->counts.at[at].shape->count_number = 0;
    found->counts = settler->counts.at, found->count_count = settler->counts.count;
    found->unsettled = settler->unsettled.at, found->unsettled_count = settler->unsettled.count;
    return work->status;
}
