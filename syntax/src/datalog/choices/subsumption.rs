//! Subsumption: `r(a) <= r(b) :- body` drops each fact that another dominates.
//!
//! Outside a recursion that leaves no choice. Within one, a dominated fact may have had
//! consequences before it was dropped, so the certificate says which facts the recursion reads.

use hashbrown::HashSet;
use whycert_certs::datalog::{Atom, Literal, Purpose, RelationId, Rule};

use super::{Site, rules};
use crate::datalog::assemble::Assembly;
use crate::datalog::fault::Fault;
use crate::datalog::strata::Strata;

impl Assembly<'_> {
    /// The strata that are recursive by more than their subsumptions.
    pub(super) fn recursive_strata(&self, strata: &Strata) -> HashSet<u32> {
        let ordinary =
            self.program.rules.iter().filter(|it| !self.subsumptions.contains(&it.clause));
        ordinary
            .filter(|it| strata.is_recursive(it))
            .map(|it| strata.of(it.head.relation))
            .collect()
    }

    pub(super) fn add_subsumption(
        &mut self,
        mut site: Site,
        relation: RelationId,
        is_recursive: bool,
    ) -> Result<(), Fault> {
        let (name, arity) = (site.name, site.signature.shape(relation).arity);
        let candidate = self.add_copy(&mut site, relation, "candidate")?;
        let dominated = self.add_copy(&mut site, relation, "dominated")?;
        let admitted =
            if is_recursive { self.add_copy(&mut site, relation, "admitted")? } else { candidate };
        self.given.swap(relation.index(), candidate.index());

        let written = std::mem::take(&mut self.program.rules).into_iter();
        for (mut rule, names) in written.zip(std::mem::take(&mut self.names)) {
            let head = rule.head.relation;
            if site.strata.are_together(head, relation) {
                let read =
                    &mut |it: &mut RelationId| *it = if *it == relation { admitted } else { *it };
                rule.each_id(read, &mut |_| {});
            }
            let rules = match head == relation {
                true if self.subsumptions.contains(&rule.clause) => {
                    domination(rule, candidate, dominated)
                }
                true => vec![Rule { head: Atom { relation: candidate, ..rule.head }, ..rule }],
                false => vec![rule],
            };
            self.names.extend(vec![names; rules.len()]);
            self.program.rules.extend(rules);
        }

        let mut added = vec![rules::undominated(relation, admitted, dominated, arity)];
        let mut text = rules::undominated_text(name, "candidate", arity);
        if is_recursive {
            let purpose = Purpose::Subsumption { candidate, admitted, dominated };
            let choice = self.add_choice(&mut site, ".choice", arity, purpose)?;
            let excuse = Atom { relation: dominated, terms: rules::row(arity) };
            added.push(rules::gate(admitted, candidate, &choice, arity));
            added.push(rules::unexcused(&choice, [excuse].into_iter(), arity));
            let gate = rules::gate_text(&format!("{name}.admitted"), name, arity);
            text = format!("{gate} {}", rules::undominated_text(name, "admitted", arity));
        }
        self.add_axiom(site.statement, added, text);
        Ok(())
    }
}

/// From `a :- a, b, body`, the rules for `dominated(a) :- candidate(a), b, body, a != b`.
fn domination(mut rule: Rule, candidate: RelationId, dominated: RelationId) -> Vec<Rule> {
    rule.head.relation = dominated;
    // A positive atom waits for nothing, so these two are still the first.
    let mut atoms = rule.body.iter_mut().filter_map(|literal| match literal {
        Literal::Holds(atom) => Some(atom),
        _ => None,
    });
    let (Some(lower), Some(upper)) = (atoms.next(), atoms.next()) else {
        unreachable!("a subsumption starts with the atoms that it compares")
    };
    lower.relation = candidate;
    let differences: Vec<_> = rules::differences(&lower.terms, &upper.terms).collect();
    let with = |difference| Rule { body: [&rule.body[..], &[difference]].concat(), ..rule.clone() };
    differences.into_iter().map(with).collect()
}
