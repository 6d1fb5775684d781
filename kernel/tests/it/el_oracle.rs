//! The EL oracle: for each rule, a goal that needs it and a near miss that it must not derive.

use whycert_certs::{AxiomId, Claim, Coverage};
use whycert_kernel::{Cause, Culprit, Extent, Limit, Statement};

use crate::support::el::Ontology;
use crate::support::{list, rejected, sweep, undecided, verified};

/// These are all the justifications of the goal.
#[track_caller]
fn justifies(axioms: &str, goal: &str, sets: &[&[u32]]) {
    // The order of the axioms decides which premise of a rule comes last.
    let mut ontology = Ontology::new(axioms).asking(goal);
    for _ in 0..2 * ontology.parts.len().max(1) {
        let verdict = ontology.check(Claim::Justifications(list(sets, sweep())));
        assert!(
            matches!(verified(verdict), Statement::Justifications(it) if it.extent == Extent::All)
        );
        ontology.parts.reverse();
        let first = ontology.parts.len().min(2);
        ontology.parts.rotate_left(first / 2);
        ontology.parts[..first].reverse();
    }
}

#[track_caller]
fn needs_all(axioms: &str, goal: &str) {
    let all: Vec<u32> = (0..Ontology::new(axioms).axioms.len() as u32).collect();
    justifies(axioms, goal, &[&all]);
}

#[track_caller]
fn misses(axioms: &str, goal: &str) {
    justifies(axioms, goal, &[]);
}

#[test]
fn inclusions_and_conjunctions() {
    needs_all("", "A < top");
    needs_all("top < B", "A < B");
    needs_all("A < B; B < C", "A < C");
    needs_all("A < and B C; C < D; and B D < E", "A < E");
    needs_all(
        "A < B; A < C; (and C D < E); (and C F < E); (and C G < E); (and C H < E); (and C I < E); (and C J < E)",
        "A < and C B",
    );
    needs_all("A < B; B < A", "A < B, B < A");
    misses("A < B; and B C < D", "A < D");
    misses("A < B", "A < B, B < A");
}

#[test]
fn a_goal_needs_every_one_of_many_inclusions() {
    let inclusions: Vec<String> = (0..20).map(|it| format!("A < B{it}")).collect();
    let ontology = Ontology::new(&inclusions.join(";")).asking(&inclusions.join(","));
    let all: Vec<u32> = (0..20).collect();
    assert!(ontology.check(Claim::Justifications(list(&[&all], Coverage::Some))).is_ok());
}

#[test]
fn existentials_and_role_hierarchies() {
    needs_all("A < some r B; B < C; role r s; some s C < D", "A < D");
    needs_all("A < some r A; A < B", "A < some r some r B");
    misses("A < some s B; role r s", "A < some r B");
    misses("A < some r B; A < some r C", "A < some r and B C");
}

#[test]
fn empty_classes() {
    needs_all("A < B; A < C; disjoint B C D", "A < E");
    needs_all("A < some r B; B < bot", "A < bot");
    needs_all("B < bot; A < some r B", "and A some s B < bot, A < bot");
    justifies("A < some r B; B < bot; C < some s B", "C < bot, A < bot", &[&[0, 1, 2]]);
    needs_all("a < B; B < bot", "A < C");
    needs_all("top < some r B; B < bot", "A < C");
    misses("A < B; disjoint B C", "A < bot");
    misses("B < bot; B < some r A", "A < bot");
}

#[test]
fn chains() {
    needs_all("A < some r B; B < some s C; chain r s t", "A < some t C");
    needs_all("A < some r B; B < some s C; chain r s t", "B < some s C, A < some t C");
    needs_all("A < some r B; B < some s C; chain r s t", "A < some t C, B < some s C");
    misses("A < some s B; B < some r C; chain r s t", "A < some t C");
}

#[test]
fn transitive_roles() {
    let path = "A < some r B; B < some r C; C < some r D; chain r r r";
    needs_all(path, "A < some r D");
    needs_all(&format!("{path}; role r s; role s t"), "A < some t D");
    needs_all(&format!("{path}; role r s; D < some s E"), "A < some s some s E, B < some r D");
    misses(&format!("{path}; role r s; D < some s E"), "A < some s E");
    // These chains need the pairs, and these do without.
    needs_all(&format!("{path}; D < some s E; chain r s t"), "A < some t E");
    needs_all(&format!("{path}; E < some s A; role r u; chain s u t"), "E < some t D");
    let absorbed = "A < some s B; B < some r C; C < some r D; chain s r s; chain r r r";
    justifies(absorbed, "A < some s D", &[&[0, 1, 2, 3]]);
}

