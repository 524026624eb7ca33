/* Visiting range-1 tiles, one in each lane of a stack.
 *
 * Each generation steps only the rows that a change can have reached and that can still reach the
 * tile. All other rows repeat with period 2, so two stacks filled with the two latest generations
 * hold them already. Lanes are slid so that those rows line up, and tiles with about as many of
 * them go together. */
#include "engines/tiles.h"

enum { HALO = NARROW_HALO, SIDE = NARROW_SIDE, STACK_WORDS = MAX_PLANES * STACK_ROWS * MAX_LANES };

typedef struct {
    const Tiles *tiles;
    int lanes, planes, generations;
} Visit;

typedef struct {
    int top, bottom;
} Span;

typedef struct {
    Tile *tile;
    Span stirred;
    int first_word; /* where the tile's row 0 would be in a stack */
} Lane;

/* The rows to step for generation `number` of a visit, counting from 1. */
ALWAYS_INLINE Span span_at(Visit visit, Span stirred, int number) {
    int left = visit.generations - number;
    return (Span){MAX(stirred.top - number, -left), MIN(stirred.bottom + number, SIDE + left)};
}

ALWAYS_INLINE Span widest_span(Visit visit, Span stirred) {
    return span_at(visit, stirred, (visit.generations + 1) / 2);
}

typedef struct {
    Visit visit;
    Span rows;
    uint64_t *stack;
    int first_word;
} Margin;

static void add_margin_run(void *context, int x, int y, int length, Address at) {
    const Margin *margin = context;
    const Tiles *tiles = margin->visit.tiles;
    if (y < margin->rows.top || y >= margin->rows.bottom)
        return;
    Tile *source = tile_at(tiles, tiles_find(tiles, at.column, at.row));
    uint64_t cells = tile_cells(tiles, source)[at.word] >> at.bit & low_bits(length);
    margin->stack[margin->first_word + y * margin->visit.lanes] |= cells << (x + HALO);
}

/* Fills some rows of a lane: of the first stack with the present, and of the second, if asked, with
 * the generation before. */
ALWAYS_INLINE void gather(Visit visit, Lane lane, Span rows, bool both,
                          uint64_t stacks[restrict][STACK_WORDS]) {
    const Tiles *tiles = visit.tiles;
    long now = tiles->flat.generation % 2 * visit.planes * SIDE, before = visit.planes * SIDE - now;
    for (int row = rows.top >= 0; row < 2 + (rows.bottom > SIDE); row++) {
        const uint64_t *three[3];
        for (int column = 0; column < 3; column++) {
            Tile *tile = tile_at(tiles, lane.tile->around[3 * row + column]);
            three[column] = tile->words + tile->bank * 2 * visit.planes * SIDE;
        }
        int down = (row - 1) * SIDE;
        int top = MAX(rows.top - down, 0), bottom = MIN(rows.bottom - down, SIDE);
        for (int plane = 0; plane < visit.planes; plane++) {
            long word = lane.first_word + (plane * STACK_ROWS + down + top) * visit.lanes;
            for (long y = plane * SIDE + top; y < plane * SIDE + bottom; y++, word += visit.lanes)
                for (int stack = 0; stack <= both; stack++) {
                    long at = y + (stack ? before : now);
                    stacks[stack][word] = three[0][at] >> (SIDE - HALO) | three[1][at] << HALO |
                                          three[2][at] << (SIDE + HALO);
                }
        }
    }
    if (lane.tile->at_edge)
        tiles_each_margin_run(tiles, lane.tile, add_margin_run,
                              &(Margin){visit, rows, stacks[0], lane.first_word});
}

/* Those of `rows` that have a change in some columns. */
ALWAYS_INLINE Rows rows_with(const uint64_t *changes, uint64_t any, uint64_t columns, Span rows) {
    if (!(any & columns))
        return (Rows){0};
    while (!(changes[rows.top] & columns))
        rows.top++;
    while (!(changes[rows.bottom - 1] & columns))
        rows.bottom--;
    return (Rows){rows.top, rows.bottom};
}

/* The last generation is in the third stack, so that the two before it are still in the others. */
ALWAYS_INLINE void scatter(Visit visit, Lane lane, uint64_t stacks[restrict][STACK_WORDS]) {
    const Tiles *tiles = visit.tiles;
    Tile *tile = lane.tile;
    uint64_t generation = tiles->flat.generation + visit.generations;
    Box box = tile_box(tiles, tile);
    Span rows = span_at(visit, lane.stirred, visit.generations);
    rows.bottom = MIN(rows.bottom, box.height);
    if (rows.bottom - rows.top < SIDE || visit.generations == 1)
        memcpy(tile_phase(tiles, tile, !tile->bank, 0), tile_phase(tiles, tile, tile->bank, 0),
               tiles->phase_words * 2 * sizeof(uint64_t));
    uint64_t columns = low_bits(box.width), changes[SIDE], any = 0;
    for (int plane = 0; plane < visit.planes; plane++) {
        uint64_t *restrict newer = tile_phase(tiles, tile, !tile->bank, generation) + plane * SIDE;
        uint64_t *restrict older =
            tile_phase(tiles, tile, !tile->bank, generation - 1) + plane * SIDE;
        for (long y = rows.top; y < rows.bottom; y++) {
            long at = lane.first_word + (plane * STACK_ROWS + y) * visit.lanes;
            uint64_t newest = stacks[2][at] >> HALO;
            uint64_t oldest =
                visit.generations > 1 ? stacks[visit.generations % 2][at] >> HALO : newer[y];
            newer[y] = newest & columns;
            older[y] = stacks[!(visit.generations % 2)][at] >> HALO & columns;
            changes[y] = (plane ? changes[y] : 0) | (newest ^ oldest);
            any |= changes[y];
        }
    }
    uint64_t parts[3] = {low_bits(HALO), columns, ~low_bits(SIDE - HALO)};
    for (int part = 0; part < 3; part++)
        tile->changed[part] = tile->edited && visit.generations == 1
                                  ? (Rows){0, SIDE}
                                  : rows_with(changes, any, parts[part] & columns, rows);
}

