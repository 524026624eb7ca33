/* Macrocell: a quadtree with a line for each node. It goes into a tree without being expanded. */
#include "formats/small_node.h"
#include "formats/reader.h"

/* What a line describes. Line 0 is the empty node. */
typedef struct {
    Node node; /* from LEAF_LEVEL up */
    uint16_t level;
    bool has_parent;
    uint64_t words[]; /* the cells up to SMALL_LEVEL; above that, a Quad of line numbers */
} Line;

typedef struct {
    Reader *reader;
    Tree *tree;
    char *lines;
    size_t line_size;
    uint32_t count, capacity;
} Macrocell;

static Line *line_at(const Macrocell *file, uint32_t number) {
    return (Line *)(file->lines + number * file->line_size);
}

/* A zeroed line, which is counted once it has been read. */
static Line *next_line(Macrocell *file) {
    if (file->count == file->capacity) {
        size_t capacity = 2 * (size_t)file->capacity + 64;
        char *lines = capacity >> 32 ? NULL : realloc(file->lines, capacity * file->line_size);
        if (!lines) {
            file->tree->branches.failed = true;
            return NULL;
        }
        file->lines = lines, file->capacity = capacity;
    }
    return memset(line_at(file, file->count), 0, file->line_size);
}

static void paint_line(const Macrocell *file, const Line *line, LeafRow *rows, int x) {
    if (line->level <= SMALL_LEVEL) {
        for (int plane = 0; plane < file->tree->planes; plane++)
            for (int y = 0; y < SMALL_SIDE; y++)
                rows[plane * LEAF_SIDE + y] |= (line->words[plane] >> SMALL_SIDE * y & 0xff) << x;
        return;
    }
    Quad quad;
    memcpy(&quad, line->words, sizeof quad);
    int half = 1 << (line->level - 1);
    for (int q = 0; q < 4; q++)
        if (quad.child[q])
            paint_line(file, line_at(file, quad.child[q]), rows + q / 2 * half, x + q % 2 * half);
}

static Node add_leaf(const Macrocell *file, const Line *line) {
    LeafRow rows[MAX_PLANES * LEAF_SIDE];
    memset(rows, 0, file->tree->planes * LEAF_BYTES);
    paint_line(file, line, rows, 0);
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
        if (children[q] >= file->count)
            return reader_fail(reader, FAULT_UNDEFINED_CHILD, reader->at, children[q]);
        Line *child = line_at(file, children[q]);
        if (children[q] && child->level != line->level - 1)
            return reader_fail(reader, FAULT_CHILD_LEVEL, reader->at, children[q]);
        child->has_parent = true;
        numbers.child[q] = children[q], nodes.child[q] = child->node;
        for (int plane = 0; line->level <= SMALL_LEVEL && plane < reader->planes; plane++)
            line->words[plane] |= child->words[plane] << quadrant_bit(line->level, q);
    }
    if (line->level > SMALL_LEVEL)
        memcpy(line->words, &numbers, sizeof numbers);
    if (line->level >= LEAF_LEVEL)
        line->node =
            line->level == LEAF_LEVEL ? add_leaf(file, line) : tree_add_branch(file->tree, nodes);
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
    int root_level = line_at(file, file->count - 1)->level;
    for (uint32_t number = 1; number + 1 < file->count; number++) {
        const Line *line = line_at(file, number);
        bool cut_in_line = reader->end[-1] != '\n';
        if (!line->has_parent && line->level + cut_in_line > root_level)
            return reader_fail(reader, FAULT_NO_ROOT, reader->end - 1, number);
    }
    return true;
}

static bool take_lines(Macrocell *file) {
    if (!next_line(file))
        return false;
    for (file->count = 1; reader_find_data_line(file->reader); file->count++) {
        Line *line = next_line(file);
        if (!line || tree_failed(file->tree) ||
            !(is_digit(*file->reader->at) ? take_node(file, line)
                                          : take_picture(file->reader, line)))
            return false;
    }
    return check_root(file);
}

static Tree *finish_tree(const Macrocell *file) {
    const Line *root = line_at(file, file->count - 1);
    file->reader->reading->root_level = root->level;
    Node node = root->level < LEAF_LEVEL ? add_leaf(file, root) : root->node;
    int level = MAX((int)root->level, LEAF_LEVEL);
    for (; level < BLOCK_LEVEL; level++)
        node = tree_add_branch(file->tree, (Quad){{node}});
    return tree_finish(file->tree, node, level);
}

Status read_macrocell(Reader *reader) {
    size_t line_size = sizeof(Line) + MAX(reader->planes * sizeof(uint64_t), sizeof(Quad));
    Macrocell file = {.reader = reader, .tree = tree_new(reader->planes), .line_size = line_size};
    if (file.tree && take_lines(&file))
        reader->reading->tree = finish_tree(&file);
    else
        tree_free(file.tree);
    free(file.lines);
    return reader->reading->tree || reader->reading->fault ? STATUS_OK : STATUS_NO_MEMORY;
}
