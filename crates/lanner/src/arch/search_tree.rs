//! A table of 63-bit numbers, in the order of a binary search.

/// 16 or 32 entries of a falling table. Node 1 is the middle one. Entries greater than node i are in
/// the subtree of node 2i, and smaller ones in that of 2i + 1. The least is left over, as node 0.
#[repr(C, align(64))]
pub(crate) struct SearchTree {
    pub(super) nodes: [u64; 32],
    /// Their low halves, with the top bit flipped for signed comparisons, and their high halves.
    #[cfg_attr(not(backend = "avx2"), allow(dead_code))]
    pub(super) halves: [[u32; 32]; 2],
    /// The levels of the tree.
    pub(super) depth: u32,
    #[cfg(test)]
    pub entries: &'static [u64],
}

impl SearchTree {
    /// For constants: it panics unless the entries are as described.
    pub const fn new(entries: &'static [u64]) -> Self {
        assert!(matches!(entries.len(), 16 | 32) && entries[0] >> 63 == 0);
        let (mut nodes, mut node) = ([0; 32], 1);
        nodes[0] = entries[entries.len() - 1];
        while node < entries.len() {
            assert!(entries[node] < entries[node - 1]);
            let stride = entries.len() >> node.ilog2();
            nodes[node] = entries[node * stride + stride / 2 - 1 - entries.len()];
            node += 1;
        }
        let mut halves = [[0; 32]; 2];
        while node > 0 {
            node -= 1;
            (halves[0][node], halves[1][node]) =
                (nodes[node] as u32 ^ 1 << 31, (nodes[node] >> 32) as u32);
        }
        Self {
            nodes,
            halves,
            depth: entries.len().ilog2(),
            #[cfg(test)]
            entries,
        }
    }
}
