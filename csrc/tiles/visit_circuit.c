/* Visiting tiles of a rule that is a circuit, with one tile's window in each lane of a stack.
 *
 * A band is four rows of 32 bits, and so one small vector. Four lanes are filled at once: a band of
 * each gets its halo from its neighbours, and the four are transposed into four rows of the stack.
 * Lanes are slid so that their stirred bands line up, and tiles with as many go together. */
#include "tiles/tiles.h"

enum { HALO = CIRCUIT_HALO, BANDS = CIRCUIT_HEIGHT / HALO, QUAD = 4, MOST_LANES = 2 * MAX_LANES };
enum { CORE = ((1 << CIRCUIT_WIDTH) - 1) << HALO, SIDES = 15 << HALO | 15 << CIRCUIT_WIDTH };

typedef uint32_t Four __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint16_t Halves __attribute__((vector_size(16)));
enum { BANDS_PER_LINE = CACHE_LINE / sizeof(Four) };

#define EACH_OF_FOUR(i) _Pragma("GCC unroll 4") for (int i = 0; i < QUAD; i++)

ALWAYS_INLINE void transpose(Four *v) {
    Four a = PICK_FROM(Four, v[0], v[1], 0, 4, 2, 6), b = PICK_FROM(Four, v[0], v[1], 1, 5, 3, 7);
    Four c = PICK_FROM(Four, v[2], v[3], 0, 4, 2, 6), d = PICK_FROM(Four, v[2], v[3], 1, 5, 3, 7);
    v[0] = PICK_FROM(Four, a, c, 0, 1, 4, 5), v[1] = PICK_FROM(Four, b, d, 0, 1, 4, 5);
    v[2] = PICK_FROM(Four, a, c, 2, 3, 6, 7), v[3] = PICK_FROM(Four, b, d, 2, 3, 6, 7);
}

/* What the lanes of a stack share. Its row HALO is each lane's first to keep. */
typedef struct {
    const Tiles *tiles;
    uint32_t *stacks; /* three */
    int lanes, planes, generations, bands;
} Plan;

typedef struct {
    Visit *visit;
    int first_band;
    /* The band above, the first band, and the band below, each in three tiles abreast. */
    const Four *from[3][3];
    Four *to; /* the first band in the spare slot */
} Lane;

ALWAYS_INLINE void prefetch(const Four *band) { __builtin_prefetch(band, 0, 2); }

/* One band of three tiles abreast, in the slots of the present. */
ALWAYS_INLINE void aim_across(Plan plan, const uint32_t *three, size_t band,
                              const Four **restrict across) {
    const Tiles *tiles = plan.tiles;
    const Four *in_first_slot = (const Four *)tiles->words + band;
    for (int column = 0; column < 3; column++) {
        size_t slot = tiles->states[three[column]].even_slot ^ tiles->flat.generation % 2;
        across[column] = in_first_slot + slot * plan.planes * BANDS;
    }
}

/* Finds a lane's cells, and starts fetching them. */
ALWAYS_INLINE void aim_lane(Plan plan, Visit *visit, Lane *restrict lane) {
    const uint32_t *around = plan.tiles->links[visit->number].around;
    size_t first = MIN(__builtin_ctz(visit->bands), BANDS - plan.bands), end = first + plan.bands;
    aim_across(plan, around + 3 * (first > 0), (first - 1) % BANDS, lane->from[0]);
    aim_across(plan, around + 3, first, lane->from[1]);
    aim_across(plan, around + 3 + 3 * (end / BANDS), end % BANDS, lane->from[2]);
    lane->visit = visit, lane->first_band = first;
    lane->to = (Four *)tile_spare(plan.tiles, visit->number) + first;
    for (int column = 0; column < 3; column++)
        prefetch(lane->from[0][column]), prefetch(lane->from[2][column]);
    for (int band = 0; band < plan.bands; band += BANDS_PER_LINE)
        for (int column = 0; column < 3; column++)
            prefetch(lane->from[1][column] + band);
    for (int band = 0; band < BANDS; band += BANDS_PER_LINE)
        prefetch(lane->to - first + band);
}

ALWAYS_INLINE Four *stack_row(Plan plan, uint32_t *stack, int plane, ptrdiff_t row) {
    return (Four *)(stack + (plane * STACK_ROWS + row) * plan.lanes);
}

/* Fills `count` bands of four lanes from one of their three parts, at band `first` of the stack. */
ALWAYS_INLINE void gather_bands(Plan plan, const Lane *quad, int part, int first, int count,
                                uint32_t *stack) {
    const Four *from[QUAD][3];
    EACH_OF_FOUR(i) {
        for (int column = 0; column < 3; column++)
            from[i][column] = quad[i].from[part][column];
    }
    for (int plane = 0; plane < plan.planes; plane++)
        for (ptrdiff_t band = 0; band < count; band++) {
            ptrdiff_t at = plane * BANDS + band;
            Four rows[QUAD];
            EACH_OF_FOUR(i) {
                rows[i] = from[i][1][at] + (from[i][0][at] >> CIRCUIT_WIDTH);
                rows[i] |= from[i][2][at] << CIRCUIT_WIDTH;
            }
            transpose(rows);
            EACH_OF_FOUR(i) { *stack_row(plan, stack, plane, HALO * (first + band) + i) = rows[i]; }
        }
}

