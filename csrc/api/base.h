/* Statuses, numbers and grids. */

typedef enum {
    STATUS_OK,
    STATUS_PAUSED,      /* out of time: call again to go on */
    STATUS_NO_MEMORY,   /* an allocation failed */
    STATUS_OVER_BUDGET, /* the job does not fit in the memory that it was given */
    STATUS_TOO_FAR      /* cells lie further apart than can be held */
} Status;

enum {
    BLOCK_LEVEL = 6, /* no tree is smaller than 2^6 cells a side */
    MAX_LEVEL = 4096 /* nor larger than 2^4096 */
};

/* An integer of any size: little-endian two's complement, at least one byte. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} Big;

typedef struct {
    int64_t x, y, width, height;
} Box;

typedef struct {
    int64_t width, height;    /* 0 is endless */
    bool wraps;               /* otherwise the outside is dead */
    bool sphere;              /* top joins left, and bottom joins right */
    bool mirror_x, mirror_y;  /* x is mirrored across top and bottom, y across the sides */
    int64_t shift_x, shift_y; /* added on the same crossings */
} Grid;

/* Moves (x, y) to the cell that it stands for; false beyond a dead edge. */
bool grid_locate(const Grid *grid, int64_t *x, int64_t *y);
