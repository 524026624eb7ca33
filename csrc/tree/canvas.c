#include "tree/canvas.h"

typedef struct {
    int64_t x, y;
} Place;

typedef struct {
    uint8_t x, y, state;
} ListedCell;

/* A block lists its first few cells. Only a fuller one gets rows, which take ten times the room. */
enum { MOST_LISTED = 9 };

typedef struct {
    Place place;    /* in blocks */
    uint32_t sheet; /* the number of its rows, 64 for each plane; or 0 */
    uint8_t count;
    ListedCell cells[MOST_LISTED];
} Painted;

typedef struct {
    Place place; /* in nodes of its level, from the origin */
    Quad quad;
} Parent;

bool canvas_init(Canvas *canvas, int planes) {
    canvas->planes = planes;
    pool_init(&canvas->blocks, sizeof(Place), sizeof(Painted));
    canvas->blocks.failed |= !pool_init(&canvas->sheets, 0, planes * BLOCK_SIDE * sizeof(uint64_t));
    return !canvas->blocks.failed;
}

void canvas_free(Canvas *canvas) {
    pool_free(&canvas->blocks);
    pool_free(&canvas->sheets);
}

/* The block that holds cell (x, y). It stays in place until another is asked for. */
ALWAYS_INLINE Painted *block_at(Canvas *canvas, int64_t x, int64_t y) {
    Place place = {x >> BLOCK_LEVEL, y >> BLOCK_LEVEL};
    uint32_t number = pool_intern_sized(&canvas->blocks, &place, sizeof place, sizeof(Painted));
    return number ? pool_at(&canvas->blocks, number) : NULL;
}

static bool list_cell(Painted *painted, int x, int y, int state) {
    if (painted->sheet || painted->count == MOST_LISTED)
        return false;
    painted->cells[painted->count++] = (ListedCell){x, y, state};
    return true;
}

static uint64_t *draw_listed(const Painted *painted, int planes, uint64_t *rows) {
    for (const ListedCell *cell = painted->cells; cell < painted->cells + painted->count; cell++)
        planes_set_state(rows + cell->y, BLOCK_SIDE, planes, cell->x, cell->state);
    return rows;
}

/* The block's rows, which are made if need be. NULL if there is no memory. */
ALWAYS_INLINE uint64_t *rows_of(Canvas *canvas, Painted *painted) {
    if (painted->sheet)
        return pool_at(&canvas->sheets, painted->sheet);
    uint64_t *rows = pool_append(&canvas->sheets);
    painted->sheet = rows ? canvas->sheets.count - 1 : 0;
    canvas->blocks.failed |= !rows;
    return rows ? draw_listed(painted, canvas->planes, rows) : NULL;
}

void canvas_set_state(Canvas *canvas, int64_t x, int64_t y, int state) {
    Painted *painted = block_at(canvas, x, y);
    if (!painted || list_cell(painted, x & 63, y & 63, state))
        return;
    uint64_t *rows = rows_of(canvas, painted);
    if (rows)
        planes_set_state(rows + (y & 63), BLOCK_SIDE, canvas->planes, x & 63, state);
}

/* Lists the cells of one row of `block`, moved right. False if there is not room for all. */
static bool list_row(Painted *painted, const Block *block, int y, int right_by, int down_by) {
    for (uint64_t left = shifted(block_occupied(block, y), right_by); left; left &= left - 1) {
        int x = __builtin_ctzll(left);
        int state = block_state(block, x - right_by, y);
        if (!list_cell(painted, x, y + down_by, state))
            return false;
    }
    return true;
}

