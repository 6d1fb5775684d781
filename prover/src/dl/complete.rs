//! The search for a complete tableau: choices, learning, and agreement with the nodes below.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::dl::Role;

use super::index::Obligation;
use super::lemmas::{Atom, CENTRE, Cite, Lit, PARENT, Term, TermKind, fingerprint};
use super::nodes::{End, Interest, NodeId, Search, Target};
use super::rules;
use super::tableau::Tableau;
use super::trail::Outcome;

/// A term with more edges is looked at only when all the choices are made.
const BUSY: usize = 100;

/// The state of one search.
struct Run<'r> {
    tableau: &'r mut Tableau,
    /// The terms of the queries, if this is the tableau of the individuals.
    queries: Option<&'r [Term]>,
    /// The queries before this have been asked, or cannot be.
    next_query: usize,
    /// For each query that was chosen: the length of the trail before, and its position.
    chosen_queries: Vec<(usize, usize)>,
    recent: Recent,
    /// Whether all that takes no choice has been drawn from the nodes below.
    is_saturated: bool,
    children: FxHashMap<Term, NodeId>,
}

/// The terms that choices have added to since they were last looked at.
#[derive(Default)]
struct Recent {
    terms: Vec<Term>,
    members: FxHashSet<Term>,
    /// The entries before this have been noted.
    noted: usize,
}

impl Run<'_> {
    fn backtrack(&mut self, level: u32) {
        self.tableau.backtrack(level);
        let length = self.tableau.trail.len();
        while self.chosen_queries.pop_if(|it| it.0 > length).is_some() {}
        self.next_query = self.chosen_queries.last().map_or(0, |it| it.1);
        self.recent.noted = self.recent.noted.min(length);
    }
}

/// What came of comparing a term with its node.
enum Fit {
    Agrees(NodeId),
    /// The tableau has more to do, or the comparison must wait for its choices.
    Differs,
}

