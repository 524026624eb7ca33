/* The tiled engine: a hash map of small squares, of which only those near a change are stepped.
 *
 * A tile keeps its cells at the two latest generations, by parity. A change is a cell that differs
 * from two generations before. A tile with no change within reach already holds its next
 * generations, so still lifes and period-2 ash sleep.
 *
 * For range 1 a tile is 48 cells a side, so that with a halo of 8 each row fills a word and 8
 * generations can be stepped in one visit. Wider rules use larger tiles, one generation a visit. */
#ifndef PYLIFE_TILES_H
#define PYLIFE_TILES_H
#include "engines/flat.h"
#include "kernel/counting.h"

enum { NARROW_HALO = 8, NARROW_SIDE = 64 - 2 * NARROW_HALO, NARROW_BATCH = 32 };
enum { SELF = 4 }; /* among a tile's neighbours, which are in reading order */

/* Rows `top` to `bottom`, less one; empty if they are equal. */
typedef struct {
    int16_t top, bottom;
} Rows;

typedef struct {
    int64_t column, row; /* the key */
    uint32_t around[9];  /* tile 0, which is empty, stands for any that is missing */
    Rows stirred;        /* with changes within reach; not empty while the tile is awake */
    Rows changed[3];     /* by the last visit: within reach of the left side, anywhere, the right */
    bool bank;           /* a visit writes the other bank, so its neighbours can still read this */
    bool edited;         /* the older generation is not the ancestor of the newer */
    bool at_edge;
    int32_t population[2]; /* by parity, plus 1; 0 if not counted */
    uint64_t words[];      /* [bank][parity][plane][column of words][row] */
} Tile;

typedef struct {
    uint32_t *numbers;
    size_t count;
} TileList;

typedef struct {
    int64_t x, y; /* of its heading's first phase, as of generation `since` */
    uint64_t since;
    const GliderForm *forms; /* that heading's phases */
} Glider;

/* Gliders that are far from everything else, and so are kept out of the tiles. */
typedef struct {
    Glider *gliders;
    size_t count, capacity;
    uint64_t next_review; /* the generation up to which they are known to be safe */
} Flock;

typedef struct {
    Flat flat;
    int side, word_side, reach; /* in cells; `reach` is how far a change wakes tiles */
    size_t plane_words, phase_words;
    uint64_t budget;
    bool covering; /* every tile of the grid exists */
    Pool pool;
    uint32_t sweep_at; /* the count at which empty tiles are next dropped */
    TileList awake, visited;
    size_t list_capacity;
    bool edge_awake;
    int paused_generations; /* of a round that is part done, or 0 */
    size_t batches_done;
    Flock flock;
    Counter counters[MAX_THREADS];
} Tiles;

static inline Tile *tile_at(const Tiles *tiles, uint32_t number) {
    return pool_at(&tiles->pool, number);
}

static inline uint64_t *tile_phase(const Tiles *tiles, Tile *tile, int bank, uint64_t generation) {
    return tile->words + (2 * bank + generation % 2) * tiles->phase_words;
}

static inline uint64_t *tile_cells(const Tiles *tiles, Tile *tile) {
    return tile_phase(tiles, tile, tile->bank, tiles->flat.generation);
}

/* The part of a tile that is on the grid. */
static inline Box tile_box(const Tiles *tiles, const Tile *tile) {
    const Grid *grid = &tiles->flat.grid;
    int64_t x = tile->column * tiles->side, y = tile->row * tiles->side;
    return (Box){x, y, grid->width ? MIN(tiles->side, grid->width - x) : tiles->side,
                 grid->height ? MIN(tiles->side, grid->height - y) : tiles->side};
}

/* Where a cell is kept. */
typedef struct {
    int64_t column, row;
    size_t word;
    int bit;
} Address;

static inline Address tiles_address(const Tiles *tiles, int64_t x, int64_t y) {
    int64_t column = floor_div(x, tiles->side), row = floor_div(y, tiles->side);
    int left = x - column * tiles->side, top = y - row * tiles->side;
    return (Address){column, row, left / 64 * tiles->side + top, left % 64};
}

static inline uint32_t tiles_find(const Tiles *tiles, int64_t column, int64_t row) {
    const int64_t key[] = {column, row};
    return *pool_probe(&tiles->pool, key, pool_hash(key, sizeof key), sizeof key,
                       tiles->pool.record_size) &
           tiles->pool.mask;
}

Status tiles_new_covering(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);

/* tiles_map.c: which tiles exist and which are awake. */

/* Finds or adds a tile. Adding may move all tiles. */
Status tiles_add(Tiles *tiles, int64_t column, int64_t row, uint32_t *number);
/* Adds the tiles that the changes in `number` reach and, with `wake`, wakes them. Adding alone
 * comes first, so that a failure leaves nothing half done. */
Status tiles_spread(Tiles *tiles, uint32_t number, bool wake);
/* As tiles_spread, for a tile whose cells are about to be replaced. */
Status tiles_edit(Tiles *tiles, uint32_t number);
/* Adds and wakes every tile that changes within `box` reach. Only for the plane. */
Status tiles_stir(Tiles *tiles, Box box);
void tiles_sweep(Tiles *tiles);

/* Takes a run of cells beyond an edge, at (x, y) from the tile's corner, and where they are kept.
 */
typedef void (*MarginVisitor)(void *context, int x, int y, int length, Address address);
/* Visits every place within the rule's range of the tile that is across a joined edge. */
void tiles_each_margin_run(const Tiles *tiles, const Tile *tile, MarginVisitor visit,
                           void *context);

/* tiles_narrow.c and tiles_wide.c: visits fill a tile's other bank and its `changed`. */

void tiles_visit_narrow(const Tiles *tiles, const uint32_t *numbers, int count, int generations);
void tiles_visit_wide(const Tiles *tiles, uint32_t number, Counter *counter);

/* tiles_gliders.c */

/* Lands the gliders that come near anything, and lifts lone ones out of the tiles. */
Status flock_review(Tiles *tiles);
Status flock_land_all(Tiles *tiles);
void flock_scan(const Tiles *tiles, Box region, BlockVisitor visit, void *context);

Status tiles_step(Flat *flat, uint64_t most, Slice *slice);

#endif
