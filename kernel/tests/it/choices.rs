use whycert_certs::Claim;
use whycert_certs::datalog::{Choice, Function, Literal, Purpose, RelationId, RuleId};
use whycert_kernel::{Cause, Limit, Statement};

use crate::support::datalog::Program;
use crate::support::{list, rejected, sweep, undecided, verified};

/// `n` is chosen for each `p`, from the table `t`, which must not give one number twice.
fn numbering(model: &str) -> Program {
    let rules = "n X N :- p X, Add 't X N. bad :- t X N, t Y N, NotEqual X Y. p a. p b.";
    let mut it = Program::new(rules).asking("n a 0");
    let Literal::Compute { function, .. } = &mut it.program.rules[0].body[1] else {
        unreachable!()
    };
    *function = Function::Chosen;
    let (name, table, fault) = (it.value("'t"), it.relation("t"), Some(it.relation("bad")));
    it.program.choices.push(Choice { name, table, fault, purpose: Purpose::Ordinal });
    it.with_model(model)
}

const HONEST: &str = "t a 0 @0, t b 1 @0, n a 0 @1, n b 1 @1";

#[test]
fn a_choice_must_be_shown_to_be_allowed() {
    assert_eq!(verified(numbering(HONEST).check(Claim::LeastModel)), Statement::LeastModel);
    let twice = "t a 0 @0, t b 0 @0, n a 0 @1, n b 0 @1";
    rejected(numbering(twice).check(Claim::LeastModel), Cause::MissingFact);
    rejected(
        numbering(&format!("{twice}, bad @1")).check(Claim::LeastModel),
        Cause::ChoiceNotAllowed,
    );

    let mut unseen = numbering(twice);
    let (bad, relations) = (unseen.relation("bad"), vec![unseen.relation("n")]);
    unseen.model().demands.retain(|it| it.relation != bad);
    rejected(unseen.check(Claim::PartialModel { relations }), Cause::ChoiceNotAllowed);
    rejected(
        numbering(&HONEST.replace("b 1 @0", "b 1 @4")).check(Claim::LeastModel),
        Cause::ChoiceNotAllowed,
    );
}

#[test]
fn a_value_that_is_not_listed_once_is_missing() {
    for model in ["t a 0 @0, n a 0 @1", "t a 0 @0, t b 1 @0, t b 2 @0, n a 0 @1, n b 1 @1"] {
        assert_eq!(
            undecided(numbering(model).check(Claim::LeastModel)),
            Limit::MissingValue(RuleId(0))
        );
    }
}

#[test]
fn what_is_chosen_has_no_justifications() {
    let claim = Claim::Justifications(list(&[&[0, 2]], sweep()));
    rejected(numbering(HONEST).check(claim), Cause::NotMonotone);
}

#[test]
fn a_partial_model_covers_what_it_names() {
    let mut it = Program::new("q X :- p X. r X :- p X. p a.").with_model("q a @1");
    let [q, r] = ["q", "r"].map(|name| it.relation(name));
    it.model().demands.retain(|it| it.relation == q);
    let check =
        |relations: &[RelationId]| it.check(Claim::PartialModel { relations: relations.to_vec() });
    assert_eq!(verified(check(&[q])), Statement::PartialModel(vec![q]));
    rejected(check(&[q, r]), Cause::NotCovered);
    rejected(check(&[q, q]), Cause::NotAscending);
    rejected(check(&[RelationId(9)]), Cause::NoSuchItem);
    rejected(check(&[]), Cause::NothingClaimed);
}
