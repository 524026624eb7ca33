/* The cells of pattern files. Python reads and writes the headers. */

typedef enum {
    SYNTAX_RLE,
    SYNTAX_MCELL,
    SYNTAX_PLAINTEXT,
    SYNTAX_LIFE_105,
    SYNTAX_LIFE_106,
    SYNTAX_MACROCELL
} Syntax;

typedef enum {
    FAULT_NONE,
    FAULT_CHARACTER,
    FAULT_STATE, /* `value` is the state */
    FAULT_ZERO_COUNT,
    FAULT_HUGE_COUNT,
    FAULT_LONE_COUNT, /* a count ends the data, or a row of a picture */
    FAULT_TOO_LARGE,  /* the cells take far more room than their text warrants */
    FAULT_TOO_FAR,
    FAULT_NOT_A_PAIR,
    FAULT_NOT_A_NODE,
    FAULT_LEVEL,
    FAULT_UNDEFINED_CHILD, /* `value` is the child, here and in the next */
    FAULT_CHILD_LEVEL,
    FAULT_NO_ROOT
} Fault;

enum { MAX_TEXT_COORDINATE_BITS = 60 };

typedef struct {
    Tree *tree;        /* NULL after a fault; otherwise the caller's to free */
    int64_t origin[2]; /* the place of the tree's (0, 0) */
    int root_level;    /* of a macrocell, whose root has its top-left cell at (0, 0) */
    int64_t rows;      /* that RLE data reached */
    bool finished;     /* RLE data ended in '!' */
    Fault fault;
    size_t at; /* the offset of the fault */
    int64_t value;
} Reading;

/* `text` has LF line ends. `states` maps each of 256 written states to the state that it is read
 * as, or to -1 to refuse it; it maps 0 to 0. Bad text is a fault, not a failed status. */
Status text_read(Syntax syntax, const char *text, size_t size, const int16_t *states,
                 Reading *reading);

typedef struct {
    char *bytes; /* for text_free, whatever the status */
    size_t size, capacity;
    size_t limit; /* set by the caller, like no other field; more is STATUS_OVER_BUDGET */
    Status status;
} Text;

/* Writes the cells of a tree of level 62 at most, whose own (0, 0) is at (x, y). RLE and plaintext
 * start at (0, 0), and plaintext rows are `width` long. Only RLE can be `multistate`. */
Status text_write_runs(Syntax syntax, const Tree *tree, int64_t x, int64_t y, int64_t width,
                       bool multistate, Text *text);
Status text_write_macrocell(const Tree *tree, bool multistate, Text *text);
void text_free(Text *text);
