//! Steps, each checked by unit propagation over the instances that it cites.

use hashbrown::{HashMap, HashSet};
use whycert_certs::dl::{Atom, Evidence, Expression, Law, Literal, Ontology, Step, THING, Term};
use whycert_certs::{AxiomId, StepId};

use super::LITERAL_WORK;
use super::laws::Laws;
use crate::failure::{Cause, Culprit, Result, id};
use crate::work::{Meter, Work};

/// Checks every step.
pub(super) fn replay(ontology: &Ontology, evidence: &Evidence, work: &Work) -> Result<()> {
    let (laws, mut meter) = (Laws::new(ontology, evidence)?, work.meter());
    for (position, step) in (0..id(evidence.steps.len())?).map(StepId).zip(&evidence.steps) {
        check(&laws, step, &evidence.steps[..position.index()], &mut meter)
            .map_err(|failure| failure.blaming(Culprit::Step(position)))?;
    }
    Ok(())
}

/// Supposes that the clause is false, and follows the instances to a contradiction.
fn check(laws: &Laws, step: &Step, earlier: &[Step], meter: &mut Meter) -> Result<()> {
    let mut supposed = Assignment(HashMap::with_capacity(step.clause.len() + step.instances.len()));
    let mut is_refuted = false;
    for &literal in &step.clause {
        is_refuted |= supposed.contradicts(!laws.normal(literal)?);
    }
    for instance in &step.instances {
        let clause = laws.clause(instance, earlier, meter)?;
        meter.spend(LITERAL_WORK * (1 + clause.len()))?;
        let (mut open, mut is_true, mut has_choice) = (None, false, false);
        for literal in clause {
            let literal = laws.normal(literal)?;
            match supposed.value(literal) {
                Some(value) => is_true |= value,
                None => has_choice |= open.replace(literal).is_some_and(|other| other != literal),
            }
        }
        // An instance that is true already, or that leaves a choice, adds nothing.
        if !is_true && !has_choice {
            is_refuted |= open.is_none_or(|literal| supposed.contradicts(literal));
        }
    }
    if is_refuted { Ok(()) } else { Err(Cause::WrongPremise.into()) }
}

impl crate::Verified {
    /// For showing one of its DL steps: the clause, and then that of each instance, in normal form.
    pub fn clauses(&self, ontology: &Ontology, step: &Step) -> Option<Vec<Vec<Literal>>> {
        let whycert_certs::Evidence::Dl(all) = &self.certificate().evidence else { return None };
        let (laws, options) = (Laws::new(ontology, all).ok()?, crate::Options::default());
        let work = Work::new(&options, 0, 0);
        let cited = step.instances.iter().map(|it| laws.clause(it, &all.steps, &mut work.meter()));
        let normal = |it: Result<Vec<_>>| it?.into_iter().map(|it| laws.normal(it)).collect();
        [Ok(step.clause.clone())].into_iter().chain(cited).map(normal).collect::<Result<_>>().ok()
    }
}

/// The truth of some atoms in normal form.
struct Assignment(HashMap<Atom, bool>);

impl Assignment {
    fn value(&self, literal: Literal) -> Option<bool> {
        match literal.atom {
            Atom::Same(one, other) if one == other => Some(literal.holds),
            atom => self.0.get(&atom).map(|&holds| holds == literal.holds),
        }
    }

    /// Makes the literal true, and tells whether it was false.
    fn contradicts(&mut self, literal: Literal) -> bool {
        let was_false = self.value(literal) == Some(false);
        self.0.insert(literal.atom, literal.holds);
        was_false
    }
}

/// `C` and `D`, if the step concludes `C ⊑ D`.
pub(super) fn inclusion(step: &Step) -> Option<(Expression, Expression)> {
    let expression = |literal: Literal| match literal.atom {
        Atom::In(concept, Term::Variable(0)) if literal.holds => Some(Expression::of(concept)),
        Atom::In(concept, Term::Variable(0)) => Some(!Expression::of(concept)),
        _ => None,
    };
    let &[object, sub, sup] = &step.clause[..] else { return None };
    (expression(!object)? == Expression::of(THING)).then_some((expression(!sub)?, expression(sup)?))
}

/// The axioms that some steps of a checked derivation rest on, ascending.
pub(super) fn axioms(
    ontology: &Ontology,
    steps: &[Step],
    roots: &[StepId],
    meter: &mut Meter,
) -> Result<Vec<AxiomId>> {
    let (mut seen, mut waiting, mut axioms) = (HashSet::new(), roots.to_vec(), Vec::new());
    while let Some(step) = waiting.pop() {
        for instance in &steps[step].instances {
            meter.spend(LITERAL_WORK)?;
            match instance.law {
                Law::Step(earlier) if seen.insert(earlier) => waiting.push(earlier),
                Law::Part(part) | Law::Apart(part, ..) => axioms.extend(ontology.parts[part].1),
                _ => {}
            }
        }
    }
    axioms.sort_unstable();
    axioms.dedup();
    meter.store(axioms.len()).map(|()| axioms)
}
