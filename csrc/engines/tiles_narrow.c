/* Visiting range-1 tiles, one in each lane of a stack.
 *
 * Only rows that a change can reach in time are stepped, so each lane starts at its own row, and
 * tiles with about as many rows to step go together. */
#include "engines/tiles.h"

enum { HALO = NARROW_HALO, SIDE = NARROW_SIDE, STACK_WORDS = MAX_PLANES * STACK_ROWS * MAX_LANES };

typedef struct {
    const Tiles *tiles;
    int lanes, planes, generations, height;
} Visit;

typedef struct {
    Tile *tile;
    int top, bottom; /* the rows to step */
} Lane;

typedef struct {
    Visit visit;
    int top;
    uint64_t *words;
} Margin;

static void add_margin_run(void *context, int x, int y, int length, Address at) {
    const Margin *margin = context;
    const Tiles *tiles = margin->visit.tiles;
    if (y < margin->top - 1 || y > margin->top + margin->visit.height)
        return;
    Tile *source = tile_at(tiles, tiles_find(tiles, at.column, at.row));
    uint64_t cells = tile_cells(tiles, source)[at.word] >> at.bit & low_bits(length);
    margin->words[(y - margin->top) * margin->visit.lanes] |= cells << (x + HALO);
}

/* `words` is the lane's word for the first row that is stepped. */
ALWAYS_INLINE void gather(Visit visit, Lane lane, uint64_t *words) {
    const Tiles *tiles = visit.tiles;
    int first = lane.top - visit.generations, end = lane.top + visit.height + visit.generations;
    for (int row = first >= 0; row < 2 + (end > SIDE); row++) {
        const uint32_t *three = lane.tile->around + 3 * row;
        const uint64_t *west = tile_cells(tiles, tile_at(tiles, three[0]));
        const uint64_t *middle = tile_cells(tiles, tile_at(tiles, three[1]));
        const uint64_t *east = tile_cells(tiles, tile_at(tiles, three[2]));
        int down = (row - 1) * SIDE, from = MAX(first - down, 0), to = MIN(end - down, SIDE);
        for (int plane = 0; plane < visit.planes; plane++) {
            uint64_t *restrict word = words + (plane * STACK_ROWS + down + from - lane.top) * visit.lanes;
#pragma GCC unroll 2
            for (long y = plane * SIDE + from; y < plane * SIDE + to; y++, word += visit.lanes)
                *word = west[y] >> (SIDE - HALO) | middle[y] << HALO | east[y] << (SIDE + HALO);
        }
    }
    if (lane.tile->at_edge)
        tiles_each_margin_run(tiles, lane.tile, add_margin_run, &(Margin){visit, lane.top, words});
}

/* The rows, of `count` from `top`, that have a change in some columns. */
ALWAYS_INLINE Rows rows_with(const uint64_t *changes, uint64_t any, uint64_t columns, int top,
                             int count) {
    int first = 0;
    if (!(any & columns))
        return (Rows){0};
    while (!(changes[first] & columns))
        first++;
    while (!(changes[count - 1] & columns))
        count--;
    return (Rows){top + first, top + count};
}

/* `stacks` hold the newest generation, the one before, and the one before that if it was seen. */
ALWAYS_INLINE void scatter(Visit visit, Lane lane, const uint64_t *const stacks[3]) {
    const Tiles *tiles = visit.tiles;
    Tile *tile = lane.tile;
    uint64_t generation = tiles->flat.generation + visit.generations;
    Box box = tile_box(tiles, tile);
    int height = MIN(visit.height, box.height - lane.top);
    if (height < SIDE || visit.generations == 1)
        memcpy(tile_phase(tiles, tile, !tile->bank, 0), tile_phase(tiles, tile, tile->bank, 0),
               tiles->phase_words * 2 * sizeof(uint64_t));
    uint64_t columns = low_bits(box.width), changes[SIDE], any = 0;
    for (int plane = 0; plane < visit.planes; plane++) {
        int first = plane * SIDE + lane.top;
        uint64_t *restrict newer = tile_phase(tiles, tile, !tile->bank, generation) + first;
        uint64_t *restrict older = tile_phase(tiles, tile, !tile->bank, generation - 1) + first;
        for (long y = 0; y < height; y++) {
            long at = (plane * STACK_ROWS + y) * visit.lanes;
            uint64_t newest = stacks[0][at] >> HALO;
            uint64_t change = newest ^ (visit.generations > 1 ? stacks[2][at] >> HALO : newer[y]);
            newer[y] = newest & columns;
            older[y] = stacks[1][at] >> HALO & columns;
            changes[y] = (plane ? changes[y] : 0) | change;
            any |= change;
        }
    }
    uint64_t parts[3] = {low_bits(HALO), columns, ~low_bits(SIDE - HALO)};
    for (int part = 0; part < 3; part++)
        tile->changed[part] = tile->edited && visit.generations == 1
                                  ? (Rows){0, SIDE}
                                  : rows_with(changes, any, parts[part] & columns, lane.top, height);
}

