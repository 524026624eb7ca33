/* Getting cells into and out of tiles. */
#include "tiles/tiles.h"

/* Pastes the piece of a block from (x, y) that is kept at `at`. */
ALWAYS_INLINE Status paste_piece(Tiles *tiles, const Block *block, int planes, int x, int y,
                                 Address at, PasteMode mode) {
    const Layout layout = tiles->layout;
    uint64_t mask = low_bits(at.width), columns = 0, rows = 0;
    for (int row = 0; row < at.height; row++) {
        uint64_t cells = block_occupied(block, y + row) >> x & mask;
        columns |= cells, rows |= (uint64_t)(cells != 0) << row;
    }
    if (!rows)
        return STATUS_OK;
    uint32_t number = tiles_find(tiles, at.column, at.row);
    if (!number && mode == PASTE_ERASE)
        return STATUS_OK;
    Status status = number ? STATUS_OK : tiles_add(tiles, at.column, at.row, &number);
    if (status || mode == PASTE_ROOM)
        return status;

    int top = __builtin_ctzll(rows), bottom = bit_length(rows);
    uint64_t *words = tile_cells(tiles, number);
    size_t bit = cell_bit(&layout, at.x, at.y + top);
    for (int row = top; row < bottom; row++, bit += layout.row_bits) {
        uint64_t *word = words + bit / 64, old_cells = 0;
        uint64_t new_cells = (block_occupied(block, y + row) >> x & mask) << bit % 64;
        for (int plane = 0; plane < planes; plane++)
            old_cells |= word[plane * layout.plane_words];
        for (int plane = 0; plane < planes; plane++, word += layout.plane_words) {
            uint64_t pasted =
                plane < block->planes ? block->rows[plane * block->plane_stride + y + row] : 0;
            *word =
                pasted_word(mode, *word, (pasted >> x & mask) << bit % 64, old_cells, new_cells);
        }
    }
    Changes changes = {0};
    changes_add(&changes, &layout, at.x, columns, at.y + top, at.y + bottom);
    tiles_note_edit(tiles, number, changes);
    return STATUS_OK;
}

ALWAYS_INLINE Status paste_pieces(Tiles *tiles, Block block, int planes, PasteMode mode) {
    uint64_t columns = 0;
    for (int y = 0; y < block.height; y++)
        columns |= block_occupied(&block, y);
    for (int x = 0; x < bit_length(columns);) {
        x += __builtin_ctzll(columns >> x);
        Address at = {.width = BLOCK_SIDE};
        for (int y = 0; y < block.height; y += at.height) {
            at = tiles_address(tiles, block.x + x, block.y + y);
            at.height = MIN(at.height, block.height - y);
            Status status = paste_piece(tiles, &block, planes, x, y, at, mode);
            if (status)
                return status;
        }
        x += at.width;
    }
    return STATUS_OK;
}

Status tiles_paste_block(Tiles *tiles, const Block *block, PasteMode mode) {
    int planes = tiles->flat.stepper->planes;
    if (planes == 1 && block->planes == 1) /* the usual case, compiled with its constants */
        return paste_pieces(tiles, (Block){block->x, block->y, block->height, 1, block->rows, 0}, 1,
                            mode);
    return paste_pieces(tiles, *block, planes, mode);
}

Status tiles_paste(Flat *flat, const Block *blocks, size_t count, PasteMode mode) {
    tiles_cancel_round((Tiles *)flat);
    Status status = flock_land_all((Tiles *)flat);
    for (size_t at = 0; at < count && !status; at++)
        status = tiles_paste_block((Tiles *)flat, blocks + at, mode);
    return status;
}

Status tiles_set_state(Flat *flat, int64_t x, int64_t y, int state) {
    uint64_t rows[MAX_PLANES] = {0};
    planes_set_state(rows, 1, flat->stepper->planes, 0, state ? state : 1);
    return tiles_paste(flat, &(Block){x, y, 1, flat->stepper->planes, rows, 1}, 1,
                       state ? PASTE_OR : PASTE_ERASE);
}

