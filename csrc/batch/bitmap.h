/* A bitmap holds each plane as plain rows of words. The bits beyond its width are 0. */
#pragma once
#include "tree/tree.h"

struct Bitmap {
    int64_t width, height;
    int planes;
    size_t pitch, plane_stride; /* in words */
    uint64_t *words;
};

typedef struct {
    Bitmap *bitmap;
    int64_t x, y; /* are added to the places of blocks */
} PlacedBitmap;

/* Its cells are not cleared. */
Bitmap *bitmap_new(int64_t width, int64_t height, int planes);
void bitmap_clear(Bitmap *bitmap);
/* A BlockVisitor. It adds the bits that fall within the bitmap. */
void bitmap_add_block(void *placed_bitmap, const Block *block);
/* The block whose top-left cell is (x, y), x being a multiple of 64. `rows` receives its planes. */
Block bitmap_block(const Bitmap *bitmap, int64_t x, int64_t y, uint64_t *rows);
/* As tree_strips. */
Status bitmap_strips(const Bitmap *bitmap, StripVisitor visit, void *context);
