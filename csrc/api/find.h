/* Looking through a tree's cells. Equal parts of the tree are looked at once. */

/* A tree with a cell wherever the top-left corner of `part` can go, so that `whole` has the part's
 * states in all the cells of `mask`. The mask holds the part, which is not empty, and both are of
 * BLOCK_LEVEL. The result is a level above the whole, which fills its bottom-right quarter. */
Tree *tree_find(const Tree *whole, const Tree *part, const Tree *mask);

/* Sets bit i if a cell in state 0 or 1 is the centre of 3x3 block i, in which bit 3y + x says
 * whether (x, y) is in state 1. Block 0 is everywhere, and is not reported. */
Status tree_neighborhoods(const Tree *tree, uint64_t seen[8]);
