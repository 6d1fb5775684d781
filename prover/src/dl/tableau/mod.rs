//! What follows about some terms: marks, edges, witnesses and merges.
//!
//! Only *inner* terms are expanded. The others are the frontier, which other nodes answer for.

mod counting;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::dl::{PartId, Role};

use super::index::{Flows, Index, Mark, Obligation, Signed};
use super::lemmas::{Atom, CENTRE, Cite, LemmaId, Lemmas, Lit, PARENT, Term, TermKind};
use super::trail::{At, LONG_CLAUSE, Outcome, Trail};

/// The most successors that one restriction may ask for, as each two are stated to differ.
const MAX_WITNESSES: u32 = 128;

/// An emptied table keeps no more room than this, as wiping it takes time.
const SPARE_ROOM: usize = 64;

/// What all tableaux share.
pub struct Shared<'a> {
    pub index: &'a Index<'a>,
    pub lemmas: Lemmas,
    pub flows: Flows,
    /// For each individual, ascending: the marks that it is proved to have, each with its lemma.
    /// A tableau that meets the individual starts with these, so they are never told or demanded.
    pub known: FxHashMap<Term, Vec<(Mark, LemmaId)>>,
}

impl Shared<'_> {
    pub fn is_known(&self, mark: Mark, term: Term) -> bool {
        self.known.get(&term).is_some_and(|all| all.binary_search_by_key(&mark, |it| it.0).is_ok())
    }
}

/// An edge as seen from one end.
#[derive(Clone, Copy)]
pub struct Arc {
    pub at: At,
    pub role: Role,
    pub to: Term,
}

/// What is known of one term, in the order of the trail.
#[derive(Default)]
pub struct Point {
    pub marks: Vec<(At, Mark)>,
    /// Those of them that move along edges.
    moving: Vec<(At, Mark)>,
    pub arcs: Vec<Arc>,
    /// The equations and the negations.
    pub others: Vec<At>,
    /// The term that has taken its place, and gets all its literals.
    pub merged: Option<(At, Term)>,
    /// The individuals whose place it has taken, which get its marks too.
    aliases: Vec<(At, Term)>,
}

impl Point {
    fn emptied(self) -> Point {
        let Point { mut marks, mut moving, mut arcs, .. } = self;
        marks.clear();
        moving.clear();
        arcs.clear();
        Point { marks, moving, arcs, ..Point::default() }
    }
}

#[derive(Default)]
pub struct Tableau {
    pub trail: Trail,
    pub inner: FxHashSet<Term>,
    points: FxHashMap<Term, Point>,
    /// Empty ones, whose memory the next terms can use.
    spare_points: Vec<Point>,
    /// The entries before this have had their effects.
    next: usize,
    /// For a term and a `Disjoint` part, the member that it was last found in.
    members: FxHashMap<(Term, PartId), (Mark, u32)>,
    /// The entries whose obligation is to have few successors.
    bounds: Vec<At>,
    /// The bounds before this have been looked at since they were put.
    counted: usize,
    /// The entries whose obligation was too large to meet, so that this is no model.
    pub unmet: Vec<At>,
}

static UNKNOWN: Point = Point {
    marks: Vec::new(),
    moving: Vec::new(),
    arcs: Vec::new(),
    others: Vec::new(),
    merged: None,
    aliases: Vec::new(),
};

impl Tableau {
    pub fn new(inner: impl IntoIterator<Item = Term>, trail: Trail) -> Tableau {
        Tableau { inner: inner.into_iter().collect(), trail, ..Tableau::default() }
    }

    /// An empty tableau with the same inner terms, in the memory of this one.
    pub fn emptied(self) -> Tableau {
        let Tableau { trail, inner, mut points, mut spare_points, mut members, .. } = self;
        spare_points.extend(points.drain().map(|(_, point)| point.emptied()));
        members.clear();
        points.shrink_to(SPARE_ROOM);
        members.shrink_to(SPARE_ROOM);
        Tableau {
            trail: trail.emptied(),
            inner,
            points,
            spare_points,
            members,
            ..Tableau::default()
        }
    }

