/* Rows of runs, each an optional count and a tag: RLE, MCell, plaintext and Life 1.05.
 *
 * Runs of up to nine cells are read sixteen characters at a time. The rest go through take_item. */
#include "batch/state_bytes.h"
#include "formats/reader.h"

enum { NO_STATE = -1, LETTERS = 24, WORDS_FOR_ANY_TEXT = 1 << 22 };

typedef struct {
    Reader *reader;
    Canvas canvas;
    uint32_t block_limit;
    int64_t spare_words;        /* that long runs may still paint */
    int64_t left;               /* where rows start */
    int64_t x, y;               /* of the next cell */
    uint64_t words[MAX_PLANES]; /* the unpainted cells before it, from a multiple of 64 */
    int plain_letters;          /* how many, from A on, are read as the states that they spell */
    int16_t written[256];       /* the state that a character stands for by itself */
} Runs;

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
    }
    for (int state = 1; state <= LETTERS && runs->reader->states[state] == state; state++)
        runs->plain_letters = state;
}

/* Painting. */

/* Paints the word that x is in, and leaves `words` empty. */
static bool paint_word(Runs *runs) {
    canvas_add_word(&runs->canvas, runs->x & -BLOCK_SIDE, runs->y, runs->words);
    memset(runs->words, 0, sizeof runs->words);
    if (runs->canvas.blocks.count > runs->block_limit)
        return reader_fail(runs->reader, FAULT_TOO_LARGE, runs->reader->at - 1, 0);
    return !runs->canvas.blocks.failed;
}

/* Adds up to 64 cells, given as a word for each plane. */
ALWAYS_INLINE bool add_cells(Runs *runs, const uint64_t *cells, int planes, int count) {
    int used = runs->x & 63;
    for (int plane = 0; plane < planes; plane++)
        runs->words[plane] |= cells[plane] << used;
    if (used + count >= BLOCK_SIDE) {
        if (!paint_word(runs))
            return false;
        for (int plane = 0; plane < planes; plane++)
            runs->words[plane] = cells[plane] >> 1 >> (63 - used);
    }
    runs->x += count;
    return true;
}

static bool add_run(Runs *runs, int state, int64_t count, const uint8_t *item) {
    if (runs->x + count > 2 * MAX_TEXT_COORDINATE)
        return reader_fail(runs->reader, FAULT_TOO_FAR, item, 0);
    if (!state) {
        bool going = (runs->x & 63) + count < BLOCK_SIDE || paint_word(runs);
        runs->x += count;
        return going;
    }
    runs->spare_words -= count / BLOCK_SIDE;
    if (count / BLOCK_SIDE > runs->block_limit)
        return reader_fail(runs->reader, FAULT_HUGE_COUNT, item, 0);
    if (runs->spare_words < 0)
        return reader_fail(runs->reader, FAULT_TOO_LARGE, item, 0);
    for (; count > 0; count -= BLOCK_SIDE) {
        uint64_t cells[MAX_PLANES];
        for (int plane = 0; plane < runs->canvas.planes; plane++)
            cells[plane] = state_to_code(state) >> plane & 1 ? low_bits(count) : 0;
        if (!add_cells(runs, cells, runs->canvas.planes, MIN(count, BLOCK_SIDE)))
            return false;
    }
    return true;
}

