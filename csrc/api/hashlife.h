/* HashLife, for range-1 rules on the plane. */

typedef struct HashLife HashLife;

Status hashlife_new(const Stepper *stepper, const Tree *tree, uint64_t budget, HashLife **made);
void hashlife_free(HashLife *life);
/* The present cells, valid until the next call that changes them. Every call that changes its
 * level keeps its centre in place. */
const Tree *hashlife_tree(const HashLife *life);
/* Takes the whole step or none of it. After STATUS_PAUSED the same call resumes the work. */
Status hashlife_step(HashLife *life, Big generations, int threads, double seconds);
/* How many steps have been taken. */
uint64_t hashlife_steps(const HashLife *life);
typedef struct {
    uint64_t tasks;  /* nodes that have been stepped whole */
    uint64_t passes; /* the length of streams stepped apart, in units of the smallest such node */
    int bulk_level;  /* at and below which most of the first tree's nodes lay */
    bool alternates; /* two steppers do, so a long step from an odd generation forgets results */
} HashLifeFacts;
const HashLifeFacts *hashlife_facts(const HashLife *life);
uint64_t hashlife_bytes(const HashLife *life);
/* Pools keep their size after a collection, so this is what it takes of its budget. */
uint64_t hashlife_peak_bytes(const HashLife *life);
/* From now on, steps streams that pass each other apart, if the rule has two states. Where
 * recent work shows which way they run, only those are parted, and a later call may add others. */
Status hashlife_part_streams(HashLife *life);
typedef struct {
    double share; /* of recent work, from 0 to 1, that went on passing streams not yet parted */
    int axes;     /* a bit for each along which much of that was */
} StreamShare;
StreamShare hashlife_stream_share(const HashLife *life);
Status hashlife_grow(HashLife *life);
Status hashlife_set_state(HashLife *life, Big x, Big y, int state);
