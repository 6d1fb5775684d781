//! Repairs through negation, against every set of changes to random programs.

use std::collections::BTreeSet;

use fastrand::Rng;
use whycert_certs::datalog::Aim;
use whycert_engine::view::Edit;
use whycert_engine::{Reasoner, Settings};
use whycert_kernel::{Extent, Statement};
use whycert_prover::explain::{Request, Wanted};
use whycert_syntax::{Document, Reading};
use whycert_tests::Tally;
use whycert_tests::datalog::{Atom, Clause, Dialect, Fold, Kind, Literal, Program, Term, Value};

use crate::scaled;

/// `r0` and `r1` are inputs, and rules conclude the others. All values are 1 or 2.
const ARITIES: [usize; 5] = [1, 2, 1, 1, 2];
const INPUTS: usize = 2;

fn atom(relation: usize, mut term: impl FnMut() -> Term) -> Atom {
    Atom { relation, terms: (0..ARITIES[relation]).map(|_| term()).collect() }
}

fn number(value: i64) -> Term {
    Term::Value(Value::Number(value))
}

fn fact(atom: Atom) -> Clause {
    Clause { heads: vec![atom], bodies: vec![vec![]] }
}

fn input_facts() -> Vec<Clause> {
    let rows = [
        (0, vec![1]),
        (0, vec![2]),
        (1, vec![1, 1]),
        (1, vec![1, 2]),
        (1, vec![2, 1]),
        (1, vec![2, 2]),
    ];
    rows.map(|(relation, row)| {
        fact(Atom { relation, terms: row.into_iter().map(number).collect() })
    })
    .into()
}

/// A classic rule may negate anything. One of Soufflé's negates and counts lower relations.
fn rule(rng: &mut Rng, head: usize, dialect: Dialect) -> Clause {
    let variable = |rng: &mut Rng| Term::Variable(['X', 'Y'][rng.usize(..2)]);
    let atoms =
        Vec::from_iter((0..rng.usize(1..=2)).map(|_| atom(rng.usize(..=head), || variable(rng))));
    let bound = Vec::from_iter(atoms.iter().flat_map(|it| it.terms.clone()));
    let mut body = Vec::from_iter(atoms.into_iter().map(Literal::Holds));
    let known = |rng: &mut Rng| {
        if rng.u8(..5) == 0 {
            number(rng.i64(1..=2))
        } else {
            bound[rng.usize(..bound.len())].clone()
        }
    };
    let open = |rng: &mut Rng| if rng.u8(..4) == 0 { Term::Any } else { known(rng) };
    let negated = if dialect == Dialect::Classic { ARITIES.len() } else { head };
    match rng.u8(..6) {
        0 => {}
        1 | 2 if dialect == Dialect::Souffle => {
            let counted = Literal::Holds(atom(rng.usize(..head), || open(rng)));
            body.push(Literal::Aggregate('M', Fold::Count, number(1), vec![counted]));
            body.push(Literal::Compare(
                ["<", "=", ">="][rng.usize(..3)],
                Term::Variable('M'),
                number(rng.i64(1..=2)),
            ));
        }
        _ => body.push(Literal::Lacks(atom(rng.usize(..negated), || open(rng)))),
    }
    Clause { heads: vec![atom(head, || known(rng))], bodies: vec![body] }
}

/// Each minimal set of the `changes` that meets the aim. A change removes a clause, or adds it.
fn brute_force(program: &Program, changes: &[Clause], goal: &Atom, aim: Aim) -> Vec<u32> {
    let (goal, mut repairs) = (goal.fact().unwrap(), Vec::new());
    for set in 0..1u32 << changes.len() {
        if repairs.iter().any(|repair| repair & !set == 0) {
            continue;
        }
        let has = |it: &(usize, &Clause)| program.clauses.contains(it.1) != (set >> it.0 & 1 == 1);
        let model = program
            .evaluate(&Vec::from_iter(changes.iter().enumerate().filter(has).map(|it| it.1)));
        if model.depths.contains_key(&goal) == (aim == Aim::Hold)
            && !model.undefined.contains(&goal)
        {
            repairs.push(set);
        }
    }
    repairs
}

