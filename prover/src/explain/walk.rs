//! A depth-first case split over the ways to hit every set of a family.
//!
//! Each node takes the shortest set that its path has not hit, and has a child per member: the
//! child hits that member and misses the earlier ones. With pruning of redundant paths this is the
//! MMCS algorithm of Murakami and Uno. It is slower than a diagram, but needs no structure.

use std::cmp::Reverse;

use whycert_certs::Lists;

use super::Var;

/// The positions of the bits that are set.
pub(super) fn ones(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| index * 64 + rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(bit)
        })
    })
}

/// An expanded node.
struct Frame {
    /// The members of its set are in [`Walk::members`] from here on, and `next` is the first not yet tried.
    start: usize,
    next: usize,
}

pub(super) struct Walk<'a> {
    sets: &'a Lists<Var>,
    /// The length of a bit set over `sets`.
    words: usize,
    /// For each axiom in some set, where its bit set starts in `holders`.
    row: Vec<usize>,
    holders: Vec<u64>,
    /// For each prefix of the path, the sets that it does not hit, and those that it hits once.
    unhit: Vec<u64>,
    once: Vec<u64>,
    path: Vec<Var>,
    missed: Vec<bool>,
    frames: Vec<Frame>,
    members: Vec<Var>,
    started: bool,
    /// Scratch space, zero between uses.
    weight: Vec<u64>,
    /// Scratch space.
    lengths: Vec<(u32, u32)>,
    covered: Vec<u64>,
    /// A measure of the time spent that is the same on every run.
    pub work: u64,
}

impl<'a> Walk<'a> {
    /// The most words for the bit sets of the axioms.
    const MAX_WORDS: usize = 1 << 24;

    /// A walk over `sets`, unless its tables would be too large.
    pub fn new(sets: &'a Lists<Var>) -> Option<Walk<'a>> {
        let vars = sets.items().iter().max().map_or(0, |&var| var as usize + 1);
        let words = sets.len().div_ceil(64);
        let (mut row, mut holders) = (vec![usize::MAX; vars], Vec::new());
        let mut unhit = vec![0; words];
        for (id, set) in sets.iter().enumerate() {
            unhit[id / 64] |= 1 << (id % 64);
            for &var in set {
                let row = &mut row[var as usize];
                if *row == usize::MAX {
                    *row = holders.len();
                    holders.resize(*row + words, 0u64);
                }
                holders[*row + id / 64] |= 1 << (id % 64);
            }
            if holders.len() > Self::MAX_WORDS {
                return None;
            }
        }
        Some(Walk {
            sets,
            words,
            row,
            work: (vars + holders.len() + sets.items().len()) as u64,
            holders,
            unhit,
            once: vec![0; words],
            path: Vec::new(),
            missed: vec![false; vars],
            frames: Vec::new(),
            members: Vec::new(),
            started: false,
            weight: vec![0; vars],
            lengths: Vec::new(),
            covered: Vec::new(),
        })
    }

    /// The axioms that the path hits.
    pub fn path(&self) -> &[Var] {
        &self.path
    }

    /// Whether the path hits every set.
    pub fn hits_all(&self) -> bool {
        self.level(&self.unhit).iter().all(|&word| word == 0)
    }

    /// Whether each axiom of the path is the only one to hit some set.
    pub fn is_irredundant(&self) -> bool {
        self.path.iter().rev().all(|&var| self.is_needed(var))
    }

    /// Hitting every set takes at least this many more axioms: one for each of some disjoint sets.
    pub fn lower_bound(&mut self) -> usize {
        let mut left = std::mem::take(&mut self.covered);
        left.clear();
        left.extend(self.level(&self.unhit));
        let mut count = 0;
        for word in 0..self.words {
            while left[word] != 0 {
                let set = self.sets.of(word as u32 * 64 + left[word].trailing_zeros());
                left[word] &= left[word] - 1;
                for &var in set.iter().filter(|&&var| !self.missed[var as usize]) {
                    left.iter_mut().zip(self.holders(var)).for_each(|(bits, hit)| *bits &= !hit);
                }
                self.work += (set.len() * self.words) as u64;
                count += 1;
            }
        }
        self.covered = left;
        count
    }

    /// Makes the next moves go to the children of this node, which must not hit every set.
    pub fn expand(&mut self) {
        let (sets, missed) = (self.sets, &self.missed);
        let free = |id: u32| sets.of(id).iter().filter(|&&var| !missed[var as usize]);
        self.lengths.clear();
        let mut shortest = (u32::MAX, 0);
        for id in ones(&self.unhit[self.path.len() * self.words..][..self.words]) {
            let id = id as u32;
            let entry = (free(id).count() as u32, id);
            self.work += sets.of(id).len() as u64;
            self.lengths.push(entry);
            shortest = shortest.min(entry);
            if entry.0 <= 1 {
                break;
            }
        }
        let (length, set) = shortest;
        let start = self.members.len();
        self.members.extend(free(set));
        if length > 1 && self.lengths.len() > 1 {
            // Axioms in many short sets go first: they settle most, and make others redundant.
            for &(other, id) in &self.lengths {
                let share = (1 << 20) / u64::from(other).pow(2) + 1;
                sets.of(id).iter().for_each(|&var| self.weight[var as usize] += share);
            }
            self.members[start..].sort_unstable_by_key(|&v| (Reverse(self.weight[v as usize]), v));
            for &(_, id) in &self.lengths {
                sets.of(id).iter().for_each(|&var| self.weight[var as usize] = 0);
            }
        }
        self.frames.push(Frame { start, next: start });
    }

    /// Moves to the next node in preorder, if there is one.
    pub fn advance(&mut self) -> Option<()> {
        if !std::mem::replace(&mut self.started, true) {
            return Some(());
        }
        while let Some(done) = self.frames.pop_if(|frame| frame.next == self.members.len()) {
            self.members.drain(done.start..).for_each(|var| self.missed[var as usize] = false);
        }
        let depth = self.frames.len().checked_sub(1)?;
        let frame = &mut self.frames[depth];
        let var = self.members[frame.next];
        self.path.truncate(depth);
        frame.next += 1;
        // Marked now for the later children. Below this one, no unhit set holds it.
        self.missed[var as usize] = true;
        self.path.push(var);

        let (words, end) = (self.words, (depth + 1) * self.words);
        if self.unhit.len() < end + words {
            self.unhit.resize(end + words, 0);
            self.once.resize(end + words, 0);
        }
        let holders = &self.holders[self.row[var as usize]..][..words];
        let (unhit, now_unhit) = self.unhit[end - words..end + words].split_at_mut(words);
        let (once, now_once) = self.once[end - words..end + words].split_at_mut(words);
        for word in 0..words {
            now_unhit[word] = unhit[word] & !holders[word];
            now_once[word] = once[word] & !holders[word] | unhit[word] & holders[word];
        }
        self.work += (8 + words + depth) as u64;
        Some(())
    }

    fn is_needed(&self, var: Var) -> bool {
        self.holders(var).iter().zip(self.level(&self.once)).any(|(held, once)| held & once != 0)
    }

    fn holders(&self, var: Var) -> &[u64] {
        &self.holders[self.row[var as usize]..][..self.words]
    }

    fn level<'b>(&self, levels: &'b [u64]) -> &'b [u64] {
        &levels[self.path.len() * self.words..][..self.words]
    }
}
