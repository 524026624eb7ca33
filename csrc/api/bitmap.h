/* Bitmaps: rectangles of packed cells, through which arrays of states come in and go out. */

typedef struct Bitmap Bitmap;

/* Makers return NULL on failure. An array has a byte for each cell, row by row. */
Bitmap *bitmap_from_array(const uint8_t *states, int64_t width, int64_t height, int *highest_state);
/* A box of a tree, whose level is at most 62. */
Bitmap *bitmap_from_tree(const Tree *tree, Box box);
void bitmap_free(Bitmap *bitmap);
void bitmap_to_array(const Bitmap *bitmap, uint8_t *states);
Tree *bitmap_to_tree(const Bitmap *bitmap);

uint64_t bitmap_population(const Bitmap *bitmap);
/* How many 64x64 blocks hold cells. */
uint64_t bitmap_block_count(const Bitmap *bitmap);
Box bitmap_bounds(const Bitmap *bitmap);
