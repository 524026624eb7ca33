/* Judging from a sample of the nodes stepped lately whether parting streams would pay. */
#include "hashlife/flow.h"
#include "hashlife/hashlife.h"

enum { SAMPLES = 128, MOST_SQUARES = 48, MOST_SKIPPED = 64 };

/* The squares of one node, sorted by heading. */
typedef struct {
    const HashLife *life;
    Flow flows[2 * AXES];
    int flowing, others;
    bool mixed; /* one holds both headings */
} Survey;

static bool mostly_flows(const Survey *survey) { return survey->others <= 1 + survey->flowing / 4; }

static void survey_node(Survey *survey, Node node, int level, int64_t x, int64_t y) {
    const Tree *tree = survey->life->tree;
    if (!node || survey->flowing >= MOST_SQUARES || !mostly_flows(survey))
        return;
    if (level > SQUARE_LEVEL) {
        for (int64_t q = 0; q < 4; q++)
            survey_node(survey, tree_quad(tree, node).child[q], level - 1,
                        x + (q % 2 << (level - 1)), y + (q / 2 << (level - 1)));
        return;
    }
    const LeafRow *leaves[4];
    find_leaves(tree, node, leaves);
    Flow flow = square_flow(survey->life->stepper, leaves);
    int headings = flow_headings(&flow);
    if (!headings && square_seems_two_way(survey->life->stepper, leaves))
        survey->flowing++, survey->mixed = true;
    else
        survey->others += !headings;
    if (__builtin_popcount(headings) == 1) {
        survey->flowing++;
        flow_add(&survey->flows[__builtin_ctz(headings)], &flow, x, y);
    }
}

static int level_of(const Tree *tree, Node node) {
    int level = LEAF_LEVEL;
    for (; !(node & LEAF_MARK) && level <= MAX_FLOW_LEVEL; level++)
        node = any_child(tree_quad(tree, node));
    return level;
}

static bool holds_passing_streams(const HashLife *life, Node node) {
    int level = level_of(life->tree, node);
    if (level > MAX_FLOW_LEVEL)
        return false;
    Survey survey = {.life = life};
    survey_node(&survey, node, level, 0, 0);
    bool pass = survey.mixed;
    for (const Flow *front = survey.flows; front < survey.flows + 2 * AXES; front += 2)
        pass |= front[0].barred && front[1].barred && flows_pass(&front[0], &front[1]);
    return pass && 4 * survey.others < survey.flowing;
}

double hashlife_stream_share(const HashLife *life) {
    uint32_t count = life->tree->branches.count, passing = 0, stepped = 0;
    if (!can_part_streams(life->stepper) || life->layer_marks)
        return 0;
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        Node node = count - 1 - count / 2 * sample / SAMPLES;
        for (int left = MOST_SKIPPED; node && left; node--, left--)
            if (tree_branch(life->tree, node)->result) {
                stepped++, passing += holds_passing_streams(life, node);
                break;
            }
    }
    return passing / (double)MAX(stepped, SAMPLES / 2);
}