    /// Makes a term inner, once all that was drawn has had its effects.
    pub fn promote(&mut self, term: Term, shared: &mut Shared) -> Outcome {
        if !self.inner.insert(term) || !self.is_live(term) {
            return Ok(());
        }
        let marks = self.point(term).marks.clone();
        marks.into_iter().try_for_each(|(at, mark)| self.expand(at, mark, term, shared))
    }

    pub fn point(&self, term: Term) -> &Point {
        self.points.get(&term).unwrap_or(&UNKNOWN)
    }

    fn point_mut(&mut self, term: Term) -> &mut Point {
        self.points.entry(term).or_insert_with(|| self.spare_points.pop().unwrap_or_default())
    }

    pub fn is_live(&self, term: Term) -> bool {
        self.point(term).merged.is_none()
    }

    /// The live term that this is.
    pub fn representative(&self, mut term: Term) -> Term {
        while let Some((_, into)) = self.point(term).merged {
            term = into;
        }
        term
    }

    /// The live terms that edges lead to from a term, ascending.
    pub fn successors(&self, term: Term) -> Vec<Term> {
        let ends = self.point(term).arcs.iter().map(|it| it.to);
        let mut successors = Vec::from_iter(ends.filter(|&it| self.is_live(it)));
        successors.sort_unstable();
        successors.dedup();
        successors
    }

    /// The same, each with the roles.
    pub fn neighbours(&self, term: Term) -> Vec<(Term, Vec<Role>)> {
        let live = self.point(term).arcs.iter().filter(|arc| self.is_live(arc.to));
        let mut arcs = Vec::from_iter(live.map(|arc| (arc.to, arc.role)));
        arcs.sort_unstable();
        arcs.chunk_by(|a, b| a.0 == b.0)
            .map(|all| (all[0].0, all.iter().map(|it| it.1).collect()))
            .collect()
    }

    pub fn backtrack(&mut self, level: u32) {
        let undone = self.trail.backtrack(level);
        let end = self.trail.len() as At;
        for term in undone.iter().flat_map(|lit| lit.terms()) {
            let Some(point) = self.points.get_mut(&term) else { continue };
            while point.marks.pop_if(|it| it.0 >= end).is_some() {}
            while point.moving.pop_if(|it| it.0 >= end).is_some() {}
            while point.arcs.pop_if(|it| it.at >= end).is_some() {}
            while point.others.pop_if(|it| *it >= end).is_some() {}
            while point.aliases.pop_if(|it| it.0 >= end).is_some() {}
            point.merged.take_if(|it| it.0 >= end);
        }
        while self.bounds.pop_if(|it| *it >= end).is_some() {}
        while self.unmet.pop_if(|it| *it >= end).is_some() {}
        self.next = self.next.min(end as usize);
        self.counted = self.counted.min(self.bounds.len().saturating_sub(1));
    }

    /// Draws all that follows with no choice, counting apart.
    pub fn propagate(&mut self, shared: &mut Shared) -> Outcome {
        while let Some(entry) = self.trail.entries.get(self.next) {
            let (at, lit) = (self.next as At, entry.lit);
            self.next += 1;
            self.trail.propagate(lit)?;
            match (lit.atom, lit.holds) {
                (Atom::Has(mark, term), true) => self.marked(at, mark, term, shared)?,
                (Atom::Edge(role, from, to), true) => self.joined(at, role, [from, to], shared)?,
                (Atom::Asked(term), true) => {
                    for &wanted in &shared.lemmas.asked[&term] {
                        self.trail.imply(&[at], wanted, Cite::Evident)?;
                    }
                }
                (Atom::Asked(_), false) => {}
                _ => self.other(at, lit, shared)?,
            }
        }
        Ok(())
    }

    /// Hands the entry on, if one of its terms has been merged, and tells whether one has.
    fn is_handed_on(&mut self, at: At, shared: &mut Shared) -> Outcome<bool> {
        for term in self.trail.lit(at).terms() {
            if let Some(merge) = self.point(term).merged {
                return self.copy(at, term, merge, shared).map(|()| true);
            }
        }
        Ok(false)
    }

    fn copy(
        &mut self,
        at: At,
        from: Term,
        (equation, to): (At, Term),
        shared: &mut Shared,
    ) -> Outcome {
        let lit = self.trail.lit(at);
        let copy = lit.map(|term| if term == from { to } else { term });
        if self.trail.is_true(copy) {
            return Ok(());
        }
        self.trail.imply(
            &[at, equation],
            copy,
            Cite::Replace(shared.lemmas.replaced.id(lit), from, to),
        )
    }