#[test]
fn repairs_through_negation_are_those_of_brute_force() {
    let mut tally = Tally::default();
    for seed in 0..scaled(80) {
        let rng = &mut Rng::with_seed(seed);
        let dialect = [Dialect::Classic, Dialect::Souffle][rng.usize(..2)];
        let heads = [2, 3, 4, rng.usize(INPUTS..ARITIES.len())];
        let rules = Vec::from_iter(heads.map(|head| rule(rng, head, dialect)));
        let changes = [rules.clone(), input_facts()].concat();
        // These rows name each input and both values.
        let given = input_facts()
            .into_iter()
            .enumerate()
            .filter(|it| [seed as usize % 2, 3].contains(&it.0) || rng.u8(..3) == 0);
        let clauses = rules.into_iter().chain(given.map(|it| it.1)).collect();
        let program = Program {
            dialect,
            values: None,
            choice: None,
            relations: ARITIES.map(|it| vec![Kind::Number; it]).into(),
            clauses,
        };
        let text = dialect.program(&program);
        let document =
            Document::parse_with(&text, "random.dl".as_ref(), &Reading::lenient()).unwrap();
        if document.theory().axiom_count() < program.clauses.len() {
            continue;
        }
        let reasoner = Reasoner::new(&document, Settings::default());
        let derived = program.model().depths.into_keys().rfind(|it| it.0 >= INPUTS);
        let any = atom(rng.usize(INPUTS..ARITIES.len()), || number(rng.i64(1..=2)));
        let goals = derived.map(|it| (Atom::from(it), Aim::Fail)).into_iter();
        for (goal, aim) in goals.chain([(any.clone(), Aim::Hold), (any, Aim::Fail)]) {
            let context = format!("seed {seed}: {aim:?} {}\n{text}", dialect.atom(&goal));
            let change = |wanted| {
                let (asked, request) = (
                    document.ask(&[&dialect.atom(&goal)]).unwrap(),
                    Request { wanted, ..Request::default() },
                );
                reasoner
                    .change(&asked, &[vec![0]], Some(aim), request)
                    .unwrap_or_else(|it| panic!("{it}\n{context}"))
            };
            let bit = |edit: &Edit| {
                let is_it = |it: &Clause| match edit {
                    Edit::Remove(axiom) => *it == program.clauses[axiom.number as usize - 1],
                    Edit::Add { text } => {
                        it.bodies == [[]] && dialect.atom(&it.heads[0]) + "." == *text
                    }
                };
                1 << changes.iter().position(is_it).unwrap_or_else(|| panic!("{edit}\n{context}"))
            };
            let expected = BTreeSet::from_iter(brute_force(&program, &changes, &goal, aim));
            for wanted in [Wanted::All, Wanted::Smallest] {
                let changed = change(wanted);
                let finding =
                    changed.checked.as_ref().map(|it| (it, it.findings().next().unwrap()));
                let sets =
                    finding.map_or(Vec::new(), |(checked, finding)| Edit::sets(checked, finding));
                let found: BTreeSet<u32> =
                    sets.iter().map(|set| set.iter().map(bit).sum()).collect();
                if wanted == Wanted::Smallest {
                    let least = |all: &BTreeSet<u32>| all.iter().map(|it| it.count_ones()).min();
                    assert_eq!(least(&found), least(&expected), "{context}");
                    continue;
                }
                assert_eq!(found, expected, "{context}");
                assert!(changed.is_exhaustive[0], "{context}");
                let is_certified = finding.is_some_and(|it| matches!(&it.1.statement, Statement::Changes { list, .. } if list.extent == Extent::All));
                tally.count(if is_certified { "certified" } else { "searched" });
                sets.iter()
                    .filter(|set| set.len() > 1)
                    .for_each(|_| tally.count("several changes"));
            }
        }
    }
    assert!(
        ["certified", "searched", "several changes"].iter().all(|it| tally.total(it) >= 10),
        "{tally}"
    );
}
