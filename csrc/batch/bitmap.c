/* Making bitmaps, moving blocks in and out of them, and measuring them. */
#include "batch/bitmap.h"
#include "tree/canvas.h"
#include "base/system.h"
#include <stdlib.h>

Bitmap *bitmap_new(int64_t width, int64_t height, int planes) {
    size_t pitch = ceil_div(width, 64);
    size_t bytes = sizeof(Bitmap) + planes * pitch * height * sizeof(uint64_t);
    Bitmap *bitmap = malloc(bytes);
    if (!bitmap)
        return NULL;
    prefer_huge_pages(bitmap, bytes);
    *bitmap = (Bitmap){width, height, planes, pitch, pitch * height, (uint64_t *)(bitmap + 1)};
    return bitmap;
}

void bitmap_free(Bitmap *bitmap) { free(bitmap); }

void bitmap_clear(Bitmap *bitmap) {
    memset(bitmap->words, 0, bitmap->planes * bitmap->plane_stride * sizeof *bitmap->words);
}

/* Adds a block's bits to one column of words, moving them right by less than a word either way. */
static void add_to_column(const Bitmap *bitmap, const Block *block, int64_t top, int64_t column,
                          int right_by) {
    if (column < 0 || column >= (int64_t)bitmap->pitch)
        return;
    int64_t first = MAX(-top, 0), end = MIN(bitmap->height - top, block->height);
    int64_t pitch = bitmap->pitch, up = MAX(right_by, 0), down = MAX(-right_by, 0);
    uint64_t inside = low_bits(bitmap->width - 64 * column);
    for (int plane = 0; plane < MIN(block->planes, bitmap->planes); plane++) {
        const uint64_t *from = block->rows + plane * block->plane_stride;
        uint64_t *to = bitmap->words + plane * bitmap->plane_stride + column;
        for (int64_t y = first; y < end; y++)
            to[(top + y) * pitch] |= from[y] << up >> down & inside;
    }
}

void bitmap_add_block(void *placed_bitmap, const Block *block) {
    const PlacedBitmap *placed = placed_bitmap;
    int64_t left = block->x + placed->x, top = block->y + placed->y;
    add_to_column(placed->bitmap, block, top, left >> 6, left & 63);
    if (left & 63)
        add_to_column(placed->bitmap, block, top, (left >> 6) + 1, (left & 63) - 64);
}

Block bitmap_block(const Bitmap *bitmap, int64_t x, int64_t y, uint64_t *rows) {
    int height = MIN(BLOCK_SIDE, bitmap->height - y);
    size_t pitch = bitmap->pitch;
    for (int plane = 0; plane < bitmap->planes; plane++) {
        const uint64_t *from = bitmap->words + plane * bitmap->plane_stride + y * pitch + x / 64;
        uint64_t *to = rows + plane * BLOCK_SIDE;
        for (int row = 0; row < height; row++)
            to[row] = from[row * pitch];
        for (int row = height; row < BLOCK_SIDE; row++)
            to[row] = 0;
    }
    return (Block){x, y, height, bitmap->planes, rows, BLOCK_SIDE};
}

static void scan(const Bitmap *bitmap, Box region, BlockVisitor visit, void *context) {
    int64_t right = MIN(region.x + region.width, bitmap->width);
    int64_t bottom = MIN(region.y + region.height, bitmap->height);
    for (int64_t y = MAX(region.y, 0); y < bottom; y += BLOCK_SIDE)
        for (int64_t x = MAX(region.x, 0) & -BLOCK_SIDE; x < right; x += BLOCK_SIDE) {
            uint64_t rows[MAX_PLANES * BLOCK_SIDE];
            Block block = bitmap_block(bitmap, x, y, rows);
            visit(context, &block);
        }
}

static Box whole(const Bitmap *bitmap) { return (Box){0, 0, bitmap->width, bitmap->height}; }

static bool is_empty(const Block *block) {
    return all_zeros(block->rows, block->planes * BLOCK_SIDE * sizeof *block->rows);
}

Status bitmap_strips(const Bitmap *bitmap, StripVisitor visit, void *context) {
    size_t words = bitmap->planes * BLOCK_SIDE;
    Block *blocks = malloc((bitmap->pitch + 1) * (sizeof *blocks + words * sizeof(uint64_t)));
    if (!blocks)
        return STATUS_NO_MEMORY;
    uint64_t *rows = (uint64_t *)(blocks + bitmap->pitch);
    Status status = STATUS_OK;
    for (int64_t y = 0; !status && y < bitmap->height; y += BLOCK_SIDE) {
        size_t count = 0;
        for (int64_t x = 0; x < bitmap->width; x += BLOCK_SIDE) {
            blocks[count] = bitmap_block(bitmap, x, y, rows + count * words);
            count += !is_empty(&blocks[count]);
        }
        status = count ? visit(context, blocks, count) : STATUS_OK;
    }
    free(blocks);
    return status;
}

void bitmap_copy_tree(Bitmap *bitmap, const Tree *source, int64_t x, int64_t y) {
    bitmap_clear(bitmap);
    tree_scan_node(source, source->root, source->level, x, y, whole(bitmap), bitmap_add_block,
                   &(PlacedBitmap){bitmap, 0, 0});
}

void bitmap_copy_bitmap(Bitmap *bitmap, const Bitmap *source, int64_t x, int64_t y) {
    bitmap_clear(bitmap);
    scan(source, (Box){-x, -y, bitmap->width, bitmap->height}, bitmap_add_block,
         &(PlacedBitmap){bitmap, x, y});
}

static void read_block(const void *bitmap, int64_t x, int64_t y, uint64_t *rows) {
    bitmap_block(bitmap, x, y, rows);
}

Tree *bitmap_to_tree(const Bitmap *bitmap) {
    return tree_from_blocks(bitmap->width, bitmap->height, bitmap->planes, read_block, bitmap);
}

int bitmap_planes(const Bitmap *bitmap) { return bitmap->planes; }

uint64_t bitmap_population(const Bitmap *bitmap) {
    return count_occupied(bitmap->words, NULL, bitmap->plane_stride, bitmap->plane_stride,
                          bitmap->planes);
}

static void count_block(void *count, const Block *block) { *(uint64_t *)count += !is_empty(block); }

uint64_t bitmap_block_count(const Bitmap *bitmap) {
    uint64_t count = 0;
    scan(bitmap, whole(bitmap), count_block, &count);
    return count;
}

Box bitmap_bounds(const Bitmap *bitmap) {
    Outline outline = NO_OUTLINE;
    scan(bitmap, whole(bitmap), outline_add_block, &outline);
    return outline_box(outline);
}
