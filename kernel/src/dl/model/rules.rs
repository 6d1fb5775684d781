//! That a DL-safe rule or a key holds of the named individuals of a model.

use whycert_certs::Lists;
use whycert_certs::dl::{Atom, Concept, ConceptId, Expression, Literal, Node, Role, Term};

use super::Reading;
use crate::dl::LITERAL_WORK;
use crate::dl::sets::Set;
use crate::failure::{Result, id};

impl Reading<'_> {
    /// Tries each named individual for each variable, but goes no further where a literal is true.
    pub fn rule_holds(&mut self, variables: usize, clause: &[Literal]) -> Result<bool> {
        let concepts = ConceptId::all().zip(&self.ontology.concepts);
        let named = concepts.filter(|it| *it.1 == Concept::Individual).map(|it| self.node(it.0));
        let mut named: Vec<Node> = named.collect();
        named.sort_unstable();
        named.dedup();
        self.meter.spend(self.ontology.concepts.len())?;
        let by_variables = |&it: &Literal| (needs(it.terms()[0]).max(needs(it.terms()[1])), it);
        let newest = Lists::grouped(clause.iter().map(by_variables));
        // For each variable that has a value: that value, and those that it has yet to take.
        let (mut values, mut untried) = (Vec::new(), Vec::<Vec<Node>>::new());
        loop {
            let mut is_true = named.is_empty() && variables > 0;
            self.meter.spend(1)?;
            // The literals of the earlier variables alone are known to be false.
            let mut literals = newest.of(id(values.len())?).iter();
            while !is_true && let Some(&literal) = literals.next() {
                let [one, other] = literal.terms().map(|term| self.value(term, &values));
                is_true = self.is_true(literal, one, other)?;
            }
            if !is_true && values.len() == variables {
                return Ok(false);
            } else if !is_true {
                self.meter.peak(untried.len() * named.len() / 12)?;
                untried.push(self.candidates(newest.of(id(values.len() + 1)?), &values, &named)?);
            }
            while untried.pop_if(|it| it.is_empty()).is_some() {}
            let Some(next) = untried.last_mut().and_then(Vec::pop) else { return Ok(true) };
            values.truncate(untried.len() - 1);
            values.push(next);
        }
    }

    /// The named nodes for the next variable. Where one of its `literals` denies an edge from an
    /// earlier term, that is true of all but the term's successors.
    fn candidates(
        &mut self,
        literals: &[Literal],
        values: &[Node],
        named: &[Node],
    ) -> Result<Vec<Node>> {
        self.meter.spend(literals.len())?;
        for literal in literals.iter().filter(|it| !it.holds) {
            let Atom::Edge(role, from, to) = literal.atom else { continue };
            let (role, start) = match [from, to].map(|it| needs(it) as usize <= values.len()) {
                [true, false] => (role, from),
                // A composite role's inverse may have no automaton.
                [false, true] if self.roles.below(role, &mut self.meter)?.is_simple => {
                    (role.inverse(), to)
                }
                _ => continue,
            };
            let mut found = self.successors(role, self.value(start, values))?.listed.clone();
            self.meter.spend(found.len())?;
            found.retain(|it| named.binary_search(it).is_ok());
            return Ok(found);
        }
        self.meter.spend(named.len()).map(|()| named.to_vec())
    }

    fn value(&self, term: Term, values: &[Node]) -> Node {
        match term {
            Term::Variable(it) => values[it as usize],
            Term::Nominal(it) => self.node(it),
            Term::Witness(it) => self.node(ConceptId(it)),
        }
    }

    fn node(&self, nominal: ConceptId) -> Node {
        self.graph.members.of(nominal).first().copied().unwrap_or_default()
    }

    /// Whether the literal is sure to be true of these fixed nodes.
    fn is_true(&mut self, literal: Literal, one: Node, other: Node) -> Result<bool> {
        self.meter.spend(LITERAL_WORK)?;
        match literal.atom {
            Atom::Same(..) => Ok((one == other) == literal.holds),
            Atom::In(concept, _) => {
                let concept = Expression::of(concept);
                let expression = if literal.holds { concept } else { !concept };
                self.evaluate([expression].into_iter()).map(|()| self.sure[&expression].has(one))
            }
            Atom::Edge(role, ..) if literal.holds => Ok(self
                .counted(1, role, Set::of(&[other]), false)?
                .is_some_and(|it| it.contains(&one))),
            Atom::Edge(role, ..) => Ok(!self.successors(role, one)?.has(other)),
        }
    }

    fn successors(&mut self, role: Role, node: Node) -> Result<&Set<Vec<Node>>> {
        if !self.successors.contains_key(&(role, node)) {
            let reached = self.reach(role, Set::of(&[node]))?;
            self.meter.store(1 + reached.len() / 12)?;
            self.successors.insert((role, node), Set::of(reached));
        }
        Ok(&self.successors[&(role, node)])
    }
}

/// How many variables must have values before the term has one.
fn needs(term: Term) -> u32 {
    if let Term::Variable(it) = term { it + 1 } else { 0 }
}
