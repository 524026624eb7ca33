/* The whole border between the C core and Python. cffi reads the parts in this order.
 *
 * Nothing here aborts, prints or keeps global state. Trees never change once made, so threads may
 * share them; an engine takes one caller at a time. x grows rightward and y downward. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/base.h"
#include "api/tree.h"
#include "api/formats.h"
#include "api/raster.h"
#include "api/bitmap.h"
#include "api/rules.h"
#include "api/square.h"
#include "api/flat.h"
#include "api/batch.h"
#include "api/settle.h"
#include "api/hashlife.h"
#include "api/search.h"