/* Paints the part of `block` that falls in the canvas's block at (left, top). */
ALWAYS_INLINE void paint_part(Canvas *canvas, const Block *block, int64_t left, int64_t top) {
    int first = MAX(top - block->y, 0), end = MIN(top + BLOCK_SIDE - block->y, block->height);
    int right_by = block->x - left, down_by = block->y - top;
    uint64_t any = 0;
    for (int y = first; y < end; y++)
        any |= block_occupied(block, y);
    Painted *painted = shifted(any, right_by) ? block_at(canvas, left, top) : NULL;
    if (!painted)
        return;
    while (!painted->sheet && first < end && list_row(painted, block, first, right_by, down_by))
        first++;
    uint64_t *rows = first < end ? rows_of(canvas, painted) : NULL;
    for (int plane = 0; rows && plane < block->planes; plane++)
        for (int y = first; y < end; y++)
            rows[plane * BLOCK_SIDE + y + down_by] |=
                shifted(block->rows[plane * block->plane_stride + y], right_by);
}

void canvas_add_block(void *canvas, const Block *block) {
    for (int64_t top = block->y & -BLOCK_SIDE; top < block->y + block->height; top += BLOCK_SIDE)
        for (int64_t left = block->x & -BLOCK_SIDE; left < block->x + BLOCK_SIDE;
             left += BLOCK_SIDE)
            paint_part(canvas, block, left, top);
}

void canvas_add_word(Canvas *canvas, int64_t x, int64_t y, const uint64_t *planes) {
    paint_part(canvas, &(Block){x, y, 1, canvas->planes, planes, 1}, x, y & -BLOCK_SIDE);
}

static Node add_painted(Tree *tree, const Canvas *canvas, const Painted *painted) {
    if (painted->sheet)
        return tree_add_block(tree, pool_at(&canvas->sheets, painted->sheet));
    uint64_t rows[MAX_PLANES * BLOCK_SIDE];
    memset(rows, 0, canvas->planes * BLOCK_SIDE * sizeof *rows);
    return tree_add_block(tree, draw_listed(painted, canvas->planes, rows));
}

static void adopt(Pool *parents, Place place, Node node) {
    uint32_t number = pool_intern(parents, &(Place){place.x / 2, place.y / 2});
    if (number)
        ((Parent *)pool_at(parents, number))->quad.child[place.y % 2 * 2 + place.x % 2] = node;
}

/* Joins nodes four at a time until one is left. Frees `parents`. */
static Tree *join(Tree *tree, Pool parents, int level) {
    while (!parents.failed && parents.count > 2) {
        Pool children = parents;
        pool_init(&parents, sizeof(Place), sizeof(Parent));
        for (uint32_t number = 1; number < children.count && !parents.failed; number++) {
            const Parent *child = pool_at(&children, number);
            adopt(&parents, child->place, tree_add_branch(tree, child->quad));
        }
        pool_free(&children);
        level++;
    }
    tree->branches.failed |= parents.failed;
    Quad top = parents.failed ? (Quad){0} : ((Parent *)pool_at(&parents, parents.count - 1))->quad;
    pool_free(&parents);
    if (!top.child[NE] && !top.child[SW] && !top.child[SE])
        return tree_finish(tree, top.child[NW], level - 1);
    return tree_finish(tree, tree_add_branch(tree, top), level);
}

Tree *canvas_finish(Canvas *canvas, int64_t origin[2]) {
    const Pool *blocks = &canvas->blocks;
    Tree *tree = blocks->failed ? NULL : tree_new(canvas->planes);
    if (!tree) {
        canvas_free(canvas);
        return NULL;
    }
    Place corner = ((const Painted *)pool_at(blocks, blocks->count - 1))->place;
    for (uint32_t number = 1; number < blocks->count; number++) {
        Place place = ((const Painted *)pool_at(blocks, number))->place;
        corner = (Place){MIN(corner.x, place.x), MIN(corner.y, place.y)};
    }
    origin[0] = corner.x * BLOCK_SIDE, origin[1] = corner.y * BLOCK_SIDE;

    Pool parents;
    pool_init(&parents, sizeof(Place), sizeof(Parent));
    for (uint32_t number = 1; number < blocks->count && !parents.failed; number++) {
        const Painted *painted = pool_at(blocks, number);
        adopt(&parents, (Place){painted->place.x - corner.x, painted->place.y - corner.y},
              add_painted(tree, canvas, painted));
    }
    canvas_free(canvas);
    return join(tree, parents, BLOCK_LEVEL + 1);
}