ALWAYS_INLINE void visit_lanes(Visit visit, Lane *each, int count) {
    const Stepper *stepper = visit.tiles->flat.stepper;
    int lanes = visit.lanes, generations = visit.generations;
    _Alignas(MAX_VECTOR_BYTES) uint64_t stacks[3][STACK_WORDS];
    visit.height = (each[0].bottom - each[0].top + 1) & -2; /* the first is the tallest */
    if (count < lanes)
        memset(stacks[0], 0, visit.planes * STACK_ROWS * lanes * sizeof(uint64_t));
    for (int lane = 0; lane < count; lane++) {
        each[lane].top = MIN(each[lane].top, SIDE - visit.height);
        gather(visit, each[lane], stacks[0] + HALO * lanes + lane);
    }
    for (int done = 0; done < generations; done++) {
        int margin = generations - done - 1, first = (HALO - margin) * lanes;
        stepper->run.step_stack(stepper, stacks[done % 3] + first, stacks[(done + 1) % 3] + first,
                                visit.height + 2 * margin);
    }
    for (int lane = 0; lane < count; lane++) {
        int first = HALO * lanes + lane;
        scatter(visit, each[lane],
                (const uint64_t *[]){stacks[generations % 3] + first,
                                     stacks[(generations + 2) % 3] + first,
                                     stacks[(generations + 1) % 3] + first});
    }
}

static void list_tallest_first(const Tiles *tiles, const uint32_t *numbers, int count,
                               int generations, Lane *sorted) {
    Lane lanes[NARROW_BATCH];
    uint8_t starts[SIDE + 2] = {0};
    for (int at = 0; at < count; at++) {
        Tile *tile = tile_at(tiles, numbers[at]);
        lanes[at] = (Lane){tile, MAX(tile->stirred.top - generations, 0),
                           MIN(tile->stirred.bottom + generations, SIDE)};
        if (lanes[at].bottom <= lanes[at].top) /* the change cannot reach it in so short a round */
            lanes[at].top = 0, lanes[at].bottom = 1;
        starts[SIDE - (lanes[at].bottom - lanes[at].top) + 1]++;
    }
    for (int skipped = 1; skipped < SIDE; skipped++)
        starts[skipped] += starts[skipped - 1];
    for (int at = 0; at < count; at++)
        sorted[starts[SIDE - (lanes[at].bottom - lanes[at].top)]++] = lanes[at];
}

void tiles_visit_narrow(const Tiles *tiles, const uint32_t *numbers, int count, int generations) {
    const Stepper *stepper = tiles->flat.stepper;
    int lanes = stepper->kernel->lanes;
    Lane sorted[NARROW_BATCH];
    list_tallest_first(tiles, numbers, count, generations, sorted);
    for (int at = 0; at < count; at += lanes) {
        int filled = MIN(lanes, count - at);
        if (stepper->planes == 1 && generations == HALO)
            visit_lanes((Visit){tiles, lanes, 1, HALO, 0}, sorted + at, filled);
        else
            visit_lanes((Visit){tiles, lanes, stepper->planes, generations, 0}, sorted + at, filled);
    }
}
