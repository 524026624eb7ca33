/* Escaping gliders are half the work that a soup leaves, yet where they will be is known. So a lone
 * glider is lifted out of the tiles and flown by arithmetic, and put back before anything, moving
 * at the speed of light, could reach it. Gliders in flight are never on course to meet. */
#include "engines/tiles.h"
#include <stdlib.h>

enum {
    REVIEW_EVERY = 16, /* generations */
    BOX = 3,
    /* Light and the glider close in until the next review, and must stay three cells apart. */
    CLEARANCE = REVIEW_EVERY + REVIEW_EVERY / GLIDER_PERIOD + 3,
    NEAREST_PASS = 8, /* between the corners of two in flight */
    MOST_IN_FLIGHT = 4096
};

typedef struct {
    int64_t x, y;
    int cells;
} Pose;

static Pose pose_at(const Glider *glider, uint64_t generation) {
    int64_t age = generation - glider->since, cycles = age >> 2;
    GliderForm form = glider->forms[age & 3];
    return (Pose){glider->x + cycles * form.dx + form.x, glider->y + cycles * form.dy + form.y,
                  form.cells};
}

void flock_scan(const Tiles *tiles, Box region, BlockVisitor visit, void *context) {
    for (size_t at = 0; at < tiles->flock.count; at++) {
        Pose pose = pose_at(&tiles->flock.gliders[at], tiles->flat.generation);
        uint64_t rows[BOX] = {pose.cells & 7, pose.cells >> 3 & 7, pose.cells >> 6};
        if (pose.x + BOX > region.x && pose.x < region.x + region.width &&
            pose.y + BOX > region.y && pose.y < region.y + region.height)
            visit(context, &(Block){pose.x, pose.y, BOX, 1, rows, 0});
    }
}

/* Whether the tiles hold more than `most` cells near a pose at a generation of that parity. */
static bool is_crowded(const Tiles *tiles, Pose pose, uint64_t generation, int most) {
    enum { SIDE = NARROW_SIDE, SPAN = BOX + 2 * CLEARANCE };
    int64_t left = pose.x - CLEARANCE, top = pose.y - CLEARANCE;
    for (int64_t row = floor_div(top, SIDE); row * SIDE < top + SPAN; row++)
        for (int64_t column = floor_div(left, SIDE); column * SIDE < left + SPAN; column++) {
            uint32_t number = tiles_find(tiles, column, row);
            Tile *tile = tile_at(tiles, number);
            const uint64_t *words = tile_phase(tiles, tile, tile->bank, generation);
            uint64_t columns = shifted(low_bits(SPAN), left - column * SIDE);
            int end = number ? MIN(top + SPAN - row * SIDE, SIDE) : 0;
            for (int y = MAX(top - row * SIDE, 0); y < end; y++)
                for (uint64_t cells = words[y] & columns; cells; cells &= cells - 1)
                    if (most-- == 0)
                        return true;
        }
    return false;
}

/* Adds a glider to tiles that exist, or takes it out, at the two generations that they hold. */
static void toggle(Tiles *tiles, const Glider *glider) {
    for (uint64_t generation = tiles->flat.generation - 1, left = 2; left--; generation++) {
        Pose pose = pose_at(glider, generation);
        for (int cells = pose.cells; cells; cells &= cells - 1) {
            int bit = __builtin_ctz(cells);
            Address at = tiles_address(tiles, pose.x + bit % BOX, pose.y + bit / BOX);
            Tile *tile = tile_at(tiles, tiles_find(tiles, at.column, at.row));
            tile_phase(tiles, tile, tile->bank, generation)[at.word] ^= (uint64_t)1 << at.bit;
            tile->population[generation % 2] = 0;
        }
    }
}

static Status land(Tiles *tiles, size_t at) {
    Flock *flock = &tiles->flock;
    Pose pose = pose_at(&flock->gliders[at], tiles->flat.generation);
    Status status = tiles_stir(tiles, (Box){pose.x - 1, pose.y - 1, BOX + 2, BOX + 2});
    if (status)
        return status;
    toggle(tiles, &flock->gliders[at]);
    flock->gliders[at] = flock->gliders[--flock->count];
    return STATUS_OK;
}

Status flock_land_all(Tiles *tiles) {
    Status status = STATUS_OK;
    while (!status && tiles->flock.count)
        status = land(tiles, tiles->flock.count - 1);
    return status;
}

