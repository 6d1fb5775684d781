//! What is wrong with a certificate, in the user's notation.

use whycert_certs::datalog::{self, Constant};
use whycert_certs::el::{self, PartId};
use whycert_certs::{AxiomId, Certificate, Claim, Evidence, Explanation, StepId, Theory};
use whycert_kernel::{Cause, Culprit, Rejection};
use whycert_syntax::Asked;

use super::Citation;
use crate::Rejected;

/// Above this many items a part of a certificate is not copied, and a fault in it is given by its
/// position alone.
const COPIED: usize = 1 << 18;

/// The code of a cause: its name in kebab case.
pub fn reason(cause: Cause) -> String {
    let mut code = String::new();
    for letter in format!("{cause:?}").chars() {
        if letter.is_uppercase() && !code.is_empty() {
            code.push('-');
        }
        code.push(letter.to_ascii_lowercase());
    }
    code
}

/// A rejection that names no item.
pub(crate) fn rejected(cause: Cause) -> Rejected {
    Rejected::new(reason(cause), sentence(cause))
}

/// What a rejection may point at, copied before the kernel takes the certificate. Nothing in it
/// has been checked, so any index may point at nothing.
#[derive(Default)]
pub(crate) struct Blame {
    constants: Vec<Constant>,
    datalog_steps: Vec<datalog::Step>,
    el_steps: Vec<el::Step>,
    /// Whether parts are those of the DL form.
    is_dl: bool,
    lists: Vec<Option<Explanation>>,
}

impl Blame {
    pub fn before_check(certificate: &Certificate) -> Blame {
        fn copy<T: Clone>(items: &[T]) -> Vec<T> {
            if items.len() <= COPIED { items.to_vec() } else { Vec::new() }
        }
        let list = |claim: &Claim| {
            let list = match claim {
                Claim::Justifications(it) | Claim::Repairs(it) | Claim::Supports(it) => it,
                Claim::Changes(it) => &it.list,
                _ => return None,
            };
            (list.sets.items().len() <= COPIED).then(|| Explanation {
                goals: list.goals.clone(),
                sets: list.sets.clone(),
                keep: Vec::new(),
                coverage: whycert_certs::Coverage::Some,
            })
        };
        let mut blame =
            Blame { lists: certificate.claims.iter().map(list).collect(), ..Blame::default() };
        match &certificate.evidence {
            Evidence::Datalog(it) => {
                (blame.constants, blame.datalog_steps) = (copy(&it.constants), copy(&it.steps))
            }
            Evidence::El(it) => blame.el_steps = copy(&it.steps),
            Evidence::Dl(_) => blame.is_dl = true,
        }
        blame
    }

    pub fn word(&self, asked: &Asked, rejection: &Rejection) -> Rejected {
        let mut rejected = rejected(rejection.cause);
        let list = rejection.claim.and_then(|claim| self.lists.get(claim)?.as_ref());
        if let Some(culprit) = &rejection.culprit {
            let list =
                list.filter(|_| !matches!(rejection.cause, Cause::BadBlocker | Cause::Incomplete));
            if let Some(item) = self.item(asked, culprit, list) {
                rejected.message += &format!(": {item}");
            }
            if let Culprit::Step(step) = culprit {
                rejected.step = Some(*step);
            }
        }
        if let Some(claim) = rejection.claim {
            let goals = asked.goal_count();
            let goal =
                list.and_then(|list| list.goals.first()).filter(|&&goal| (goal as usize) < goals);
            let about =
                goal.map_or(String::new(), |&goal| format!(", about {}", asked.goal_text(goal)));
            rejected.message.insert_str(0, &format!("in claim {claim}{about}: "));
        }
        rejected
    }

    fn item(&self, asked: &Asked, culprit: &Culprit, list: Option<&Explanation>) -> Option<String> {
        let document = asked.document();
        let numbered = |set: &[AxiomId]| {
            let axioms = AxiomId::from_index(document.theory().axiom_count());
            let (removed, added) = set.split_at(set.partition_point(|&it| it < axioms));
            let mut numbers: Vec<_> = removed.iter().map(|&it| document.axiom_number(it)).collect();
            numbers.sort_unstable();
            let added = added.iter().map(|it| format!("added fact {}", it.since(axioms)));
            format!(
                "{{{}}}",
                Vec::from_iter(numbers.iter().map(u32::to_string).chain(added)).join(", ")
            )
        };
        Some(match (culprit, asked) {
            (&Culprit::Step(step), _) => match self.cited_by(asked, step) {
                Some(cited) => format!("step {step}, which cites {cited}"),
                None => format!("step {step}"),
            },
            (&Culprit::Rule(rule), _) => rule_text(asked, rule)?,
            (&Culprit::Relation(relation), _) => {
                let Theory::Datalog(program) = document.theory() else { return None };
                format!("the relation {}", program.relations.get(relation.index())?.name)
            }
            (Culprit::Fact(relation, row), Asked::Datalog(_, it)) => {
                it.printer(&self.constants).fact(*relation, row)
            }
            (&Culprit::Part(part), Asked::Owl(_, it)) if self.is_dl => {
                axiom_text(asked, it.dl().ontology().parts.get(part.index())?.1?)?
            }
            (&Culprit::Part(part), _) => part_text(asked, part)?,
            (&Culprit::Subsumption(sub, sup), Asked::Owl(_, it)) => {
                it.part_text(&el::Part::Sub(sub, sup))
            }
            (&Culprit::Set(position, spare), _) => {
                let set = numbered(list?.sets.get(position)?);
                let spare = spare.and_then(|axiom| axiom_text(asked, axiom));
                let spare = spare.map_or(String::new(), |axiom| format!(" does not need {axiom}"));
                format!("{set}{spare}")
            }
            (Culprit::Trial(position), _) => format!("in the changed program of trial {position}"),
            (Culprit::Missing(set), _) => format!("{} is not ruled out", numbered(set)),
            _ => return None,
        })
    }

