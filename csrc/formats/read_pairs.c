/* Life 1.06: a line of "x y" for each live cell. */
#include "formats/reader.h"

Status read_pairs(Reader *reader) {
    Canvas canvas;
    canvas_init(&canvas, 1);
    uint32_t block_limit = reader_block_limit(reader);
    int64_t x, y;
    while (!canvas.blocks.failed && reader_find_data_line(reader) &&
           reader_take_pair(reader, &x, &y)) {
        canvas_set_state(&canvas, x, y, 1);
        if (canvas.blocks.count > block_limit) {
            reader_fail(reader, FAULT_TOO_LARGE, reader->at, 0);
            break;
        }
    }
    return reader_finish(reader, &canvas);
}
