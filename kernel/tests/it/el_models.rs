//! Counter-models: each kind of part and concept, true in one model and false in another.

use whycert_certs::Claim;
use whycert_certs::el::{Model, PartId, RoleId};
use whycert_kernel::Cause::*;
use whycert_kernel::{Culprit, Statement};

use crate::support::el::Ontology;
use crate::support::{Verdict, ids, rejected, verified};

const NOT_ENTAILED: Claim = Claim::NotEntailed { goal: 0, model: 0 };

fn consistent(axioms: &str, model: &str) -> Verdict {
    Ontology::new(axioms).asking("top < bot").with_model(model).check(NOT_ENTAILED)
}

/// The last of the axioms is true in the `models` and false in the `others`.
#[track_caller]
fn separates(axioms: &str, models: &[&str], others: &[&str]) {
    for model in models {
        assert_eq!(verified(consistent(axioms, model)), Statement::NotEntailed(0), "{model}");
    }
    let last = Culprit::Part(PartId::from_index(axioms.matches(';').count()));
    for model in others {
        assert_eq!(rejected(consistent(axioms, model), AxiomFails), Some(last.clone()), "{model}");
    }
}

#[test]
fn inclusions_of_names_and_conjunctions() {
    separates("A < B", &["A B | B |"], &["A B | A", "A | B | B"]);
    separates("top < A", &["A | A || int"], &["A |"]);
    separates("lit < int", &["|| int"], &["|| int | text"]);
    separates("A < bot", &["B"], &["A"]);
    separates("int < bot", &["|| text"], &["|| int"]);
    separates("and A B < C", &["A | B | A B C"], &["A | A | A B"]);
    separates("A < and B C", &["A B C"], &["A B", "A C"]);
}

#[test]
fn sets_of_many_elements_hold_just_their_own() {
    let model = |is_b: &dyn Fn(usize) -> bool, a: usize| {
        let name = |has: bool, name| if has { name } else { "" };
        let element = |x| format!("{} {}", name(x == a, "A"), name(is_b(x), "B"));
        (0..1200).map(element).collect::<Vec<_>>().join(" | ")
    };
    let many = |x: usize| x % 3 == 1 && x < 1100;
    let few = |x| x == 40 || x == 97;
    for is_b in [&many as &dyn Fn(usize) -> bool, &few] {
        for a in [0, 1, 8, 31, 32, 33, 34, 40, 41, 64, 97, 1099, 1102, 1199] {
            assert_eq!(consistent("A < B", &model(is_b, a)).is_ok(), is_b(a), "{a}");
        }
    }
}

#[test]
fn existentials() {
    separates(
        "A < some r B",
        &["A r1 | B", "A B r0"],
        &["A | B", "A s1 | B", "A r1 | C", "A | B r0", "A r2 | A | B"],
    );
    separates("some r B < A", &["s1 | B", "A r1 r2 | B | B"], &["r1 | B", "A r2 | r2 | B"]);
    separates("some r B < A; some r C < D", &["A D r1 | B C"], &["A r1 | B C"]);
    separates("some d int < A", &["A d1 || int", "d1 || text"], &["d1 || int"]);
}

#[test]
fn loops() {
    separates("A < self r", &["A r0"], &["A r1 | A r0", "A s0"]);
    separates("self r < A", &["r1 | r0"], &["| r1"]);
}

#[test]
fn an_edge_counts_for_the_roles_above_its_own() {
    separates("role r s; role s t; some t B < A", &["A r1 | B", "u1 | B"], &["r1 | B"]);
    separates("role r s; A < some r B", &["A r1 | B"], &["A s1 | B"]);
    separates("role r s; role s r; self r < A", &["A s0"], &["s0"]);
}

#[test]
fn chains() {
    let others =
        ["r1 | s2 |", "r1 t1 | s2 |", "r2 t3 | r2 | s3 |", "r1 t2 | s2 s3 | |", "r1 u2 | s2 |"];
    separates("chain r s t", &["r1 t2 | s2 |", "s1 | r2 |"], &others);
    separates("role u r; chain r r r", &["u1 u2 | u2 |"], &["u1 | u2 |"]);
}

