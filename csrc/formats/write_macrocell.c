/* Macrocell: a line for each distinct node, children first. */
#include "formats/small_node.h"
#include "formats/text.h"

enum { LONGEST_LINE = 128 };

/* What a line holds: a level and four numbers, or level 0 and 8x8 cells of two states. */
typedef struct {
    uint64_t level;
    union {
        Quad numbers;
        uint64_t cells[2];
    };
} Line;

typedef struct {
    const Tree *tree;
    bool multistate;
    Text *text;
    uint32_t line_count;
    Pool small;      /* of Written: the lines below LEAF_LEVEL */
    uint32_t *lines; /* by tree_node_index; 0 until it is written */
} Writer;

typedef struct {
    Line line;
    uint64_t number;
} Written;

static char *put_picture(char *at, uint64_t cells) {
    for (; cells; cells >>= SMALL_SIDE) {
        uint64_t row = EACH_BYTE * '.' - bits_to_bytes(cells) * ('.' - '*');
        memcpy(at, &row, sizeof row);
        at += bit_length(cells & 0xff);
        *at++ = '$';
    }
    return at;
}

/* Each of these returns the number of the line, or 0 for an empty node. */
static uint32_t add_line(Writer *writer, const Line *line) {
    char *at = text_reserve(writer->text, LONGEST_LINE);
    if (!at)
        return 0;
    at = line->level ? put_number(at, line->level) : put_picture(at, line->cells[0]);
    for (int q = 0; line->level && q < 4; q++) {
        *at++ = ' ';
        at = put_number(at, line->numbers.child[q]);
    }
    *at++ = '\n';
    text_commit(writer->text, at);
    return ++writer->line_count;
}

/* The tree shares nothing smaller than a leaf, so repeats are found here. */
static uint32_t add_small_line(Writer *writer, const Line *line) {
    if (quad_is_empty(line->numbers))
        return 0;
    uint32_t entry = pool_intern_sized(&writer->small, line, sizeof *line, sizeof(Written));
    Written *written = pool_at(&writer->small, entry);
    if (entry && !written->number)
        written->number = add_line(writer, line);
    return written->number;
}

static uint32_t add_multistate_part(Writer *writer, const uint64_t *cells, int bit, int level) {
    Line line = {.level = level};
    for (int q = 0; q < 4; q++) {
        int part = bit + quadrant_bit(level, q);
        line.numbers.child[q] = level == 1
                                    ? (uint32_t)planes_state(cells, 1, writer->tree->planes, part)
                                    : add_multistate_part(writer, cells, part, level - 1);
    }
    return add_small_line(writer, &line);
}

NEVER_INLINE uint32_t add_leaf_quarter(Writer *writer, Node leaf, int quadrant) {
    const LeafRow *rows = tree_leaf(writer->tree, leaf) + quadrant / 2 * SMALL_SIDE;
    int x = quadrant % 2 * SMALL_SIDE;
    uint64_t cells[MAX_PLANES] = {0}, any = 0;
    for (int plane = 0; plane < writer->tree->planes; any |= cells[plane++])
        for (int y = 0; y < SMALL_SIDE; y++)
            cells[plane] |= (uint64_t)(rows[plane * LEAF_SIDE + y] >> x & 0xff) << SMALL_SIDE * y;
    if (any && writer->multistate)
        return add_multistate_part(writer, cells, 0, SMALL_LEVEL);
    return add_small_line(writer, &(Line){.cells = {any}});
}

static uint32_t add_node(Writer *writer, Node node, int level) {
    if (!node || writer->text->status || writer->small.failed)
        return 0;
    bool leaf = level == LEAF_LEVEL;
    uint32_t *known = &writer->lines[tree_node_index(writer->tree, node)];
    if (*known)
        return *known;
    Line line = {.level = level};
    for (int q = 0; q < 4; q++)
        line.numbers.child[q] =
            leaf ? add_leaf_quarter(writer, node, q)
                 : add_node(writer, tree_quad(writer->tree, node).child[q], level - 1);
    return *known = add_line(writer, &line);
}

Status text_write_macrocell(const Tree *tree, bool multistate, Text *text) {
    Writer writer = {tree, multistate, text,
                     .lines = calloc(tree_node_count(tree), sizeof(uint32_t))};
    bool ready = writer.lines && pool_init(&writer.small, sizeof(Line), sizeof(Written));
    if (ready)
        add_node(&writer, tree->root, tree->level);
    pool_free(&writer.small);
    free(writer.lines);
    return ready && !writer.small.failed ? text_finish(text) : STATUS_NO_MEMORY;
}
