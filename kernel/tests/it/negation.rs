//! Lists through negation: kept negations, supports, and repairs that add facts.

use whycert_certs::datalog::{Aim, Changes, Evidence, Fate, RuleId, Step, Trial, Value};
use whycert_certs::{AxiomId, Claim, Coverage, Explanation, StepId};
use whycert_kernel::Cause::*;
use whycert_kernel::{Culprit, Extent, Limit, Statement};

use crate::support::datalog::Program;
use crate::support::{Verdict, blockers, ids, list, rejected, sweep, undecided, verified};

/// The axioms are the rule, `user 1`, `user 2` and `banned 2`. Change 4 adds `banned 1`.
fn access() -> Program {
    let program = Program::new("ok X :- user X, not banned X. user 1. user 2. banned 2.");
    program.asking("ok 1").asking("banned 1").asking("ok 2")
}

fn model(facts: &str) -> Program {
    access().with_model(facts).with_strata("ok")
}

fn proof() -> Evidence {
    let (steps, bindings) =
        (vec![Step::Given(AxiomId(1)), Step::Rule(RuleId(0))], vec![Value::small(1).unwrap()]);
    Evidence { steps, premises: vec![1], bindings, ..Evidence::default() }
}

fn refuted(changes: &[u32], evidence: Evidence) -> Trial {
    Trial { changes: ids(changes), fates: vec![Fate::NotEntailed], evidence }
}

/// The three repairs of `ok 1`, with its one proof as the blocker.
fn all_three() -> Changes {
    let blockers = blockers(&[0, 1, 4], &[&[0, 1, 4]]);
    let trials = vec![
        Trial { changes: vec![], fates: vec![Fate::Entailed(StepId(1))], evidence: proof() },
        refuted(&[0], Evidence::default()),
        refuted(&[1], model("").evidence),
        refuted(&[4], model("").evidence),
    ];
    Changes {
        list: list(&[&[0], &[1], &[4]], Coverage::All(blockers)),
        aim: Aim::Fail,
        added: vec![1],
        trials,
    }
}

fn altered(alter: impl FnOnce(&mut Changes)) -> Verdict {
    let (mut program, mut changes) = (access(), all_three());
    program.evidence = proof();
    alter(&mut changes);
    program.check(Claim::Changes(Box::new(changes)))
}

#[test]
fn each_set_and_each_set_less_one_change_needs_its_trial() {
    assert!(
        matches!(verified(altered(|_| {})), Statement::Changes { list, .. } if list.extent == Extent::All)
    );
    rejected(altered(|it| drop(it.trials.remove(3))), NotARepair);
    rejected(altered(|it| drop(it.trials.remove(0))), SpareAxiom);
    rejected(altered(|it| it.aim = Aim::Hold), NotARepair);
    let spare = |it: &mut Changes| {
        it.list = list(&[&[1, 4]], Coverage::Some);
        it.trials.push(refuted(&[1, 4], model("").evidence));
    };
    rejected(altered(spare), SpareAxiom);
}

#[test]
fn a_trial_is_checked_against_the_changed_program() {
    // Without `user 2` the goal still holds, and without `banned 2` there is a second fact.
    for change in [2, 3] {
        let culprit = rejected(altered(|it| it.trials[2].changes = ids(&[change])), MissingFact);
        assert_eq!(culprit, Some(Culprit::Trial(2)));
    }
    rejected(altered(|it| it.trials[0].changes = vec![AxiomId(4)]), ConditionFails);
    rejected(altered(|it| it.trials[2].evidence = Evidence::default()), NotCovered);
    rejected(altered(|it| it.trials[2].evidence.excerpt = Some(vec![])), NotCovered);
    rejected(altered(|it| it.trials[2].fates.clear()), WrongLength);
    rejected(altered(|it| it.trials.push(it.trials[2].clone())), RepeatedSet);
    rejected(altered(|it| it.trials[2].fates[0] = Fate::Undefined), GoalNotRefuted);
    rejected(altered(|it| it.trials[2].changes = vec![AxiomId(5)]), NoSuchItem);
    rejected(altered(|it| it.trials[2].changes = vec![AxiomId(4), AxiomId(1)]), NotAscending);
}

