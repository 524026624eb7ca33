/* RLE, plaintext and Life 1.06: three ways to spell cells row by row. */
#include "formats/text.h"
#include "tree/tree.h"

enum { RLE_LINE = 70, LETTERS = 24, LONGEST_ITEM = LONGEST_NUMBER + 4 };
/* The most that the RLE of one word of cells can take, with the gap before it. */
enum { RLE_WORD_ROOM = 4 * BLOCK_SIDE + 2 * LONGEST_ITEM };

typedef struct {
    Syntax syntax;
    Text *text;
    int64_t origin_x, origin_y, width;
    int64_t y;       /* the row being written */
    int64_t x;       /* how far it is written */
    int state;       /* of RLE's run that starts there */
    int line_length; /* of RLE */
    char tags[256][2];
} Writer;

static void list_tags(Writer *writer, bool multistate) {
    writer->tags[0][0] = multistate ? '.' : 'b';
    for (int state = 1; state < 256; state++) {
        char *tag = writer->tags[state];
        if (state > LETTERS)
            *tag++ = 'p' + (state - 1) / LETTERS - 1;
        *tag = multistate ? 'A' + (state - 1) % LETTERS : 'o';
    }
}

/* Adds an RLE item in room that is reserved already. */
ALWAYS_INLINE char *put_item(char *at, int *line_length, int64_t count, const char tag[2]) {
    char *end = at;
    if (count < 10) {
        *end = '0' + count;
        end += count > 1;
    } else {
        end = put_number(at, count);
    }
    memcpy(end, tag, 2);
    end += 1 + (tag[1] != 0);
    *line_length += end - at;
    if (*line_length <= RLE_LINE)
        return end;
    *line_length = end - at;
    memmove(at + 1, at, end - at);
    *at = '\n';
    return end + 1;
}

static void add_item(Writer *writer, int64_t count, const char tag[2]) {
    char *at = text_reserve(writer->text, LONGEST_ITEM);
    if (at)
        text_commit(writer->text, put_item(at, &writer->line_length, count, tag));
}

static void add_repeats(Text *text, int64_t count, char character) {
    char *at = text_reserve(text, count);
    if (at)
        text_commit(text, (char *)memset(at, character, count) + count);
}

static void add_pair(Text *text, int64_t x, int64_t y) {
    char *at = text_reserve(text, 2 * LONGEST_ITEM);
    if (!at)
        return;
    at = put_number(at, x);
    *at++ = ' ';
    at = put_number(at, y);
    *at++ = '\n';
    text_commit(text, at);
}

/* Ends RLE's open run before `x`, unless its cells are dead. */
static void end_run(Writer *writer, int64_t x) {
    if (!writer->state)
        return;
    add_item(writer, x - writer->x, writer->tags[writer->state]);
    writer->x = x, writer->state = 0;
}

static void go_to_row(Writer *writer, int64_t y) {
    if (writer->syntax == SYNTAX_RLE && y > writer->y)
        add_item(writer, y - writer->y, "$");
    while (writer->syntax == SYNTAX_PLAINTEXT && writer->y++ < y && !writer->text->status) {
        add_repeats(writer->text, writer->width - writer->x, '.');
        add_repeats(writer->text, 1, '\n');
        writer->x = 0;
    }
    writer->x = 0, writer->y = y;
}

/* Holds the writer in registers. */
ALWAYS_INLINE void add_rle_word(Writer *writer, const uint64_t *word, size_t stride, int planes,
                                int64_t left) {
    char *at = text_reserve(writer->text, RLE_WORD_ROOM);
    if (!at)
        return;
    int64_t start = writer->x;
    int state = writer->state, line_length = writer->line_length;
    uint64_t changes = 0, before = state_to_code(state);
    for (int plane = 0; plane < planes; plane++)
        changes |= word[plane * stride] ^ (word[plane * stride] << 1 | (before >> plane & 1));
    for (; changes; changes &= changes - 1) {
        int bit = __builtin_ctzll(changes);
        if (left + bit > start)
            at = put_item(at, &line_length, left + bit - start, writer->tags[state]);
        start = left + bit;
        state = planes_state(word, stride, planes, bit);
    }
    writer->x = start, writer->state = state, writer->line_length = line_length;
    text_commit(writer->text, at);
}

/* The dots up to a word's last live cell, and then its live cells over them. */
static void add_picture_word(Writer *writer, uint64_t cells, int64_t left) {
    int64_t end = left + bit_length(cells);
    add_repeats(writer->text, end - writer->x, '.');
    for (; cells && !writer->text->status; cells &= cells - 1)
        writer->text->bytes[writer->text->size - (end - left - __builtin_ctzll(cells))] = 'O';
    writer->x = end;
}

static void add_word(Writer *writer, const Block *block, int y, int64_t left) {
    uint64_t cells = block_occupied(block, y);
    if (writer->syntax == SYNTAX_PLAINTEXT)
        add_picture_word(writer, cells, left);
    else if (writer->syntax == SYNTAX_LIFE_106)
        for (; cells; cells &= cells - 1)
            add_pair(writer->text, left + __builtin_ctzll(cells), writer->y);
    else if (block->planes == 1)
        add_rle_word(writer, block->rows + y, block->plane_stride, 1, left);
    else
        add_rle_word(writer, block->rows + y, block->plane_stride, block->planes, left);
}

static Status add_strip(void *context, const Block *blocks, size_t count) {
    Writer *writer = context;
    for (int y = 0; y < BLOCK_SIDE && !writer->text->status; y++) {
        int64_t reached = 0, row = writer->origin_y + blocks->y + y;
        for (const Block *block = blocks; block < blocks + count; block++) {
            if (!block_occupied(block, y))
                continue;
            int64_t left = writer->origin_x + block->x;
            if (row != writer->y)
                go_to_row(writer, row);
            if (left != reached)
                end_run(writer, reached);
            add_word(writer, block, y, left);
            reached = left + BLOCK_SIDE;
        }
        end_run(writer, reached);
    }
    return writer->text->status;
}

Status text_write_runs(Syntax syntax, const Tree *tree, int64_t x, int64_t y, int64_t width,
                       bool multistate, Text *text) {
    Writer writer = {.syntax = syntax, .text = text, .origin_x = x, .origin_y = y, .width = width};
    list_tags(&writer, multistate);
    Status status = tree_strips(tree, add_strip, &writer);
    if (status)
        return status;
    if (syntax == SYNTAX_RLE) {
        add_item(&writer, 1, "!");
        add_repeats(text, 1, '\n');
    } else {
        go_to_row(&writer, writer.y + 1);
    }
    return text_finish(text);
}
