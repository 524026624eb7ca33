/* Escaping gliders are half the work that a soup leaves, yet where they will be is known. So a lone
 * glider is lifted out of the tiles and flown by arithmetic, and put back before anything, moving
 * at the speed of light, could reach it. Gliders in flight are never on course to meet. */
#include "tiles/tiles.h"

enum {
    REVIEW_EVERY = 16, /* generations */
    /* Light and the glider close in until the next review, and must stay three cells apart. */
    CLEARANCE = REVIEW_EVERY + REVIEW_EVERY / GLIDER_PERIOD + 3,
    MOST_IN_FLIGHT = 4096
};
static const int64_t LONGEST_FLIGHT = (int64_t)1 << 40; /* in generations, between reviews */

static Block block_of(Pose pose, uint64_t rows[GLIDER_SIDE]) {
    rows[0] = pose.cells & 7, rows[1] = pose.cells >> 8 & 7, rows[2] = pose.cells >> 16;
    return (Block){pose.x, pose.y, GLIDER_SIDE, 1, rows, 0};
}

void flock_scan(const Tiles *tiles, Box region, BlockVisitor visit, void *context) {
    for (size_t at = 0; at < tiles->flock.count; at++) {
        Pose pose = pose_at(&tiles->flock.flights[at].glider, tiles->flat.generation);
        uint64_t rows[GLIDER_SIDE];
        Block block = block_of(pose, rows);
        if (pose.x + GLIDER_SIDE > region.x && pose.x < region.x + region.width &&
            pose.y + GLIDER_SIDE > region.y && pose.y < region.y + region.height)
            visit(context, &block);
    }
}

/* Whether the tiles hold more than `most` cells near a pose. */
static bool is_crowded(const Tiles *tiles, Pose pose, int most) {
    enum { WIDTH = CIRCUIT_WIDTH, HEIGHT = CIRCUIT_HEIGHT, SPAN = GLIDER_SIDE + 2 * CLEARANCE };
    int64_t left = pose.x - CLEARANCE, top = pose.y - CLEARANCE;
    for (int64_t row = floor_div(top, HEIGHT); row * HEIGHT < top + SPAN; row++)
        for (int64_t column = floor_div(left, WIDTH); column * WIDTH < left + SPAN; column++) {
            uint32_t number = tiles_find(tiles, column, row);
            const uint64_t *words = tile_cells(tiles, number);
            uint32_t columns = shifted(low_bits(SPAN), left - column * WIDTH);
            int end = number ? MIN(top + SPAN - row * HEIGHT, HEIGHT) : 0;
            for (int y = MAX(top - row * HEIGHT, 0); y < end; y++)
                for (uint32_t cells = circuit_row(words, y) & columns; cells; cells &= cells - 1)
                    if (most-- == 0)
                        return true;
        }
    return false;
}

/* For how many generations nothing in the tiles can reach a glider; 0 if it must land. */
static int64_t safe_flight(const Tiles *tiles, Pose pose) {
    Edges range = tiles->range;
    if (range.left > range.right)
        return LONGEST_FLIGHT;
    Edges cells = {range.left * CIRCUIT_WIDTH, range.top * CIRCUIT_HEIGHT,
                   (range.right + 1) * CIRCUIT_WIDTH - 1, (range.bottom + 1) * CIRCUIT_HEIGHT - 1};
    int64_t gap = edges_distance(pose_edges(pose), cells) - 1;
    if (gap < CLEARANCE)
        return is_crowded(tiles, pose, 0) ? 0 : REVIEW_EVERY;
    return MIN(REVIEW_EVERY + (gap - CLEARANCE) / 5 * GLIDER_PERIOD, LONGEST_FLIGHT);
}

/* Adds a glider to the tiles, or takes it out. A failure changes no cell. */
static Status toggle(Tiles *tiles, Pose pose) {
    uint64_t rows[GLIDER_SIDE];
    Block block = block_of(pose, rows);
    Status status = tiles_paste_block(tiles, &block, PASTE_ROOM);
    return status ? status : tiles_paste_block(tiles, &block, PASTE_XOR);
}

static Status land(Tiles *tiles, size_t at) {
    Flock *flock = &tiles->flock;
    Status status = toggle(tiles, pose_at(&flock->flights[at].glider, tiles->flat.generation));
    if (!status)
        flock->flights[at] = flock->flights[--flock->count];
    return status;
}

