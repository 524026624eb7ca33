#include "settle/board.h"

enum { LAST_TILE = BOARD_TILES - 1, LAST_CELL = BOARD_TILES * BOARD_CORE - 1 };
enum { TILE_WORDS = BOARD_ROWS / 2, CACHE_LINE = 64 };
static const uint64_t RIM_COLUMNS = 1 | (uint64_t)1 << LAST_TILE;

bool board_init(Work *work, Board *board) {
    /* Only the pages that patterns reach are ever touched. The start is kept before the tiles. */
    char *memory = calloc(BOARD_TILES * BOARD_PITCH * sizeof(BoardTile) + 2 * CACHE_LINE, 1);
    if (!memory)
        return work_note(work, STATUS_NO_MEMORY);
    char *tiles = memory + 2 * CACHE_LINE - (uintptr_t)memory % CACHE_LINE;
    memcpy(tiles - sizeof memory, &memory, sizeof memory);
    *board = (Board){.tiles = (BoardTile *)tiles};
    for (int row = 0; row < BOARD_ROWS; row++)
        board->place[row] = board_row_place(row, work->stepper->kernel->lanes);
    board->guarded.rows = ~(uint64_t)0;
    board_unguard(board);
    return true;
}

void board_free(Board *board) {
    void *memory = NULL;
    if (board->tiles)
        memcpy(&memory, (char *)board->tiles - sizeof memory, sizeof memory);
    free(memory);
}

static void empty(BoardSet *set) {
    EACH_BIT(y, set->rows) set->columns[y] = 0;
    set->rows = 0;
}

void board_clear(Board *board) {
    EACH_TILE(x, y, board->used) memset(board_tile(board, x, y), 0, sizeof(BoardTile));
    empty(&board->used);
    empty(board_awake(board));
    board_unguard(board);
}

/* The tiles along one axis that hold the cells from `first` to `last`. */
static uint64_t tiles_between(int64_t first, int64_t last) {
    if (last < 0 || first > LAST_CELL)
        return 0;
    unsigned low = MAX(first, 0), high = MIN(last, LAST_CELL);
    return ((uint64_t)2 << high / BOARD_CORE) - ((uint64_t)1 << low / BOARD_CORE);
}

void board_mark(BoardSet *set, Edges edges) {
    uint64_t columns = tiles_between(edges.left, edges.right);
    uint64_t rows = columns ? tiles_between(edges.top, edges.bottom) : 0;
    set->rows |= rows;
    EACH_BIT(y, rows) set->columns[y] |= columns;
}

void board_unguard(Board *board) {
    BoardSet *guarded = &board->guarded; /* its `rows` are those with more than the rim */
    EACH_BIT(y, guarded->rows) guarded->columns[y] = y % LAST_TILE ? RIM_COLUMNS : ~(uint64_t)0;
    guarded->rows = 0;
}

bool board_rim_is_awake(Board *board) {
    uint64_t lines = board_awake(board)->rows;
    EACH_BIT(y, board_awake(board)->rows) lines |= board_awake(board)->columns[y];
    return lines & RIM_COLUMNS;
}

void board_wake_all(Board *board) {
    board_awake(board)->rows |= board->used.rows;
    EACH_BIT(y, board->used.rows) board_awake(board)->columns[y] |= board->used.columns[y];
}

static uint32_t *stored_row(const Board *board, unsigned x, unsigned y) {
    BoardTile *tile = board_tile(board, x / BOARD_CORE, y / BOARD_CORE);
    return &tile->sides[board->side][board->place[BOARD_HALO + y % BOARD_CORE]];
}

void board_put(Board *board, int x, int y, bool alive) {
    unsigned across = (unsigned)x % BOARD_CORE, down = (unsigned)y % BOARD_CORE;
    unsigned row = (unsigned)y / BOARD_CORE;
    uint64_t column = (uint64_t)1 << (unsigned)x / BOARD_CORE;
    uint32_t *cells = stored_row(board, x, y), bit = 1u << (BOARD_HALO + across);
    *cells = alive ? *cells | bit : *cells & ~bit;
    BoardSet *awake = board_awake(board);
    board->used.rows |= (uint64_t)1 << row, board->used.columns[row] |= column;
    awake->rows |= (uint64_t)1 << row, awake->columns[row] |= column;
    if (MAX(across - BOARD_HALO, down - BOARD_HALO) >= BOARD_CORE - 2 * BOARD_HALO)
        board_mark(awake, edges_grown((Edges){x, y, x, y}, BOARD_HALO));
}

uint32_t board_row(const Board *board, int x, int y) {
    /* The tile after a row's last is in the pitch's padding, and empty. */
    uint64_t west = *stored_row(board, x, y), east = *stored_row(board, x + BOARD_CORE, y);
    return (west | east << BOARD_CORE) >> (BOARD_HALO + (unsigned)x % BOARD_CORE);
}

bool board_is_clear(const Board *board, Edges edges) {
    uint64_t columns = tiles_between(edges.left, edges.right), used = 0;
    EACH_BIT(y, tiles_between(edges.top, edges.bottom)) used |= board->used.columns[y] & columns;
    if (!used)
        return true;
    int left = MAX(edges.left, 0);
    uint32_t cells = 0;
    for (int y = MAX(edges.top, 0); y <= MIN(edges.bottom, LAST_CELL); y++)
        cells |= board_row(board, left, y);
    return !(cells & low_bits(edges.right - left + 1));
}

int board_heat(const BoardTile *tile) {
    uint64_t changes[TILE_WORDS];
    for (int at = 0; at < TILE_WORDS; at++)
        changes[at] = load_word(tile->sides[0] + 2 * at) ^ load_word(tile->sides[1] + 2 * at);
    return count_occupied(changes, NULL, TILE_WORDS, 0, 1);
}

uint64_t board_population(const Board *board) {
    uint64_t population = 0, words[TILE_WORDS];
    EACH_TILE(x, y, board->used) {
        memcpy(words, board_tile(board, x, y)->sides[board->side], sizeof words);
        population += count_occupied(words, NULL, TILE_WORDS, 0, 1);
    }
    return population;
}

bool board_append_cells(Work *work, const Board *board, int64_t dx, int64_t dy, Cells *cells) {
    EACH_BIT(y, board->used.rows) {
        /* For each row of cells, the tiles in which it has any. */
        uint64_t holders[BOARD_ROWS] = {0};
        EACH_BIT(x, board->used.columns[y]) {
            const uint32_t *rows = board_tile(board, x, y)->sides[board->side];
            for (int place = 0; place < BOARD_ROWS; place++)
                holders[place] |= (uint64_t)(rows[place] != 0) << x;
        }
        uint64_t rows = 0;
        for (int row = 0; row < BOARD_CORE; row++)
            rows |= (uint64_t)(holders[board->place[BOARD_HALO + row]] != 0) << row;
        EACH_BIT(row, rows) {
            int place = board->place[BOARD_HALO + row];
            EACH_BIT(x, holders[place]) {
                if (!RESERVE(work, *cells, cells->count + BOARD_CORE))
                    return false;
                Cell *next = cells->at + cells->count;
                int64_t left = (int64_t)x * BOARD_CORE - BOARD_HALO + dx;
                EACH_BIT(bit, board_tile(board, x, y)->sides[board->side][place]) {
                    *next++ = (Cell){left + (int)bit, (int)(y * BOARD_CORE + row) + dy, 1};
                }
                cells->count = next - cells->at;
            }
        }
    }
    return true;
}