impl Search<'_> {
    /// Expands the tableau until it is complete or refuted, within so much effort of its own.
    pub fn complete(
        &mut self,
        tableau: &mut Tableau,
        queries: Option<&[Term]>,
        mut allowed: usize,
    ) -> End {
        let (next_query, chosen_queries, recent, is_saturated, children) = Default::default();
        let mut run =
            Run { tableau, queries, next_query, chosen_queries, recent, is_saturated, children };
        let promoted = self.promoted.len();
        let mut outcome = Ok(false);
        if queries.is_some() {
            let promote = |&term: &Term| run.tableau.promote(term, &mut self.shared);
            outcome = self.promoted.iter().try_for_each(promote).map(|()| false);
        }
        loop {
            let effort = 1 + std::mem::take(&mut run.tableau.trail.effort);
            allowed = allowed.saturating_sub(effort);
            outcome = match outcome {
                _ if !self.spend(effort) || allowed == 0 => return End::GivenUp,
                Ok(_) if self.promoted.len() > promoted => return End::Promoted,
                Ok(true) => return End::Complete(run.children),
                Ok(false) => self.advance(&mut run),
                Err(conflict) => match run.tableau.trail.learn(conflict, &mut self.shared.lemmas) {
                    (lemma, None) => return End::Refuted(lemma),
                    (lemma, Some(level)) => {
                        run.backtrack(level);
                        run.tableau.trail.apply(lemma, &self.shared.lemmas).map(|()| false)
                    }
                },
            };
        }
    }

    /// Takes one step, and tells whether the tableau is complete.
    fn advance(&mut self, run: &mut Run) -> Outcome<bool> {
        run.tableau.propagate(&mut self.shared)?;
        let index = self.shared.index;
        let queries = run.queries.unwrap_or_default();
        while queries
            .get(run.next_query)
            .is_some_and(|&it| run.tableau.trail.value(Lit::asked(it)).is_some())
        {
            run.next_query += 1;
        }
        let reluctance = |lit: Lit| match lit.atom {
            Atom::Has(mark, _) => index.info(mark).reluctance,
            _ => 0,
        };
        let query = queries.get(run.next_query).map(|&term| Lit::asked(term));
        if run.tableau.trail.has_chosen() && run.tableau.count_newest(&mut self.shared)? {
            return Ok(false);
        }
        if !run.tableau.trail.has_chosen() {
            run.recent.noted = run.tableau.trail.len();
        } else if run.queries.is_some() && self.see_to_recent(run, reluctance)? {
            return Ok(false);
        }
        match query.or_else(|| run.tableau.trail.next_choice(reluctance)) {
            Some(choice) if run.is_saturated || run.tableau.trail.has_chosen() => {
                run.chosen_queries.extend(query.map(|_| (run.tableau.trail.len(), run.next_query)));
                run.tableau.trail.choose(choice)
            }
            Some(_) => {
                let before = run.tableau.trail.len();
                self.compare_all(run, false)?;
                run.is_saturated =
                    run.tableau.trail.len() == before && !(run.queries.is_some() && self.settle());
            }
            None => {
                return Ok(
                    self.compare_all(run, true)? && !(run.queries.is_some() && self.settle())
                );
            }
        }
        Ok(false)
    }

    /// Finishes the individuals that the latest choices bear on, and tells whether that has added
    /// anything. A wrong choice is so taken back before thousands of others come to stand on it.
    fn see_to_recent(&mut self, run: &mut Run, cost: impl Fn(Lit) -> u8) -> Outcome<bool> {
        let (tableau, recent) = (&*run.tableau, &mut run.recent);
        let (before, promoted) = (tableau.trail.len(), self.promoted.len());
        for term in tableau.trail.entries[recent.noted..].iter().flat_map(|it| it.lit.terms()) {
            let owner = match self.shared.lemmas.terms.all[term as usize] {
                TermKind::Witness(parent, ..) if !tableau.inner.contains(&term) => parent,
                _ => term,
            };
            let owner = tableau.representative(owner);
            recent.terms.extend(recent.members.insert(owner).then_some(owner));
        }
        recent.noted = before;
        while let Some(&term) =
            run.recent.terms.last().filter(|_| run.tableau.trail.len() == before)
        {
            let is_live = run.tableau.is_live(term);
            if let Some(choice) =
                is_live.then(|| run.tableau.trail.choice_about(term, &cost)).flatten()
            {
                run.tableau.trail.choose(choice);
                break;
            }
            run.recent.terms.pop();
            run.recent.members.remove(&term);
            let outcome = if is_live { self.compare_around(run, term) } else { Ok(()) };
            // Each promotion takes back all choices, so all wait for the end.
            self.promoted.truncate(promoted);
            outcome?;
        }
        Ok(run.tableau.trail.len() > before)
    }

    /// Counts and compares the successors of one term, or compares the term if it is a query's.
    fn compare_around(&mut self, run: &mut Run, term: Term) -> Outcome {
        if !run.tableau.inner.contains(&term) {
            if run.tableau.trail.is_true(Lit::asked(term)) {
                self.compare(run, term, None, true)?;
            }
        } else if run.tableau.point(term).arcs.len() <= BUSY {
            let before = run.tableau.trail.len();
            run.tableau.trail.effort += run.tableau.point(term).marks.len() / 4;
            run.tableau.count_at(term, &mut self.shared)?;
            for successor in run.tableau.successors(term) {
                if run.tableau.trail.len() == before && self.is_frontier(successor, run.tableau) {
                    self.compare(run, successor, Some(term), true)?;
                }
            }
        }
        Ok(())
    }

    fn is_frontier(&self, term: Term, tableau: &Tableau) -> bool {
        term != PARENT
            && !tableau.inner.contains(&term)
            && self.shared.lemmas.nominal(term).is_none()
    }

    /// Counts successors, applies rules, and compares each frontier term with its node. Tells
    /// whether all is well. Unless this `is_last`, it looks only for what takes no choice.
    fn compare_all(&mut self, run: &mut Run, is_last: bool) -> Outcome<bool> {
        let before = run.tableau.trail.len();
        let mut is_well = !run.tableau.count(&mut self.shared)?;
        if !is_well && is_last {
            return Ok(false);
        }
        run.children.clear();
        let mut inner = Vec::from_iter(run.tableau.inner.iter().copied());
        inner.sort_unstable();
        let asked = run
            .queries
            .unwrap_or_default()
            .iter()
            .filter(|&&it| run.tableau.trail.is_true(Lit::asked(it)));
        let mut frontier = Vec::from_iter(asked.map(|&term| (term, None)));
        for term in inner {
            if run.tableau.is_live(term) {
                let successors = run.tableau.successors(term);
                is_well &= !run.tableau.count_values(&successors, &mut self.shared)?;
                frontier.extend(successors.into_iter().map(|it| (it, Some(term))));
            }
        }
        for (term, parent) in frontier {
            let is_live =
                run.tableau.is_live(term) && parent.is_none_or(|it| run.tableau.is_live(it));
            if is_live && self.is_frontier(term, run.tableau) {
                match self.compare(run, term, parent, is_last)? {
                    Fit::Agrees(node) => _ = run.children.insert(term, node),
                    Fit::Differs => is_well = false,
                }
            }
        }
        if is_well && run.queries.is_some() {
            is_well = !rules::apply(run.tableau, &mut self.shared)?;
        }
        Ok(is_well && run.tableau.trail.len() == before)
    }

    /// Finds a node for a frontier term, or else learns from one.
    fn compare(
        &mut self,
        run: &mut Run,
        term: Term,
        parent: Option<Term>,
        is_last: bool,
    ) -> Outcome<Fit> {
        // The node's key is the term's marks and these.
        let mut key = self.surroundings(run.tableau, term, parent);
        let above = parent.unwrap_or(PARENT);
        loop {
            key.sort_unstable();
            key.dedup();
            let marks = run.tableau.point(term).marks.iter().map(|it| Lit::has(it.1, CENTRE));
            let (size, whole) = (marks.len() + key.len(), marks.chain(key.iter().copied()));
            let node = self.node(fingerprint(whole.clone()), || {
                let mut whole = Vec::from_iter(whole);
                whole.sort_unstable();
                whole
            });
            let (answer, trail) =
                (self.nodes[node as usize].answer.clone(), &mut run.tableau.trail);
            trail.effort += 4 + size + answer.demands.len();
            let unmet = answer.demands.iter().filter(|it| !trail.is_true(it.0.at(term, above)));
            let (firm, chosen): (Vec<&(Lit, _)>, Vec<_>) = unmet.partition(|it| it.1.is_some());
            if answer.refuted.is_some() || !firm.is_empty() {
                for lemma in answer.refuted.into_iter().chain(firm.iter().filter_map(|it| it.1)) {
                    let clause =
                        self.shared.lemmas.clauses.of(lemma).iter().map(|it| it.at(term, above));
                    trail.require(clause, Cite::LemmaAt(lemma, term, above))?;
                }
                return run.tableau.propagate(&mut self.shared).map(|()| Fit::Differs);
            }
            let told = self
                .bearing(run, &answer.interests)
                .into_iter()
                .filter(|it| key.binary_search(it).is_err());
            let told = Vec::from_iter(told);
            if !told.is_empty() {
                key.extend(told);
            } else if chosen.is_empty() {
                return Ok(self.admit(run, term, parent, node, is_last));
            } else if !is_last {
                return Ok(Fit::Differs);
            } else {
                let forbidden = chosen.iter().filter(|it| {
                    !self.may_adopt(it.0, run.tableau.trail.value(it.0.at(term, above)))
                });
                let length = key.len();
                key.extend(forbidden.map(|it| !it.0));
                if key.len() == length {
                    return self
                        .adopt(run.tableau, chosen.iter().map(|it| it.0.at(term, above)))
                        .map(|()| Fit::Differs);
                }
            }
        }
    }

    /// Whether to make a node's choice one's own. To rule out each other data value or individual
    /// first could take a node for each, at each level above.
    fn may_adopt(&self, demand: Lit, value: Option<bool>) -> bool {
        let is_individual = |term| self.shared.lemmas.nominal(term).is_some();
        value.is_none()
            && match demand.atom {
                Atom::Has(mark, CENTRE) => {
                    matches!(self.shared.index.info(mark).obligation, Obligation::Scarce(..))
                }
                Atom::Same(CENTRE, other) => is_individual(other),
                _ => demand.terms().into_iter().all(is_individual),
            }
    }

    /// Stops after a demand that says which element the term is, as its node is then another.
    fn adopt(&mut self, tableau: &mut Tableau, demands: impl Iterator<Item = Lit>) -> Outcome {
        for demand in demands {
            if tableau.trail.value(demand).is_none() {
                tableau.trail.choose(demand);
                tableau.propagate(&mut self.shared)?;
            }
            if !demand.terms().into_iter().all(|it| self.shared.lemmas.nominal(it).is_some()) {
                break;
            }
        }
        Ok(())
    }

    /// What the tableau says of a frontier term besides its marks, as its node would put it.
    fn surroundings(&self, tableau: &Tableau, term: Term, parent: Option<Term>) -> Vec<Lit> {
        let point = tableau.point(term);
        let Some(parent) = parent else {
            let others = point.others.iter().map(|&at| tableau.trail.lit(at));
            let lacking = others.filter(|it| matches!(it.atom, Atom::Has(..)));
            return lacking.map(|it| it.map(|_| CENTRE)).collect();
        };
        let mut key = Vec::new();
        for role in point.arcs.iter().filter(|it| it.to == parent).map(|it| it.role) {
            key.push(Lit::edge(role, CENTRE, PARENT));
            // The node may count its parent among its own successors.
            let fillers = self.shared.index.roles[role.0 as usize].counted.iter();
            let held = fillers.filter(|&&mark| tableau.trail.is_true(Lit::has(mark, parent)));
            key.extend(held.map(|&mark| Lit::has(mark, PARENT)));
        }
        key
    }

    /// What holds of the individuals that a node links to, as far as that bears on the node. A
    /// tableau that is a node's own passes on only what it was told.
    fn bearing(&mut self, run: &mut Run, interests: &[Interest]) -> Vec<Lit> {
        let (index, mut told) = (self.shared.index, Vec::new());
        let links = interests.iter().filter_map(|&interest| match interest {
            Interest::Link(individual, role) => Some((individual, role)),
            _ => None,
        });
        for links in Vec::from_iter(links).chunk_by(|a, b| a.0 == b.0) {
            let individual = links[0].0;
            let (point, trail) = (run.tableau.point(individual), &run.tableau.trail);
            if let Some((at, _)) = point.merged {
                told.push(trail.lit(at));
                continue;
            }
            for &(at, mark) in &point.marks {
                let counted_by = &index.info(mark).counted_by;
                let is_news = (index.moves(mark) || !counted_by.is_empty())
                    && (run.queries.is_some() || trail.is_assumed(at))
                    && !self.shared.is_known(mark, individual);
                let mut bears = |role: Role| {
                    !index.flows(mark, role.inverse(), &mut self.shared.flows).is_empty()
                        || counted_by.iter().any(|it| it.0 == role)
                };
                if is_news && links.iter().any(|it| bears(it.1)) {
                    told.push(trail.lit(at));
                }
            }
            run.tableau.trail.effort += links.len() + point.marks.len();
        }
        told
    }

    /// A template cannot stand for what an individual counts, nor link to the one that made it.
    fn admit(
        &mut self,
        run: &Run,
        term: Term,
        parent: Option<Term>,
        node: NodeId,
        is_last: bool,
    ) -> Fit {
        let own = &self.nodes[node as usize];
        let is_counted = |interest: &Interest| matches!(*interest, Interest::Counted(individual, mark) if run.tableau.trail.is_true(Lit::has(mark, individual)));
        let links_back =
            parent.is_some_and(|it| own.shape.edges.iter().any(|edge| edge.0 == Target::Term(it)));
        if run.queries.is_some()
            && is_last
            && (links_back || own.answer.interests.iter().any(is_counted))
        {
            self.promoted.push(term);
            return Fit::Differs;
        }
        Fit::Agrees(node)
    }
}
