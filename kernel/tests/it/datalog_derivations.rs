//! The steps of a Datalog derivation.

use whycert_certs::datalog::Step::{Given, Rule};
use whycert_certs::datalog::{Evidence, RuleId, Value};
use whycert_certs::{AxiomId, Claim, StepId};
use whycert_kernel::Cause::*;
use whycert_kernel::{Culprit, Statement};

use crate::support::datalog::Program;
use crate::support::{Verdict, ids, rejected, verified};

fn entailed(program: &Program) -> Verdict {
    let last = StepId::from_index(program.evidence.steps.len() - 1);
    program.check(Claim::Entailed { goal: 0, steps: vec![last] })
}

/// Axiom 0 is the rule, 1 and 2 are the `e` facts, and 3 is the `f` fact.
fn grandparent(goal: &str) -> Program {
    let mut program =
        Program::new("g X Z :- e X Y, e Y Z, NotEqual X Z. e 1 2. e 2 3. f 2 3.").asking(goal);
    program.evidence.steps = vec![Given(AxiomId(1)), Given(AxiomId(2)), Rule(RuleId(0))];
    program.evidence.premises = vec![2, 1];
    program.evidence.bindings = program.values("1 3 2");
    program
}

fn altered(alter: fn(&mut Evidence)) -> Verdict {
    let mut program = grandparent("g 1 3");
    alter(&mut program.evidence);
    entailed(&program)
}

#[test]
fn a_derivation_is_replayed() {
    let mut program = grandparent("g 1 3");
    assert_eq!(verified(entailed(&program)), Statement::Entailed(0));
    let (relation, row) = program.fact("e 2 3");
    assert_eq!(entailed(&program).unwrap().fact(StepId(1)), Some((relation, &row[..])));
    assert_eq!(entailed(&program).unwrap().fact(StepId(3)), None);
}

#[test]
fn a_relation_with_rules_has_its_given_rows_without_a_model() {
    let mut program = Program::new("p :- q. p.").asking("p");
    program.evidence.steps = vec![Given(AxiomId(1))];
    assert_eq!(verified(entailed(&program)), Statement::Entailed(0));
}

#[test]
fn the_last_step_is_the_goal() {
    assert_eq!(
        rejected(entailed(&grandparent("g 1 2")), GoalNotReached),
        Some(Culprit::Step(StepId(2)))
    );
    rejected(entailed(&grandparent("e 1 3")), GoalNotReached);
    rejected(entailed(&grandparent("g 1 X")), GoalHasVariables);
    let citing =
        |steps: &[u32]| grandparent("g 1 3").check(Claim::Entailed { goal: 0, steps: ids(steps) });
    rejected(citing(&[]), WrongLength);
    rejected(citing(&[2, 2]), WrongLength);
    rejected(citing(&[3]), NoSuchItem);
}

#[test]
fn given_is_looked_up_in_the_program() {
    assert_eq!(
        rejected(altered(|it| it.steps[0] = Given(AxiomId(0))), NoSuchItem),
        Some(Culprit::Step(StepId(0)))
    );
    rejected(altered(|it| it.steps[0] = Given(AxiomId(4))), NoSuchItem);
    rejected(altered(|it| it.steps[0] = Given(AxiomId::MAX)), NoSuchItem);
}

#[test]
fn rule_needs_each_premise() {
    assert_eq!(
        rejected(altered(|it| it.premises.reverse()), WrongPremise),
        Some(Culprit::Step(StepId(2)))
    );
    rejected(altered(|it| it.steps[1] = Given(AxiomId(3))), WrongPremise);
    rejected(altered(|it| it.bindings.swap(1, 2)), WrongPremise);
    rejected(altered(|it| it.steps[2] = Rule(RuleId(1))), NoSuchItem);
    rejected(altered(|it| it.bindings[0] = Value(1)), NoSuchItem);
}

#[test]
fn an_empty_premise_list_proves_nothing() {
    rejected(altered(|it| it.premises.clear()), WrongLength);
    rejected(altered(|it| it.bindings.clear()), WrongLength);
    rejected(altered(|it| it.premises.push(1)), WrongLength);
    rejected(altered(|it| it.bindings.push(Value(0))), WrongLength);
}

#[test]
fn a_step_cannot_cite_itself() {
    rejected(altered(|it| it.premises[1] = 0), NotEarlier);
    rejected(altered(|it| it.premises[0] = 3), NotEarlier);
    rejected(altered(|it| it.premises[0] = u32::MAX), NotEarlier);
}

fn by_first_rule(mut program: Program, goal: &str, bindings: &str) -> Verdict {
    program.evidence.steps = vec![Rule(RuleId(0))];
    program.evidence.bindings = program.values(bindings);
    entailed(&program.asking(goal))
}

#[test]
fn conditions_hold_of_the_bindings() {
    let program = || Program::new("p X Y :- = X 1, Add X 1 Y, not a Y.");
    assert!(by_first_rule(program(), "p 1 2", "1 2").is_ok());
    rejected(by_first_rule(program(), "p 2 3", "2 3"), ConditionFails);
    rejected(by_first_rule(program(), "p 1 3", "1 3"), ConditionFails);
    rejected(by_first_rule(Program::new("p :- not a. a."), "p", ""), ConditionFails);
    let count = || Program::new("p N :- Sum 1 N / / $X { a $X }. a 5. a 6.");
    assert!(by_first_rule(count(), "p 2", "2").is_ok());
    rejected(by_first_rule(count(), "p 1", "1"), ConditionFails);
}

#[test]
fn a_negative_premise_is_false_in_a_checked_model() {
    let program = |rest: &str| Program::new(&format!("p :- not q. {rest}"));
    let with = |rest, model| program(rest).with_model(model).with_strata("q p");
    assert!(by_first_rule(with("q :- a.", "p @1"), "p", "").is_ok());
    rejected(by_first_rule(program("q :- a. a."), "p", ""), NotCovered);
    rejected(by_first_rule(with("q :- a. a.", "p @1"), "p", ""), MissingFact);
    rejected(by_first_rule(with("q :- a. a.", "q @1"), "p", ""), ConditionFails);
    rejected(by_first_rule(with("q :- not q.", "q @1 0, p @1 0"), "p", ""), ConditionFails);
}
