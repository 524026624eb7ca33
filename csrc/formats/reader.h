/* What the readers share: a place in the text, and the reporting of faults. */
#pragma once
#include "tree/canvas.h"

#define MAX_TEXT_COORDINATE ((int64_t)1 << MAX_TEXT_COORDINATE_BITS)

enum { END_OF_TEXT = -1 };

typedef struct {
    Syntax syntax;
    const uint8_t *start, *at, *end;
    const int16_t *states;
    int planes;
    Reading *reading;
} Reader;

Status read_runs(Reader *reader);
Status read_macrocell(Reader *reader);

/* Records a fault at `where`. Returns false, as every step of a reader does when it must stop. */
bool reader_fail(const Reader *reader, Fault fault, const uint8_t *where, int64_t value);
/* Reads "x y", with nothing after it on the line. */
bool reader_take_pair(Reader *reader, int64_t *x, int64_t *y);
/* How many blocks the text may fill. A few bytes must not be able to exhaust the memory. */
uint32_t reader_block_limit(const Reader *reader);
/* Makes the reading's tree, unless there was a fault. Frees the canvas. */
Status reader_finish(const Reader *reader, Canvas *canvas);

static inline bool is_picture(Syntax syntax) {
    return syntax == SYNTAX_PLAINTEXT || syntax == SYNTAX_LIFE_105;
}

static inline bool is_digit(int c) { return c >= '0' && c <= '9'; }

static inline int reader_peek(const Reader *reader) {
    return reader->at < reader->end ? *reader->at : END_OF_TEXT;
}

/* Returns whether there were any. */
static inline bool reader_skip_blanks(Reader *reader) {
    const uint8_t *from = reader->at;
    while (reader_peek(reader) == ' ' || reader_peek(reader) == '\t')
        reader->at++;
    return reader->at != from;
}

/* Skips blanks, and tells whether the line ends there. */
static inline bool reader_at_line_end(Reader *reader) {
    reader_skip_blanks(reader);
    return reader->at == reader->end || *reader->at == '\n';
}

static inline void reader_skip_line(Reader *reader) {
    const uint8_t *line_end = memchr(reader->at, '\n', reader->end - reader->at);
    reader->at = line_end ? line_end + 1 : reader->end;
}

/* Moves to the first character of the next line that is neither blank nor a # comment. */
static inline bool reader_find_data_line(Reader *reader) {
    while (reader->at < reader->end && (reader_at_line_end(reader) || *reader->at == '#'))
        reader_skip_line(reader);
    return reader->at < reader->end;
}

/* Numbers stop growing just past MAX_TEXT_COORDINATE, so none can wrap. */
static inline int64_t append_digit(int64_t number, int digit) {
    return MIN((uint64_t)number * 10 + (digit - '0'), (uint64_t)MAX_TEXT_COORDINATE + 1);
}

/* Returns false if there is no digit. */
static inline bool reader_take_number(Reader *reader, int64_t *number) {
    const uint8_t *from = reader->at, *at = from;
    int64_t value = 0;
    while (at < reader->end && is_digit(*at))
        value = append_digit(value, *at++);
    reader->at = at;
    *number = value;
    return at != from;
}
