/* Rasters: cells as pixels. */

/* A zeroed byte for each square of 2^zoom cells a side. It receives the cell's state at zoom 0,
 * and otherwise 1 if the square holds any cell. */
typedef struct {
    uint8_t *pixels;
    int64_t width, height;
    int zoom;
} Raster;

Status tree_raster(const Tree *tree, Big x, Big y, Raster raster);
