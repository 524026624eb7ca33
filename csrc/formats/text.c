#include "formats/text.h"

/* Writers reserve for their longest item, so they may ask for a little more than the limit. */
enum { SLACK = 4096 };

bool text_grow(Text *text, uint64_t room) {
    uint64_t needed = text->size + room + 1, most = text->limit + SLACK;
    if (!text->status && needed > most)
        text->status = STATUS_OVER_BUDGET;
    if (text->status)
        return false;
    size_t capacity = MIN(2 * needed, most);
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
        text->status = STATUS_NO_MEMORY;
        return false;
    }
    text->bytes = bytes, text->capacity = capacity;
    return true;
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}
