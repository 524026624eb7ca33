#include "base/bits.h"

/* Brings `across` within its side, and applies each crossing's mirror and shift to `along`. */
static void wrap(int64_t *across, int64_t side, int64_t *along, int64_t along_side, bool mirror,
                 int64_t shift) {
    if (!side || (*across >= 0 && *across < side))
        return;
    int64_t crossings = floor_div(*across, side);
    *across = floor_mod(*across, side);
    if (mirror && crossings & 1)
        *along = along_side - 1 - *along + shift;
    else if (!mirror && shift)
        *along += (int64_t)((__int128)crossings * shift % along_side);
}

/* Each edge of a sphere is a quarter turn about one of two corners. */
static void fold_sphere(int64_t side, int64_t *x, int64_t *y) {
    int64_t was_x = *x, was_y = *y;
    if (was_y < 0 || was_y >= side)
        *x = (was_y < 0 ? 0 : 2 * side) - 1 - was_y, *y = was_x;
    else
        *x = was_y, *y = (was_x < 0 ? 0 : 2 * side) - 1 - was_x;
}

bool grid_locate(const Grid *grid, int64_t *x, int64_t *y) {
    while ((grid->width && (*x < 0 || *x >= grid->width)) ||
           (grid->height && (*y < 0 || *y >= grid->height))) {
        if (!grid->wraps)
            return false;
        if (grid->sphere) {
            fold_sphere(grid->width, x, y);
        } else {
            wrap(y, grid->height, x, grid->width, grid->mirror_x, grid->shift_x);
            wrap(x, grid->width, y, grid->height, grid->mirror_y, grid->shift_y);
        }
    }
    return true;
}
