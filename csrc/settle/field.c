#include "settle/field.h"

/* Patterns start in the middle of a strip, and of a band. */
enum {
    MIDDLE_X = (BOARD_STRIPS + 1) * BOARD_CORE / 2,
    MIDDLE_Y = (BOARD_BANDS + 1) * BAND_ROWS / 2
};
static const double TILES_SECONDS = 0.005;

void field_free(Field *field) {
    free(field->board.rows);
    flat_free(field->tiles);
}

static bool load_tiles(Field *field, CellSpan cells) {
    Work *work = field->work;
    int64_t origin[2];
    Tree *tree = tree_from_cells((const int64_t *)cells.at, cells.count, origin);
    Flat *tiles = NULL;
    Status status = tree ? tiles_new(work->stepper, &(Grid){0}, work->budget - work->bytes, &tiles)
                         : STATUS_NO_MEMORY;
    if (!status && (status = flat_paste_tree(tiles, tree, origin[0], origin[1], PASTE_OR)))
        flat_free(tiles);
    tree_free(tree);
    field->tiles = status ? NULL : tiles;
    return work_note(work, status);
}

bool field_load(Field *field, CellSpan cells, uint64_t generation) {
    const Stepper *stepper = field->work->stepper;
    flat_free(field->tiles);
    field->tiles = NULL, field->generation = generation;
    field->glider_count = field->stride = 0;
    Edges edges = cells.count ? cells_edges(cells) : (Edges){0};
    field->left = edges.left + (edges.right - edges.left + 1) / 2 - MIDDLE_X;
    field->top = edges.top + (edges.bottom - edges.top + 1) / 2 - MIDDLE_Y;
    if (stepper->method != METHOD_CIRCUIT || stepper->planes > 1 ||
        !board_holds(edges_moved(edges, -field->left, -field->top)))
        return load_tiles(field, cells);
    uint32_t **rows = &field->board.rows; /* only the pages that patterns reach are ever touched */
    if (!*rows && !(*rows = calloc(BOARD_STRIPS * STRIP_SIZE, sizeof **rows)))
        return work_note(field->work, STATUS_NO_MEMORY);
    board_clear(&field->board);
    board_load(&field->board, cells, edges, -field->left, -field->top);
    return true;
}

static void leave_board(Field *field) {
    field->moving.count = 0;
    if (field_append_cells(field, &field->moving))
        load_tiles(field, span_of(field->moving));
}

/* Goes no further than the next review. */
static void step_board(Field *field, uint64_t most) {
    const Stepper *stepper = field->work->stepper;
    Board *board = &field->board;
    int generations = MIN(most, REVIEW_STRIDE - field->generation % REVIEW_STRIDE);
    int stride = generations > 1 ? 2 : 1;
    if (field->stride && stride != field->stride) /* what slept at one stride may not at another */
        board_wake_all(board);
    field->stride = stride;
    if (!gliders_guard(field) || board_rim_is_awake(board)) {
        leave_board(field);
        return;
    }
    int rounds = stepper->run.board(stepper, board, stride, generations / stride);
    field->generation += rounds * stride;
    if (stepper->has_glider && stride == 2 && field->generation % REVIEW_STRIDE == 0)
        gliders_lift(field);
    int bands = ones_in(board_awake(board)->bands); /* a rough size of the job */
    work_goes_on(field->work, (1 + rounds) * (1 + 16 * bands * bands));
}

static void step_tiles(Field *field, uint64_t most) {
    uint64_t before = field->tiles->generation;
    Status status = flat_step(field->tiles, most, field->work->threads, TILES_SECONDS);
    field->generation += field->tiles->generation - before;
    if (status > STATUS_PAUSED)
        work_note(field->work, status);
    work_goes_on(field->work, UINT32_MAX);
}

bool field_step(Field *field, uint64_t generations) {
    for (uint64_t end = field->generation + generations;
         field->generation < end && !field->work->status;)
        (field->tiles ? step_tiles : step_board)(field, end - field->generation);
    return !field->work->status;
}

uint64_t field_population(Field *field) {
    return field->tiles ? flat_population(field->tiles)
                        : board_population(&field->board) + GLIDER_CELLS * field->glider_count;
}

bool field_append_cells(Field *field, Cells *cells) {
    if (!field->tiles) {
        size_t first = cells->count;
        return board_append_cells(field->work, &field->board, field->left, field->top, cells) &&
               gliders_merge(field, cells, first);
    }
    int64_t origin[2];
    Tree *tree = flat_to_tree(field->tiles, origin);
    bool done = tree ? cells_append_tree(field->work, cells, tree, origin[0], origin[1])
                     : work_note(field->work, STATUS_NO_MEMORY);
    tree_free(tree);
    return done;
}

uint64_t field_signature(Field *field) {
    return field->tiles ? flat_population(field->tiles) : board_heat(&field->board);
}

bool field_is_asleep(Field *field) { return !field->tiles && !board_awake(&field->board)->bands; }

int64_t field_active_span(Field *field) {
    return field->tiles ? INT64_MAX : board_active_span(&field->board);
}
