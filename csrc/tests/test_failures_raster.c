/* Shading, glyphs and sixels in buffers of just the promised size, with each allocation failed. */
#include "tests/failures.h"

enum { WIDTH = 37, HEIGHT = 13, PIXELS = WIDTH * HEIGHT };

static uint8_t pixels[PIXELS], densities[PIXELS];
static float shares[2 * PIXELS];

static Raster blank(int zoom) {
    memset(pixels, 0, sizeof pixels);
    memset(shares, 0, sizeof shares);
    return (Raster){pixels, WIDTH, HEIGHT, zoom, shares};
}

static uint64_t checksum(const void *bytes, size_t size) {
    uint64_t sum = 0;
    for (size_t at = 0; at < size; at++)
        sum = sum * 31 + ((const uint8_t *)bytes)[at];
    return sum;
}

static uint64_t as_glyphs(GlyphStyle style, int columns, int lines) {
    uint32_t codes[columns * lines], runs[2 * columns * lines];
    uint16_t colors[columns * lines];
    char escapes[512 * ESCAPE_BYTES], text[3 * ESCAPE_BYTES * columns * lines];
    memset(escapes, ESCAPE_BYTES - 5, sizeof escapes);
    Glyphs glyphs = {codes, colors, columns, lines};
    glyphs_from_picture((Picture){densities, WIDTH, HEIGHT}, style, glyphs);
    size_t count = glyphs_runs(glyphs, runs);
    CHECK(runs[2 * count - 2] == (uint32_t)(columns * lines));
    return checksum(text, glyphs_to_ansi(glyphs, true, escapes, text));
}

static uint64_t draw(void) {
    static int64_t cells[3 * 4000];
    for (int at = 0; at < 4000; at++)
        memcpy(cells + 3 * at, (int64_t[]){scramble(at) % 300, at / 20, 1 + at / 900 * 60}, 24);
    int64_t origin[2];
    Tree *tree;
    REMAKE(tree, tree_from_cells(cells, 4000, origin));
    uint64_t result = 0;
    for (int zoom = 70; zoom > 0; zoom = zoom > 4 ? zoom / 2 : zoom - 1) {
        RETRY(tree_raster(tree, BIG(-7), BIG(21), blank(zoom)));
        Raster drawn = {pixels, WIDTH, HEIGHT, zoom, shares};
        raster_scale_shares(drawn, (Box){WIDTH - 1, 0, 1, HEIGHT}, 1.5f);
        raster_densities(drawn, 2, 4, densities);
        result += checksum(pixels, PIXELS) + checksum(densities, PIXELS);
    }
    tree_free(tree);
    uint8_t table[256] = {0, 1, 2}, colors[PIXELS];
    raster_colors(pixels, densities, PIXELS, table, table, colors);
    result += checksum(colors, PIXELS);
    result += as_glyphs(GLYPHS_SQUARE, 2 * WIDTH, HEIGHT) + as_glyphs(GLYPHS_HALF, WIDTH, 7) +
              as_glyphs(GLYPHS_BRAILLE, 19, 4);

    Text text = {0};
    RETRY((text_free(&text), text.limit = 1 << 30,
           picture_to_sixels((Picture){densities, WIDTH, HEIGHT}, &text)));
    result += checksum((const uint8_t *)text.bytes, text.size);
    text_free(&text);
    raster_add_finer(blank(1), densities, densities, (Box){-3, 20, WIDTH, HEIGHT}, 1, 0.25f);
    return result + checksum(pixels, PIXELS);
}

int main(void) {
    fail_each_allocation("rasters", draw);
    return 0;
}