    fn marked(&mut self, at: At, mark: Mark, term: Term, shared: &mut Shared) -> Outcome {
        let index = shared.index;
        let spare = || self.spare_points.pop().unwrap_or_default();
        let point = self.points.entry(term).or_insert_with(spare);
        point.marks.push((at, mark));
        if index.moves(mark) {
            point.moving.push((at, mark));
        }
        let merged = point.merged;
        if index.moves(mark) && merged.is_none() {
            for &arc in &point.arcs {
                flow(&mut self.trail, (at, mark), term, arc, shared)?;
            }
        }
        point
            .aliases
            .clone()
            .into_iter()
            .try_for_each(|alias| self.copy(at, term, alias, shared))?;
        if let Some(merge) = merged {
            return self.copy(at, term, merge, shared);
        }

        let info = index.info(mark);
        for &(part, position) in &info.apart {
            let (other, its) = *self.members.entry((term, part)).or_insert((mark, position));
            if its != position && self.trail.is_true(Lit::has(other, term)) {
                let cite = Cite::Apart(part, [its, position], term, None);
                return self.trail.imply(&[at], !Lit::has(other, term), cite);
            }
            self.members.insert((term, part), (mark, position));
        }
        if let Obligation::Nominal(individual) = info.obligation {
            let nominal = shared.lemmas.terms.id(TermKind::Nominal(individual));
            self.trail.imply(&[], Lit::has(mark, nominal), Cite::Evident)?;
            self.trail.imply(&[at], Lit::same(term, nominal), Cite::Evident)?;
            for &(mark, lemma) in shared.known.get(&term).into_iter().flatten() {
                self.trail.imply(&[], Lit::has(mark, term), Cite::Lemma(lemma))?;
            }
        }
        if (info.clauses.is_empty() && info.obligation == Obligation::None)
            || !self.inner.contains(&term)
        {
            return Ok(());
        }
        self.expand(at, mark, term, shared)
    }

    /// Requires the clauses of an inner term's mark, and meets its obligation.
    fn expand(&mut self, at: At, mark: Mark, term: Term, shared: &mut Shared) -> Outcome {
        let (index, info) = (shared.index, shared.index.info(mark));
        for &id in &info.clauses {
            let literals = &index.compiled.clauses[id as usize].literals;
            if literals.len() > LONG_CLAUSE && self.has_one_of(literals, term) {
                continue;
            }
            let literals = literals.iter();
            self.trail.require(
                literals.map(|it| Lit::has(it.0, term).signed(it.1)),
                Cite::Clause(id, term),
            )?;
        }
        match info.obligation {
            Obligation::AtLeast { concept, count, role, filler } => {
                self.unmet.extend((count > MAX_WITNESSES).then_some(at));
                let mut earlier = Vec::new();
                for position in 0..count.min(MAX_WITNESSES) {
                    let witness =
                        shared.lemmas.terms.id(TermKind::Witness(term, concept, position));
                    self.trail.imply(
                        &[at],
                        Lit::has(filler, witness),
                        Cite::WitnessFiller(witness),
                    )?;
                    self.trail.imply(
                        &[at],
                        Lit::edge(role, term, witness),
                        Cite::WitnessEdge(witness),
                    )?;
                    for &other in &earlier {
                        self.trail.imply(
                            &[at],
                            !Lit::same(other, witness),
                            Cite::WitnessesDiffer(other, witness),
                        )?;
                    }
                    earlier.extend((count > 1).then_some(witness));
                }
            }
            Obligation::Fewer { .. } => self.bounds.push(at),
            Obligation::Loop(role) => {
                self.trail.imply(&[at], Lit::edge(role, term, term), Cite::Evident)?
            }
            Obligation::None | Obligation::Nominal(_) | Obligation::Scarce(..) => {}
        }
        Ok(())
    }

