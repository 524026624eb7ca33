/* The tiled engine as a dense one, for rules that are stepped only in squares. */
#ifndef PYLIFE_ENGINES_TILES_H
#define PYLIFE_ENGINES_TILES_H
#include "dense/flat.h"

/* Makes an engine that has every tile of a finite grid, so that dead cells may come alive. */
Status tiles_new_covering(const Stepper *stepper, const Grid *grid, uint64_t budget, Flat **made);
/* What that would take of the budget. */
double tiles_covering_bytes(const Stepper *stepper, const Grid *grid);

#endif
