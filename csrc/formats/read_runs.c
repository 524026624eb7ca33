/* Rows of runs, each an optional count and a tag: RLE, MCell, plaintext and Life 1.05.
 *
 * Short runs gather as bytes until they fill a word, which costs no branch that depends on the
 * cells. Everything else goes through take_item. */
#include "formats/reader.h"

enum { NO_STATE = -1, LETTERS = 24, SHORT_RUN = 16, WORDS_FOR_ANY_TEXT = 1 << 22 };

typedef struct {
    Reader *reader;
    Canvas canvas;
    uint32_t block_limit;
    int64_t spare_words; /* that long runs may still paint */
    int64_t left;        /* where rows start */
    int64_t x, y;        /* of gathered[0] */
    int gathered_count;
    uint8_t gathered[BLOCK_SIDE + SHORT_RUN];
    int16_t written[256]; /* the state that a character stands for by itself */
    int16_t stored[256];  /* the same, as it is read; NO_STATE also if it is refused */
} Runs;

static bool is_picture(Syntax syntax) {
    return syntax == SYNTAX_PLAINTEXT || syntax == SYNTAX_LIFE_105;
}

static void list_tags(Runs *runs) {
    Syntax syntax = runs->reader->syntax;
    for (int c = 0; c < 256; c++) {
        int state = c == '.' ? 0 : NO_STATE;
        if (is_picture(syntax))
            state = c == 'O' || c == 'o' || c == '*' || c == 'X' ? 1 : state;
        else if (c >= 'A' && c < 'A' + LETTERS)
            state = c - 'A' + 1;
        else if (syntax == SYNTAX_RLE && (c == 'b' || c == 'o'))
            state = c == 'o';
        runs->written[c] = state;
        runs->stored[c] = state == NO_STATE ? NO_STATE : runs->reader->states[state];
    }
}

/* Painting. */

static bool paint_words(Runs *runs, const uint64_t *words, int width) {
    canvas_add_block(&runs->canvas, &(Block){runs->x, runs->y, 1, runs->canvas.planes, words, 1});
    runs->x += width;
    if (runs->canvas.blocks.count > runs->block_limit)
        return reader_fail(runs->reader, FAULT_TOO_LARGE, runs->reader->at - 1, 0);
    return !runs->canvas.blocks.failed;
}

static uint64_t pack_bit(const uint8_t *bytes, int bit) {
    uint64_t word = 0;
    for (int x = 0; x < BLOCK_SIDE; x += 8)
        word |= bytes_to_bits(load_word(bytes + x) >> bit) << x;
    return word;
}

/* Paints up to a word of the gathered cells. */
static bool paint_gathered(Runs *runs) {
    int width = MIN(runs->gathered_count, BLOCK_SIDE);
    if (!width)
        return true;
    uint64_t words[MAX_PLANES];
    if (runs->canvas.planes == 1) {
        words[0] = pack_bit(runs->gathered, 0) & low_bits(width);
    } else {
        uint8_t live[BLOCK_SIDE], decay[BLOCK_SIDE];
        for (int x = 0; x < BLOCK_SIDE; x++) {
            live[x] = runs->gathered[x] == 1;
            decay[x] = runs->gathered[x] - (runs->gathered[x] != 0);
        }
        for (int plane = 0; plane < runs->canvas.planes; plane++)
            words[plane] =
                (plane ? pack_bit(decay, plane - 1) : pack_bit(live, 0)) & low_bits(width);
    }
    memcpy(runs->gathered, runs->gathered + BLOCK_SIDE, SHORT_RUN);
    runs->gathered_count -= width;
    return paint_words(runs, words, width);
}

static bool paint_long_run(Runs *runs, int state, int64_t count, const uint8_t *item) {
    runs->spare_words -= count / BLOCK_SIDE;
    if (count / BLOCK_SIDE > runs->block_limit)
        return reader_fail(runs->reader, FAULT_HUGE_COUNT, item, 0);
    if (runs->spare_words < 0)
        return reader_fail(runs->reader, FAULT_TOO_LARGE, item, 0);
    for (; count > 0; count -= BLOCK_SIDE) {
        uint64_t words[MAX_PLANES];
        for (int plane = 0; plane < runs->canvas.planes; plane++)
            words[plane] = state_to_code(state) >> plane & 1 ? low_bits(count) : 0;
        if (!paint_words(runs, words, MIN(count, BLOCK_SIDE)))
            return false;
    }
    return true;
}

static bool add_run(Runs *runs, int state, int64_t count, const uint8_t *item) {
    if (runs->gathered_count + count <= BLOCK_SIDE + SHORT_RUN) {
        memset(runs->gathered + runs->gathered_count, state, count);
        runs->gathered_count += count;
        return runs->gathered_count < BLOCK_SIDE || paint_gathered(runs);
    }
    if (!paint_gathered(runs))
        return false;
    if (runs->x + count > 2 * MAX_TEXT_COORDINATE)
        return reader_fail(runs->reader, FAULT_TOO_FAR, item, 0);
    if (state)
        return paint_long_run(runs, state, count, item);
    runs->x += count;
    return true;
}

static bool end_rows(Runs *runs, int64_t count) {
    if (!paint_gathered(runs))
        return false;
    runs->x = runs->left;
    runs->y += count;
    return runs->y <= 2 * MAX_TEXT_COORDINATE ||
           reader_fail(runs->reader, FAULT_TOO_FAR, runs->reader->at - 1, 0);
}

/* Scanning. */

static bool take_prefix(Reader *reader, char letter) {
    bool found = reader->end - reader->at >= 2 && reader->at[0] == '#' && reader->at[1] == letter;
    reader->at += 2 * found;
    return found;
}

