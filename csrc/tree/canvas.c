#include "tree/canvas.h"

typedef struct {
    int64_t x, y;
} Place;

typedef struct {
    Place place; /* in blocks */
    uint64_t rows[];
} Sheet;

typedef struct {
    Place place; /* in nodes of its level, from the origin */
    Quad quad;
} Parent;

bool canvas_init(Canvas *canvas, int planes) {
    canvas->planes = planes;
    return pool_init(&canvas->blocks, sizeof(Place),
                     sizeof(Sheet) + planes * BLOCK_SIDE * sizeof(uint64_t));
}

void canvas_free(Canvas *canvas) { pool_free(&canvas->blocks); }

uint64_t *canvas_block(Canvas *canvas, int64_t x, int64_t y) {
    Place place = {x >> BLOCK_LEVEL, y >> BLOCK_LEVEL};
    Pool *blocks = &canvas->blocks;
    uint32_t number = pool_intern_hashed(blocks, &place, pool_hash(&place, sizeof place),
                                         sizeof place, blocks->record_size);
    return number ? ((Sheet *)pool_at(blocks, number))->rows : NULL;
}

void canvas_set_state(Canvas *canvas, int64_t x, int64_t y, int state) {
    uint64_t *rows = canvas_block(canvas, x, y);
    if (rows)
        planes_set_state(rows + (y & 63), BLOCK_SIDE, canvas->planes, x & 63, state);
}

/* Paints the part of a block that falls in the sheet whose top-left cell is (left, top). */
static void paint_sheet(Canvas *canvas, const Block *block, int64_t left, int64_t top) {
    int first = MAX(top - block->y, 0), end = MIN(top + BLOCK_SIDE - block->y, block->height);
    int right_by = block->x - left, down_by = block->y - top;
    uint64_t any = 0;
    for (int y = first; y < end; y++)
        any |= block_occupied(block, y);
    uint64_t *rows = shifted(any, right_by) ? canvas_block(canvas, left, top) : NULL;
    for (int plane = 0; rows && plane < block->planes; plane++)
        for (int y = first; y < end; y++)
            rows[plane * BLOCK_SIDE + y + down_by] |=
                shifted(block->rows[plane * block->plane_stride + y], right_by);
}

void canvas_add_block(void *canvas, const Block *block) {
    for (int64_t top = block->y & -BLOCK_SIDE; top < block->y + block->height; top += BLOCK_SIDE)
        for (int64_t left = block->x & -BLOCK_SIDE; left < block->x + BLOCK_SIDE;
             left += BLOCK_SIDE)
            paint_sheet(canvas, block, left, top);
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
    const Pool *sheets = &canvas->blocks;
    Tree *tree = sheets->failed ? NULL : tree_new(canvas->planes);
    if (!tree) {
        canvas_free(canvas);
        return NULL;
    }
    Place corner = ((const Sheet *)pool_at(sheets, sheets->count - 1))->place;
    for (uint32_t number = 1; number < sheets->count; number++) {
        Place place = ((const Sheet *)pool_at(sheets, number))->place;
        corner = (Place){MIN(corner.x, place.x), MIN(corner.y, place.y)};
    }
    origin[0] = corner.x * BLOCK_SIDE, origin[1] = corner.y * BLOCK_SIDE;

    Pool parents;
    pool_init(&parents, sizeof(Place), sizeof(Parent));
    for (uint32_t number = 1; number < sheets->count && !parents.failed; number++) {
        const Sheet *sheet = pool_at(sheets, number);
        adopt(&parents, (Place){sheet->place.x - corner.x, sheet->place.y - corner.y},
              tree_add_block(tree, sheet->rows));
    }
    canvas_free(canvas);
    return join(tree, parents, BLOCK_LEVEL + 1);
}
