//! Upper bounds: a term with too many successors must have two that are one.

use super::{Arc, MAX_WITNESSES, Shared, Tableau};
use crate::dl::index::{Mark, Obligation};
use crate::dl::lemmas::{Atom, Cite, Lit, Term};
use crate::dl::trail::{At, Outcome};

impl Tableau {
    /// Requires merges wherever a term has too many successors, and tells whether one has.
    pub fn count(&mut self, shared: &mut Shared) -> Outcome<bool> {
        self.count_from(0, false, shared)
    }

    /// Chooses the merges for the newest bounds at once. A bound that was chosen and cannot be kept
    /// is then given up before any other choice rests on it.
    pub fn count_newest(&mut self, shared: &mut Shared) -> Outcome<bool> {
        let has_excess = self.count_from(self.counted, true, shared)?;
        self.counted = self.bounds.len();
        Ok(has_excess)
    }

    /// The same for the bounds of one term.
    pub fn count_at(&mut self, term: Term, shared: &mut Shared) -> Outcome {
        let marks = self.point(term).marks.iter();
        let bounds = marks
            .filter(|it| matches!(shared.index.info(it.1).obligation, Obligation::Fewer { .. }));
        Vec::from_iter(bounds.map(|it| it.0))
            .into_iter()
            .try_for_each(|at| self.keep_bound(at, true, shared).map(drop))
    }

    fn count_from(&mut self, mut next: usize, chooses: bool, shared: &mut Shared) -> Outcome<bool> {
        let mut has_excess = false;
        while let Some(&at) = self.bounds.get(next) {
            has_excess |= self.keep_bound(at, chooses, shared)?;
            next += 1;
        }
        Ok(has_excess)
    }

    /// Requires merges for one bound as long as they add something, and tells whether it took any.
    fn keep_bound(&mut self, at: At, chooses: bool, shared: &mut Shared) -> Outcome<bool> {
        let Atom::Has(mark, term) = self.trail.lit(at).atom else { return Ok(false) };
        let Obligation::Fewer { concept, count, role, filler } = shared.index.info(mark).obligation
        else {
            return Ok(false);
        };
        let mut has_excess = false;
        loop {
            let is_counted = |arc: &&Arc| {
                arc.role == role
                    && self.is_live(arc.to)
                    && self.trail.is_true(Lit::has(filler, arc.to))
            };
            let mut counted =
                Vec::from_iter(self.point(term).arcs.iter().filter(is_counted).map(|it| it.to));
            self.trail.effort += 1 + self.point(term).arcs.len() / 4;
            if counted.len() < count as usize || !self.is_live(term) {
                return Ok(has_excess);
            } else if count > MAX_WITNESSES {
                self.unmet.push(self.trail.len() as At - 1);
                return Ok(has_excess);
            }
            counted.sort_by_key(|&it| self.rank(it, &shared.lemmas));
            counted.truncate(count as usize);
            let premises =
                counted.iter().flat_map(|&it| [!Lit::edge(role, term, it), !Lit::has(filler, it)]);
            let cite =
                Cite::Count(concept, shared.lemmas.lists.id([&[term], &counted[..]].concat()));
            let before = self.trail.len();
            self.merge_two(&counted, premises.chain([!Lit::has(mark, term)]), cite, shared)?;
            has_excess = true;
            let open = pairs(&counted).find(|&it| self.trail.value(it).is_none());
            if let Some(merge) = open.filter(|_| chooses && self.trail.len() == before) {
                self.trail.choose(merge);
                self.propagate(shared)?;
            }
            if self.trail.len() == before {
                return Ok(true);
            }
        }
    }

    /// The same for the successors of a term in each small set of values.
    pub fn count_values(&mut self, successors: &[Term], shared: &mut Shared) -> Outcome<bool> {
        let is_scarce =
            |mark: Mark| matches!(shared.index.info(mark).obligation, Obligation::Scarce(..));
        let marks = successors
            .iter()
            .flat_map(|&term| self.point(term).marks.iter().map(move |it| (it.1, term)));
        let mut scarce = Vec::from_iter(marks.filter(|it| is_scarce(it.0)));
        scarce.sort_unstable();
        let mut has_excess = false;
        for group in scarce.chunk_by(|a, b| a.0 == b.0) {
            let mark = group[0].0;
            let Obligation::Scarce(values, size) = shared.index.info(mark).obligation else {
                continue;
            };
            let (room, excess) = group.split_at(group.len().min(size as usize));
            // Among several values a merge is a choice, which the next may depend on.
            for extra in excess.iter().take(if size == 1 { usize::MAX } else { 1 }) {
                let terms = Vec::from_iter(room.iter().chain([extra]).map(|it| it.1));
                let cite = Cite::Pigeonhole(values, shared.lemmas.lists.id(terms.clone()));
                self.merge_two(&terms, terms.iter().map(|&it| !Lit::has(mark, it)), cite, shared)?;
                has_excess = true;
            }
        }
        Ok(has_excess)
    }

    /// Requires that two of the terms are one, given the premises.
    fn merge_two(
        &mut self,
        terms: &[Term],
        premises: impl Iterator<Item = Lit>,
        cite: Cite,
        shared: &mut Shared,
    ) -> Outcome {
        let clause = Vec::from_iter(pairs(terms).chain(premises));
        self.trail.require(clause.iter().copied(), cite)?;
        self.propagate(shared)
    }
}

/// That two of the terms are one, for each two; those with the last come first.
fn pairs(terms: &[Term]) -> impl Iterator<Item = Lit> {
    (0..terms.len())
        .rev()
        .flat_map(move |end| terms[..end].iter().map(move |&it| Lit::same(it, terms[end])))
}
