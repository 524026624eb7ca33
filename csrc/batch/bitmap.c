/* Bitmaps: making and measuring them, and moving blocks and arrays in and out. */
#include "batch/bitmap.h"
#include "batch/state_bytes.h"
#include "tree/canvas.h"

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

static void scan(const Bitmap *bitmap, BlockVisitor visit, void *context) {
    for (int64_t y = 0; y < bitmap->height; y += BLOCK_SIDE)
        for (int64_t x = 0; x < bitmap->width; x += BLOCK_SIDE) {
            uint64_t rows[MAX_PLANES * BLOCK_SIDE];
            Block block = bitmap_block(bitmap, x, y, rows);
            visit(context, &block);
        }
}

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

Bitmap *bitmap_from_tree(const Tree *tree, Box box) {
    Bitmap *bitmap = bitmap_new(box.width, box.height, tree->planes);
    if (!bitmap)
        return NULL;
    bitmap_clear(bitmap);
    tree_scan_node(tree, tree->root, tree->level, 0, 0, box, bitmap_add_block,
                   &(PlacedBitmap){bitmap, -box.x, -box.y});
    return bitmap;
}

static void read_block(const void *bitmap, int64_t x, int64_t y, uint64_t *rows) {
    bitmap_block(bitmap, x, y, rows);
}

Tree *bitmap_to_tree(const Bitmap *bitmap) {
    return tree_from_blocks(bitmap->width, bitmap->height, bitmap->planes, read_block, bitmap);
}

uint64_t bitmap_population(const Bitmap *bitmap) {
    return count_occupied(bitmap->words, NULL, bitmap->plane_stride, bitmap->plane_stride,
                          bitmap->planes);
}

static void count_block(void *count, const Block *block) { *(uint64_t *)count += !is_empty(block); }

uint64_t bitmap_block_count(const Bitmap *bitmap) {
    uint64_t count = 0;
    scan(bitmap, count_block, &count);
    return count;
}

Box bitmap_bounds(const Bitmap *bitmap) {
    Edges edges = NO_EDGES;
    scan(bitmap, edges_add_block, &edges);
    return edges_box(edges);
}

/* Arrays of states. */

ALWAYS_INLINE void pack_word(const Bitmap *bitmap, int planes, const uint8_t *states,
                             uint64_t *word, Bytes *seen) {
    Bytes cells[4], bits[4];
    EVERY(i, 4) cells[i] = load_bytes(states + 16 * i);
    *seen |= (cells[0] | cells[1]) | (cells[2] | cells[3]);
    for (int plane = 0; plane < planes; plane++) {
        EVERY(i, 4) bits[i] = plane_of_states(cells[i], plane, planes);
        word[plane * bitmap->plane_stride] = word_of_bytes(bits);
    }
}

/* With one plane it gives up, and returns false, at a row that has a state above 1. */
ALWAYS_INLINE bool pack(const Bitmap bitmap, int planes, const uint8_t *states, Bytes *seen) {
    const uint8_t *end = states + bitmap.width * bitmap.height;
    int64_t whole = bitmap.width / 64, rest = bitmap.width % 64;
    for (uint64_t *row = bitmap.words; states < end; states += rest, row += bitmap.pitch) {
        uint64_t *word = row;
        for (int64_t at = 0; at < whole; at++, states += 64)
            pack_word(&bitmap, planes, states, word++, seen);
        if (rest) { /* it reads on into the next row, except at the array's end */
            uint8_t last[64];
            bool short_of_room = end - states < 64;
            if (short_of_room)
                memcpy(memset(last, 0, sizeof last), states, rest);
            pack_word(&bitmap, planes, short_of_room ? last : states, word, seen);
            for (int plane = 0; plane < planes; plane++)
                word[plane * bitmap.plane_stride] &= low_bits(rest);
        }
        if (planes == 1 && any_byte(*seen & 0xfe))
            return false;
    }
    return true;
}

Bitmap *bitmap_from_array(const uint8_t *states, int64_t width, int64_t height,
                          int *highest_state) {
    Bytes seen = {0};
    Bitmap *bitmap = bitmap_new(width, height, 1);
    if (!bitmap || pack(*bitmap, 1, states, &seen)) {
        *highest_state = any_byte(seen);
        return bitmap;
    }
    bitmap_free(bitmap);
    uint8_t highest = 0;
    for (int64_t at = 0; at < width * height; at++)
        highest = MAX(highest, states[at]);
    *highest_state = highest;
    if ((bitmap = bitmap_new(width, height, planes_for(highest + 1))))
        pack(*bitmap, bitmap->planes, states, &seen);
    return bitmap;
}

ALWAYS_INLINE void unpack_word(const Bitmap *bitmap, int planes, const uint64_t *word,
                               uint8_t *states) {
    if (planes == 1) {
        uint64_t cells = *word;
        EVERY(i, 8) memcpy(states + 8 * i, &SPREAD[cells >> 8 * i & 255], 8);
        return;
    }
    for (int at = 0; at < 64; at += 16) {
        Bytes bits[MAX_PLANES];
        for (int plane = 0; plane < MAX(planes, 1); plane++) {
            uint64_t cells = word[plane * bitmap->plane_stride] >> at;
            bits[plane] = (Bytes)(Words){SPREAD[cells & 255], SPREAD[cells >> 8 & 255]};
        }
        store_bytes(states + at, states_of_planes(bits, planes));
    }
}

ALWAYS_INLINE void unpack(const Bitmap bitmap, int planes, uint8_t *states) {
    const uint8_t *end = states + bitmap.width * bitmap.height;
    int64_t whole = bitmap.width / 64, rest = bitmap.width % 64;
    for (const uint64_t *row = bitmap.words; states < end; states += rest, row += bitmap.pitch) {
        const uint64_t *word = row;
        for (int64_t at = 0; at < whole; at++, states += 64)
            unpack_word(&bitmap, planes, word++, states);
        if (rest) { /* it writes on into the next row, except at the array's end */
            uint8_t last[64];
            bool short_of_room = end - states < 64;
            unpack_word(&bitmap, planes, word, short_of_room ? last : states);
            if (short_of_room)
                memcpy(states, last, rest);
        }
    }
}

void bitmap_to_array(const Bitmap *bitmap, uint8_t *states) {
    if (bitmap->planes == 1)
        unpack(*bitmap, 1, states);
    else
        unpack(*bitmap, bitmap->planes, states);
}
