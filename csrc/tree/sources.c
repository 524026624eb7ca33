/* Trees from lists of cells, arrays of states and soups. */
#include "tree/canvas.h"
#include "tree/soup.h"

Tree *tree_from_cells(const int64_t *cells, size_t count, int64_t origin[2]) {
    int64_t highest = 1;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, cells[3 * i + 2]);
    Canvas canvas;
    if (canvas_init(&canvas, planes_for(highest + 1)))
        for (size_t i = 0; i < count; i++)
            canvas_set_state(&canvas, cells[3 * i], cells[3 * i + 1], cells[3 * i + 2]);
    return canvas_finish(&canvas, origin);
}

/* Writes one word to each plane of `rows`, for the cells from (x, y). */
typedef void (*RowSource)(const void *context, int64_t x, int64_t y, uint64_t *rows);

typedef struct {
    Tree *tree;
    int64_t width, height;
    RowSource fill;
    const void *context;
} Rectangle;

static Node add_square(const Rectangle *source, int64_t x, int64_t y, int level) {
    Tree *tree = source->tree;
    if (x >= source->width || y >= source->height || tree_failed(tree))
        return 0;
    if (level == BLOCK_LEVEL) {
        uint64_t rows[MAX_PLANES * BLOCK_SIDE];
        memset(rows, 0, tree->planes * BLOCK_SIDE * sizeof *rows);
        for (int row = 0; row < MIN(BLOCK_SIDE, source->height - y); row++) {
            source->fill(source->context, x, y + row, rows + row);
            rows[row] &= low_bits(source->width - x);
        }
        return tree_add_block(tree, rows);
    }
    int64_t half = (int64_t)1 << (level - 1);
    Quad quad;
    for (int q = 0; q < 4; q++)
        quad.child[q] = add_square(source, x + q % 2 * half, y + q / 2 * half, level - 1);
    return tree_add_branch(tree, quad);
}

static Tree *from_rectangle(Rectangle source) {
    int level = MAX(BLOCK_LEVEL, bit_length(MAX(MAX(source.width, source.height), 1) - 1));
    return source.tree ? tree_finish(source.tree, add_square(&source, 0, 0, level), level) : NULL;
}

typedef struct {
    const uint8_t *states;
    int64_t width;
    int planes;
} Bytes;

static void fill_from_bytes(const void *context, int64_t x, int64_t y, uint64_t *rows) {
    const Bytes *bytes = context;
    const uint8_t *states = bytes->states + y * bytes->width + x;
    int count = MIN(BLOCK_SIDE, bytes->width - x), done = 0;
    for (; bytes->planes == 1 && done + 8 <= count; done += 8)
        *rows |= bytes_to_bits(load_word(states + done)) << done;
    for (; done < count; done++)
        planes_set_state(rows, BLOCK_SIDE, bytes->planes, done, states[done]);
}

Tree *tree_from_bytes(const uint8_t *states, int64_t width, int64_t height) {
    uint8_t highest = 1;
    for (int64_t i = 0; i < width * height; i++)
        highest = MAX(highest, states[i]);
    Bytes bytes = {states, width, planes_for(highest + 1)};
    return from_rectangle(
        (Rectangle){tree_new(bytes.planes), width, height, fill_from_bytes, &bytes});
}

typedef struct {
    uint64_t seed;
    uint32_t density;
} Soup;

static void fill_from_soup(const void *context, int64_t x, int64_t y, uint64_t *rows) {
    const Soup *soup = context;
    *rows = soup_word(soup->seed, soup->density, x, y);
}

Tree *tree_from_soup(int64_t width, int64_t height, uint32_t density, uint64_t seed) {
    Soup soup = {seed, density};
    return from_rectangle((Rectangle){tree_new(1), width, height, fill_from_soup, &soup});
}
