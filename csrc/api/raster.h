/* Drawing: cells as pixels, and pixels as what a terminal takes. */

/* A zeroed byte for each square of 2^zoom cells a side. It receives the cell's state at zoom 0,
 * and otherwise 1 if the square holds any cell.
 *
 * `shares` is NULL, or two zeroed floats for each pixel. Zoomed out, a pixel then receives its
 * commonest state, and the first of its floats the share of its cells that are not dead. */
typedef struct {
    uint8_t *pixels;
    int64_t width, height;
    int zoom;
    float *shares;
} Raster;

Status tree_raster(const Tree *tree, Big x, Big y, Raster raster);

/* A density is a byte: 0 for an empty pixel, else about 255 + 8 log2(share), and at least 1. */

/* Multiplies the shares of those pixels. */
void raster_scale_shares(Raster raster, Box pixels, float factor);
/* Gives each lit pixel the density of the group of `across` x `down` pixels that it lies in. */
void raster_densities(Raster raster, int across, int down, uint8_t *densities);
/* Adds a finer picture, which covers `place` in pixels 2^shift times smaller than the raster's.
 * Each of its own pixels is `weight` of one of the raster's. */
void raster_add_finer(Raster raster, const uint8_t *states, const uint8_t *densities, Box place,
                      int shift, float weight);
/* Writes `by_state[state] + by_density[density]` for each of `count` pixels. */
void raster_colors(const uint8_t *states, const uint8_t *densities, size_t count,
                   const uint8_t *by_state, const uint8_t *by_density, uint8_t *colors);

/* A byte for each pixel, which is 0 or the number of a colour. */
typedef struct {
    const uint8_t *pixels;
    int64_t width, height;
} Picture;

typedef enum { GLYPHS_SQUARE, GLYPHS_HALF, GLYPHS_BRAILLE } GlyphStyle;

/* The characters that show a picture. `colors` is each one's own, plus 256 times its background. */
typedef struct {
    uint32_t *codes;
    uint16_t *colors;
    int64_t columns, lines;
} Glyphs;

void glyphs_from_picture(Picture picture, GlyphStyle style, Glyphs glyphs);
/* Writes the end and the colours of each run of like characters. Returns how many there are. */
size_t glyphs_runs(Glyphs glyphs, uint32_t *runs);

enum { ESCAPE_BYTES = 24 };
/* Writes lines of UTF-8 that each end in background 0 and a newline, and returns their size.
 * `escapes` has the text that selects each of 256 colours, then each as a background; each takes
 * ESCAPE_BYTES, with its length in the last. `text` needs 3 * ESCAPE_BYTES for each character.
 * If `solid`, a full block has its own colour behind it, as in some fonts it is short of a line. */
size_t glyphs_to_ansi(Glyphs glyphs, bool solid, const char *escapes, char *text);

/* Writes the bands of a sixel image. */
Status picture_to_sixels(Picture picture, Text *text);
