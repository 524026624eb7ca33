/* Squares: two-state cells within 64x64. They come as a word for each row of their own box, and
 * results go to 64 words. */

Tree *square_to_tree(const uint8_t *cells, int height);
/* Of a tree of BLOCK_LEVEL. */
void square_from_tree(const Tree *tree, uint64_t *rows);
/* The result of 1 to 8 generations of a circuit without B0. Its corner is that many cells further
 * out, and with that margin all round, the box is at most 48 cells a side. */
void square_step(const Stepper *stepper, const uint8_t *cells, int width, int height,
                 int generations, uint64_t *rows);
/* Of the orientations that lie flat, the one whose cells come first in reading order. */
void square_canonical(const uint8_t *cells, int width, int height, uint64_t *rows);