#[test]
fn disjointness_ranges_and_universal_roles() {
    separates("disjoint A B C", &["A | B | C"], &["A | B C", "A C"]);
    separates("range r A", &["r1 s0 | A"], &["r1 r2 | A |"]);
    separates("universal u", &["u0 u1 | u0 u1 || int"], &["u0 u1 | u1", "u0 u0 | u1 u1", "r0"]);
}

#[test]
fn functional_roles() {
    separates("functional d", &["d2 e3 | d2 || 1 | 2", "d1 d1 || 1"], &["d1 d2 || 1 | 2"]);
    separates("role e d; functional d", &["d1 e1 || 1"], &["d1 e2 || int | int"]);
}

#[test]
fn keys() {
    let models = [
        "a K r2 | b K r3 | c | f",
        "a K r2 | b r2 | c",
        "a K r2 | _x K r2 | c",
        "a K r2 | b K r2 | _x",
        "a b K r1 | c",
        "a K s2 | b K s2 | c",
    ];
    separates("key K r", &models, &["a K r2 | b K r2 | c", "a K r0 r2 | b K r1 r2 | c"]);
    separates(
        "key K r d",
        &["a K r0 d2 | b K r0 d3 || int | int", "a K r0 d2 | b K r1 d2 || 1"],
        &["a K r0 d2 | b K r0 d2 || int"],
    );
    separates("key K", &["a K | K | b"], &["a K | b K"]);
}

#[test]
fn the_goal_must_fail() {
    let refute = |goal, model| Ontology::new("").asking(goal).with_model(model).check(NOT_ENTAILED);
    assert_eq!(verified(refute("A < B, B < A", "A B | B")), Statement::NotEntailed(0));
    assert_eq!(verified(refute("B < A, A < B", "A B | B")), Statement::NotEntailed(0));
    rejected(refute("A < B", "A B | B"), GoalNotRefuted);
    rejected(refute("A < B", "C"), GoalNotRefuted);
    rejected(refute("", "A"), GoalNotRefuted);
    let ontology = Ontology::new("").asking("A < B").with_model("A B").with_model("A");
    assert!(ontology.check(Claim::NotEntailed { goal: 0, model: 1 }).is_ok());
    rejected(ontology.check(NOT_ENTAILED), GoalNotRefuted);
    rejected(ontology.check(Claim::NotEntailed { goal: 0, model: 2 }), NoSuchItem);
    rejected(ontology.check(Claim::NotEntailed { goal: 1, model: 1 }), NoSuchItem);
}

#[test]
fn a_nominal_has_exactly_one_element() {
    for (axiom, model) in
        [("a < A", "A"), ("a < A", "a A | a A"), ("_x < A", "A"), ("1 < int", "A || int")]
    {
        rejected(consistent(axiom, model), IllFormedModel);
    }
}

#[test]
fn the_sorts_are_kept_apart() {
    for model in ["int", "|| A", "d0", "r1 || int", "r1", "d2 || int", "bot", "top"] {
        rejected(consistent("", model), IllFormedModel);
    }
}

#[test]
fn the_tables_of_a_model_fit_together() {
    let altered = |alter: fn(&mut Model)| {
        let mut ontology = Ontology::new("A < some r A").asking("top < bot").with_model("A r0");
        alter(&mut ontology.evidence.models[0]);
        ontology.check(NOT_ENTAILED)
    };
    rejected(altered(|model| *model = Model::default()), IllFormedModel);
    rejected(altered(|model| model.objects = 2), IllFormedModel);
    rejected(altered(|model| model.edges.push([])), WrongLength);
    rejected(altered(|model| model.names = [ids(&[3, 3])].into_iter().collect()), NotAscending);
    rejected(altered(|model| model.names = [ids(&[3, 4])].into_iter().collect()), IllFormedModel);
    rejected(altered(|model| model.names = [ids(&[999])].into_iter().collect()), NoSuchItem);
    rejected(altered(|model| model.edges = [[(RoleId(99), 0)]].into_iter().collect()), NoSuchItem);
}
