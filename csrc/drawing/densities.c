/* Shares of live cells as bytes, and back. A density is the top of the share's float: its exponent
 * and three bits more. */
#include "drawing/shares.h"

enum { DROPPED_BITS = 20, DENSITY_OFFSET = (127 << 3) - 255 };

static int density_of(float share) {
    int32_t bits;
    memcpy(&bits, &share, sizeof bits);
    return MIN(MAX((bits >> DROPPED_BITS) - DENSITY_OFFSET, 1), 255);
}

static float share_of(int density) {
    int32_t bits = (density + DENSITY_OFFSET) << DROPPED_BITS;
    float share;
    memcpy(&share, &bits, sizeof share);
    return share;
}

void raster_scale_shares(Raster raster, Box pixels, float factor) {
    for (int64_t y = pixels.y; y < pixels.y + pixels.height; y++)
        for (int64_t x = pixels.x; x < pixels.x + pixels.width; x++)
            raster.shares[2 * (y * raster.width + x)] *= factor;
}

static void shade_group(const Raster *raster, Box group, float area, uint8_t *densities) {
    float sum = 0;
    for (int64_t y = group.y; y < group.y + group.height; y++)
        for (int64_t x = group.x; x < group.x + group.width; x++)
            sum += raster->shares[2 * (y * raster->width + x)];
    int density = density_of(sum / area);
    for (int64_t y = group.y; y < group.y + group.height; y++)
        for (int64_t x = group.x; x < group.x + group.width; x++)
            densities[y * raster->width + x] = raster->pixels[y * raster->width + x] ? density : 0;
}

void raster_densities(Raster raster, int across, int down, uint8_t *densities) {
    if (across * down == 1) {
        for (int64_t at = 0; at < raster.width * raster.height; at++)
            densities[at] = density_of(raster.shares[2 * at]) * (raster.pixels[at] != 0);
        return;
    }
    for (int64_t y = 0; y < raster.height; y += down)
        for (int64_t x = 0; x < raster.width; x += across) {
            Box group = {x, y, MIN(across, raster.width - x), MIN(down, raster.height - y)};
            shade_group(&raster, group, across * down, densities);
        }
}

void raster_add_finer(Raster raster, const uint8_t *states, const uint8_t *densities, Box place,
                      int shift, float weight) {
    int64_t right = MIN(place.width, (raster.width << shift) - place.x);
    int64_t bottom = MIN(place.height, (raster.height << shift) - place.y);
    for (int64_t y = MAX(-place.y, 0); y < bottom; y++)
        for (int64_t x = MAX(-place.x, 0); x < right; x++) {
            int64_t at = y * place.width + x;
            int64_t pixel = ((place.y + y) >> shift) * raster.width + ((place.x + x) >> shift);
            if (states[at])
                raster_add_share(&raster, pixel, states[at], share_of(densities[at]) * weight);
        }
}

void raster_colors(const uint8_t *states, const uint8_t *densities, size_t count,
                   const uint8_t *by_state, const uint8_t *by_density, uint8_t *colors) {
    for (size_t at = 0; at < count; at++)
        colors[at] = by_state[states[at]] + by_density[densities[at]];
}
