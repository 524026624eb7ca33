/* Growing text. Writers reserve room, fill it through a pointer, then commit that pointer. */
#pragma once
#include "base/bits.h"

enum { LONGEST_NUMBER = 20 };

bool text_grow(Text *text, uint64_t room);

/* Where `room` more bytes may go; NULL, with the status set, if they may not. */
static inline char *text_reserve(Text *text, uint64_t room) {
    return room < text->capacity - text->size || text_grow(text, room) ? text->bytes + text->size
                                                                       : NULL;
}

static inline void text_commit(Text *text, const char *end) { text->size = end - text->bytes; }

/* The status of the finished text. */
static inline Status text_finish(const Text *text) {
    return !text->status && text->size > text->limit ? STATUS_OVER_BUDGET : text->status;
}

static inline char *put_number(char *at, int64_t number) {
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    *at = '-';
    at += number < 0;
    char *end = at + 1;
    for (uint64_t power = 10; power <= rest; power *= 10)
        end++;
    for (char *digit = end; digit > at; rest /= 10)
        *--digit = '0' + rest % 10;
    return end;
}
