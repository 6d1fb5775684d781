//! Every rule of an EL derivation, accepted and rejected.

use whycert_certs::el::{Concept, ConceptId, LITERAL, NOTHING, Part, PartId, RoleId, Step, THING};
use whycert_certs::{Claim, StepId};
use whycert_kernel::Cause::{self, *};
use whycert_kernel::{Conclusion, Culprit, Statement};

use crate::support::el::{Ontology, role};
use crate::support::{ids, rejected, verified};

fn conclusion(ontology: &mut Ontology, text: &str) -> Conclusion {
    if let Some(concept) = text.strip_suffix(" exists") {
        Conclusion::Exists(ontology.concept(concept))
    } else if let Some((sub, rest)) = text.split_once(" ->") {
        Conclusion::Link(ontology.concept(sub), role(&rest[..1]), ontology.concept(&rest[1..]))
    } else {
        let (sub, sup) = ontology.inclusion(text);
        Conclusion::Sub(sub, sup)
    }
}

/// Derives any premise at all, from an axiom that makes its subject empty.
fn premise(ontology: &mut Ontology, premise: Conclusion) -> u32 {
    match premise {
        Conclusion::Exists(x) => ontology.step(Step::Suppose(x)),
        Conclusion::Sub(x, c) => {
            ontology.parts.push((Part::Sub(x, NOTHING), None));
            ontology.step(Step::Reflexivity(x));
            ontology.step(Step::Told(1, PartId::from_index(ontology.parts.len() - 1)));
            ontology.step(Step::Empty(1, c))
        }
        Conclusion::Link(x, r, y) => {
            let some = ConceptId::from_index(100 + ontology.evidence.concepts.len());
            ontology.evidence.concepts.push(Concept::Some(r, y));
            self::premise(ontology, Conclusion::Sub(x, some));
            ontology.step(Step::Reflexivity(y));
            ontology.step(Step::Widen(2, 1))
        }
    }
}

/// Adds the premises, the `[part]` and the concept that `fields` lists, and then the step.
fn apply(rule: &str, fields: &str) -> (Ontology, StepId) {
    let mut ontology = Ontology::new("").asking("");
    let (mut premises, mut others) = (Vec::new(), Vec::new());
    for field in fields.split("; ") {
        if let Some(part) = field.strip_prefix('[') {
            others.push(ontology.part(part.trim_end_matches(']')));
        } else if ["<", "->", "exists"].iter().any(|it| field.contains(it)) {
            let wanted = conclusion(&mut ontology, field);
            premises.push(premise(&mut ontology, wanted));
        } else {
            others.push(
                field
                    .strip_prefix('#')
                    .map_or_else(|| ontology.concept(field).0, |id| id.parse().unwrap()),
            );
        }
    }
    let position = ontology.evidence.steps.len() as u32;
    let fields: Vec<u32> = premises.iter().map(|it| position - it).chain(others).collect();
    let fields = if let [one] = fields[..] { serde_json::json!(one) } else { fields.into() };
    ontology.step(serde_json::from_value(serde_json::json!({ rule: fields })).unwrap());
    (ontology, StepId(position))
}

const NO_INCLUSIONS: Claim = Claim::Entailed { goal: 0, steps: vec![] };

#[track_caller]
fn accepts(rule: &str, fields: &str, expected: &str) {
    let (mut ontology, step) = apply(rule, fields);
    let expected = conclusion(&mut ontology, expected);
    assert_eq!(ontology.check(NO_INCLUSIONS).unwrap().conclusion(step).unwrap().0, expected);
}

#[track_caller]
fn rejects(rule: &str, fields: &str, cause: Cause) {
    let (ontology, step) = apply(rule, fields);
    assert_eq!(rejected(ontology.check(NO_INCLUSIONS), cause), Some(Culprit::Step(step)));
}

#[test]
fn reflexivity() {
    accepts("reflexivity", "and A B", "and A B < and A B");
    rejects("reflexivity", "#999", NoSuchItem);
}

#[test]
fn top() {
    accepts("top", "A", "A < top");
    accepts("top", "and int text", "and int text < lit");
    accepts("top", "1", "1 < lit");
    accepts("top", "some d int", "some d int < top");
    rejects("top", "#999", NoSuchItem);
}

#[test]
fn told() {
    accepts("told", "A < B; [B < C]", "A < C");
    rejects("told", "A < B; [A < C]", WrongPart);
    rejects("told", "A < B; [C < B]", WrongPart);
    rejects("told", "A < B; [disjoint B C]", WrongPart);
    rejects("told", "A < B; #999", NoSuchItem);
    rejects("told", "A ->r B; [B < C]", WrongPremise);
    rejects("told", "B exists; [B < C]", WrongPremise);
}

