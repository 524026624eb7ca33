/* Macrocell: a quadtree with a line for each node. It goes into a tree without being expanded. */
#include "formats/small_node.h"
#include "formats/reader.h"

/* What a line describes. Line 0 is the empty node. */
typedef struct {
    Node node; /* from LEAF_LEVEL up */
    uint16_t level;
    bool has_parent;
    uint64_t words[]; /* the cells, up to SMALL_LEVEL */
} Line;

typedef struct {
    Reader *reader;
    Tree *tree;
    Pool lines; /* the last is the one being read */
} Macrocell;

static Line *line_at(const Macrocell *file, uint32_t number) {
    return pool_at(&file->lines, number);
}

/* The leaf whose quarters are those lines, of SMALL_LEVEL at most. */
static Node add_leaf(const Macrocell *file, Quad numbers) {
    LeafRow rows[MAX_PLANES * LEAF_SIDE], *row = rows;
    for (int plane = 0; plane < file->tree->planes; plane++)
        for (const Node *pair = numbers.child; pair < numbers.child + 4; pair += 2) {
            uint64_t west = line_at(file, pair[0])->words[plane];
            uint64_t east = line_at(file, pair[1])->words[plane];
            for (int y = 0; y < SMALL_SIDE; y++, west >>= SMALL_SIDE, east >>= SMALL_SIDE)
                *row++ = (west & 0xff) | east << SMALL_SIDE;
        }
    return tree_add_leaf(file->tree, rows);
}

/* Up to eight of '.' and '*', read as one word: they differ only in bit 2. */
static uint64_t take_row(Reader *reader) {
    uint64_t bytes = 0;
    if (reader->end - reader->at >= 8)
        bytes = load_word(reader->at);
    else
        memcpy(&bytes, reader->at, reader->end - reader->at);
    uint64_t others = (bytes | EACH_BYTE * ('.' ^ '*')) ^ EACH_BYTE * '.';
    int length = others ? __builtin_ctzll(others) / 8 : 8;
    reader->at += length;
    return bytes_to_bits(~bytes >> 2) & ((1u << length) - 1);
}

/* Up to eight rows, each ended by '$'. */
static bool take_picture(Reader *reader, Line *line) {
    Reader local = *reader; /* stays in registers */
    uint64_t cells = 0;
    for (int y = 0; y < SMALL_SIDE; y++, local.at++) {
        cells |= take_row(&local) << SMALL_SIDE * y;
        if (reader_peek(&local) != '$')
            break;
    }
    reader->at = local.at;
    line->level = SMALL_LEVEL;
    line->words[0] = cells;
    return reader_at_line_end(reader) || reader_fail(reader, FAULT_NOT_A_NODE, reader->at, 0);
}

static bool set_states(const Reader *reader, Line *line, const int64_t *states) {
    for (int q = 0; q < 4; q++) {
        if (states[q] > 255 || reader->states[states[q]] < 0)
            return reader_fail(reader, FAULT_STATE, reader->at, states[q]);
        planes_set_state(line->words, 1, reader->planes, quadrant_bit(1, q),
                         reader->states[states[q]]);
    }
    return true;
}

static bool set_children(Macrocell *file, Line *line, const int64_t *children) {
    const Reader *reader = file->reader;
    Quad numbers, nodes;
    for (int q = 0; q < 4; q++) {
        if (children[q] >= file->lines.count - 1)
            return reader_fail(reader, FAULT_UNDEFINED_CHILD, reader->at, children[q]);
        Line *child = line_at(file, children[q]);
        if (children[q] && child->level != line->level - 1)
            return reader_fail(reader, FAULT_CHILD_LEVEL, reader->at, children[q]);
        child->has_parent = true;
        numbers.child[q] = children[q], nodes.child[q] = child->node;
        for (int plane = 0; line->level <= SMALL_LEVEL && plane < reader->planes; plane++)
            line->words[plane] |= child->words[plane] << quadrant_bit(line->level, q);
    }
    if (line->level >= LEAF_LEVEL)
        line->node = line->level == LEAF_LEVEL ? add_leaf(file, numbers)
                                               : tree_add_branch(file->tree, nodes);
    return true;
}

/* A level and four numbers. */
static bool take_node(Macrocell *file, Line *line) {
    Reader *reader = file->reader;
    int64_t numbers[5];
    for (int i = 0; i < 5; i++) {
        if (!reader_take_number(reader, &numbers[i]) || reader_at_line_end(reader) != (i == 4))
            return reader_fail(reader, FAULT_NOT_A_NODE, reader->at, 0);
    }
    if (numbers[0] < 1 || numbers[0] > MAX_LEVEL)
        return reader_fail(reader, FAULT_LEVEL, reader->at, 0);
    line->level = numbers[0];
    return line->level == 1 ? set_states(reader, line, numbers + 1)
                            : set_children(file, line, numbers + 1);
}

/* The last node is the root, so a file that was cut short would pass for a part of its pattern.
 * What gives it away is a node that still waits for its parent and cannot be inside the last. */
static bool check_root(const Macrocell *file) {
    const Reader *reader = file->reader;
    int root_level = line_at(file, file->lines.count - 1)->level;
    for (uint32_t number = 1; number + 1 < file->lines.count; number++) {
        const Line *line = line_at(file, number);
        bool cut_in_line = reader->end[-1] != '\n';
        if (!line->has_parent && line->level + cut_in_line > root_level)
            return reader_fail(reader, FAULT_NO_ROOT, reader->end - 1, number);
    }
    return true;
}

static bool take_lines(Macrocell *file) {
    while (reader_find_data_line(file->reader)) {
        Line *line = pool_append(&file->lines);
        if (!line || tree_failed(file->tree) ||
            !(is_digit(*file->reader->at) ? take_node(file, line)
                                          : take_picture(file->reader, line)))
            return false;
    }
    return check_root(file);
}

static Tree *finish_tree(const Macrocell *file) {
    uint32_t last = file->lines.count - 1;
    const Line *root = line_at(file, last);
    file->reader->reading->root_level = root->level;
    Node node = root->level < LEAF_LEVEL ? add_leaf(file, (Quad){{last}}) : root->node;
    int level = MAX((int)root->level, LEAF_LEVEL);
    for (; level < BLOCK_LEVEL; level++)
        node = tree_add_branch(file->tree, (Quad){{node}});
    return tree_finish(file->tree, node, level);
}

Status read_macrocell(Reader *reader) {
    Macrocell file = {.reader = reader, .tree = tree_new(reader->planes)};
    size_t line_size = sizeof(Line) + reader->planes * sizeof(uint64_t);
    if (file.tree && pool_init(&file.lines, 0, line_size) && take_lines(&file))
        reader->reading->tree = finish_tree(&file);
    else
        tree_free(file.tree);
    pool_free(&file.lines);
    return reader->reading->tree || reader->reading->fault ? STATUS_OK : STATUS_NO_MEMORY;
}
