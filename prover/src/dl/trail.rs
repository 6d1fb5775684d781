//! Conflict-driven clause learning, in which an atom is false unless something makes it true.

use std::ops::Range;

use rustc_hash::FxHashMap;
use whycert_certs::Lists;

use super::lemmas::{Atom, Cite, LemmaId, Lemmas, Lit, PARENT, Term};
use super::positions::Positions;

/// A position on the trail.
pub type At = u32;

/// To take back more choices than this at once, and make them again, costs more than it gains.
const LONGEST_JUMP: u32 = 32;

/// A clause over the regions of data values can have thousands of literals. One with more is long.
pub const LONG_CLAUSE: usize = 32;

/// A literal that is true for now.
pub struct Entry {
    pub lit: Lit,
    /// Set only while [`Trail::sources`] runs.
    is_seen: bool,
    level: u32,
    /// The level of the latest choice that it rests on, which may be an earlier one.
    depth: u32,
    /// None for an assumption or a choice.
    cite: Option<Cite>,
    premises: Range<u32>,
}

impl Entry {
    /// Whether it rests on no choice.
    pub fn is_firm(&self) -> bool {
        self.depth == 0
    }
}

/// The entries that make a clause false.
pub struct Conflict {
    premises: Vec<At>,
    cite: Cite,
}

pub type Outcome<T = ()> = Result<T, Conflict>;

/// How things stood before a choice.
struct Level {
    entries: usize,
    premises: usize,
    unsatisfied: usize,
    next_unsatisfied: usize,
}

#[derive(Default)]
pub struct Trail {
    pub entries: Vec<Entry>,
    positions: Positions,
    premises: Vec<At>,
    levels: Vec<Level>,
    /// The clauses that have had two literals without a value, or were learnt.
    clauses: Lists<Lit>,
    cites: Vec<Cite>,
    stored: FxHashMap<Cite, u32>,
    /// For each literal, the stored clauses that have its negation.
    watches: FxHashMap<Lit, Vec<u32>>,
    /// For each term but a node's centre, the stored clauses of the index about it.
    about: FxHashMap<Term, Vec<u32>>,
    /// The stored clauses whose premises have all become true, and the first not yet seen to.
    unsatisfied: Vec<u32>,
    next_unsatisfied: usize,
    /// A measure of the time spent.
    pub effort: usize,
}

/// A clause under the present values.
enum Standing {
    True,
    False,
    Unit(Lit),
    /// Several literals have no value. It needs a choice if none of those is a negation.
    Open {
        needs_choice: bool,
    },
}

impl Trail {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn lit(&self, at: At) -> Lit {
        self.entries[at as usize].lit
    }

    /// One that is quickest about the terms below this, in a search with so many marks.
    pub fn new(terms: Term, marks: usize) -> Trail {
        Trail { positions: Positions::new(terms, marks), ..Trail::default() }
    }

    /// An empty trail in the memory of this one.
    pub fn emptied(self) -> Trail {
        let Trail { mut entries, mut positions, mut premises, .. } = self;
        positions.clear(entries.iter().map(|it| it.lit.atom));
        entries.clear();
        premises.clear();
        Trail { entries, positions, premises, ..Trail::default() }
    }