/* Writes four lanes to their spare slots, and compares them with a period before: with
 * `older`, or after an odd round with what those slots held. */
ALWAYS_INLINE void scatter(Plan plan, const Lane *quad, uint32_t *newest, uint32_t *older) {
    Four *to[QUAD], any = {0};
    Halves sides = {0};
    EACH_OF_FOUR(i) {
        to[i] = quad[i].to;
        if (plan.generations % 2 == 0 && plan.bands < BANDS)
            memcpy(to[i] - quad[i].first_band, quad[i].from[1][1] - quad[i].first_band,
                   plan.planes * BANDS * sizeof(Four));
    }
    for (ptrdiff_t band = plan.bands; band--;) {
        Four changed = {0};
        for (int plane = 0; plane < plan.planes; plane++) {
            Four rows[QUAD], before[QUAD];
            EACH_OF_FOUR(i) {
                rows[i] = *stack_row(plan, newest, plane, HALO * (1 + band) + i);
                before[i] = plan.generations % 2 == 0
                                ? *stack_row(plan, older, plane, HALO * (1 + band) + i)
                                : to[i][plane * BANDS + band];
            }
            if (plan.generations % 2)
                transpose(before);
            EACH_OF_FOUR(i) changed |= rows[i] ^ before[i];
            transpose(rows);
            EACH_OF_FOUR(i) to[i][plane * BANDS + band] = rows[i] & CORE;
        }
        /* Each shifts in a bit for this band. A row's left side is in its lower half. */
        any = any + any - (Four)((changed & CORE) != 0);
        sides = sides + sides - (Halves)((Halves)(changed & SIDES) != 0);
    }
    EACH_OF_FOUR(i) {
        int first = quad[i].first_band;
        quad[i].visit->changes =
            (Changes){sides[2 * i] << first, any[i] << first, sides[2 * i + 1] << first};
    }
}

/* A lane whose window may reach beyond an edge of the grid. */
typedef struct {
    const Tiles *tiles;
    uint32_t number;
    int top, bottom; /* the tile's rows that are in the stack, halo included */
    uint32_t *first;
    int pitch;
} EdgeLane;

static uint32_t *row_at(const EdgeLane *lane, int plane, int y) {
    return lane->first + (plane * STACK_ROWS + y - lane->top) * lane->pitch;
}

static void add_piece(void *context, const Piece *piece) {
    const EdgeLane *lane = context;
    const Tiles *tiles = lane->tiles;
    Address at = piece->at;
    const uint64_t *words = tile_cells(tiles, piece->source);
    uint32_t columns = low_bits(at.width);
    for (int plane = 0; plane < tiles->flat.stepper->planes; plane++)
        for (int y = 0; y < at.height; y++) {
            uint32_t cells =
                circuit_row(words, plane * CIRCUIT_HEIGHT + at.y + y) >> at.x & columns;
            *row_at(lane, plane, piece->y + y) |= cells << (piece->x + CIRCUIT_HALO);
        }
}

static void fill_across_edges(EdgeLane lane, int halo) {
    Box box = tile_box(lane.tiles, lane.number);
    int top = lane.top + CIRCUIT_HALO - halo;
    int bottom = MIN(lane.bottom - CIRCUIT_HALO, box.height) + halo;
    Box window = {-halo, top, box.width + 2 * halo, bottom - top};
    tiles_each_piece(lane.tiles, lane.number, window, true, add_piece, &lane);
}

static void clear_outside(EdgeLane lane) {
    const Flat *flat = &lane.tiles->flat;
    Box box = tile_box(lane.tiles, lane.number);
    int64_t left = box.x - CIRCUIT_HALO, width = flat->grid.width, height = flat->grid.height;
    uint32_t columns = width ? low_bits(width - left) & ~low_bits(-left) : UINT32_MAX;
    for (int plane = 0; plane < flat->stepper->planes; plane++)
        for (int y = lane.top; y < lane.bottom; y++)
            *row_at(&lane, plane, y) &= is_within(box.y + y, height) ? columns : 0;
}

/* Fills or clears the cells outside the grid, in each lane that has a bit in `at_edge`. */
NEVER_INLINE void mend_edges(Plan plan, const Lane *each, unsigned at_edge, uint32_t *stack,
                             bool fill) {
    for (; at_edge; at_edge &= at_edge - 1) {
        int lane = __builtin_ctz(at_edge);
        int top = HALO * (each[lane].first_band - 1), bottom = top + HALO * (plan.bands + 2);
        EdgeLane edge = {plan.tiles, each[lane].visit->number, top, bottom, stack + lane,
                         plan.lanes};
        if (fill)
            fill_across_edges(edge, plan.generations);
        else
            clear_outside(edge);
    }
}

