/* Pictures as sixels. A band is six rows, written once for each colour in it, with a character for
 * each column: 63 plus a bit for each of its pixels that has that colour. */
#include "base/bits.h"
#include <stdlib.h>

enum { BAND_ROWS = 6, COLORS = 256, SHORTEST_REPEAT = 4 };

typedef struct {
    char *text;
    size_t room, size;
} Output;

ALWAYS_INLINE void put(Output *output, char character) {
    if (output->size < output->room)
        output->text[output->size] = character;
    output->size++;
}

static void put_number(Output *output, char mark, uint64_t number) {
    char digits[20];
    int count = 0;
    do
        digits[count++] = '0' + number % 10;
    while (number /= 10);
    put(output, mark);
    while (count)
        put(output, digits[--count]);
}

static void put_columns(Output *output, const uint8_t *columns, int64_t width) {
    for (int64_t x = 0, end; x < width; x = end) {
        uint64_t eight = columns[x] * 0x0101010101010101u;
        for (end = x + 1; end + 8 <= width && load_word(columns + end) == eight;)
            end += 8;
        while (end < width && columns[end] == columns[x])
            end++;
        if (end == width && !columns[x])
            return;
        if (end - x >= SHORTEST_REPEAT)
            put_number(output, '!', end - x);
        for (int64_t left = end - x >= SHORTEST_REPEAT ? 1 : end - x; left; left--)
            put(output, 63 + columns[x]);
    }
}

Status picture_to_sixels(Picture picture, char *text, size_t room, size_t *size) {
    uint8_t *columns = calloc(COLORS, MAX(picture.width, 1));
    if (!columns)
        return STATUS_NO_MEMORY;
    Output output = {text, room, 0};
    for (int64_t top = 0; top < picture.height; top += BAND_ROWS) {
        bool used[COLORS] = {false};
        int rows = MIN(BAND_ROWS, picture.height - top);
        for (int y = 0; y < rows; y++)
            for (int64_t x = 0; x < picture.width; x++) {
                int color = picture.pixels[(top + y) * picture.width + x];
                columns[color * picture.width + x] |= 1 << y, used[color] = true;
            }
        /* Colour 0 comes first and is painted over, so one long run of it will do. */
        memset(columns, low_bits(rows), picture.width);
        if (top)
            put(&output, '-');
        for (int color = 0; color < COLORS; color++)
            if (used[color]) {
                put_number(&output, '#', color);
                put_columns(&output, columns + color * picture.width, picture.width);
                put(&output, '$');
                memset(columns + color * picture.width, 0, picture.width);
            }
    }
    free(columns);
    *size = output.size;
    return STATUS_OK;
}