#[test]
fn transitivity() {
    accepts("transitivity", "A < B; B < C", "A < C");
    accepts("transitivity", "A < B; B ->r C", "A ->r C");
    rejects("transitivity", "A < B; C < D", WrongPremise);
    rejects("transitivity", "A < B; A ->r C", WrongPremise);
    rejects("transitivity", "A < B; B exists", WrongPremise);
}

#[test]
fn and_left() {
    accepts("and-left", "A < and B C", "A < B");
    rejects("and-left", "A < some r B", WrongPremise);
}

#[test]
fn and_right() {
    accepts("and-right", "A < and B C", "A < C");
    rejects("and-right", "A < B", WrongPremise);
}

#[test]
fn and_intro() {
    accepts("and-intro", "A < B; A < C; and B C", "A < and B C");
    rejects("and-intro", "A < B; D < C; and B C", WrongPremise);
    rejects("and-intro", "A < B; A < C; and B D", WrongConcept);
    rejects("and-intro", "A < B; A < C; and D C", WrongConcept);
}

#[test]
fn some_intro() {
    accepts("some-intro", "A ->r B; B < C; some r C", "A < some r C");
    accepts("some-intro", "A < some r B; B < C; some r C", "A < some r C");
    rejects("some-intro", "A ->r B; A < C; some r C", WrongPremise);
    rejects("some-intro", "A < only r B; B < C; some r C", WrongPremise);
    rejects("some-intro", "A ->r B; B < C; some s C", WrongConcept);
    rejects("some-intro", "A ->r B; B < C; only r C", WrongConcept);
}

#[test]
fn widen() {
    accepts("widen", "A ->r B; B < C", "A ->r C");
    rejects("widen", "A ->r B; C < B", WrongPremise);
}

#[test]
fn sub_role() {
    accepts("sub-role", "A ->r B; [role r s]", "A ->s B");
    rejects("sub-role", "A ->s B; [role r s]", WrongPart);
    rejects("sub-role", "A ->r B; [chain r r s]", WrongPart);
}

#[test]
fn chain() {
    accepts("chain", "A ->r B; B ->s C; [chain r s t]", "A ->t C");
    rejects("chain", "A ->r B; A ->s C; [chain r s t]", WrongPremise);
    rejects("chain", "A ->s B; B ->r C; [chain r s t]", WrongPart);
    rejects("chain", "A ->r B; B ->r C; [chain r s t]", WrongPart);
    rejects("chain", "A ->s B; B ->s C; [chain r s t]", WrongPart);
    rejects("chain", "A ->r B; B ->s C; [role r s]", WrongPart);
}

#[test]
fn disjoint() {
    accepts("disjoint", "A < B; A < C; [disjoint B D C]", "A < bot");
    rejects("disjoint", "A < B; A < B; [disjoint B C]", WrongPremise);
    rejects("disjoint", "A < B; D < C; [disjoint B C]", WrongPremise);
    rejects("disjoint", "A < B; A < D; [disjoint B C]", WrongPart);
    rejects("disjoint", "A < D; A < C; [disjoint B C]", WrongPart);
    rejects("disjoint", "A < B; A < C; [B < C]", WrongPart);
}

#[test]
fn empty_successor() {
    accepts("empty-successor", "A ->r B; B < bot", "A < bot");
    rejects("empty-successor", "A ->r B; B < C", WrongPremise);
    rejects("empty-successor", "A ->r B; C < bot", WrongPremise);
}

#[test]
fn empty() {
    accepts("empty", "A < bot; B", "A < B");
    rejects("empty", "A < C; B", WrongPremise);
    rejects("empty", "A < bot; #999", NoSuchItem);
}

#[test]
fn range() {
    accepts("range", "[range r A]; only r A", "top < only r A");
    rejects("range", "[range r A]; only s A", WrongConcept);
    rejects("range", "[range r A]; some r A", WrongConcept);
    rejects("range", "[role r s]; only r A", WrongPart);
}

#[test]
fn only_sub_role() {
    accepts("only-sub-role", "A < only s B; [role r s]; only r B", "A < only r B");
    rejects("only-sub-role", "A < only r B; [role r s]; only s B", WrongPart);
    rejects("only-sub-role", "A < only s B; [range s B]; only r B", WrongPart);
    rejects("only-sub-role", "A < only s B; [role r s]; only r C", WrongConcept);
    rejects("only-sub-role", "A < some s B; [role r s]; only r B", WrongPremise);
}

