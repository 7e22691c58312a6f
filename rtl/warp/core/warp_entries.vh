// The shape of a ranking of blocks, for a policy with the parameters WARPS, BLOCKS and SLOTS.
//
// Its entries are the blocks where those are few. Otherwise they are the warps, each standing for
// its block: a slot then has fewer entries to compare, and its pick is one search in place of two.
localparam ENTRIES = WARPS > 2 * BLOCKS * SLOTS ? BLOCKS : WARPS;
localparam GROUPS = ENTRIES == WARPS ? SLOTS : 1;
localparam BLOCK_BITS = BLOCKS > 1 ? $clog2(BLOCKS) : 1;