/// Whether the role joins the ends of a path with these edges, by the axioms `left ⊑ right`.
fn joins(path: &[char], axioms: &[&(Vec<char>, char)], role: char) -> bool {
    let mut pairs = Vec::from_iter(path.iter().enumerate().map(|(x, &r)| (x, r, x + 1)));
    let mut next = 0;
    while let Some(&(x, r, y)) = pairs.get(next) {
        let mut found = Vec::new();
        for (left, right) in axioms {
            found.extend((left[..] == [r]).then_some((x, *right, y)));
            for &(v, s, w) in &pairs {
                found.extend((left[..] == [r, s] && y == v).then_some((x, *right, w)));
                found.extend((left[..] == [s, r] && w == x).then_some((v, *right, y)));
            }
        }
        for pair in found {
            pairs.extend((!pairs.contains(&pair)).then_some(pair));
        }
        next += 1;
    }
    pairs.contains(&(0, role, path.len()))
}

#[test]
fn any_chains_join_the_ends_of_a_path_just_when_composing_does() {
    let (mut random, mut entailed) = (fastrand::Rng::with_seed(1), 0);
    while entailed < 150 {
        let mut role = || ['r', 's', 't', 'u'][random.usize(..4)];
        let (path, asked) = (Vec::from_iter((0..4).map(|_| role())), role());
        let [a, b, c, d] = [role(), role(), role(), role()];
        let axioms = [
            (vec![role(), role()], role()),
            (vec![role(), a], a),
            (vec![b, role()], if c == d { b } else { role() }),
            (vec![c, c], c),
            (vec![role()], role()),
        ];
        let works = |set: u32| {
            let chosen = axioms.iter().enumerate().filter(|it| set >> it.0 & 1 == 1);
            joins(&path, &Vec::from_iter(chosen.map(|it| it.1)), asked)
        };
        if !works(31) && random.usize(..20) > 0 {
            continue;
        }
        let is_minimal = |&set: &u32| (0..5).all(|it| set >> it & 1 == 0 || !works(set ^ 1 << it));
        let sets = (0..32).filter(|&set| works(set)).filter(is_minimal);
        let with_path = |set: u32| Vec::from_iter((0..9).filter(|it| (set | !31) >> it & 1 == 1));
        let sets = Vec::from_iter(sets.map(with_path));
        let written = axioms.iter().map(|(left, right)| match left[..] {
            [r, s] => format!("chain {r} {s} {right}"),
            _ => format!("role {} {right}", left[0]),
        });
        let edges = path.iter().enumerate().map(|(x, r)| format!("N{x} < some {r} N{}", x + 1));
        let ontology = Ontology::new(&Vec::from_iter(written.chain(edges)).join(";"));
        let sweep = Coverage::AllBySweep(AxiomId::below(9).rev().collect());
        let claim = list(&Vec::from_iter(sets.iter().map(Vec::as_slice)), sweep);
        let ontology = ontology.asking(&format!("N0 < some {asked} N4"));
        let found = verified(ontology.check(Claim::Justifications(claim)));
        assert!(matches!(found, Statement::Justifications(it) if it.extent == Extent::All));
        entailed += usize::from(!sets.is_empty());
    }
}

#[test]
fn a_long_justification_is_checked_with_no_pairs_and_has_no_spare_axiom() {
    const LENGTH: u32 = 1_100;
    let path =
        Vec::from_iter((0..LENGTH).map(|it| format!("N{it} < some r N{}", it + 1))).join(";");
    let ontology =
        Ontology::new(&format!("{path}; chain r s s; role r s; N700 < some s N900; A < B"))
            .asking(&format!("N0 < some s N{LENGTH}"));
    let check = |more: &[u32]| {
        let set = Vec::from_iter((0..LENGTH + 2).chain(more.iter().copied()));
        ontology.check(Claim::Justifications(list(&[&set], Coverage::Some)))
    };
    assert!(matches!(verified(check(&[])), Statement::Justifications(_)));
    for spare in [LENGTH + 2, LENGTH + 3] {
        assert_eq!(
            rejected(check(&[spare]), Cause::SpareAxiom),
            Some(Culprit::Set(0, Some(AxiomId(spare))))
        );
    }
    // Here each axiom is in some proof, and the shortcut makes 200 of them spare.
    let ontology = Ontology::new(&format!("{path}; chain r r r; N700 < some r N900"))
        .asking(&format!("N0 < some r N{LENGTH}"));
    let all = Claim::Justifications(list(&[&Vec::from_iter(0..LENGTH + 2)], Coverage::Some));
    assert_eq!(
        rejected(ontology.check(all), Cause::SpareAxiom),
        Some(Culprit::Set(0, Some(AxiomId(700))))
    );
}

#[test]
fn ranges() {
    needs_all("A < some r B; role r s; range s C", "A < some r and B C");
    misses("A < some r B; range r C", "B < C");
    misses("A < some r B; A < some s B; range r C", "A < some s C");
}

#[test]
fn ranges_of_chains() {
    let axioms = "A < some r some s C; chain r s t; range t D; range s D; some t D < B";
    justifies(axioms, "A < B", &[&[0, 1, 2, 4], &[0, 1, 3, 4]]);
    needs_all("A < some r some s C; chain r s t; role t u; range u D", "A < some t and C D");
    needs_all("A < some r some s a; chain r s t; range t D", "A < some r some s D");
    needs_all("A < some r some t C; chain r t t; range t D", "A < some t and C D");
    misses("A < some r some s C; chain r s t; range t D; B < some s C", "B < some s D");
}