#[test]
fn only_chain() {
    accepts("only-chain", "A < only t B; [chain r s t]; only r only s B", "A < only r only s B");
    rejects("only-chain", "A < only u B; [chain r s t]; only r only s B", WrongPart);
    rejects("only-chain", "A < only t B; [chain r s t]; only s only r B", WrongPart);
    rejects("only-chain", "A < only t B; [chain r s t]; only r only s C", WrongConcept);
    rejects("only-chain", "A < only t B; [chain r s t]; only r some s B", WrongConcept);
    rejects("only-chain", "A < only t B; [chain r s t]; some r B", WrongConcept);
}

#[test]
fn narrow() {
    accepts("narrow", "A ->r B; A < only r C; and B C", "A ->r and B C");
    accepts("narrow", "A ->r B; top < only r C; and B C", "A ->r and B C");
    rejects("narrow", "A ->r B; B < only r C; and B C", WrongPremise);
    rejects("narrow", "A ->r B; A < only s C; and B C", WrongPremise);
    rejects("narrow", "A ->r B; A < only r C; and B D", WrongConcept);
}

#[test]
fn functional() {
    accepts("functional", "A ->d 1; [functional d]; only d 1", "A < only d 1");
    rejects("functional", "A ->d 1; [functional e]; only d 1", WrongPart);
    rejects("functional", "A ->d 1; [functional d]; only d 2", WrongConcept);
}

#[test]
fn self_link() {
    accepts("self-link", "A < self r", "A ->r A");
    rejects("self-link", "A < some r A", WrongPremise);
}

#[test]
fn self_sub_role() {
    accepts("self-sub-role", "A < self r; [role r s]; self s", "A < self s");
    rejects("self-sub-role", "A < self s; [role r s]; self r", WrongPart);
    rejects("self-sub-role", "A < self r; [role r s]; self t", WrongConcept);
}

#[test]
fn self_chain() {
    accepts("self-chain", "A < and self r self s; [chain r s t]; self t", "A < self t");
    rejects("self-chain", "A < and self r some s A; [chain r s t]; self t", WrongPremise);
    rejects("self-chain", "A < and self r self r; [chain r s t]; self t", WrongPart);
    rejects("self-chain", "A < and self r self s; [chain r s t]; self u", WrongConcept);
}

#[test]
fn self_only() {
    accepts("self-only", "A < self r; top < only r B", "A < B");
    rejects("self-only", "A < self r; top < only s B", WrongPremise);
    rejects("self-only", "A < self r; C < only r B", WrongPremise);
}

#[test]
fn self_intro() {
    accepts("self-intro", "A ->r a; A < a; self r", "A < self r");
    accepts("self-intro", "A ->r _x; A < _x; self r", "A < self r");
    rejects("self-intro", "A ->r B; A < B; self r", WrongPremise);
    rejects("self-intro", "A ->r a; A < b; self r", WrongPremise);
    rejects("self-intro", "A ->r a; A < a; self s", WrongConcept);
}

#[test]
fn suppose() {
    accepts("suppose", "A", "A exists");
    rejects("suppose", "#999", NoSuchItem);
}

#[test]
fn inhabited() {
    accepts("inhabited", "top", "top exists");
    accepts("inhabited", "a", "a exists");
    accepts("inhabited", "1", "1 exists");
    rejects("inhabited", "A", WrongConcept);
    rejects("inhabited", "bot", WrongConcept);
}

#[test]
fn successor() {
    accepts("successor", "A exists; A ->r B", "B exists");
    rejects("successor", "A exists; C ->r B", WrongPremise);
    rejects("successor", "A < A; A ->r B", WrongPremise);
}

#[test]
fn merge() {
    accepts("merge", "A exists; A < a", "a < A");
    rejects("merge", "A exists; A < B", WrongPremise);
    rejects("merge", "A exists; B < a", WrongPremise);
}

#[test]
fn contradiction() {
    accepts("contradiction", "A exists; A < bot; B", "B < bot");
    rejects("contradiction", "A exists; C < bot; B", WrongPremise);
    rejects("contradiction", "A exists; A < C; B", WrongPremise);
    rejects("contradiction", "A exists; A < bot; #999", NoSuchItem);
}

#[test]
fn universal() {
    accepts("universal", "B exists; [universal u]; A", "A ->u B");
    rejects("universal", "int exists; [universal u]; A", WrongPremise);
    rejects("universal", "B exists; [universal u]; int", WrongConcept);
    rejects("universal", "B exists; [role r u]; A", WrongPart);
}