#[test]
fn only_distinct_input_facts_are_added() {
    rejected(altered(|it| it.added = vec![2]), NotAnInput);
    rejected(altered(|it| it.added = vec![1, 1]), RepeatedSet);
    rejected(altered(|it| it.added = vec![3]), NoSuchItem);
    rejected(altered(|it| it.list.keep = vec![AxiomId(4)]), NoSuchItem);
}

#[test]
fn a_blocker_must_hold_the_axioms_and_the_absences_of_a_proof() {
    for (one, other) in [(0, 1), (0, 4), (1, 4)] {
        let blockers = blockers(&[one, other], &[&[one, other]]);
        rejected(
            altered(|it| it.list = list(&[&[one], &[other]], Coverage::All(blockers))),
            BadBlocker,
        );
    }
    rejected(altered(|it| it.list.sets = [ids(&[0]), ids(&[1])].into_iter().collect()), Incomplete);
    rejected(access().check(Claim::Changes(Box::new(all_three()))), BadBlocker);
}

#[test]
fn a_repair_may_make_a_goal_hold() {
    let (steps, bindings) =
        (vec![Step::Given(AxiomId(2)), Step::Rule(RuleId(0))], vec![Value::small(2).unwrap()]);
    let evidence = Evidence { steps, bindings, ..proof() };
    let trials = vec![
        refuted(&[], model("ok 1 @1").evidence),
        Trial { changes: vec![AxiomId(3)], fates: vec![Fate::Entailed(StepId(1))], evidence },
    ];
    let check = |coverage| {
        let list = Explanation { goals: vec![2], ..list(&[&[3]], coverage) };
        access().check(Claim::Changes(Box::new(Changes {
            list,
            aim: Aim::Hold,
            added: vec![],
            trials: trials.clone(),
        })))
    };
    verified(check(Coverage::Some));
    rejected(check(Coverage::All(blockers(&[3], &[&[3]]))), BadBlocker);
}

#[test]
fn ordinary_repairs_need_all_that_is_negated_to_be_kept() {
    let repairs = |keep: &[u32]| {
        let list = Explanation { keep: ids(keep), ..list(&[&[0], &[1]], sweep()) };
        model("ok 1 @1").check(Claim::Repairs(list))
    };
    verified(repairs(&[3]));
    rejected(repairs(&[]), NotMonotone);
    rejected(repairs(&[2]), NotMonotone);
}

#[test]
fn supports_take_negations_from_the_whole_model_and_use_true_instances_alone() {
    let supports = |sets: &[&[u32]]| Claim::Supports(list(sets, sweep()));
    verified(model("ok 1 @1").check(supports(&[&[0, 1]])));
    rejected(model("ok 1 @1").check(supports(&[&[0, 1, 3]])), SpareAxiom);
    let liar = Program::new("p :- not p.").asking("p").with_model("p @1 0");
    rejected(liar.check(supports(&[&[0]])), NotSufficient);
    let mut excerpt = model("ok 1 @1");
    excerpt.evidence.excerpt = Some(vec![AxiomId(0), AxiomId(1)]);
    rejected(excerpt.check(Claim::Supports(list(&[&[0, 1]], Coverage::Some))), NotCovered);
}

#[test]
fn a_fault_in_an_excerpt_names_its_rule_in_the_whole_program() {
    let check = |plan: &[u32]| {
        let mut program =
            Program::new("a X :- p X. q Y :- p X, Divide 1 X Y. p 0.").asking("q 1").with_model("");
        let q = program.relation("q");
        program.model().demands.retain(|demand| demand.relation == q);
        program.model().demands[0].plans = [plan.to_vec()].into_iter().collect();
        program.evidence.excerpt = Some(vec![AxiomId(1), AxiomId(2)]);
        program.check(Claim::Justifications(list(&[&[1, 2]], Coverage::Some)))
    };
    assert_eq!(undecided(check(&[0, 1])), Limit::MissingValue(RuleId(1)));
    assert_eq!(rejected(check(&[1, 0]), BadPlan), Some(Culprit::Rule(RuleId(1))));
}