/* Life 1.05's "#P x y". */
static bool start_block(Runs *runs) {
    runs->left = runs->y = 0;
    if (!reader_at_line_end(runs->reader) && !reader_take_pair(runs->reader, &runs->left, &runs->y))
        return false;
    runs->x = runs->left;
    return true;
}

/* From the start of a line, moves past the lines that hold no cells. */
static bool find_cells(Runs *runs) {
    Reader *reader = runs->reader;
    Syntax syntax = reader->syntax;
    for (; reader->at < reader->end; reader_skip_line(reader)) {
        const uint8_t *line = reader->at;
        bool blank = reader_at_line_end(reader);
        if (syntax == SYNTAX_MCELL) {
            if (take_prefix(reader, 'L'))
                break;
        } else if (syntax == SYNTAX_LIFE_105 && take_prefix(reader, 'P')) {
            if (!start_block(runs))
                return false;
        } else if (blank
                       ? syntax == SYNTAX_PLAINTEXT
                       : *reader->at != '#' && (*reader->at != '!' || syntax != SYNTAX_PLAINTEXT)) {
            /* An indent means something in a picture, so it must be seen and refused. */
            reader->at = is_picture(syntax) ? line : reader->at;
            break;
        }
    }
    return true;
}

/* Reads runs of one letter and at most one digit, until something else comes. */
static bool take_short_runs(Runs *runs) {
    Reader *reader = runs->reader;
    const uint8_t *at = reader->at, *end = reader->end;
    int gathered = runs->gathered_count;
    while (end - at >= 2) {
        unsigned extra = at[0] - '1', counted = extra < 9;
        int state = runs->stored[at[counted]];
        if (state == NO_STATE)
            break;
        memset(runs->gathered + gathered, state, SHORT_RUN);
        gathered += 1 + (extra & -counted);
        at += 1 + counted;
        if (gathered >= BLOCK_SIDE) {
            reader->at = at, runs->gathered_count = gathered;
            if (!paint_gathered(runs))
                return false;
            gathered = runs->gathered_count;
        }
    }
    reader->at = at, runs->gathered_count = gathered;
    return true;
}

/* Reads the digits before a tag. Outside pictures, blanks and line ends may come among them. */
static bool take_count(Runs *runs, const uint8_t **first_digit, int64_t *count) {
    Reader *reader = runs->reader;
    for (;;) {
        int c = reader_peek(reader);
        if (is_digit(c)) {
            *first_digit = *first_digit ? *first_digit : reader->at;
            *count = append_digit(*count, *reader->at++);
        } else if (is_picture(reader->syntax)) {
            return true;
        } else if (c == '\n') {
            reader->at++;
            if (!find_cells(runs))
                return false;
        } else if (!reader_skip_blanks(reader)) {
            return true;
        }
    }
}

/* The written state of the tag at the reader, which moves past it; or NO_STATE. */
static int take_tag(Runs *runs) {
    Reader *reader = runs->reader;
    int c = *reader->at++, first_prefix = reader->syntax == SYNTAX_MCELL ? 'a' : 'p';
    if (is_picture(reader->syntax) || c < first_prefix || c >= first_prefix + 10)
        return runs->written[c];
    int letter = reader_peek(reader) - 'A';
    if (letter < 0 || letter >= LETTERS)
        return reader->syntax == SYNTAX_RLE ? 1 : NO_STATE;
    reader->at++;
    return (c - first_prefix + 1) * LETTERS + letter + 1;
}

/* Reads one item of any kind. Returns false at the end of the data too. */
static bool take_item(Runs *runs) {
    Reader *reader = runs->reader;
    const uint8_t *digits = NULL;
    int64_t count = 0;
    if (!take_count(runs, &digits, &count))
        return false;
    const uint8_t *tag = reader->at;
    if (reader_at_line_end(reader)) {
        if (digits)
            return reader_fail(reader, FAULT_LONE_COUNT, digits, 0);
        if (reader->at == reader->end)
            return false;
        reader->at++;
        return end_rows(runs, 1) && find_cells(runs);
    }
    reader->at = tag;
    if (digits && (!count || count > MAX_TEXT_COORDINATE))
        return reader_fail(reader, count ? FAULT_HUGE_COUNT : FAULT_ZERO_COUNT, digits, 0);
    count = MAX(count, 1);
    if (*tag == '!' && !is_picture(reader->syntax)) {
        reader->reading->finished = true;
        return false;
    }
    int state = take_tag(runs);
    if (*tag == '$' && !is_picture(reader->syntax))
        return end_rows(runs, count);
    if (state == NO_STATE)
        return reader_fail(reader, FAULT_CHARACTER, tag, 0);
    if (state > 255 || reader->states[state] == NO_STATE)
        return reader_fail(reader, FAULT_STATE, tag, state);
    return add_run(runs, reader->states[state], count, digits ? digits : tag);
}

Status read_runs(Reader *reader) {
    Runs runs = {.reader = reader,
                 .block_limit = reader_block_limit(reader),
                 .spare_words = WORDS_FOR_ANY_TEXT + 4 * (reader->end - reader->start)};
    list_tags(&runs);
    bool going = canvas_init(&runs.canvas, reader->planes) && find_cells(&runs);
    while (going)
        going = take_short_runs(&runs) && take_item(&runs);
    if (!reader->reading->fault && !runs.canvas.blocks.failed && paint_gathered(&runs))
        reader->reading->rows = runs.y + (runs.x != runs.left);
    return reader_finish(reader, &runs.canvas);
}
