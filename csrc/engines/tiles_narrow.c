/* Visiting range-1 tiles, one in each lane of a stack.
 *
 * Only rows that a change can reach in time are stepped, so each lane starts at its own row. */
#include "engines/tiles.h"

enum { HALO = NARROW_HALO, SIDE = NARROW_SIDE, STACK_WORDS = MAX_PLANES * STACK_ROWS * MAX_LANES };

typedef struct {
    const Tiles *tiles;
    int lanes, planes, generations, height;
} Visit;

/* A lane's words, counted so that row 0 is the first of the tile's rows that is stepped. */
typedef struct {
    const Visit *visit;
    Tile *tile;
    int top;
    uint64_t *start;
} Lane;

static void add_margin_run(void *context, int x, int y, int length, Address at) {
    const Lane *lane = context;
    const Tiles *tiles = lane->visit->tiles;
    if (y < lane->top - 1 || y > lane->top + lane->visit->height)
        return;
    Tile *source = tile_at(tiles, tiles_find(tiles, at.column, at.row));
    uint64_t cells = tile_cells(tiles, source)[at.word] >> at.bit & low_bits(length);
    lane->start[(y - lane->top) * lane->visit->lanes] |= cells << (x + HALO);
}

ALWAYS_INLINE void gather(const Lane *lane, int lanes) {
    const Visit *visit = lane->visit;
    const Tiles *tiles = visit->tiles;
    int first = lane->top - visit->generations;
    int end = lane->top + visit->height + visit->generations;
    for (int row = first >= 0; row < 2 + (end > SIDE); row++) {
        const uint32_t *three = lane->tile->around + 3 * row;
        const uint64_t *west = tile_cells(tiles, tile_at(tiles, three[0]));
        const uint64_t *middle = tile_cells(tiles, tile_at(tiles, three[1]));
        const uint64_t *east = tile_cells(tiles, tile_at(tiles, three[2]));
        int down = (row - 1) * SIDE, from = MAX(first - down, 0), to = MIN(end - down, SIDE);
        for (int plane = 0; plane < visit->planes; plane++) {
            uint64_t *word = lane->start + (plane * STACK_ROWS + down + from - lane->top) * lanes;
            for (int y = plane * SIDE + from; y < plane * SIDE + to; y++, word += lanes)
                *word = west[y] >> (SIDE - HALO) | middle[y] << HALO | east[y] << (SIDE + HALO);
        }
    }
    if (lane->tile->at_edge)
        tiles_each_margin_run(tiles, lane->tile, add_margin_run, (void *)lane);
}

/* The rows, of `count` from `top`, that have a change in some columns. */
static Rows rows_with(const uint64_t *changes, uint64_t any, uint64_t columns, int top, int count) {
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
ALWAYS_INLINE void scatter(const Lane *lane, int lanes, const uint64_t *const stacks[3]) {
    const Visit *visit = lane->visit;
    const Tiles *tiles = visit->tiles;
    Tile *tile = lane->tile;
    uint64_t generation = tiles->flat.generation + visit->generations;
    memcpy(tile_phase(tiles, tile, !tile->bank, 0), tile_phase(tiles, tile, tile->bank, 0),
           visit->planes * 2 * SIDE * sizeof(uint64_t));
    Box box = tile_box(tiles, tile);
    int height = MIN(visit->height, box.height - lane->top);
    uint64_t columns = low_bits(box.width), changes[SIDE], any = 0;
    for (int plane = 0; plane < visit->planes; plane++) {
        uint64_t *newer =
            tile_phase(tiles, tile, !tile->bank, generation) + plane * SIDE + lane->top;
        uint64_t *older =
            tile_phase(tiles, tile, !tile->bank, generation - 1) + plane * SIDE + lane->top;
        for (int y = 0, at = plane * STACK_ROWS * lanes; y < height; y++, at += lanes) {
            uint64_t oldest = visit->generations > 1 ? stacks[2][at] >> HALO : newer[y];
            newer[y] = stacks[0][at] >> HALO & columns;
            older[y] = stacks[1][at] >> HALO & columns;
            changes[y] = (plane ? changes[y] : 0) | (newer[y] ^ oldest);
            any |= changes[y];
        }
    }
    uint64_t parts[3] = {low_bits(HALO), columns, ~low_bits(SIDE - HALO)};
    for (int part = 0; part < 3; part++)
        tile->changed[part] =
            tile->edited && visit->generations == 1
                ? (Rows){0, SIDE}
                : rows_with(changes, any, parts[part] & columns, lane->top, height);
}

ALWAYS_INLINE void visit_lanes(const Tiles *tiles, const uint32_t *numbers, int count,
                               int generations, int lanes, int planes) {
    const Stepper *stepper = tiles->flat.stepper;
    _Alignas(MAX_VECTOR_BYTES) uint64_t stacks[3][STACK_WORDS];
    Visit visit = {tiles, lanes, planes, generations, 2};
    Lane each[MAX_LANES];
    for (int lane = 0; lane < count; lane++) {
        Tile *tile = tile_at(tiles, numbers[lane]);
        int top = MAX(tile->stirred.top - generations, 0);
        int bottom = MIN(tile->stirred.bottom + generations, SIDE);
        visit.height = MAX(visit.height, (bottom - top + 1) & -2);
        each[lane] = (Lane){&visit, tile, top, stacks[0] + HALO * lanes + lane};
    }
    if (count < lanes)
        memset(stacks[0], 0, planes * STACK_ROWS * lanes * sizeof(uint64_t));
    for (int lane = 0; lane < count; lane++) {
        each[lane].top = MIN(each[lane].top, SIDE - visit.height);
        gather(&each[lane], lanes);
    }
    for (int done = 0; done < generations; done++) {
        int margin = generations - done - 1, first = (HALO - margin) * lanes;
        stepper->run.step_stack(stepper, stacks[done % 3] + first, stacks[(done + 1) % 3] + first,
                                visit.height + 2 * margin);
    }
    for (int lane = 0; lane < count; lane++) {
        int first = HALO * lanes + lane;
        scatter(&each[lane], lanes,
                (const uint64_t *[]){stacks[generations % 3] + first,
                                     stacks[(generations + 2) % 3] + first,
                                     stacks[(generations + 1) % 3] + first});
    }
}

void tiles_visit_narrow(const Tiles *tiles, const uint32_t *numbers, int count, int generations) {
    const Stepper *stepper = tiles->flat.stepper;
    if (stepper->planes == 1 && generations == HALO)
        visit_lanes(tiles, numbers, count, HALO, stepper->kernel->lanes, 1);
    else
        visit_lanes(tiles, numbers, count, generations, stepper->kernel->lanes, stepper->planes);
}
