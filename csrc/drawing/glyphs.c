/* Pixels as block and braille characters, and those as coloured text. */
#include "base/bits.h"

enum { UPPER_HALF = 0x2580, LOWER_HALF = 0x2584, FULL_BLOCK = 0x2588, BRAILLE = 0x2800 };

typedef struct {
    uint32_t code;
    uint16_t colors;
} Glyph;

ALWAYS_INLINE int pixel_at(const Picture *picture, int64_t x, int64_t y) {
    return x < picture->width && y < picture->height ? picture->pixels[y * picture->width + x] : 0;
}

ALWAYS_INLINE Glyph half_blocks(int upper, int lower) {
    if (upper == lower)
        return (Glyph){upper ? FULL_BLOCK : ' ', upper};
    return upper ? (Glyph){UPPER_HALF, upper | lower << 8} : (Glyph){LOWER_HALF, lower};
}

/* It has one colour, so it takes the lowest among its dots. */
ALWAYS_INLINE Glyph braille(const Picture *picture, int64_t left, int64_t top) {
    static const int BITS[4][2] = {{0, 3}, {1, 4}, {2, 5}, {6, 7}};
    uint8_t dots = 0, below_lowest = 255; /* where 0 wraps round to */
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 2; x++) {
            uint8_t color = pixel_at(picture, left + x, top + y);
            dots |= (color != 0) << BITS[y][x];
            below_lowest = MIN(below_lowest, (uint8_t)(color - 1));
        }
    return (Glyph){dots ? BRAILLE + dots : ' ', (uint8_t)(below_lowest + 1)};
}

void glyphs_from_picture(Picture picture, GlyphStyle style, Glyphs glyphs) {
    for (int64_t y = 0, at = 0; y < glyphs.lines; y++)
        for (int64_t x = 0; x < glyphs.columns; x++, at++) {
            Glyph glyph;
            if (style == GLYPHS_BRAILLE)
                glyph = braille(&picture, 2 * x, 4 * y);
            else if (style == GLYPHS_HALF)
                glyph = half_blocks(pixel_at(&picture, x, 2 * y), pixel_at(&picture, x, 2 * y + 1));
            else
                glyph = half_blocks(pixel_at(&picture, x / 2, y), pixel_at(&picture, x / 2, y));
            glyphs.codes[at] = glyph.code, glyphs.colors[at] = glyph.colors;
        }
}

size_t glyphs_runs(Glyphs glyphs, uint32_t *runs) {
    size_t count = 0;
    for (int64_t at = 0, end = glyphs.columns; at < glyphs.columns * glyphs.lines; count++) {
        uint32_t colors = glyphs.colors[at];
        /* Blanks join any run that has no background. */
        for (at++; at < end; at++) {
            uint32_t next = glyphs.colors[at];
            if (next != colors && ((next && colors) || (next | colors) > 255))
                break;
            colors |= next;
        }
        runs[2 * count] = at, runs[2 * count + 1] = colors;
        end += at == end ? glyphs.columns : 0;
    }
    return count;
}

/* Without a branch, since colours change at random. */
ALWAYS_INLINE char *put_escape(char *text, const char *escapes, int number, bool wanted) {
    const char *escape = escapes + number * ESCAPE_BYTES;
    memcpy(text, escape, ESCAPE_BYTES);
    return text + escape[ESCAPE_BYTES - 1] * wanted;
}

/* A space, or a character that takes three bytes. */
ALWAYS_INLINE char *put_glyph(char *text, uint32_t code) {
    bool space = code == ' ';
    text[0] = space ? ' ' : 0xe0 | code >> 12;
    text[1] = 0x80 | (code >> 6 & 63);
    text[2] = 0x80 | (code & 63);
    return text + (space ? 1 : 3);
}

size_t glyphs_to_ansi(Glyphs glyphs, bool solid, const char *escapes, char *text) {
    char *end = text;
    for (int64_t y = 0, at = 0; y < glyphs.lines; y++) {
        int front = 0, back = 0;
        for (int64_t x = 0; x < glyphs.columns; x++, at++) {
            int own = glyphs.colors[at] & 255, behind = glyphs.colors[at] >> 8;
            behind = solid && glyphs.codes[at] == FULL_BLOCK ? own : behind;
            end = put_escape(end, escapes, own, own && own != front);
            end = put_escape(end, escapes, 256 + behind, behind != back);
            end = put_glyph(end, glyphs.codes[at]);
            front = own ? own : front, back = behind;
        }
        end = put_escape(end, escapes, 256, back);
        *end++ = '\n';
    }
    return end - text;
}
