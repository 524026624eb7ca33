/* Ash: what is left when a pattern on a flat engine settles. */

enum { STEADY_STRIDE = 16, STEADY_PERIODS = 64 };

/* Populations every STEADY_STRIDE generations. Zero it to start afresh. */
typedef struct {
    uint32_t recent[STEADY_PERIODS];  /* the latest first */
    uint32_t matches[STEADY_PERIODS]; /* how many in a row equal the one index + 1 before */
    int period;                       /* in generations, once they seem to repeat; else 0 */
} Steadiness;

/* Steps until the population seems periodic or passes `most_cells`, or until generation `end`. */
Status ash_await_steady(Flat *flat, Steadiness *steadiness, uint64_t end, uint64_t most_cells,
                        double seconds);

/* Cells grouped so that, now and one generation ago, no group affects another. */
typedef struct {
    size_t count;
    int64_t *corners; /* x and y of each group's box */
    size_t *ends;     /* where each group ends in `cells`, in bytes */
    int32_t *cells;   /* x, y and state, from the group's corner, in reading order */
} Clusters;

/* Steps one generation, then groups the cells. `crowd` is the fewest neighbours that give birth. */
Status ash_cluster(Flat *flat, int crowd, Clusters *clusters);
void ash_free_clusters(Clusters *clusters);