    fn cited_by(&self, asked: &Asked, step: StepId) -> Option<String> {
        match self.datalog_steps.get(step.index()) {
            Some(&datalog::Step::Given(axiom)) => axiom_text(asked, axiom),
            Some(&datalog::Step::Rule(rule)) => rule_text(asked, rule),
            None => part_text(asked, crate::el_citations(*self.el_steps.get(step.index())?).1?),
        }
    }
}

fn axiom_text(asked: &Asked, axiom: AxiomId) -> Option<String> {
    let exists = axiom.index() < asked.document().theory().axiom_count();
    exists.then(|| Citation::of(asked.document(), axiom).to_string())
}

fn rule_text(asked: &Asked, rule: datalog::RuleId) -> Option<String> {
    let Theory::Datalog(program) = asked.document().theory() else { return None };
    axiom_text(asked, program.rules.get(rule.index())?.clause)
}

fn part_text(asked: &Asked, part: PartId) -> Option<String> {
    let Asked::Owl(_, owl) = asked else { return None };
    match owl.part(part)? {
        (_, Some(axiom)) => axiom_text(asked, *axiom),
        (part, None) => Some(format!("the built-in {}", owl.part_text(part))),
    }
}

fn sentence(cause: Cause) -> &'static str {
    match cause {
        Cause::IllFormedTheory => {
            "the theory or a goal was read into a form that the kernel refuses"
        }
        Cause::WrongTheory => "the certificate is about another theory",
        Cause::WrongGoals => "the certificate's goals are not the ones asked about",
        Cause::WrongLogic => "the certificate is for another logic, or mixes two up",
        Cause::NothingClaimed => "nothing is claimed",
        Cause::NoSuchItem => "an index points at nothing",
        Cause::NotAscending => "a list is out of order, or holds an item twice",
        Cause::WrongLength => "a list is longer or shorter than what it goes with",
        Cause::NotEarlier => "a premise is not an earlier step",
        Cause::WrongPremise => "a premise is not what the rule needs",
        Cause::WrongPart => "the cited axiom does not say what the rule needs",
        Cause::WrongConcept => "the cited class expression is not what the rule gives",
        Cause::ConditionFails => {
            "a comparison, computation, negation or aggregate of the rule does not hold"
        }
        Cause::TwoSuppositions => "the premises suppose two different classes to have an instance",
        Cause::GoalNotReached => "the derivation does not conclude the goal",
        Cause::GoalHasVariables => "the claim needs a goal without variables",
        Cause::GoalNotRefuted => "the model does not say of the goal what is claimed",
        Cause::RepeatedConstant => "a constant is listed twice",
        Cause::BadPlan => "a join plan misses a literal, or uses a variable before it is bound",
        Cause::BadStrata => "a rule uses a higher stratum, or aggregates over its own",
        Cause::BadTruth => "a fact has a truth value that no listed fact can have",
        Cause::NotCovered => "the claim needs facts that the model does not cover",
        Cause::MissingFact => "the model lacks a fact that is given or follows",
        Cause::LateWave => "a fact holds in an earlier wave than the model says",
        Cause::UnsupportedFact => {
            "the model has a fact that is not given and does not follow from earlier waves"
        }
        Cause::UndefinedAggregate => "an aggregate ranges over an undefined fact",
        Cause::NotMonotone => {
            "the goal depends on a negation or an aggregate that the listed sets could change"
        }
        Cause::IllFormedModel => {
            "a model is empty, mixes objects with data, does not give an individual exactly one element, or has edges that cannot be"
        }
        Cause::AxiomFails => "an axiom is false in the model",
        Cause::BadWitness => "the element that stands for a class is not in that class",
        Cause::MissingSubsumption => "a subsumption is neither derived nor refuted",
        Cause::RepeatedSet => "a set is listed twice",
        Cause::NotSufficient => "a listed justification does not entail the goal",
        Cause::NotARepair => "a goal is not shown to be repaired by a listed repair",
        Cause::SpareAxiom => "a listed set has a spare axiom",
        Cause::BadBlocker => {
            "the list is not shown to be complete: a case that the tree rules out is possible"
        }
        Cause::BadOrder => "the order repeats an axiom, or lacks one that a blocker has",
        Cause::BadRewrite => {
            "the model is of other rules, which are not shown to give the same facts"
        }
        Cause::ChoiceNotAllowed => {
            "the values that the model lists for a choice are not shown to be allowed"
        }
        Cause::BadAutomaton => {
            "a model lacks an automaton, or one does not follow every property chain"
        }
        Cause::NotAnInput => "a repair adds a fact to a relation that a rule concludes",
        Cause::Incomplete => "the list omits a set, or its blockers do not show that it omits none",
    }
}

#[cfg(test)]
mod tests {
    use whycert_kernel::Cause;

    #[test]
    fn a_reason_is_the_name_in_kebab_case() {
        assert_eq!(super::reason(Cause::NotARepair), "not-a-repair");
        assert_eq!(super::reason(Cause::Incomplete), "incomplete");
    }
}
