/* Judging from a sample of the nodes stepped lately whether parting streams would pay. */
#include "hashlife/flow.h"
#include "hashlife/hashlife.h"

enum { SAMPLES = 128, MOST_SQUARES = 48, MOST_SKIPPED = 64 };

/* The squares of one node, sorted by heading. */
typedef struct {
    const HashLife *life;
    Flow flows[2 * AXES];
    int squares;         /* of any kind, as a small tree can hold too many to walk */
    int flowing, others; /* a square that fits several headings is neither */
    int axes;            /* of those that hold both headings */
} Survey;

static bool mostly_flows(const Survey *survey) { return survey->others <= 1 + survey->flowing / 4; }

static void survey_node(Survey *survey, Node node, int level, int64_t x, int64_t y) {
    const Tree *tree = survey->life->tree;
    if (!node || survey->squares >= MOST_SQUARES || !mostly_flows(survey))
        return;
    if (level > SQUARE_LEVEL) {
        for (int64_t q = 0; q < 4; q++)
            survey_node(survey, tree_quad(tree, node).child[q], level - 1,
                        x + (q % 2 << (level - 1)), y + (q / 2 << (level - 1)));
        return;
    }
    survey->squares++;
    const LeafRow *leaves[4];
    find_leaves(tree, node, leaves);
    Flow flow = square_flow(survey->life->stepper, leaves);
    int headings = flow_headings(&flow);
    int axes = headings ? 0 : two_way_axes(survey->life->stepper, leaves);
    survey->axes |= axes;
    survey->flowing += !!axes, survey->others += !headings && !axes;
    if (ones_in(headings) == 1) {
        survey->flowing++;
        flow_add(&survey->flows[__builtin_ctz(headings)], &flow, x, y);
    }
}

static int level_of(const Tree *tree, Node node) {
    int level = LEAF_LEVEL;
    for (; !(node & LEAF_MARK) && level <= MAX_FLOW_LEVEL; level++)
        node = youngest_child(tree_quad(tree, node));
    return level;
}

/* A bit for each axis along which streams pass, if the node holds little else. */
static int passing_axes(const HashLife *life, Node node) {
    int level = level_of(life->tree, node);
    if (level > MAX_FLOW_LEVEL)
        return 0;
    Survey survey = {.life = life};
    survey_node(&survey, node, level, 0, 0);
    for (int axis = 0; axis < AXES; axis++) {
        const Flow *front = &survey.flows[2 * axis], *back = front + 1;
        survey.axes |= (front->barred && back->barred && flows_pass(front, back)) << axis;
    }
    return 4 * survey.others < survey.flowing ? survey.axes & ~life->parted_axes : 0;
}

StreamShare hashlife_stream_share(const HashLife *life) {
    int stepped = 0, passing = 0, along[AXES] = {0}, busy_axes = 0;
    uint64_t count = life->tree->branches.count;
    for (int sample = 0; can_part_streams(life->stepper) && sample < SAMPLES; sample++) {
        Node node = count - 1 - count / 2 * sample / SAMPLES;
        for (int left = MOST_SKIPPED; node && left && !tree_branch(life->tree, node)->result;
             left--)
            node--;
        if (!node || !tree_branch(life->tree, node)->result)
            continue;
        int axes = passing_axes(life, node);
        stepped++, passing += !!axes;
        for (int axis = 0; axis < AXES; axis++)
            along[axis] += axes >> axis & 1;
    }
    for (int axis = 0; axis < AXES; axis++)
        busy_axes |= (along[axis] > SAMPLES / 16) << axis;
    return (StreamShare){passing / (double)MAX(stepped, SAMPLES / 2), busy_axes};
}
