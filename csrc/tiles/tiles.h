/* The tiled engine: a hash map of small rectangles, of which only those near a change are stepped.
 *
 * A change is a cell that differs from two generations before. Cells with no change within reach
 * repeat with period 2, so still lifes and blinkers sleep. Changes are noted by band: a few rows of
 * a tile, no fewer than the reach.
 *
 * A round visits the tiles that are awake. A tile has two slots, and a visit reads the present from
 * one and writes the other. A round is one generation or an even number of them. After one, the
 * spare slot holds the generation before, so a sleeping tile has both of its phases. After more,
 * the spare slot is stale, and the next round of one generation must fill it.
 *
 * Many rules leave oscillators of period 4 too. On a long step, their changes are measured from
 * four generations before. Stale tiles must then be woken before any shorter round. The same goes
 * for period 6, at which a round is three generations and the two slots hold two of the phases. */
#pragma once
#include "dense/flat.h"
#include "kernel/glider.h"
#include "kernel/counting.h"

/* A window is a tile with the halo that a visit uses up, at one cell for each generation. */
enum { CIRCUIT_HALO = 4, CIRCUIT_WIDTH = 32 - 2 * CIRCUIT_HALO, CIRCUIT_HEIGHT = 64 };
enum { STATES_HALO = 8, STATES_SIDE = 64 - 2 * STATES_HALO };
enum { MOST_PER_BATCH = 128 }; /* visits */
enum { MOST_WATCHED = 24 };    /* tiles */

/* A plane of a tile is one or more columns of rows, and no row crosses the end of a word. */
typedef struct {
    int width, height;
    int row_bits, inset; /* a row's size, and the bit of its first cell */
    int reach;           /* how far a change can spread in a round */
    int most_generations;
    int band_rows, band_count;
    size_t plane_words, slot_words;
} Layout;

typedef uint16_t Bands; /* a bit for each, from the top */

/* The bands with a change within reach of the left side, anywhere, and of the right side. */
typedef struct {
    Bands left, any, right;
} Changes;

typedef struct {
    int64_t column, row;   /* the key */
    int32_t population[2]; /* as last counted, by the generation's parity */
    Changes changes;       /* while it is marked as edited or unspread */
} Tile;

/* Tiles that have work put off. Each is in a list, and has the mark `1 << list`. */
typedef enum {
    LIST_STALE,
    LIST_UNSPREAD,  /* its changes may reach tiles that are missing, or across an edge */
    LIST_UNCOUNTED, /* two lists, by parity */
    LIST_COUNT = LIST_UNCOUNTED + 2
} ListName;

enum {
    MARK_STALE = 1 << LIST_STALE,
    MARK_UNSPREAD = 1 << LIST_UNSPREAD,
    MARK_EDITED = 1 << LIST_COUNT, /* its present does not follow from the generation before */
    MARK_AT_EDGE = 2 * MARK_EDITED
};

/* What neighbours read and write, kept apart from the cells so that it stays in the cache. */
typedef struct {
    uint32_t even_slot; /* of even generations: tile n has slots 2 * n and 2 * n + 1 */
    Bands stirred;      /* within reach of a change; a tile with any is awake */
    uint8_t marks;
} TileState;

/* In reading order, with the tile itself. Tile 0, which is empty, stands for a missing one. */
typedef struct {
    uint32_t around[9];
} Links;

typedef struct {
    uint32_t *numbers;
    size_t count;
} TileList;

typedef struct {
    uint32_t number;
    Bands bands;     /* to step */
    Changes changes; /* the result */
    Bands stirred;   /* this and the marks are the tile's as the round began */
    uint8_t marks;
} Visit;

/* The visits that a thread takes at a time, and the part of the awake list that they added. */
typedef struct {
    uint32_t first, count, first_woken, woken_count;
} VisitBatch;

typedef struct {
    int generations; /* 0 between rounds */
    Visit *visits;
    VisitBatch *batches;
    size_t count, share; /* of visits: in all, and for each thread */
    size_t batch_count, batches_done;
    unsigned begun_with_help; /* a count of rounds */
    bool has_past; /* at period 6: the spare slots hold the cells of three generations before */
    uint32_t *spare_numbers; /* room for the awake list, while it is put in order */
} Round;

/* What tells which period lets most tiles sleep. */
typedef struct {
    int best_period, count;
    uint32_t numbers[MOST_WATCHED];
    uint64_t since, hashes[MOST_WATCHED];
    int64_t repeating[3]; /* how many awake tiles repeated when last at period 2, 4 or 6 */
    int64_t wasted;       /* visits that another period would have saved */
} Watch;

typedef struct {
    Glider glider;
    uint64_t safe_until;
} Flight;

