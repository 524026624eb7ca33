/* Trees: immutable squares of cells, from (0, 0) to 2^level. Makers return NULL on failure. */

typedef struct Tree Tree;
typedef enum { COMBINE_OR, COMBINE_AND, COMBINE_MINUS, COMBINE_XOR, COMBINE_DIFFER } Combination;

/* `cells` holds x, y and state for each. `origin` receives the place of the tree's (0, 0). */
Tree *tree_from_cells(const int64_t *cells, size_t count, int64_t origin[2]);
/* Each cell lives with a chance of `density` in 65536. */
Tree *tree_from_soup(int64_t width, int64_t height, uint32_t density, uint64_t seed);
/* The square of side 2^level whose top-left cell is the source's (x, y). */
Tree *tree_window(const Tree *tree, Big x, Big y, int level);
/* Keeps the cells from (left, top) to (right, bottom) inclusive, all within the tree. */
Tree *tree_crop(const Tree *tree, Big left, Big top, Big right, Big bottom);
/* Transposes first, then mirrors. */
Tree *tree_orient(const Tree *tree, bool transpose, bool mirror_x, bool mirror_y);
/* Combines a window of each tree. Where both have a cell, its state comes from `left`. */
Tree *tree_combine(const Tree *left, Big left_x, Big left_y, const Tree *right, Big right_x,
                   Big right_y, int level, Combination how);
/* The cells that a tree with its (0, 0) at (x, y) stands for, on a grid whose edges are joined. */
Tree *tree_fold(const Tree *tree, int64_t x, int64_t y, const Grid *grid, int64_t origin[2]);
/* The cells whose states are chosen, all in state 1. */
Tree *tree_select(const Tree *tree, const bool chosen[256]);
void tree_free(Tree *tree);

/* Returns the packed size, and writes that many bytes unless `bytes` is NULL. */
size_t tree_pack(const Tree *tree, uint8_t *bytes);
/* Makes NULL if the bytes are not a packed tree. */
Status tree_unpack(const uint8_t *bytes, size_t size, Tree **made);

int tree_level(const Tree *tree);
int tree_planes(const Tree *tree);
bool tree_is_empty(const Tree *tree);
uint64_t tree_bytes(const Tree *tree);
int tree_state_at(const Tree *tree, Big x, Big y);
/* Blocks are 64x64, and count if they hold any cell. */
typedef enum { CELL_COUNT, BLOCK_COUNT, HIGHEST_STATE } Quantity;
/* Writes level / 32 + 1 words, lowest first. */
Status tree_measure(const Tree *tree, Quantity quantity, uint64_t *total);
/* Sets the bits of the outermost coordinate in level / 8 + 1 zeroed bytes. Not for empty trees. */
Status tree_extreme(const Tree *tree, bool vertical, bool highest, uint8_t *coordinate);
/* The same for all four sides at once. It visits every block, so it is for small trees. */
Box tree_bounds(const Tree *tree);
/* Writes x, y and state for every cell, in reading order. The level is at most 62. */
Status tree_list_cells(const Tree *tree, int64_t *cells);

/* A fingerprint is the sum of code * 2^x * ROW_BASE^y modulo PRIME over all cells, so it does not
 * depend on how they are stored, and moving them multiplies it by a known factor. */
extern const uint64_t FINGERPRINT_PRIME, FINGERPRINT_ROW_BASE;
Status tree_fingerprint(const Tree *tree, uint64_t *fingerprint);

/* A tree with a cell wherever the top-left corner of `part` can go, so that `whole` has the part's
 * states in all the cells of `mask`. The mask holds the part, which is not empty, and both are of
 * BLOCK_LEVEL. The result is a level above the whole, which fills its bottom-right quarter. */
Tree *tree_find(const Tree *whole, const Tree *part, const Tree *mask);

/* Sets bit i if a cell in state 0 or 1 is the centre of 3x3 block i, in which bit 3y + x says
 * whether (x, y) is in state 1. Block 0 is everywhere, and is not reported. */
Status tree_neighborhoods(const Tree *tree, uint64_t seen[8]);
