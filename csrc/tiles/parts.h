/* What each file of the tiled engine offers the others, and dense/. */

/* tiles.c */

/* The tiled engine as a dense one, with every tile of a finite grid, so that dead cells may come
 * alive; and what that would take of the budget. */
Status tiles_new_covering(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);
double tiles_covering_bytes(const Stepper *stepper, const Grid *grid);

/* map.c: which tiles exist. */

/* The memory for each tile of a layout. */
size_t tile_bytes(const Layout *layout);
Status tiles_init_map(Tiles *tiles);
void tiles_free(Tiles *tiles);
/* Finds or adds a tile. Adding may move all tiles. */
Status tiles_add(Tiles *tiles, int64_t column, int64_t row, uint32_t *number);
/* The last tile takes the number, so every list is wrong until tiles_relist. */
void tiles_remove(Tiles *tiles, uint32_t number);
void tiles_relist(Tiles *tiles);

/* waking.c: which tiles are awake. */

/* Adds the changes in some rows of a tile: `columns` has a bit for each, from `x`. */
void changes_add(Changes *changes, const Layout *layout, int x, uint64_t columns, int top,
                 int bottom);
/* Notes that a tile's present was written to. */
void tiles_note_edit(Tiles *tiles, uint32_t number, Changes changes);
/* Adds and wakes every tile that unspread changes reach. It may pause. */
Status tiles_spread(Tiles *tiles, double deadline);
/* Wakes the tiles that some visits' changes reach, and lists the work that they leave. */
void tiles_wake_around(Tiles *tiles, const Visit *visits, size_t count);
void tiles_wake_stale(Tiles *tiles);

/* windows.c: a tile's surroundings, on any grid. */

/* A rectangle of cells at (x, y) from a tile's corner, which are kept at `at`. */
typedef struct {
    const Tiles *tiles;
    int x, y;
    Address at;
    uint32_t source; /* that tile's number; 0 if it is missing */
} Piece;

typedef void (*PieceVisitor)(void *context, const Piece *piece);
/* Visits the cells of `window`, which counts from the tile's corner, or only those across a joined
 * edge. Pieces may overlap. */
void tiles_each_piece(const Tiles *tiles, uint32_t number, Box window, bool only_across,
                      PieceVisitor visit, void *context);
/* Whether a window that reaches past an edge can be stepped for more than one generation. */
bool edges_allow_long_rounds(const Tiles *tiles);

/* step.c and round.c */

void tiles_begin_sweep(Tiles *tiles, bool must_make_room);
/* It may pause. If it must make room and drops only a few, it is over budget. */
Status tiles_finish_sweep(Tiles *tiles, double deadline);
Status tiles_step(Flat *flat, uint64_t most, Team *team);
/* `most` is how many generations are to come, this round's among them. */
void tiles_begin_round(Tiles *tiles, int generations, uint64_t most, Team *team);
/* It may pause or fail, and can then be called again. */
Status tiles_finish_round(Tiles *tiles, Team *team);
/* Forgets a round that is part done, if there is one. */
void tiles_cancel_round(Tiles *tiles);

/* A visit for each method, which fills in a tile's spare slot and its changes. */

void tiles_visit_circuit(const Tiles *tiles, Visit *visits, int count, void *workspace);
void tiles_visit_states(const Tiles *tiles, Visit *visit);
void tiles_visit_counting(const Tiles *tiles, Visit *visit, Counter *counter);

/* cells.c: cells in and out. */

Status tiles_paste_block(Tiles *tiles, const Block *block, PasteMode mode);
Status tiles_paste(Flat *flat, const Block *blocks, size_t count, PasteMode mode);
int tiles_state_at(const Flat *flat, int64_t x, int64_t y);
Status tiles_set_state(Flat *flat, int64_t x, int64_t y, int state);
void tiles_scan(const Flat *flat, Box region, BlockVisitor visit, void *context);
uint64_t tiles_population(Flat *flat);

/* gliders.c */

/* Lands the gliders that may meet anything in the next round. With `search`, lifts lone ones. */
Status flock_review(Tiles *tiles, bool search);
Status flock_land_all(Tiles *tiles);
void flock_scan(const Tiles *tiles, Box region, BlockVisitor visit, void *context);