int tiles_state_at(const Flat *flat, int64_t x, int64_t y) {
    const Tiles *tiles = (const Tiles *)flat;
    uint8_t in_flight = 0;
    flock_scan(tiles, (Box){x, y, 1, 1}, raster_add_block,
               &(PlacedRaster){{.pixels = &in_flight, .width = 1, .height = 1}, x, y});
    if (in_flight)
        return 1;
    Address at = tiles_address(tiles, x, y);
    size_t bit = cell_bit(&tiles->layout, at.x, at.y);
    return planes_state(tile_cells(tiles, tiles_find(tiles, at.column, at.row)) + bit / 64,
                        tiles->layout.plane_words, flat->stepper->planes, bit % 64);
}

static void scan_tile(const Tiles *tiles, uint32_t number, BlockVisitor visit, void *context) {
    const Layout *layout = &tiles->layout;
    const uint64_t *words = tile_cells(tiles, number);
    Box box = tile_box(tiles, number);
    int planes = tiles->flat.stepper->planes, height = MIN(layout->height, BLOCK_SIDE);
    uint64_t rows[MAX_PLANES * CIRCUIT_HEIGHT];
    if (layout->row_bits == 32) { /* a block has a word for each row */
        uint64_t any = 0;
        for (size_t at = 0; at < layout->slot_words; at++) {
            rows[2 * at] = (uint32_t)words[at] >> CIRCUIT_HALO;
            rows[2 * at + 1] = words[at] >> (32 + CIRCUIT_HALO);
            any |= words[at];
        }
        if (any)
            visit(context, &(Block){box.x, box.y, height, planes, rows, CIRCUIT_HEIGHT});
        return;
    }
    for (int x = 0; x < box.width; x += BLOCK_SIDE)
        for (int y = 0; y < box.height; y += BLOCK_SIDE)
            visit(context, &(Block){box.x + x, box.y + y, height, planes,
                                    words + cell_bit(layout, x, y) / 64, layout->plane_words});
}

void tiles_scan(const Flat *flat, Box region, BlockVisitor visit, void *context) {
    const Tiles *tiles = (const Tiles *)flat;
    flock_scan(tiles, region, visit, context);
    Address first = tiles_address(tiles, region.x, region.y);
    Address last = tiles_address(tiles, region.x + region.width - 1, region.y + region.height - 1);
    if ((last.column - first.column + 1.0) * (last.row - first.row + 1.0) < tiles->pool.count) {
        for (int64_t row = first.row; row <= last.row; row++)
            for (int64_t column = first.column; column <= last.column; column++) {
                uint32_t number = tiles_find(tiles, column, row);
                if (number)
                    scan_tile(tiles, number, visit, context);
            }
        return;
    }
    for (uint32_t number = 1; number < tiles->pool.count; number++) {
        const Tile *tile = tile_at(tiles, number);
        if (tile->column >= first.column && tile->column <= last.column && tile->row >= first.row &&
            tile->row <= last.row)
            scan_tile(tiles, number, visit, context);
    }
}

uint64_t tiles_population(Flat *flat) {
    Tiles *tiles = (Tiles *)flat;
    int parity = flat->generation % 2;
    size_t plane_words = tiles->layout.plane_words;
    TileList *list = &tiles->lists[LIST_UNCOUNTED + parity];
    bool is_final =
        !tiles->round.generations; /* a paused round lists tiles ahead of their change */
    for (size_t at = 0; at < list->count; at++) {
        uint32_t number = list->numbers[at];
        int32_t *known = &tile_at(tiles, number)->population[parity];
        tiles->population[parity] -= *known;
        *known = count_occupied(tile_cells(tiles, number), NULL, plane_words, plane_words,
                                flat->stepper->planes);
        tiles->population[parity] += *known;
        tiles->states[number].marks &= ~(is_final << (LIST_UNCOUNTED + parity));
    }
    if (is_final)
        list->count = 0;
    return tiles->population[parity] + GLIDER_CELLS * tiles->flock.count;
}