Status flock_land_all(Tiles *tiles) {
    Status status = STATUS_OK;
    while (!status && tiles->flock.count)
        status = land(tiles, tiles->flock.count - 1);
    return status;
}

static bool meets_the_flock(const Tiles *tiles, const Glider *glider) {
    for (size_t at = 0; at < tiles->flock.count; at++)
        if (gliders_may_meet(glider, &tiles->flock.flights[at].glider, tiles->flat.generation))
            return true;
    return false;
}

/* Looks for a glider that is alone in the stirred bands of a tile. */
static bool spot_glider(const Tiles *tiles, uint32_t number, Glider *glider) {
    unsigned bands = tiles->states[number].stirred, first = __builtin_ctz(bands);
    if (bands >> first != 7 && bands >> first != 15) /* one or two, and those beside them */
        return false;
    const uint64_t *words = tile_cells(tiles, number);
    uint32_t columns = 0;
    int y = 0;
    for (int row = CIRCUIT_HALO * bit_length(bands); row-- > CIRCUIT_HALO * (int)first;)
        columns |= circuit_row(words, row), y = circuit_row(words, row) ? row : y;
    int x = bit_length(columns) - GLIDER_SIDE, cells = 0;
    if (x < 0 || columns != 7u << x || y + GLIDER_SIDE > CIRCUIT_HEIGHT)
        return false;
    for (int row = 0; row < GLIDER_SIDE; row++)
        cells |= circuit_row(words, y + row) >> x << 8 * row;
    Box box = tile_box(tiles, number);
    Pose pose = {box.x + x, box.y + y, cells};
    return glider_in(tiles->flat.stepper, pose, tiles->flat.generation, glider);
}

static Status lift(Tiles *tiles, Glider glider) {
    Flock *flock = &tiles->flock;
    if (!flock->flights && !(flock->flights = malloc(MOST_IN_FLIGHT * sizeof(Flight))))
        return STATUS_NO_MEMORY;
    Status status = toggle(tiles, pose_at(&glider, tiles->flat.generation));
    if (!status) {
        uint64_t safe_until = tiles->flat.generation + REVIEW_EVERY;
        flock->safe_until = flock->count ? MIN(flock->safe_until, safe_until) : safe_until;
        flock->flights[flock->count++] = (Flight){glider, safe_until};
    }
    return status;
}

static Status lift_lone_gliders(Tiles *tiles) {
    Status status = STATUS_OK;
    for (size_t at = 0; !status && at < tiles->awake.count; at++) {
        Glider glider;
        if (tiles->flock.count < MOST_IN_FLIGHT &&
            spot_glider(tiles, tiles->awake.numbers[at], &glider) &&
            !is_crowded(tiles, pose_at(&glider, tiles->flat.generation), GLIDER_CELLS) &&
            !meets_the_flock(tiles, &glider))
            status = lift(tiles, glider);
    }
    tiles->flock.next_search = tiles->flat.generation + REVIEW_EVERY;
    return status;
}

static Status land_endangered_gliders(Tiles *tiles) {
    Flock *flock = &tiles->flock;
    uint64_t now = tiles->flat.generation, least = now + LONGEST_FLIGHT;
    for (size_t at = flock->count; at--;) {
        Flight *flight = &flock->flights[at];
        if (flight->safe_until < now + REVIEW_EVERY) {
            Pose pose = pose_at(&flight->glider, now);
            if (MAX(llabs(pose.x), llabs(pose.y)) > FLAT_LIMIT - LONGEST_FLIGHT)
                return STATUS_TOO_FAR;
            flight->safe_until = now + safe_flight(tiles, pose);
        }
        Status status = STATUS_OK;
        if (flight->safe_until > now)
            least = MIN(least, flight->safe_until);
        else if ((status = land(tiles, at)))
            return status;
    }
    flock->safe_until = least;
    return STATUS_OK;
}

Status flock_review(Tiles *tiles, bool search) {
    const Flat *flat = &tiles->flat;
    Status status = STATUS_OK;
    if (tiles->flock.count && tiles->flock.safe_until < flat->generation + CIRCUIT_HALO)
        status = land_endangered_gliders(tiles);
    if (!status && search && flat->generation >= tiles->flock.next_search &&
        flat->stepper->has_glider && !has_edges(&flat->grid))
        status = lift_lone_gliders(tiles);
    return status;
}