ALWAYS_INLINE void visit_lanes(Visit visit, Lane *each, int count) {
    const Stepper *stepper = visit.tiles->flat.stepper;
    int lanes = visit.lanes, generations = visit.generations, slides[MAX_LANES];
    _Alignas(MAX_VECTOR_BYTES) uint64_t stacks[3][STACK_WORDS];

    Span spans[HALO], all = {STACK_ROWS, 0}; /* in rows of the stack */
    for (int lane = 0; lane < count; lane++) {
        slides[lane] = HALO - widest_span(visit, each[lane].stirred).top;
        each[lane].first_word = slides[lane] * lanes + lane;
    }
    for (int done = 0; done < generations; done++)
        spans[done] = all;
    for (int lane = 0; lane < count; lane++)
        for (int done = 0; done < generations; done++) {
            Span own = span_at(visit, each[lane].stirred, done + 1);
            spans[done] = (Span){MIN(spans[done].top, own.top + slides[lane]),
                                 MAX(spans[done].bottom, own.bottom + slides[lane])};
        }
    for (int done = 0; done < generations; done++) {
        spans[done].bottom += (spans[done].bottom - spans[done].top) & 1;
        all = (Span){MIN(all.top, spans[done].top - 1), MAX(all.bottom, spans[done].bottom + 1)};
    }

    for (int lane = 0; lane < count; lane++) {
        int slide = slides[lane];
        Span rows = {MAX(all.top - slide, -generations),
                     MIN(all.bottom - slide, SIDE + generations)};
        /* The second stack needs no filling if the first generation overwrites all that counts. */
        if (generations > 1 && (spans[0].top - slide > 1 - generations ||
                                spans[0].bottom - slide < SIDE + generations - 1))
            gather(visit, each[lane], rows, true, stacks);
        else
            gather(visit, each[lane], rows, false, stacks);
    }
    for (int done = 0; done < generations; done++) {
        int first = spans[done].top * lanes, to = done + 1 == generations ? 2 : (done + 1) % 2;
        stepper->run.stack.step(stepper, stacks[done % 2] + first, stacks[to] + first,
                                spans[done].bottom - spans[done].top);
    }
    for (int lane = 0; lane < count; lane++)
        scatter(visit, each[lane], stacks);
}

/* A counting sort. */
ALWAYS_INLINE void list_tallest_first(Visit visit, const uint32_t *numbers, int count,
                                      Lane *sorted) {
    enum { RANKS = (SIDE + 2 * HALO) / 4 + 1 };
    Lane lanes[NARROW_BATCH];
    uint8_t ranks[NARROW_BATCH], starts[RANKS + 1] = {0};
    for (int at = 0; at < count; at++) {
        Tile *tile = tile_at(visit.tiles, numbers[at]);
        /* Changes beyond the reach of this round are moved to its rim, so that no span is empty. */
        int reach = visit.generations;
        Span stirred = {MIN(tile->stirred.top, SIDE + reach - 1),
                        MAX(tile->stirred.bottom, 1 - reach)};
        Span widest = widest_span(visit, stirred);
        lanes[at] = (Lane){tile, stirred, 0};
        ranks[at] = RANKS - 1 - (widest.bottom - widest.top) / 4;
        starts[ranks[at] + 1]++;
    }
    for (int rank = 1; rank < RANKS; rank++)
        starts[rank] += starts[rank - 1];
    for (int at = 0; at < count; at++)
        sorted[starts[ranks[at]]++] = lanes[at];
}

ALWAYS_INLINE void visit_all(Visit visit, const uint32_t *numbers, int count) {
    Lane sorted[NARROW_BATCH];
    list_tallest_first(visit, numbers, count, sorted);
    for (int at = 0; at < count; at += visit.lanes)
        visit_lanes(visit, sorted + at, MIN(visit.lanes, count - at));
}

void tiles_visit_narrow(const Tiles *tiles, const uint32_t *numbers, int count, int generations) {
    int lanes = tiles->flat.stepper->kernel->lanes, planes = tiles->flat.stepper->planes;
    if (planes == 1 && generations == HALO) /* the usual case, compiled with its constants */
        visit_all((Visit){tiles, lanes, 1, HALO}, numbers, count);
    else
        visit_all((Visit){tiles, lanes, planes, generations}, numbers, count);
}