#[test]
fn a_range_that_flows_back_along_a_chain_is_undecided_and_never_denied() {
    let ontology =
        Ontology::new("A < some r some s C; chain r s t; range t D").asking("A < some r some s D");
    let claimed = ontology.check(Claim::Justifications(list(&[&[0, 1, 2]], Coverage::Some)));
    assert_eq!(undecided(claimed), Limit::BoundsDiffer);
    let repaired = ontology.check(Claim::Repairs(list(&[&[]], Coverage::Some)));
    assert_eq!(undecided(repaired), Limit::BoundsDiffer);
    let open = Extent::Undecided(Limit::BoundsDiffer);
    let none = ontology.check(Claim::Justifications(list(&[], sweep())));
    assert!(matches!(verified(none), Statement::Justifications(it) if it.extent == open));
    let none = ontology.check(Claim::Repairs(list(&[], sweep())));
    assert!(matches!(verified(none), Statement::Repairs(it) if it.extent == open));
}

#[test]
fn loops() {
    needs_all("A < self r; role r s; self s < B", "A < B");
    needs_all("A < self r", "A < some r A");
    needs_all("A < self r; range r B", "A < B");
    needs_all("A < self r; A < self s; chain r s t", "A < self t");
    needs_all("A < a; A < some r B; B < a", "A < self r");
    misses("A < some r A", "A < some r self r");
    misses("A < a; A < some r b", "A < self r");
}

#[test]
fn a_loop_through_an_individual_is_never_denied() {
    let ontology =
        Ontology::new("a < some s B; B < some r a; chain r s t").asking("a < some s self t");
    let repaired = ontology.check(Claim::Repairs(list(&[&[]], Coverage::Some)));
    assert_eq!(undecided(repaired), Limit::BoundsDiffer);
}

#[test]
fn nominals() {
    needs_all("A < some r a; a < B", "A < some r B");
    needs_all("A < a; a < B", "A < B");
    needs_all("A < some r and B a; A < some s a", "A < some s B");
    needs_all("b < some s a; range s C; A < some r a", "A < some r C");
    needs_all("a < b; a < A; b < c; c < f", "f < A");
    needs_all("a < b; disjoint a b", "A < bot");
    misses("B < a; A < some r a", "A < some r B");
    misses("B < some s a; range s C", "a < C");
}

#[test]
fn one_goal_does_not_suppose_the_class_of_another() {
    let ontology = Ontology::new("B < a; A < some r a")
        .asking("A < some r B")
        .asking("B < bot")
        .asking("and A some s B < some r B");
    let claim = |goals: &[u32], sets: &[&[u32]]| {
        let mut list = list(sets, sweep());
        list.goals = goals.to_vec();
        ontology.check(Claim::Justifications(list))
    };
    rejected(claim(&[0], &[&[0, 1]]), Cause::NotSufficient);
    rejected(claim(&[1, 0], &[&[0, 1]]), Cause::NotSufficient);
    rejected(claim(&[0, 2], &[]), Cause::Incomplete);
    assert!(claim(&[0, 2], &[&[0, 1]]).is_ok());
}

#[test]
fn universal_roles() {
    needs_all("(universal u); A < some r C; some u C < B", "A < B");
    needs_all("universal u; a < C", "A < some u C");
    needs_all("universal u; A < some r C", "A < some r some u A");
    needs_all("universal u; range u C", "A < C");
    misses("universal u; B < C", "A < some u C");
    misses("universal u; A < some d int; range u C; (disjoint int text)", "A < bot");
}

#[test]
fn data() {
    needs_all("A < some d 1; (1 < int)", "A < some d int");
    needs_all("A < some d lit; role d e; range e int", "A < some d int");
    needs_all("A < some d 1; A < some d 2; functional d; (disjoint 1 2)", "A < bot");
    needs_all("A < some d int; A < some e 1; role d e; functional e", "A < some d 1");
    misses(
        "A < some d int; A < some r B; B < some d int; B < some d 1; functional d",
        "A < some d 1",
    );
    misses("A < some d 1; A < some e 2; functional d; (disjoint 1 2)", "A < bot");
}

#[test]
fn keys() {
    needs_all(
        "key K r d; a < K; b < K; a < some r c; b < some r c; a < some d 1; b < some d 1",
        "a < b",
    );
    needs_all("key top; a < A", "b < A");
    needs_all("key top r; a < some r c; b < some r f; c < f", "a < b");
    misses(
        "key K r d; a < K; b < K; a < some r c; b < some r c; a < some d 1; b < some d 2",
        "a < b",
    );
    // An individual may enter the key's class only once others have been found to be the same.
    let late =
        "key K r; a < some r c; b < some r c; a < K; b < some s f; h < f; h < B; some s B < K";
    needs_all(late, "a < b");
    needs_all(late, "b < a");
    misses("key K r; a < K; a < some r c; b < some r c", "a < b");
    misses("key top r; a < some r _x; b < some r _x", "a < b");
    misses("key top d; a < some d int; b < some d int", "a < b");
    misses("key top r; a < some r c; _x < some r c", "_x < a");
}