    #[inline(always)]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        match lit.atom {
            Atom::Same(one, other) if one == other => Some(lit.holds),
            _ => self.positions.get(lit.atom).map(|it| it.1 == lit.holds),
        }
    }

    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.value(lit) == Some(true)
    }

    /// Where the literal's atom has got its value.
    pub fn position(&self, lit: Lit) -> Option<At> {
        self.positions.get(lit.atom).map(|it| it.0)
    }

    pub fn is_assumed(&self, at: At) -> bool {
        let entry = &self.entries[at as usize];
        entry.is_firm() && entry.cite.is_none()
    }

    pub fn has_chosen(&self) -> bool {
        !self.levels.is_empty()
    }

    /// Before any choice. The literal's atom has no value yet.
    pub fn assume(&mut self, lit: Lit) {
        self.push(lit, None, &[]);
    }

    pub fn choose(&mut self, lit: Lit) {
        let (entries, premises) = (self.entries.len(), self.premises.len());
        let (unsatisfied, next_unsatisfied) = (self.unsatisfied.len(), self.next_unsatisfied);
        self.levels.push(Level { entries, premises, unsatisfied, next_unsatisfied });
        self.push(lit, None, &[]);
    }

    #[inline(always)]
    fn push(&mut self, lit: Lit, cite: Option<Cite>, premises: &[At]) {
        let start = self.premises.len();
        self.premises.extend_from_slice(premises);
        self.push_after(lit, cite, start);
    }

    /// The premises are the last ones, from this position on.
    #[inline(always)]
    fn push_after(&mut self, lit: Lit, cite: Option<Cite>, start: usize) {
        let level = self.levels.len() as u32;
        let depths = self.premises[start..].iter().map(|&at| self.entries[at as usize].depth);
        let depth = if level == 0 || cite.is_none() { level } else { depths.max().unwrap_or(0) };
        let premises = start as u32..self.premises.len() as u32;
        self.positions.insert(lit, self.entries.len() as At);
        self.entries.push(Entry { lit, is_seen: false, level, depth, cite, premises });
    }

    /// The premises give the literal, for the reason cited.
    #[inline(always)]
    pub fn imply(&mut self, premises: &[At], lit: Lit, cite: Cite) -> Outcome {
        self.effort += 1;
        match self.value(lit) {
            Some(true) => Ok(()),
            Some(false) => Err(Conflict {
                premises: premises.iter().copied().chain(self.position(lit)).collect(),
                cite,
            }),
            None => {
                self.push(lit, Some(cite), premises);
                Ok(())
            }
        }
    }

    /// Sees to it that the clause is true, now or by a later choice.
    pub fn require(&mut self, clause: impl Iterator<Item = Lit> + Clone, cite: Cite) -> Outcome {
        self.effort += clause.size_hint().0;
        match self.standing(clause.clone()) {
            Standing::True => Ok(()),
            Standing::Open { needs_choice } => {
                let id = self.store(clause, cite);
                self.unsatisfied.extend(needs_choice.then_some(id));
                Ok(())
            }
            Standing::False => Err(Conflict {
                premises: clause.filter_map(|it| self.position(it)).collect(),
                cite,
            }),
            Standing::Unit(lit) => {
                let start = self.premises.len();
                self.premises.extend(clause.filter_map(|it| Some(self.positions.get(it.atom)?.0)));
                self.push_after(lit, Some(cite), start);
                Ok(())
            }
        }
    }

    fn standing(&self, clause: impl Iterator<Item = Lit>) -> Standing {
        let (mut open, mut is_unit, mut needs_choice) = (None, true, true);
        for lit in clause {
            match self.value(lit) {
                Some(true) => return Standing::True,
                Some(false) => {}
                None => {
                    is_unit &= open.replace(lit).is_none_or(|other| other == lit);
                    needs_choice &= lit.holds;
                }
            }
        }
        match open {
            None => Standing::False,
            Some(lit) if is_unit => Standing::Unit(lit),
            Some(_) => Standing::Open { needs_choice },
        }
    }

    fn store(&mut self, clause: impl Iterator<Item = Lit> + Clone, cite: Cite) -> u32 {
        *self.stored.entry(cite).or_insert_with(|| {
            let id = self.cites.len() as u32;
            clause.clone().for_each(|lit| self.watches.entry(!lit).or_default().push(id));
            self.clauses.push(clause);
            self.cites.push(cite);
            if let Cite::Clause(_, term @ (PARENT..)) = cite {
                self.about.entry(term).or_default().push(id);
            }
            id
        })
    }

    /// Looks again at the stored clauses that the literal bears on.
    pub fn propagate(&mut self, lit: Lit) -> Outcome {
        if self.watches.is_empty() {
            return Ok(());
        }
        for position in 0..self.watches.get(&lit).map_or(0, Vec::len) {
            let id = self.watches[&lit][position];
            let clause = self.clauses.of(id);
            self.effort += 1 + clause.len() / 4;
            match self.standing(clause.iter().copied()) {
                Standing::True => {}
                Standing::Open { needs_choice } => {
                    self.unsatisfied.extend(needs_choice.then_some(id))
                }
                _ => {
                    let clause = clause.to_vec();
                    self.require(clause.iter().copied(), self.cites[id as usize])?;
                }
            }
        }
        Ok(())
    }

    /// The literal to try in the first clause that needs a choice: the one with the least `cost`.
    /// A long clause lets a shorter one go first, which may well make it true.
    pub fn next_choice(&mut self, cost: impl Fn(Lit) -> u8) -> Option<Lit> {
        let is_open = |trail: &Trail, id: u32| {
            matches!(trail.standing(trail.clauses.of(id).iter().copied()), Standing::Open { .. })
        };
        while let Some(&id) = self.unsatisfied.get(self.next_unsatisfied) {
            self.effort += self.clauses.of(id).len();
            if is_open(self, id) {
                let reach = if self.clauses.of(id).len() > LONG_CLAUSE { LONG_CLAUSE } else { 1 };
                let soon = self.unsatisfied[self.next_unsatisfied..].iter().take(reach);
                let open = soon.filter(|&&it| it == id || is_open(self, it));
                let clause = open.map(|&it| self.clauses.of(it)).min_by_key(|it| it.len())?;
                let free = clause.iter().copied().filter(|&lit| self.value(lit).is_none());
                return free.min_by_key(|&lit| cost(lit));
            }
            self.next_unsatisfied += 1;
        }
        None
    }

    /// The same, among the clauses about one term.
    pub fn choice_about(&mut self, term: Term, cost: impl Fn(Lit) -> u8) -> Option<Lit> {
        let own = self.about.get(&term)?;
        self.effort += 2 * own.len();
        let clause = own.iter().map(|&id| self.clauses.of(id)).find(|clause| {
            matches!(self.standing(clause.iter().copied()), Standing::Open { needs_choice: true })
        })?;
        clause.iter().copied().filter(|&lit| self.value(lit).is_none()).min_by_key(|&lit| cost(lit))
    }

    /// Learns a clause from the conflict. Gives it and a level at which it has one literal left;
    /// or no level, if it refutes the assumptions.
    pub fn learn(&mut self, conflict: Conflict, lemmas: &mut Lemmas) -> (LemmaId, Option<u32>) {
        if conflict.premises.iter().all(|&at| self.entries[at as usize].is_firm()) {
            let (assumed, cites) = self.sources(&conflict.premises);
            let clause = assumed.iter().map(|&at| !self.lit(at));
            return (lemmas.push(clause, cites.into_iter().chain([conflict.cite])), None);
        }
        let entry = |at: &At| &self.entries[*at as usize];
        // Resolves the latest entry away until one alone is left of the latest level, and rests on
        // its choice. Otherwise the same conflict would come up again at each level below.
        let mut cut = std::collections::BTreeSet::from_iter(conflict.premises);
        let mut cites = vec![conflict.cite];
        let level = loop {
            let mut latest = cut.iter().rev().map(entry);
            let (last, before) = (latest.next().expect("a choice is at fault"), latest.next());
            let goes_on =
                last.depth < last.level || before.is_some_and(|it| it.level == last.level);
            let Some(cite) = last.cite.filter(|_| goes_on) else {
                let lowest = before.map_or(0, |it| it.level);
                break if last.level - lowest > LONGEST_JUMP { last.level - 1 } else { lowest };
            };
            cut.pop_last();
            cut.extend(&self.premises[last.premises.start as usize..last.premises.end as usize]);
            cites.push(cite);
        };
        self.effort += 10 * (cut.len() + cites.len());
        (lemmas.push(cut.iter().map(|&at| !self.lit(at)), cites.into_iter().rev()), Some(level))
    }

    /// Keeps a learnt clause, which now has one literal left.
    pub fn apply(&mut self, lemma: LemmaId, lemmas: &Lemmas) -> Outcome {
        let clause = lemmas.clauses.of(lemma).iter().copied();
        self.store(clause.clone(), Cite::Lemma(lemma));
        self.require(clause, Cite::Lemma(lemma))
    }

    /// Takes back all after so many choices, and gives the literals that were taken back.
    pub fn backtrack(&mut self, level: u32) -> Vec<Lit> {
        let Some(before) = self.levels.drain(level as usize..).next() else { return Vec::new() };
        self.premises.truncate(before.premises);
        self.unsatisfied.truncate(before.unsatisfied);
        self.next_unsatisfied = before.next_unsatisfied;
        let undone = Vec::from_iter(self.entries.drain(before.entries..).map(|it| it.lit));
        undone.iter().for_each(|lit| self.positions.remove(lit.atom));
        undone
    }

    /// The lemma that a firm entry follows from the assumptions that it needs, and from `also`.
    /// Later lemmas cite this one, and so stay short.
    pub fn explain(&mut self, at: At, also: Range<At>, lemmas: &mut Lemmas) -> LemmaId {
        let (mut assumed, cites) = self.sources(&[at]);
        assumed.extend(also);
        assumed.sort_unstable();
        assumed.dedup();
        let lemma =
            lemmas.push(assumed.iter().map(|&it| !self.lit(it)).chain([self.lit(at)]), cites);
        if !self.is_assumed(at) {
            // A backtrack would cut these off. Only a tableau with no assumption goes on to make one.
            let start = if assumed.is_empty() { 0 } else { self.premises.len() as u32 };
            let premises = start..start + assumed.len() as u32;
            self.premises.extend(assumed);
            let entry = &mut self.entries[at as usize];
            (entry.cite, entry.premises) = (Some(Cite::Lemma(lemma)), premises);
        }
        lemma
    }

    /// The assumptions that some firm entries rest on, and the reasons on the way, both in order.
    fn sources(&mut self, roots: &[At]) -> (Vec<At>, Vec<Cite>) {
        let (mut all, mut next, mut found) = (Vec::<At>::with_capacity(16), 0, roots);
        loop {
            let is_new =
                |&&at: &&At| !std::mem::replace(&mut self.entries[at as usize].is_seen, true);
            all.extend(found.iter().filter(is_new));
            let Some(&at) = all.get(next) else { break };
            let Range { start, end } = self.entries[at as usize].premises;
            (found, next) = (&self.premises[start as usize..end as usize], next + 1);
        }
        all.sort_unstable();
        all.iter().for_each(|&at| self.entries[at as usize].is_seen = false);
        let cites = all.iter().filter_map(|&at| self.entries[at as usize].cite).collect();
        all.retain(|&at| self.entries[at as usize].cite.is_none());
        (all, cites)
    }
}
