//! Claims about an ontology in DL form. All search is the prover's: a "yes" is a derivation of
//! clauses, a "no" is a graph that unravels into a model, and a list carries both.

mod derivation;
mod graph;
mod laws;
mod model;
mod roles;
mod sets;

use std::borrow::Cow;

use whycert_certs::dl::{
    Atom, Axioms, Concept, ConceptId, Evidence, Expression, Literal, Model, Node, Ontology, Part,
    Role, THING, Term,
};
use whycert_certs::{Claim, Explanation, GoalId, Lists, StepId, el};

use crate::checker::judge_each;
use crate::el::classification;
use crate::failure::{Cause, Culprit, Limit, Result, at, id, require};
use crate::oracle::{self, Grounds, Kind};
use crate::verified::{Finding, Outcome, Statement};
use crate::work::{Meter, Work};

/// The units of work that looking up one literal takes.
const LITERAL_WORK: usize = 8;
/// The most elements of which one instance may say that two are the same.
const MAX_COUNTED: usize = 1024;

/// Checks the evidence and the claims. `names` is the EL form, which has the subjects.
pub(crate) fn check(
    names: &el::Ontology,
    ontology: &Ontology,
    evidence: &Evidence,
    claims: &[Claim],
    work: &Work,
) -> Result<Vec<Outcome>> {
    require(is_well_formed(ontology), Cause::IllFormedTheory)?;
    let (derived, modelled) = work.both(
        || derivation::replay(ontology, evidence, work),
        || work.map(&evidence.models, |model| model::check(ontology, model, work)),
    );
    derived.and(modelled)?;
    let mut checked = Checked { names, ontology, evidence, sufficient: Vec::new(), work };
    let mut meter = work.meter();
    for proof in &evidence.proofs {
        checked.entailed(proof.goal, &proof.steps)?;
        let axioms = derivation::axioms(ontology, &evidence.steps, &proof.steps, &mut meter)?;
        checked.sufficient.push((proof.goal, Axioms::Only(axioms)));
    }
    let supported_part_only = !ontology.partial.is_empty();
    let negative = |statement| Finding { statement, supported_part_only };
    judge_each(claims, work, |claim| match claim {
        Claim::Entailed { goal, steps } => checked.entailed(*goal, steps),
        Claim::NotEntailed { goal, model } => {
            checked.whole_model(*model)?.refutation(*goal).ok_or(Cause::GoalNotRefuted)?;
            checked.require_exact(*goal).map(|()| negative(Statement::NotEntailed(*goal)))
        }
        Claim::Classification { witnesses } => checked.classification(witnesses).map(negative),
        Claim::Justifications(list) => checked.list(Kind::Justifications, list),
        Claim::Repairs(list) => checked.list(Kind::Repairs, list),
        Claim::Undefined { .. }
        | Claim::Answers { .. }
        | Claim::LeastModel
        | Claim::PartialModel { .. }
        | Claim::Supports(_)
        | Claim::Changes(_) => Err(Cause::WrongLogic.into()),
    })
}

/// Evidence whose steps and models are right.
struct Checked<'a> {
    names: &'a el::Ontology,
    ontology: &'a Ontology,
    evidence: &'a Evidence,
    /// Goals, each with some axioms that entail it.
    sufficient: Vec<(GoalId, Axioms)>,
    work: &'a Work<'a>,
}

