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
Status hashlife_grow(HashLife *life);
Status hashlife_set_state(HashLife *life, Big x, Big y, int state);
