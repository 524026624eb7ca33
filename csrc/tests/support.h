/* What the C tests share: checks, seeded numbers, rules and comparisons. */
#pragma once
#include "kernel/stepper.h"
#include "tree/soup.h"
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#define PLENTY ((uint64_t)1 << 32) /* bytes */
#define BIG(number) ((Big){(const uint8_t *)&(int64_t){number}, sizeof(int64_t)})

static inline int64_t random_below(int64_t limit) {
    static uint64_t draws;
    return scramble(++draws * 0x9e3779b97f4a7c15u) % limit;
}

/* The table of a rule that counts `neighbors`; bit n of `birth` and `survive` is for a count of n.
 */
static inline void counting_table(uint8_t table[64], int neighbors, int birth, int survive) {
    memset(table, 0, 64);
    for (int index = 0; index < 512; index++)
        table[index / 8] |=
            ((index & 16 ? survive : birth) >> __builtin_popcount(index & neighbors) & 1)
            << index % 8;
}

static inline Stepper *life_stepper(void) {
    uint8_t table[64];
    counting_table(table, 0757, 1 << 3, 1 << 2 | 1 << 3);
    return stepper_from_table(0, 2, SHAPE_MOORE, table);
}

/* A rule of range 2 that keeps a soup busy. */
static inline Stepper *wide_stepper(void) {
    const int16_t disc[25] = {0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1,
                              1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0};
    const int32_t birth[] = {6, 7}, survival[] = {5, 8};
    return stepper_from_weights(2, 2, disc, NULL, (Counts){birth, 1}, (Counts){survival, 1});
}

static inline Status step_fully(Flat *flat, uint64_t generation, int threads) {
    Status status = STATUS_PAUSED;
    while (status == STATUS_PAUSED)
        status = flat_step(flat, generation - flat->generation, threads, 0.001);
    return status;
}

static inline Status hash_fully(HashLife *life, int64_t generations, int threads) {
    Status status = STATUS_PAUSED;
    while (status == STATUS_PAUSED)
        status = hashlife_step(life, BIG(generations), threads, 0.001);
    return status;
}