impl Checked<'_> {
    fn entailed(&self, goal: GoalId, steps: &[StepId]) -> Result<Finding> {
        let inclusions = &at(&self.ontology.goals, goal)?.inclusions;
        require(steps.len() == inclusions.len(), Cause::WrongLength)?;
        for (&step, &inclusion) in steps.iter().zip(inclusions) {
            if derivation::inclusion(at(&self.evidence.steps, step)?) != Some(inclusion) {
                return Err(Cause::GoalNotReached.blaming(Culprit::Step(step)));
            }
        }
        Ok(Finding { statement: Statement::Entailed(goal), supported_part_only: false })
    }

    fn require_exact(&self, goal: GoalId) -> Result<()> {
        at(&self.ontology.goals, goal)?.exact.then_some(()).ok_or(Limit::InexactGoal.into())
    }

    fn whole_model(&self, model: u32) -> Result<&Model> {
        let model = at(&self.evidence.models, model)?;
        require(model.axioms == Axioms::ALL, Cause::IllFormedModel).map(|()| model)
    }

    fn classification(&self, witnesses: &[el::Witness]) -> Result<Statement> {
        let Evidence { steps, elements, .. } = self.evidence;
        elements.iter().try_for_each(|it| at(&self.ontology.concepts, it.0).map(drop))?;
        let further = Lists::grouped(elements.iter().map(|&(of, model, node)| (of, (model, node))));
        self.work.keep((steps.len() + elements.len() + self.ontology.concepts.len()) / 8)?;
        let names = |subject: ConceptId, model: u32, node: Node| {
            let names = self.whole_model(model)?.names.of(node);
            let is_member = names.first() == Some(&THING) && names.binary_search(&subject).is_ok();
            require(is_member, Cause::BadWitness).map(|()| names)
        };
        let shared_names = |subject, model, node| {
            let mut shared = Cow::Borrowed(names(subject, model, node)?);
            for &(model, node) in further.of(subject) {
                let others = names(subject, model, node)?;
                self.work.spend(shared.len())?;
                shared.to_mut().retain(|name| others.binary_search(name).is_ok());
            }
            Ok(shared)
        };
        let inclusions = steps.iter().filter_map(derivation::inclusion);
        let inclusions =
            inclusions.filter(|(sub, sup)| !sub.is_complement() && !sup.is_complement());
        let inclusions = inclusions.map(|(sub, sup)| (sub.concept(), sup.concept()));
        classification::check(self.names, witnesses, inclusions, shared_names, self.work)
            .map(Statement::Classification)
    }

    fn list(&self, kind: Kind, list: &Explanation) -> Result<Finding> {
        list.goals.iter().try_for_each(|&goal| self.require_exact(goal))?;
        let size = |(Axioms::Only(listed) | Axioms::Without(listed)): &Axioms| 1 + listed.len();
        let shows = |axioms: &Axioms, entailed: bool, meter: &mut Meter| {
            let mut shown = list.goals.iter().map(|goal| {
                let mut spent = 0;
                let is_shown = if entailed {
                    let proofs = self.sufficient.iter().inspect(|it| spent += size(&it.1));
                    proofs.into_iter().any(|(own, used)| own == goal && used.is_within(axioms))
                } else {
                    let models = self.evidence.models.iter();
                    let mut models = models.inspect(|it| spent += size(axioms) + size(&it.axioms));
                    models.any(|it| it.refutation(*goal).is_some() && axioms.is_within(&it.axioms))
                };
                meter.spend(1 + spent).map(|()| is_shown)
            });
            // One goal that follows makes a "yes". A "no" is about them all.
            shown.find(|it| *it != Ok(!entailed)).unwrap_or(Ok(!entailed))
        };
        let grounds = Grounds::Evidence(&shows);
        let list = oracle::check(kind, list, grounds, self.names.axioms.len(), self.work)?;
        let is_partial = |axiom| self.ontology.partial.binary_search(&axiom).is_ok();
        Ok(oracle::finding(kind.statement(list), !self.ontology.partial.is_empty(), is_partial))
    }
}

/// Whether every id is in range, and each concept refers to earlier ones only.
fn is_well_formed(ontology: &Ontology) -> bool {
    let Ontology { concepts, parts, .. } = ontology;
    let is_role = |role: &Role| ontology.domain(*role).is_some();
    let is_known = |it: &Expression| it.concept().index() < concepts.len();
    let concept_fits = |(own, concept): (ConceptId, &Concept)| {
        let fits = match concept {
            Concept::AtLeast(count, role, _) => *count > 0 && is_role(role),
            Concept::HasSelf(role) => is_role(role),
            _ => true,
        };
        fits && concept.operands().iter().all(|it| it.concept() < own)
    };
    let literal_fits = |literal: &Literal, variables: u32| {
        let term_fits = |term| match term {
            Term::Variable(it) => it < variables,
            Term::Nominal(it) => concepts.get(it.index()).is_some_and(Concept::is_nominal),
            Term::Witness(_) => false,
        };
        let fits = match literal.atom {
            Atom::In(concept, _) => concept.index() < concepts.len(),
            Atom::Edge(role, ..) => is_role(&role),
            Atom::Same(..) => true,
        };
        fits && literal.terms().into_iter().all(term_fits)
    };
    let part_fits = |(part, _): &(Part, _)| match part {
        Part::Cover(members) | Part::Disjoint(members) => members.iter().all(is_known),
        Part::Chain(links, role) => !links.is_empty() && links.iter().chain([role]).all(is_role),
        Part::DisjointRoles(members) => members.iter().all(is_role),
        Part::Rule(variables, clause) => clause.iter().all(|it| literal_fits(it, *variables)),
    };
    let mut inclusions = ontology.goals.iter().flat_map(|goal| &goal.inclusions);
    id(2 * concepts.len().max(parts.len())).is_ok()
        && concepts.starts_with(&[Concept::Thing, Concept::Nothing, Concept::Literal])
        && ConceptId::all().zip(concepts).all(concept_fits)
        && parts.iter().all(part_fits)
        && inclusions.all(|(sub, sup)| is_known(sub) && is_known(sup))
}