static bool end_rows(Runs *runs, int64_t count) {
    if (!paint_word(runs))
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

/* Sixteen characters of runs at once, where each run is one letter and at most one digit.
 *
 * Each letter takes its length from the character before it. Neighbouring runs are then joined in
 * pairs, three times over, which leaves a word of at most 37 cells for each half of the text. */

typedef uint16_t Pairs __attribute__((vector_size(16)));
typedef uint32_t Fours __attribute__((vector_size(16)));

typedef struct {
    int characters; /* that come before anything else; the last may be a count or a line end */
    Bytes states;
    Pairs lengths; /* in cells, of each character, and then of larger groups */
    Fours pair_lengths;
    Words four_lengths, half_lengths;
} ShortRuns;

/* It looks at the character before `at` too. Only the first `letters` from A on are taken. */
ALWAYS_INLINE ShortRuns find_short_runs(const uint8_t *at, Syntax syntax, uint8_t letters) {
    Bytes text = load_bytes(at), count = load_bytes(at - 1) - '0', states;
    Bytes dead = (Bytes)(text == '.'), passed = (Bytes)(text - '1' < 9);
    if (is_picture(syntax))
        states = (Bytes)((text == 'O') | (text == 'o') | (text == '*') | (text == 'X')) & 1;
    else
        states = (Bytes)(text - 'A' < letters) & (text - 'A' + 1);
    if (syntax == SYNTAX_RLE) {
        dead |= (Bytes)(text == 'b'), passed |= (Bytes)(text == '\n');
        states |= (Bytes)(text == 'o') & 1;
    }
    Bytes tags = dead | (Bytes)(states != 0), counted = (Bytes)(count < 10);
    Words others = (Words) ~(tags | (passed & ~counted));

    ShortRuns runs = {.characters = 16, .states = states};
    if (others[0] | others[1]) {
        const Bytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        uint8_t first =
            (others[0] ? 0 : 8) + __builtin_ctzll(others[0] ? others[0] : others[1]) / 8;
        runs.characters = first;
        tags &= (Bytes)(places < first);
    }
    runs.lengths = (Pairs)(tags & ((counted & count) | (~counted & 1)));
    runs.pair_lengths = (Fours)((runs.lengths & 0xff) + (runs.lengths >> 8));
    runs.four_lengths = (Words)((runs.pair_lengths & 0xffff) + (runs.pair_lengths >> 16));
    runs.half_lengths = (runs.four_lengths & 0xffffffff) + (runs.four_lengths >> 32);
    return runs;
}

/* x86-64 cannot shift 16-bit numbers each by its own distance. */
ALWAYS_INLINE Pairs two_to_the(Pairs powers) {
#ifdef __x86_64__
    return (Pairs)(((Fours){0} + 1) << ((Fours)powers & 0xffff) | ((Fours){0} + 0x10000)
                                                                      << ((Fours)powers >> 16));
#else
    return ((Pairs){0} + 1) << powers;
#endif
}

/* One plane of the cells of each half. */
ALWAYS_INLINE Words short_run_cells(const ShortRuns *runs, int plane, int planes) {
    Pairs set = (Pairs)plane_of_states(runs->states, plane, planes);
    Pairs middle = two_to_the(runs->lengths & 0xff), end = two_to_the((Pairs)runs->pair_lengths);
    Fours pairs = (Fours)((middle - 1) * (set & 1) + (end - middle) * (set >> 8));
    Words fours = (Words)((pairs & 0xffff) | pairs >> 16 << (runs->pair_lengths & 0xffff));
    return (fours & 0xffffffff) | fours >> 32 << (runs->four_lengths & 0xffffffff);
}

ALWAYS_INLINE bool take_short_runs_of(Runs *runs, Syntax syntax, int planes) {
    Reader *reader = runs->reader;
    const uint8_t *first = reader->at, *at = first;
    for (int taken = 16; taken == 16 && reader->end - at >= 16;) {
        ShortRuns found = find_short_runs(at, syntax, runs->plain_letters);
        uint64_t cells[2][MAX_PLANES];
        for (int plane = 0; plane < planes; plane++) {
            Words halves = short_run_cells(&found, plane, planes);
            cells[0][plane] = halves[0], cells[1][plane] = halves[1];
        }
        reader->at = at += taken = found.characters;
        if (!add_cells(runs, cells[0], planes, found.half_lengths[0]) ||
            !add_cells(runs, cells[1], planes, found.half_lengths[1]))
            return false;
    }
    /* A count or a line end after the last tag is left for take_item. */
    while (reader->at > first && runs->written[reader->at[-1]] == NO_STATE)
        reader->at--;
    return true;
}

/* Reads runs of one letter and at most one digit, until something else comes. */
ALWAYS_INLINE bool take_short_runs(Runs *runs) {
    const Reader *reader = runs->reader;
    if (!runs->plain_letters || reader->at == reader->start)
        return true;
    return reader->syntax == SYNTAX_RLE && reader->planes == 1
               ? take_short_runs_of(runs, SYNTAX_RLE, 1)
               : take_short_runs_of(runs, reader->syntax, reader->planes);
}

COPY_FOR_AVX2(bool, take_short_runs, (Runs * runs), runs)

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
        going = FASTEST(take_short_runs, &runs) && take_item(&runs);
    if (!reader->reading->fault && !runs.canvas.blocks.failed && paint_word(&runs))
        reader->reading->rows = runs.y + (runs.x != runs.left);
    return reader_finish(reader, &runs.canvas);
}