    /// Whether the term is seen to have one of the marks that an ascending clause offers.
    fn has_one_of(&self, clause: &[Signed], term: Term) -> bool {
        let is_offered = |mark: Mark| clause.binary_search(&(mark, true)).is_ok();
        // A node's key is all on the trail before any of it is at its point.
        let mut waiting = self.trail.entries[self.next..].iter().take(LONG_CLAUSE).map(|it| it.lit);
        self.point(term).marks.iter().any(|it| is_offered(it.1))
            || waiting.any(|lit| matches!(lit.atom, Atom::Has(mark, own) if own == term && lit.holds && is_offered(mark)))
    }

    fn joined(
        &mut self,
        at: At,
        role: Role,
        [from, to]: [Term; 2],
        shared: &mut Shared,
    ) -> Outcome {
        let ways = [(from, Arc { at, role, to }), (to, Arc { at, role: role.inverse(), to: from })];
        ways.into_iter().for_each(|(end, arc)| self.point_mut(end).arcs.push(arc));
        if self.is_handed_on(at, shared)? {
            return Ok(());
        }
        let index = shared.index;
        for &above in &index.roles[role.0 as usize].above {
            self.trail.imply(
                &[at],
                Lit::edge(above, from, to),
                Cite::SubRole(role, above, from, to),
            )?;
        }
        for (end, arc) in ways {
            self.trail.imply(
                &[at],
                Lit::has(index.domain(arc.role), end),
                Cite::Domain(arc.role, end, arc.to),
            )?;
            for &moving in &self.points[&end].moving {
                flow(&mut self.trail, moving, end, arc, shared)?;
            }
            let info = &index.roles[arc.role.0 as usize];
            for &(part, members, own) in &info.apart {
                for (position, &other) in (0..).zip(members) {
                    let also = Lit::edge(other, end, arc.to);
                    if position != own && self.trail.is_true(also) {
                        self.trail.imply(
                            &[at],
                            !also,
                            Cite::Apart(part, [own, position], end, Some(arc.to)),
                        )?;
                    }
                }
            }
            for &mark in info.loops.iter().filter(|_| from == to) {
                self.trail.imply(&[at], Lit::has(mark, from), Cite::Evident)?;
            }
        }
        Ok(())
    }

    /// An equation merges the term that stands further out into the other.
    fn other(&mut self, at: At, lit: Lit, shared: &mut Shared) -> Outcome {
        let mut terms = lit.terms();
        terms.iter().for_each(|&term| self.point_mut(term).others.push(at));
        if self.is_handed_on(at, shared)? || !lit.holds {
            return Ok(());
        }
        terms.sort_by_key(|&term| self.rank(term, &shared.lemmas));
        let [kept, lost] = terms;
        let point = self.point_mut(lost);
        point.merged = Some((at, kept));
        let marks = point.marks.iter().map(|it| it.0);
        let entries = Vec::from_iter(
            marks.chain(point.arcs.iter().map(|it| it.at)).chain(point.others.iter().copied()),
        );
        entries.into_iter().try_for_each(|entry| self.copy(entry, lost, (at, kept), shared))?;
        for term in terms {
            if let Some(individual) = shared.lemmas.nominal(term) {
                self.trail.imply(
                    &[],
                    Lit::has(shared.index.compiled.names[&individual], term),
                    Cite::Evident,
                )?;
            }
        }
        if shared.lemmas.nominal(lost).is_some() {
            self.point_mut(kept).aliases.push((at, lost));
            for (entry, _) in self.point(kept).marks.clone() {
                self.copy(entry, kept, (at, lost), shared)?;
            }
        }
        Ok(())
    }

    fn rank(&self, term: Term, lemmas: &Lemmas) -> (u8, Term) {
        let ring = match term {
            PARENT => 1,
            CENTRE => 2,
            _ if lemmas.nominal(term).is_some() => 0,
            _ => 3 + u8::from(!self.inner.contains(&term)),
        };
        (ring, term)
    }
}

/// Moves a mark of `from` along an arc.
#[inline(always)]
fn flow(
    trail: &mut Trail,
    (at, mark): (At, Mark),
    from: Term,
    arc: Arc,
    shared: &mut Shared,
) -> Outcome {
    for id in shared.index.flows(mark, arc.role, &mut shared.flows) {
        let target = Lit::has(shared.flows.all[id as usize].target, arc.to);
        trail.imply(&[at, arc.at], target, Cite::Flow(id, from, arc.to))?;
    }
    Ok(())
}
