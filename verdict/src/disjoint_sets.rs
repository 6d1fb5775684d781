//! Union-find.

/// Disjoint sets of the numbers below a bound: each points towards the one that stands for its set.
pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    /// Each number below `count` in a set of its own.
    pub fn new(count: usize) -> DisjointSets {
        DisjointSets((0..count).collect())
    }

    /// Makes one set of theirs. Returns whether they were in different sets.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a] = b;
        a != b
    }

    /// The number that stands for this one's set.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}
