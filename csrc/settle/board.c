#include "settle/board.h"

enum { BOARD_WIDTH = BOARD_STRIPS * BOARD_CORE, BOARD_HEIGHT = BOARD_BANDS * BAND_ROWS };
enum { COMPACT_SIDE = 128 }; /* cells this close together are woken as one box */

static void empty(BoardSet *set) {
    EACH_BIT(band, set->bands) {
        EACH_BIT(strip, set->strips[band]) set->pairs[band][strip] = 0;
        set->strips[band] = 0;
    }
    set->bands = 0;
}

void board_clear(Board *board) {
    EACH_PLACE(band, strip, board->used) {
        uint64_t pairs = board->used.pairs[band][strip];
        int first = __builtin_ctzll(pairs), count = bit_length(pairs) - first;
        uint32_t *rows = board->rows + strip * STRIP_SIZE + band * BAND_PAIRS + first;
        for (int array = 0; array < STRIP_SIZE; array += STRIP_PITCH)
            memset(rows + array, 0, count * sizeof *rows);
    }
    empty(&board->used);
    empty(board_awake(board));
}

/* The bits from `first` to `last`, of those that a word has. At least one of them must be. */
static uint64_t bits_between(int first, int last) {
    return ((uint64_t)2 << MIN(last, 63)) - ((uint64_t)1 << MAX(first, 0));
}

/* The strips and the pairs that a box meets; none if it is off the board. */
static Edges cover_of(Edges edges) {
    if (edges_distance(edges, (Edges){0, 0, BOARD_WIDTH - 1, BOARD_HEIGHT - 1}) > 0)
        return (Edges){1, 0, 0, 0};
    return (Edges){(unsigned)MAX(edges.left, 0) / BOARD_CORE, MAX(edges.top, 0) / 2,
                   (unsigned)MIN(edges.right, BOARD_WIDTH - 1) / BOARD_CORE,
                   MIN(edges.bottom, BOARD_HEIGHT - 1) / 2};
}

#define EACH_COVERED(band, strip, cover)                                                           \
    for (int strip = (cover).left; strip <= (cover).right; strip++)                                \
        for (int band = (cover).top / BAND_PAIRS; band <= (cover).bottom / BAND_PAIRS; band++)

static uint64_t covered_pairs(Edges cover, int band) {
    return bits_between(cover.top - band * BAND_PAIRS, cover.bottom - band * BAND_PAIRS);
}

int64_t board_active_span(Board *board) {
    const BoardSet *awake = board_awake(board);
    Edges edges = NO_EDGES;
    EACH_PLACE(band, strip, *awake) {
        uint64_t pairs = awake->pairs[band][strip];
        Edges own = {0, 2 * __builtin_ctzll(pairs), BOARD_CORE - 1, 2 * bit_length(pairs) - 1};
        edges = edges_around(edges, edges_moved(own, strip * BOARD_CORE, band * BAND_ROWS));
    }
    return awake->bands ? MAX(edges.right - edges.left, edges.bottom - edges.top) : 0;
}

bool board_rim_is_awake(Board *board) {
    uint64_t strips = 0;
    EACH_BIT(band, board_awake(board)->bands) strips |= board_awake(board)->strips[band];
    return strips & RIM_STRIPS || board_awake(board)->bands & RIM_BANDS;
}

void board_wake_all(Board *board) {
    EACH_PLACE(band, strip, board->used) {
        board_set_add(board_awake(board), band, strip, board->used.pairs[band][strip]);
    }
}

static uint32_t *stored_row(const Board *board, unsigned x, unsigned y) {
    return board->rows + x / BOARD_CORE * STRIP_SIZE + board->side * SIDE_SIZE +
           y % 2 * STRIP_PITCH + y / 2;
}

void board_wake(Board *board, Edges edges) {
    Edges cover = cover_of(edges_grown(edges, BOARD_HALO));
    EACH_COVERED(band, strip, cover) {
        board_set_add(board_awake(board), band, strip, covered_pairs(cover, band));
        board_set_add(&board->used, band, strip, covered_pairs(cover, band));
    }
}

