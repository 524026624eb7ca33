/* Pictures as sixels. A band is six rows, written once for each colour in it, with a character for
 * each column: 63 plus a bit for each of its pixels that has that colour. */
#include "formats/text.h"

enum { BAND_ROWS = 6, COLORS = 256, SHORTEST_REPEAT = 4 };

static char *put_columns(char *at, const uint8_t *columns, int64_t width) {
    for (int64_t x = 0, end; x < width; x = end) {
        uint64_t eight = columns[x] * EACH_BYTE;
        for (end = x + 1; end + 8 <= width && load_word(columns + end) == eight;)
            end += 8;
        while (end < width && columns[end] == columns[x])
            end++;
        if (end == width && !columns[x])
            break;
        if (end - x >= SHORTEST_REPEAT)
            *at++ = '!', at = put_number(at, end - x);
        for (int64_t left = end - x >= SHORTEST_REPEAT ? 1 : end - x; left; left--)
            *at++ = 63 + columns[x];
    }
    return at;
}

Status picture_to_sixels(Picture picture, Text *text) {
    uint8_t *columns = calloc(COLORS, MAX(picture.width, 1));
    if (!columns)
        return STATUS_NO_MEMORY;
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
        char *at = text_reserve(text, COLORS * (picture.width + LONGEST_NUMBER));
        if (!at)
            break;
        if (top)
            *at++ = '-';
        for (int color = 0; color < COLORS; color++)
            if (used[color]) {
                *at++ = '#', at = put_number(at, color);
                at = put_columns(at, columns + color * picture.width, picture.width);
                *at++ = '$';
                memset(columns + color * picture.width, 0, picture.width);
            }
        text_commit(text, at);
    }
    free(columns);
    return text_finish(text);
}
