#include "formats/reader.h"

/* In blocks of one plane, which take up to half a kilobyte each. */
enum { BLOCKS_FOR_ANY_TEXT = 1 << 18, MOST_BLOCKS = 1 << 22 };

/* Life 1.06: a line of "x y" for each live cell. */
static Status read_pairs(Reader *reader) {
    Canvas canvas;
    canvas_init(&canvas, 1);
    uint32_t block_limit = reader_block_limit(reader);
    int64_t x, y;
    while (!canvas.blocks.failed && reader_find_data_line(reader) &&
           reader_take_pair(reader, &x, &y)) {
        canvas_set_state(&canvas, x, y, 1);
        if (canvas.blocks.count > block_limit) {
            reader_fail(reader, FAULT_TOO_LARGE, reader->at, 0);
            break;
        }
    }
    return reader_finish(reader, &canvas);
}

Status text_read(Syntax syntax, const char *text, size_t size, const int16_t *states,
                 Reading *reading) {
    int highest = 1;
    for (int state = 0; state < 256; state++)
        highest = MAX(highest, states[state]);
    const uint8_t *start = (const uint8_t *)text;
    Reader reader = {syntax, start, start, start + size, states, planes_for(highest + 1), reading};
    *reading = (Reading){0};
    switch (syntax) {
    case SYNTAX_LIFE_106: return read_pairs(&reader);
    case SYNTAX_MACROCELL: return read_macrocell(&reader);
    default: return read_runs(&reader);
    }
}

bool reader_fail(const Reader *reader, Fault fault, const uint8_t *where, int64_t value) {
    reader->reading->fault = fault;
    reader->reading->at = where - reader->start;
    reader->reading->value = value;
    return false;
}

static bool take_coordinate(Reader *reader, int64_t *coordinate) {
    int sign = reader_peek(reader);
    reader->at += sign == '-' || sign == '+';
    if (!reader_take_number(reader, coordinate))
        return reader_fail(reader, FAULT_NOT_A_PAIR, reader->at, 0);
    if (*coordinate > MAX_TEXT_COORDINATE)
        return reader_fail(reader, FAULT_TOO_FAR, reader->at, 0);
    if (sign == '-')
        *coordinate = -*coordinate;
    return true;
}

bool reader_take_pair(Reader *reader, int64_t *x, int64_t *y) {
    if (!take_coordinate(reader, x))
        return false;
    if (!reader_skip_blanks(reader))
        return reader_fail(reader, FAULT_NOT_A_PAIR, reader->at, 0);
    return take_coordinate(reader, y) &&
           (reader_at_line_end(reader) || reader_fail(reader, FAULT_NOT_A_PAIR, reader->at, 0));
}

uint32_t reader_block_limit(const Reader *reader) {
    ptrdiff_t earned = (reader->end - reader->start) / 2;
    return MIN(BLOCKS_FOR_ANY_TEXT / reader->planes + earned, MOST_BLOCKS / reader->planes);
}

Status reader_finish(const Reader *reader, Canvas *canvas) {
    if (reader->reading->fault) {
        canvas_free(canvas);
        return STATUS_OK;
    }
    reader->reading->tree = canvas_finish(canvas, reader->reading->origin);
    return reader->reading->tree ? STATUS_OK : STATUS_NO_MEMORY;
}