void board_put(Board *board, int x, int y, bool alive) {
    uint32_t *row = stored_row(board, x, y), bit = 1u << (BOARD_HALO + (unsigned)x % BOARD_CORE);
    *row = alive ? *row | bit : *row & ~bit;
}

void board_load(Board *board, CellSpan cells, Edges edges, int64_t dx, int64_t dy) {
    bool compact = MAX(edges.right - edges.left, edges.bottom - edges.top) < COMPACT_SIDE;
    for (const Cell *cell = cells.at; cell < cells.at + cells.count; cell++) {
        int64_t x = cell->x + dx, y = cell->y + dy;
        board_put(board, x, y, true);
        if (!compact)
            board_wake(board, (Edges){x, y, x, y});
    }
    if (compact)
        board_wake(board, edges_moved(edges, dx, dy));
}

uint32_t board_row(const Board *board, int x, int y) {
    const uint32_t *west = stored_row(board, x, y);
    return (*west | (uint64_t)west[STRIP_SIZE] << BOARD_CORE) >>
           (BOARD_HALO + (unsigned)x % BOARD_CORE);
}

bool board_guard(Board *board, Edges edges) {
    int count = board->guard_count;
    Edges cover = cover_of(edges);
    EACH_COVERED(band, strip, cover) {
        uint64_t cells = 0;
        EACH_BIT(pair, board->used.pairs[band][strip] & covered_pairs(cover, band)) {
            cells |= board_pair(board, board->side, strip, band * BAND_PAIRS + pair);
        }
        int left = strip * BOARD_CORE - BOARD_HALO;
        if ((uint32_t)(cells | cells >> 32) & bits_between(edges.left - left, edges.right - left))
            return false;
        board->guards[count++] = (BoardGuard){band, strip, covered_pairs(cover, band)};
    }
    board->guard_count = count;
    return true;
}

uint64_t board_heat(const Board *board) {
    const BoardSet *awake = &board->awake[board->side];
    uint64_t heat = 0;
    EACH_PLACE(band, strip, *awake) EACH_BIT(pair, awake->pairs[band][strip]) {
        int at = band * BAND_PAIRS + pair;
        heat += ones_in(board_pair(board, 0, strip, at) ^ board_pair(board, 1, strip, at));
    }
    return heat;
}

uint64_t board_population(const Board *board) {
    uint64_t population = 0;
    EACH_PLACE(band, strip, board->used) EACH_BIT(pair, board->used.pairs[band][strip]) {
        population += ones_in(board_pair(board, board->side, strip, band * BAND_PAIRS + pair));
    }
    return population;
}

bool board_append_cells(Work *work, const Board *board, int64_t dx, int64_t dy, Cells *cells) {
    EACH_BIT(band, board->used.bands) {
        uint64_t holders[BAND_ROWS] = {0}; /* for each row, the strips in which it has cells */
        uint64_t rows[2] = {0};
        EACH_BIT(strip, board->used.strips[band]) EACH_BIT(pair, board->used.pairs[band][strip]) {
            uint64_t both = board_pair(board, board->side, strip, band * BAND_PAIRS + pair);
            uint64_t upper = (uint32_t)both != 0, lower = both >> 32 != 0;
            holders[2 * pair] |= upper << strip, holders[2 * pair + 1] |= lower << strip;
            rows[pair / 32] |= (upper | lower << 1) << 2 * pair % 64;
        }
        for (int half = 0; half < 2; half++)
            EACH_BIT(row, rows[half]) EACH_BIT(strip, holders[64 * half + row]) {
                if (!RESERVE(work, *cells, cells->count + BOARD_CORE))
                    return false;
                int left = strip * BOARD_CORE, y = band * BAND_ROWS + 64 * half + row;
                Cell *next = cells->at + cells->count;
                EACH_BIT(x, *stored_row(board, left, y) >> BOARD_HALO) {
                    *next++ = (Cell){left + (int)x + dx, y + dy, 1};
                }
                cells->count = next - cells->at;
            }
    }
    return true;
}
