/* Batches: many small grids of one kind, stepped together. The stepper must outlive the batch. */

typedef struct Batch Batch;

/* False for a rule whose counts need more than 16 bits. */
bool batch_takes(const Stepper *stepper);
/* For a finite grid, and a rule that batches take. NULL on failure. */
Batch *batch_new(const Stepper *stepper, const Grid *grid, size_t count, int threads);
void batch_free(Batch *batch);
/* Gives each grid a two-state B/S rule of its own. Bit n is birth with n neighbours, and bit 9 + n
 * is survival. The batch's stepper must have two states. */
Status batch_set_rules(Batch *batch, const uint32_t *rules);

/* Grids are stored in groups of this many. `first` below is a multiple of it. */
size_t batch_group_size(const Batch *batch);
/* Fills grids from an array. False if that has a state which the rule lacks. */
bool batch_load(Batch *batch, size_t first, size_t count, const uint8_t *states);
void batch_store(Batch *batch, size_t first, size_t count, uint8_t *states);
/* Pastes a stamp of the box's size into each of some different grids. Stamps are `stride` bytes
 * apart, and wrap as the grid does. With `marks`, as under History, an odd state wins over an even
 * one. */
void batch_paste(Batch *batch, const int64_t *grids, size_t count, Box box, const uint8_t *stamps,
                 size_t stride, PasteMode mode, bool marks);

/* Does `frames` times: steps `every` generations, then writes each grid's states and population,
 * where those are not NULL. One frame starts `stride` grids after the last. */
void batch_run(Batch *batch, uint64_t every, size_t frames, uint8_t *states, int64_t *populations,
               size_t stride);
uint64_t batch_generation(const Batch *batch);
