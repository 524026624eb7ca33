/* Making tiled worlds. */
#include "tiles/tiles.h"

static Layout layout_for(const Stepper *stepper) {
    Layout layout = {.row_bits = 64};
    if (stepper->method == METHOD_CIRCUIT) {
        layout.width = CIRCUIT_WIDTH, layout.height = CIRCUIT_HEIGHT, layout.row_bits = 32;
        layout.inset = layout.reach = layout.most_generations = layout.band_rows = CIRCUIT_HALO;
    } else if (stepper->method == METHOD_STATES) {
        layout.width = layout.height = STATES_SIDE;
        layout.reach = layout.most_generations = layout.band_rows = STATES_HALO;
    } else {
        layout.width = layout.height = 64 * MIN(MAX(ceil_div(stepper->range, 16), 2), 16);
        layout.reach = stepper->range, layout.most_generations = 1;
        for (layout.band_rows = layout.height / 8; layout.band_rows < layout.reach;)
            layout.band_rows *= 2;
    }
    layout.band_count = layout.height / layout.band_rows;
    layout.plane_words = ceil_div(layout.width, 64) * layout.height * layout.row_bits / 64;
    layout.slot_words = stepper->planes * layout.plane_words;
    return layout;
}

Status tiles_new(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made) {
    Tiles *tiles = calloc(1, sizeof *tiles);
    if (!tiles)
        return STATUS_NO_MEMORY;
    tiles->flat = (Flat){.tiled = true, .stepper = stepper, .grid = *grid};
    tiles->layout = layout_for(stepper);
    tiles->budget = budget;
    tiles->period = tiles->watch.best_period = 2;
    Status status = tiles_init_map(tiles);
    if (status)
        tiles_free(tiles);
    else
        *made = &tiles->flat;
    return status;
}

double tiles_covering_bytes(const Stepper *stepper, const Grid *grid) {
    Layout layout = layout_for(stepper);
    double columns = ceil_div(grid->width, layout.width);
    return (columns * ceil_div(grid->height, layout.height) + 1) * tile_bytes(&layout);
}

Status tiles_new_covering(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made) {
    Flat *flat;
    Status status = tiles_new(stepper, grid, budget, &flat);
    if (status)
        return status;
    Tiles *tiles = (Tiles *)flat;
    tiles->covering = true;
    Address last = tiles_address(tiles, grid->width - 1, grid->height - 1);
    Bands all = all_bands(&tiles->layout);
    uint32_t number;
    for (int64_t row = 0; row <= last.row && !status; row++)
        for (int64_t column = 0; column <= last.column && !status; column++)
            if (!(status = tiles_add(tiles, column, row, &number)))
                tiles_note_edit(tiles, number, (Changes){all, all, all});
    if (status)
        tiles_free(tiles);
    else
        *made = flat;
    return status;
}