ALWAYS_INLINE int band_span(const Visit *visit) {
    return 32 - __builtin_clz(visit->bands) - __builtin_ctz(visit->bands);
}

ALWAYS_INLINE void visit_stack(Plan plan, const Lane *each, int count) {
    const Tiles *tiles = plan.tiles;
    size_t size = plan.planes * STACK_ROWS * plan.lanes;
    uint32_t *stacks[3] = {plan.stacks, plan.stacks + size, plan.stacks + 2 * size};
    unsigned at_edge = 0;
    for (int lane = 0; has_edges(&tiles->flat.grid) && (lane < count || lane % QUAD); lane++)
        at_edge |= !!(each[lane].visit->marks & MARK_AT_EDGE) << lane;
    for (int lane = 0; lane < count; lane += QUAD) {
        gather_bands(plan, each + lane, 0, 0, 1, stacks[0] + lane);
        gather_bands(plan, each + lane, 1, 1, plan.bands, stacks[0] + lane);
        gather_bands(plan, each + lane, 2, 1 + plan.bands, 1, stacks[0] + lane);
    }
    if (at_edge)
        mend_edges(plan, each, at_edge, stacks[0], true);

    /* The last generation ends in stack 2, and stack 0 keeps the one of a period before. */
    bool keeps_first = plan.generations <= tiles->period;
    uint32_t *from = stacks[0], *to;
    const Stepper *stepper = stepper_at(tiles->flat.stepper, tiles->flat.generation);
    for (int left = plan.generations; left--; stepper = stepper->next, from = to) {
        to = stacks[left % 2 ? 1 : left && !keeps_first ? 0 : 2];
        int first = (HALO - left) * plan.lanes;
        stepper->run.stack(stepper, (uint64_t *)(from + first), (uint64_t *)(to + first),
                           HALO * plan.bands + 2 * left);
        if (at_edge && (!left || !tiles->flat.grid.wraps))
            mend_edges(plan, each, at_edge, to, false);
    }
    if (at_edge && plan.generations % 2 == 0 && tiles->flat.grid.wraps)
        mend_edges(plan, each, at_edge, stacks[0], false);
    for (int lane = 0; lane < count; lane += QUAD)
        scatter(plan, each + lane, stacks[2] + lane, stacks[0] + lane);
}

/* Lanes are aimed a turn ahead, so that their cells arrive while the stack before is stepped. */
ALWAYS_INLINE void visit_sorted(Plan plan, Visit *const *sorted, int count) {
    Lane lanes[2][MOST_LANES];
    Plan next = plan;
    for (int at = 0, turn = 0; at < count + plan.lanes; at += plan.lanes, turn ^= 1) {
        plan.bands = next.bands;
        next.bands = band_span(sorted[MIN(at, count - 1)]);
        /* Lanes to spare do the last visit again. */
        for (int lane = 0; lane < plan.lanes && (at + lane < count || lane % QUAD); lane++)
            aim_lane(next, sorted[MIN(at + lane, count - 1)], &lanes[turn][lane]);
        if (at)
            visit_stack(plan, lanes[!turn], MIN(plan.lanes, count - at + plan.lanes));
    }
}

/* A counting sort. */
static void list_tallest_first(Visit *visits, int count, Visit **sorted) {
    int starts[BANDS + 1] = {0};
    for (int at = 0; at < count; at++)
        starts[BANDS - band_span(visits + at) + 1]++;
    for (int rank = 1; rank < BANDS; rank++)
        starts[rank] += starts[rank - 1];
    for (int at = 0; at < count; at++)
        sorted[starts[BANDS - band_span(visits + at)]++] = visits + at;
}

void tiles_visit_circuit(const Tiles *tiles, Visit *visits, int count, void *workspace) {
    const Stepper *stepper = tiles->flat.stepper;
    uint32_t *stacks = (uint32_t *)vector_aligned(workspace);
    int lanes = 2 * stepper->kernel->lanes, generations = tiles->round.generations;
    Visit *sorted[MOST_PER_BATCH];
    list_tallest_first(visits, count, sorted);
    /* The usual cases are compiled with their constants. */
    if (stepper->planes == 1 && generations == HALO)
        visit_sorted((Plan){tiles, stacks, lanes, 1, HALO, 0}, sorted, count);
    else if (stepper->planes == 1 && generations == 1)
        visit_sorted((Plan){tiles, stacks, lanes, 1, 1, 0}, sorted, count);
    else if (stepper->planes == 1 && generations == 3)
        visit_sorted((Plan){tiles, stacks, lanes, 1, 3, 0}, sorted, count);
    else
        visit_sorted((Plan){tiles, stacks, lanes, stepper->planes, generations, 0}, sorted, count);
}
