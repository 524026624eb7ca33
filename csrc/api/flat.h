/* Flat engines: dense and tiles. The stepper must outlive the engine. */

/* What each engine starts with. Only the core writes it. */
typedef struct {
    bool tiled;
    const Stepper *stepper;
    Grid grid;
    uint64_t generation; /* stepped since it was made, modulo 2^64 */
    uint64_t activity;   /* the cells stepped in the latest generation: a measure of its cost */
    uint64_t bytes;      /* what it takes of its budget */
} Flat;

/* What pasted cells do to those under them: replace them, cancel with them, or only remove them.
 * The last changes no cell, and only adds the tiles that they would need. */
typedef enum { PASTE_OR, PASTE_XOR, PASTE_ERASE, PASTE_ROOM } PasteMode;

Status dense_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);
/* What dense_new would take of the budget. */
double dense_bytes(const Stepper *stepper, const Grid *grid);
Status tiles_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);
void flat_free(Flat *flat);

/* Each pastes a source whose (0, 0) is at (x, y). Its cells lie on the grid, in the rule's states.
 */
Status flat_paste_tree(Flat *flat, const Tree *tree, int64_t x, int64_t y, PasteMode mode);
Status flat_paste_bitmap(Flat *flat, const Bitmap *bitmap, int64_t x, int64_t y, PasteMode mode);
/* Steps until `generations` are done or about `seconds` have passed. A step that fails also
 * leaves a whole generation; `generation` tells which. */
Status flat_step(Flat *flat, uint64_t generations, int threads, double seconds);
int flat_state_at(const Flat *flat, int64_t x, int64_t y);
Status flat_set_state(Flat *flat, int64_t x, int64_t y, int state);
uint64_t flat_population(Flat *flat);
Box flat_bounds(const Flat *flat);
/* With `movable`, it is the fingerprint that a tree would have; otherwise any quick hash. */
uint64_t flat_fingerprint(const Flat *flat, bool movable);
void flat_raster(const Flat *flat, int64_t x, int64_t y, Raster raster);
Tree *flat_to_tree(const Flat *flat, int64_t origin[2]);
Status flat_to_array(const Flat *flat, Box box, uint8_t *states);
/* A quick way in for whole rows of a two-state dense grid. It is false where it does not apply, and
 * also for a state above 1, which spoils those rows. */
bool dense_from_array(Flat *flat, int64_t top, int64_t rows, const uint8_t *states);

/* Frame i is of generation `first + i * every`, and goes to item `i * stride` of each array that is
 * not NULL. */
typedef struct {
    uint64_t first, every;
    size_t done, count, stride;
    int64_t *populations;
    uint8_t *states;
    Box box; /* of the states */
} Recording;

/* Steps and writes frames until all are done or about `seconds` have passed. */
Status flat_record(Flat *flat, Recording *recording, int threads, double seconds);
