//! Numbers, places and copies of axioms.

use whycert_certs::AxiomId;
use whycert_certs::datalog::RuleId;

use super::{axioms, parse};
use crate::datalog::Dialect::{Classic, Nemo};

const PROGRAM: &str = "e(b, c, 2). e(b, c, 1).
p(X) :- % why
    e(X, _, _).
e(b, c, 2). done.
p(Y):-e(Y,_,_).";

#[test]
fn a_repeated_clause_is_one_axiom_with_its_first_number() {
    let document = parse(Classic, PROGRAM);
    assert_eq!(axioms(&document), ["e(b, c, 2).", "e(b, c, 1).", "p(X) :- e(X, _, _).", "done."]);
    let order = document.source_order();
    let cite = |&axiom| (document.axiom_number(axiom), document.axiom_place(axiom).line);
    assert_eq!(order.iter().map(cite).collect::<Vec<_>>(), [(1, 1), (2, 1), (3, 2), (5, 4)]);
    let copies = |axiom| -> Vec<_> {
        document.axiom_extents(axiom).into_iter().map(|it| &PROGRAM[it.bytes]).collect()
    };
    assert_eq!(copies(order[0]), ["e(b, c, 2)."; 2]);
    assert_eq!(copies(order[2]), ["p(X) :- % why\n    e(X, _, _).", "p(Y):-e(Y,_,_)."]);
}

#[test]
fn layout_and_variable_names_leave_the_theory_alone() {
    let other = "/* a */ e(b,c,2).e('b',c,1).p(Z):-e(Z,A,B).done().";
    assert_eq!(parse(Classic, other).theory(), parse(Classic, PROGRAM).theory());
}

#[test]
fn an_axiom_is_found_by_its_text() {
    for document in [parse(Classic, PROGRAM), parse(Nemo, r#"p("\"). q(?X) :- p(?X), ~p("\n")."#)] {
        for axiom in document.source_order() {
            assert_eq!(document.find_axiom(&document.axiom_text(axiom)), Ok(axiom));
        }
    }
    let document = parse(Classic, PROGRAM);
    assert_eq!(document.find_axiom("p(A) :- e(A, B, C)"), Ok(AxiomId(0)));
    for absent in ["e(b, c, 3)", "e(b, new, 1)", "p(A) :- e(A, A, C)"] {
        assert!(document.find_axiom(absent).unwrap_err().message.contains("has no clause"));
    }
}

#[test]
fn the_axioms_that_remain_keep_their_numbers() {
    let document = parse(Classic, &format!("{PROGRAM} q(Z) :- p(Z). q(Z) :- p(Z)."));
    let order = document.source_order();
    let rest = document.without(&[order[2], order[1]]);
    assert_eq!(axioms(&rest), ["e(b, c, 2).", "done.", "q(Z) :- p(Z)."]);
    let cite = |axiom| (rest.axiom_number(axiom), rest.axiom_extents(axiom).len());
    assert_eq!(
        rest.source_order().into_iter().map(cite).collect::<Vec<_>>(),
        [(1, 2), (5, 1), (7, 2)]
    );
    assert_eq!(
        (rest.program().rules[0].clause, rest.variable_name(RuleId(0), 0)),
        (AxiomId(0), Some("Z"))
    );
}
