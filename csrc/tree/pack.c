/* Trees as bytes, for pickling: a header, the leaves, then the branches. Stored pickles must keep
 * opening, so any change to this layout needs a new version. */
#include "tree/tree.h"

enum { PACK_VERSION = 1 };

typedef struct {
    uint32_t version, planes, level, root, leaves, branches;
} Header;

static size_t packed_size(Header header) {
    return sizeof header + (size_t)header.leaves * header.planes * LEAF_BYTES +
           (size_t)header.branches * sizeof(Quad);
}

size_t tree_pack(const Tree *tree, uint8_t *bytes) {
    Header header = {PACK_VERSION, tree->planes,           tree->level,
                     tree->root,   tree->leaves.count - 1, tree->branches.count - 1};
    if (bytes) {
        size_t leaf_bytes = (size_t)header.leaves * tree->leaves.record_size;
        memcpy(bytes, &header, sizeof header);
        memcpy(bytes += sizeof header, pool_at(&tree->leaves, 1), leaf_bytes);
        for (Node node = 1; node <= header.branches; node++)
            memcpy(bytes + leaf_bytes + (node - 1) * sizeof(Quad), tree_branch(tree, node),
                   sizeof(Quad));
    }
    return packed_size(header);
}

/* The level of a branch, or 0 unless its children are earlier nodes of one level. */
static int checked_level(const Tree *tree, const uint16_t *levels, Quad quad) {
    int level = 0;
    for (int q = 0; q < 4; q++) {
        Node child = quad.child[q], number = child & ~LEAF_MARK;
        if (!child)
            continue;
        if (!number || number >= (child & LEAF_MARK ? tree->leaves.count : tree->branches.count))
            return 0;
        int above = 1 + (child & LEAF_MARK ? LEAF_LEVEL : levels[child]);
        if ((level && above != level) || above > MAX_LEVEL)
            return 0;
        level = above;
    }
    return level;
}

static bool add_nodes(Tree *tree, Header header, const uint8_t *bytes, uint16_t *levels) {
    for (Node leaf = 1; leaf <= header.leaves; leaf++, bytes += tree->leaves.record_size) {
        LeafRow rows[MAX_PLANES * LEAF_SIDE];
        memcpy(rows, bytes, tree->leaves.record_size);
        if (tree_add_leaf(tree, rows) != (leaf | LEAF_MARK))
            return false;
    }
    for (Node node = 1; node <= header.branches; node++, bytes += sizeof(Quad)) {
        Quad quad;
        memcpy(&quad, bytes, sizeof quad);
        levels[node] = checked_level(tree, levels, quad);
        if (!levels[node] || tree_add_branch(tree, quad) != node)
            return false;
    }
    return !header.root || (header.root <= header.branches && levels[header.root] == header.level);
}

Status tree_unpack(const uint8_t *bytes, size_t size, Tree **made) {
    Header header = {0};
    memcpy(&header, bytes, MIN(size, sizeof header));
    *made = NULL;
    if (header.version != PACK_VERSION || header.planes < 1 || header.planes > MAX_PLANES ||
        header.level < BLOCK_LEVEL || header.level > MAX_LEVEL || size != packed_size(header))
        return STATUS_OK;
    uint16_t *levels = malloc((header.branches + (size_t)1) * sizeof *levels);
    Tree *tree = levels ? tree_new(header.planes) : NULL;
    bool whole = tree && add_nodes(tree, header, bytes + sizeof header, levels);
    Status status = !tree || tree_failed(tree) ? STATUS_NO_MEMORY : STATUS_OK;
    free(levels);
    if (whole)
        *made = tree_finish(tree, header.root, header.level);
    else
        tree_free(tree);
    return status;
}