#[test]
fn key() {
    accepts(
        "key",
        "a < and and K some r c some d 1; b < and and K some r c some d 1; [key K r d]",
        "a < b",
    );
    accepts("key", "a < K; b < K; [key K]", "a < b");
    rejects("key", "a < and K some r c; b < and K some r b; [key K r]", WrongPremise);
    rejects("key", "_x < and K some r c; b < and K some r c; [key K r]", WrongPremise);
    rejects("key", "a < and K some r c; B < and K some r c; [key K r]", WrongPremise);
    rejects("key", "a < and K some r _x; b < and K some r _x; [key K r]", WrongPremise);
    rejects("key", "a < and K some d int; b < and K some d int; [key K d]", WrongPremise);
    rejects("key", "a < and K some s c; b < and K some s c; [key K r]", WrongPremise);
    rejects("key", "a < and L some r c; b < and L some r c; [key K r]", WrongPremise);
    rejects("key", "a < and K some d 1; b < and K some d 1; [key K r d]", WrongPremise);
    rejects("key", "a < and K c; b < and K c; [key K r]", WrongPremise);
    rejects("key", "a < K; b < K; [K < K]", WrongPart);
}

#[test]
fn a_step_cites_earlier_steps_only() {
    for back in [0, 2, u32::MAX] {
        let mut ontology = Ontology::new("A < A").asking("");
        ontology.evidence.steps =
            vec![Step::Reflexivity(ConceptId(3)), Step::Told(back, PartId(0))];
        assert_eq!(
            rejected(ontology.check(NO_INCLUSIONS), NotEarlier),
            Some(Culprit::Step(StepId(1)))
        );
    }
}

#[test]
fn evidence_adds_no_names_and_no_cycles() {
    for (concept, cause) in [
        (Concept::Individual, WrongConcept),
        (Concept::Thing, WrongConcept),
        (Concept::And(ConceptId(100), THING), NoSuchItem),
        (Concept::And(THING, ConceptId(100)), NoSuchItem),
        (Concept::Some(RoleId(99), THING), NoSuchItem),
        (Concept::And(THING, LITERAL), WrongConcept),
        (Concept::Some(role("d"), THING), WrongConcept),
        (Concept::HasSelf(role("d")), WrongConcept),
    ] {
        let mut ontology = Ontology::new("").asking("");
        ontology.evidence.concepts.push(concept);
        rejected(ontology.check(NO_INCLUSIONS), cause);
    }
}

/// If there is an `A` then `a` is one, so `a ⊑ A` rests on that supposition.
fn merged(goal: &str) -> Ontology {
    let mut ontology = Ontology::new("A < a; B < a").asking(goal);
    let (a, b) = (ontology.concept("A"), ontology.concept("B"));
    ontology.evidence.steps = vec![
        Step::Suppose(a),
        Step::Reflexivity(a),
        Step::Told(1, PartId(0)),
        Step::Merge(3, 1),
        Step::Transitivity(2, 1),
        Step::Suppose(b),
        Step::Reflexivity(b),
        Step::Told(1, PartId(1)),
        Step::Merge(3, 1),
        Step::Transitivity(2, 6),
    ];
    ontology
}

#[test]
fn a_supposition_proves_goals_about_its_own_concept_only() {
    let entailed = |step| Claim::Entailed { goal: 0, steps: vec![StepId(step)] };
    assert_eq!(verified(merged("A < A").check(entailed(4))), Statement::Entailed(0));
    rejected(merged("a < A").check(entailed(3)), GoalNotReached);
    rejected(merged("B < A").check(entailed(9)), GoalNotReached);
    assert_eq!(verified(merged("B < a").check(entailed(7))), Statement::Entailed(0));
}

#[test]
fn suppositions_do_not_mix() {
    let mut ontology = merged("");
    let and = ontology.concept("and A B");
    ontology.step(Step::AndIntro(7, 2, and));
    assert_eq!(
        rejected(ontology.check(NO_INCLUSIONS), TwoSuppositions),
        Some(Culprit::Step(StepId(10)))
    );
}

#[test]
fn every_inclusion_of_a_goal_needs_its_own_step() {
    let ontology = merged("A < a, B < a");
    let entailed = |steps: &[u32]| ontology.check(Claim::Entailed { goal: 0, steps: ids(steps) });
    assert_eq!(verified(entailed(&[2, 7])), Statement::Entailed(0));
    rejected(entailed(&[]), WrongLength);
    rejected(entailed(&[2]), WrongLength);
    rejected(entailed(&[2, 99]), NoSuchItem);
    assert_eq!(rejected(entailed(&[2, 2]), GoalNotReached), Some(Culprit::Step(StepId(2))));
    rejected(entailed(&[2, 6]), GoalNotReached);
}
