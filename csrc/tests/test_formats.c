/* Round trips and damaged text for the readers and writers, meant to run under the sanitizers.
 * An argument gives a number of rounds, for a longer hunt. */
#include "tests/support.h"

enum { MOST_CELLS = 4000, TEXT_LIMIT = 1 << 20 };

/* Bars of any length. The cell at (0, 0) pins the corner, as RLE and plaintext need. */
static Tree *random_tree(int states, int64_t *width) {
    static int64_t cells[3 * MOST_CELLS] = {0, 0, 1};
    int64_t count = 1, side = 1 + random_below(200), origin[2];
    *width = 1;
    for (int64_t y = 0; y < side; y += 1 + random_below(40))
        for (int64_t x = 1 + random_below(70); x < side;
             x += random_below(3) ? random_below(3) : random_below(90)) {
            int64_t state = 1 + random_below(states - 1),
                    end = x + 1 + (random_below(9) ? random_below(3) : random_below(140));
            for (; x < end && count < MOST_CELLS; x++, count++, *width = MAX(*width, x))
                memcpy(cells + 3 * count, (int64_t[]){x, y, state}, 3 * sizeof *cells);
        }
    Tree *tree = tree_from_cells(cells, count, origin);
    CHECK(tree && !origin[0] && !origin[1]);
    return tree;
}

static bool same_cells(const Tree *a, const Tree *b) {
    static int64_t cells[2][3 * MOST_CELLS];
    uint64_t counts[2];
    CHECK(!tree_measure(a, CELL_COUNT, &counts[0]) && !tree_measure(b, CELL_COUNT, &counts[1]));
    return counts[0] == counts[1] && !tree_list_cells(a, cells[0]) &&
           !tree_list_cells(b, cells[1]) &&
           !memcmp(cells[0], cells[1], 3 * counts[0] * sizeof(int64_t));
}

static Status write_text(Syntax syntax, const Tree *tree, int64_t width, int states, Text *text) {
    return syntax == SYNTAX_MACROCELL
               ? text_write_macrocell(tree, states > 2, text)
               : text_write_runs(syntax, tree, 0, 0, width, states > 2, text);
}

/* Reads from a copy of the exact size, so that a read past either end is caught. */
static Reading read_text(Syntax syntax, const char *bytes, size_t size, int states) {
    int16_t map[256];
    for (int state = 0; state < 256; state++)
        map[state] = state < states ? state : -1;
    char *copy = memcpy(malloc(MAX(size, 1)), bytes, size);
    Reading reading;
    CHECK(!text_read(syntax, copy, size, map, &reading));
    CHECK(!reading.tree != !reading.fault && reading.at <= size);
    free(copy);
    return reading;
}

static void read_damaged(Syntax syntax, const Text *text, int states) {
    static const char *const pieces[] = {"\n",
                                         " ",
                                         "0",
                                         "7",
                                         "-",
                                         "$",
                                         "!",
                                         "#",
                                         "*",
                                         ".",
                                         "y",
                                         "X",
                                         "\xff",
                                         "a",
                                         "\n#L ",
                                         "\n#P ",
                                         "\n1 ",
                                         "\n4096 0 0 0 0\n",
                                         "\n3 ",
                                         "64",
                                         "o",
                                         "yO",
                                         "\n\n",
                                         "999",
                                         "\n#P -1152921504606846976 9\n",
                                         "1152921504606846975"};
    char bytes[1024];
    size_t size = random_below(MIN(text->size, 600) + 1);
    memcpy(bytes, text->bytes, size);
    for (int edits = random_below(5); edits--;) {
        const char *piece = pieces[random_below(sizeof pieces / sizeof *pieces)];
        size_t at = random_below(4) ? random_below(size + 1) : 0, length = strlen(piece);
        memmove(bytes + at + length, bytes + at, size - at);
        memcpy(bytes + at, piece, length);
        size += length;
    }
    tree_free(
        read_text(random_below(3) ? syntax : (Syntax)random_below(6), bytes, size, states).tree);
}

static void round_trip(Syntax syntax, int states) {
    int64_t width;
    Tree *tree = random_tree(states, &width);
    Text text = {.limit = TEXT_LIMIT};
    CHECK(!write_text(syntax, tree, width, states, &text));
    Reading reading = read_text(syntax, text.bytes, text.size, states);
    CHECK(reading.tree && same_cells(tree, reading.tree));

    Text cramped = {.limit = random_below(text.size)};
    CHECK(write_text(syntax, tree, width, states, &cramped) == STATUS_OVER_BUDGET);
    for (int i = 0; i < 20; i++)
        read_damaged(syntax, &text, states);
    text_free(&cramped);
    text_free(&text);
    tree_free(reading.tree);
    tree_free(tree);
}

int main(int argc, char **argv) {
    for (long rounds = argc > 1 ? atol(argv[1]) : 25; rounds > 0; rounds--) {
        round_trip(SYNTAX_PLAINTEXT, 2);
        round_trip(SYNTAX_LIFE_106, 2);
        round_trip(SYNTAX_RLE, random_below(2) ? 2 : 2 + random_below(255));
        round_trip(SYNTAX_MACROCELL, random_below(2) ? 2 : 2 + random_below(255));
    }
    return 0;
}