/* Narrows a span of cycles to those in which `gap + closing * cycles` is within NEAREST_PASS. */
static void while_near(int64_t gap, int closing, int64_t cycles[2]) {
    int64_t ahead = closing > 0 ? -gap : gap;
    if (closing)
        cycles[0] = MAX(cycles[0], (ahead - NEAREST_PASS) >> 1),
        cycles[1] = MIN(cycles[1], (ahead + NEAREST_PASS + 1) >> 1);
    else if (llabs(gap) > NEAREST_PASS)
        cycles[1] = -1;
}

static bool meets_the_flock(const Tiles *tiles, const Glider *glider) {
    Pose pose = pose_at(glider, tiles->flat.generation);
    for (const Glider *other = tiles->flock.gliders;
         other != tiles->flock.gliders + tiles->flock.count; other++) {
        Pose its = pose_at(other, tiles->flat.generation);
        int64_t cycles[2] = {0, INT64_MAX};
        while_near(its.x - pose.x, other->forms->dx - glider->forms->dx, cycles);
        while_near(its.y - pose.y, other->forms->dy - glider->forms->dy, cycles);
        if (cycles[0] <= cycles[1])
            return true;
    }
    return false;
}

/* The 3x3 cells from a tile's (x, y), which are all inside it. */
static int cells_at(const uint64_t *words, int x, int y) {
    return (words[y] >> x & 7) | (words[y + 1] >> x & 7) << 3 | (words[y + 2] >> x & 7) << 6;
}

/* Looks for a glider, alone in the rows of a tile that changed, and well inside it. */
static bool spot_glider(const Tiles *tiles, Tile *tile, Glider *glider) {
    Rows rows = tile->changed[1];
    if (tile->edited || rows.bottom == rows.top || rows.bottom - rows.top > BOX + 1)
        return false;
    uint64_t now = tiles->flat.generation, columns = 0;
    const uint64_t *words = tile_cells(tiles, tile);
    int y = 0;
    for (int row = MIN(rows.bottom + 1, NARROW_SIDE); row-- > MAX(rows.top - 1, 0);)
        columns |= words[row], y = words[row] ? row : y;
    int x = bit_length(columns) - BOX;
    if (MIN(x, y) < 1 || MAX(x, y) + BOX >= NARROW_SIDE)
        return false;
    const GliderForm *forms = tiles->flat.stepper->glider;
    for (int at = 0, cells = cells_at(words, x, y); at < GLIDER_FORMS; at++)
        if (forms[at].cells == cells) {
            int64_t left = tile->column * NARROW_SIDE, top = tile->row * NARROW_SIDE;
            int phase = at % GLIDER_PERIOD;
            *glider = (Glider){left + x - forms[at].x, top + y - forms[at].y, now - phase,
                               forms + at - phase};
            Pose before = pose_at(glider, now - 1);
            return cells_at(tile_phase(tiles, tile, tile->bank, now - 1), before.x - left,
                            before.y - top) == before.cells;
        }
    return false;
}

static Status lift(Tiles *tiles, Glider glider) {
    Flock *flock = &tiles->flock;
    if (flock->count == flock->capacity) {
        Glider *gliders = realloc(flock->gliders, (2 * flock->count + 8) * sizeof glider);
        if (!gliders)
            return STATUS_NO_MEMORY;
        flock->gliders = gliders, flock->capacity = 2 * flock->count + 8;
    }
    toggle(tiles, &glider);
    flock->gliders[flock->count++] = glider;
    tiles->paused_generations = 0;
    return STATUS_OK;
}

Status flock_review(Tiles *tiles) {
    Flock *flock = &tiles->flock;
    uint64_t now = tiles->flat.generation;
    if (!tiles->flat.stepper->has_glider || tiles->flat.grid.width || tiles->flat.grid.height)
        return STATUS_OK;
    Status status = STATUS_OK;
    for (size_t at = flock->count; !status && at--;)
        if (is_crowded(tiles, pose_at(&flock->gliders[at], now), now, 0))
            status = land(tiles, at);
    for (size_t at = 0; !status && at < tiles->awake.count && flock->count < MOST_IN_FLIGHT; at++) {
        Glider glider;
        if (spot_glider(tiles, tile_at(tiles, tiles->awake.numbers[at]), &glider) &&
            !is_crowded(tiles, pose_at(&glider, now), now, GLIDER_CELLS) &&
            !is_crowded(tiles, pose_at(&glider, now), now - 1, GLIDER_CELLS) &&
            !meets_the_flock(tiles, &glider))
            status = lift(tiles, glider);
    }
    if (!status)
        flock->next_review = now + REVIEW_EVERY;
    return status;
}