/* Gliders that are far from everything else, and so are kept out of the tiles. */
typedef struct {
    Flight *flights;
    size_t count;
    uint64_t safe_until, next_search;
} Flock;

typedef struct {
    uint32_t next;                 /* the tile to look at, counting down; 0 between sweeps */
    uint32_t due_at, most_to_keep; /* counts of tiles */
} Sweep;

typedef struct {
    Flat flat;
    Layout layout;
    uint64_t budget;
    bool covering; /* every tile of the grid exists */
    Pool pool;
    Edges range; /* in columns and rows of tiles */
    Sweep sweep;
    size_t capacity;     /* of each array and list, in tiles */
    uint64_t *words;     /* [slot][plane][column of rows][row], aligned to a cache line */
    size_t words_offset; /* in bytes, from the start of their allocation */
    TileState *states;
    Links *links;
    Round round;
    int period;                 /* how many generations back a change is measured from */
    char apart[2 * CACHE_LINE]; /* threads read what is above, and take turns to write the lists */
    atomic_bool lists_locked;
    TileList awake, lists[LIST_COUNT];
    uint64_t population[2]; /* the sums of the tiles' */
    Watch watch;
    Flock flock;
    void *workspaces[MAX_THREADS]; /* a circuit's three stacks, or a Counter */
} Tiles;

static inline Tile *tile_at(const Tiles *tiles, uint32_t number) {
    return pool_at(&tiles->pool, number);
}

static inline uint64_t *tile_slot(const Tiles *tiles, uint32_t number, uint64_t generation) {
    size_t slot = tiles->states[number].even_slot ^ generation % 2;
    return tiles->words + slot * tiles->layout.slot_words;
}

static inline uint64_t *tile_cells(const Tiles *tiles, uint32_t number) {
    return tile_slot(tiles, number, tiles->flat.generation);
}

static inline uint64_t *tile_spare(const Tiles *tiles, uint32_t number) {
    return tile_slot(tiles, number, tiles->flat.generation + 1);
}

/* The part of a tile that is on the grid. */
static inline Box tile_box(const Tiles *tiles, uint32_t number) {
    const Grid *grid = &tiles->flat.grid;
    const Tile *tile = tile_at(tiles, number);
    int width = tiles->layout.width, height = tiles->layout.height;
    int64_t x = tile->column * width, y = tile->row * height;
    return (Box){x, y, grid->width ? MIN(width, grid->width - x) : width,
                 grid->height ? MIN(height, grid->height - y) : height};
}

/* Where a cell is kept. */
typedef struct {
    int64_t column, row;
    int x, y;          /* within the tile */
    int width, height; /* how far its row goes on in that word, and its column in that tile */
} Address;

static inline Address tiles_address(const Tiles *tiles, int64_t x, int64_t y) {
    int width = tiles->layout.width, height = tiles->layout.height;
    int64_t column = floor_div(x, width), row = floor_div(y, height);
    int left = x - column * width, top = y - row * height;
    return (Address){column, row, left, top, MIN(width - left, 64 - left % 64), height - top};
}

/* The number of a cell's bit within its plane. */
static inline size_t cell_bit(const Layout *layout, size_t x, size_t y) {
    return (x / 64 * layout->height + y) * layout->row_bits + layout->inset + x % 64;
}

/* A row of a circuit's tile, with its first cell in the lowest bit. Planes follow each other. */
static inline uint32_t circuit_row(const uint64_t *words, size_t y) {
    return (uint32_t)(words[y / 2] >> y % 2 * 32) >> CIRCUIT_HALO;
}

static inline bool has_edges(const Grid *grid) { return grid->width || grid->height; }

/* A length of 0 is endless. */
static inline bool is_within(int64_t place, int64_t length) {
    return !length || (place >= 0 && place < length);
}

static inline uint32_t tiles_find(const Tiles *tiles, int64_t column, int64_t row) {
    const int64_t key[] = {column, row};
    return pool_find(&tiles->pool, key, sizeof key, sizeof(Tile));
}

static inline void tiles_list(Tiles *tiles, ListName name, uint32_t number) {
    TileList *list = &tiles->lists[name];
    if (!(tiles->states[number].marks >> name & 1))
        list->numbers[list->count++] = number, tiles->states[number].marks |= 1 << name;
}

/* It has no branch, because none could be predicted. */
ALWAYS_INLINE void wake(TileState *states, TileList *awake, uint32_t number, Bands bands) {
    Bands before = states[number].stirred;
    states[number].stirred = before | bands;
    awake->numbers[awake->count] = number;
    awake->count += !before & !!bands;
}

static inline Bands all_bands(const Layout *layout) { return (1 << layout->band_count) - 1; }

#include "tiles/parts.h"
