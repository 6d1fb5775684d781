//! Random steps, against a judge that knows one program by heart.

use std::fmt::Write;

use whycert_audit::{Fault, read_steps};

use crate::{audit, example, program};

const NODES: usize = 4;

#[test]
fn a_step_passes_just_if_it_is_true_and_an_instance_of_a_rule() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut passed = 0;
    for _ in 0..150 {
        let mut pair = || (random.usize(..NODES), random.usize(..NODES));
        let edges: Vec<_> = (0..5).map(|_| pair()).collect();
        let mut paths = edges.clone();
        for _ in 0..NODES {
            let joined =
                paths.iter().flat_map(|p| edges.iter().filter(|e| e.0 == p.1).map(|e| (p.0, e.1)));
            paths.extend(joined.filter(|it| !paths.contains(it)).collect::<Vec<_>>());
        }
        let mut rules = "p(X, Y) :- e(X, Y). p(X, Z) :- p(X, Y), e(Y, Z).".to_owned();
        edges.iter().for_each(|(x, y)| write!(rules, " e({x}, {y}).").unwrap());

        // Each line concludes a path from an edge, and perhaps from an earlier line.
        let (mut text, mut lines, mut expected) = (String::new(), Vec::new(), Vec::new());
        for number in 1..=6 {
            let mut edge = edges[random.usize(..edges.len())];
            let cited = random.choice(0..lines.len()).filter(|_| random.bool());
            let earlier: Option<(usize, usize)> = cited.map(|it| lines[it]);
            let mut path = (earlier.unwrap_or(edge).0, edge.1);
            match random.usize(..8) {
                0 => path.1 = random.usize(..NODES),
                1 => edge.0 = random.usize(..NODES),
                _ => {}
            }
            let fits = earlier.map_or(path == edge, |it| {
                paths.contains(&it) && it.1 == edge.0 && path == (it.0, edge.1)
            });
            expected.push((fits && edges.contains(&edge), paths.contains(&path)));
            let cited = cited.map_or(String::new(), |it| format!(" and step {}", it + 1));
            writeln!(text, "{number}. p{path:?} from e{edge:?}{cited}").unwrap();
            lines.push(path);
        }
        let found = audit(read_steps(&program(&rules, "p.dl"), &text));
        for (step, (is_valid, is_true)) in found.steps.iter().zip(expected) {
            assert_eq!(
                (step.fault.is_none(), step.is_true),
                (is_valid, Some(is_true)),
                "{rules}\n{text}"
            );
            assert!(step.fault != Some(if is_true { Fault::False } else { Fault::SkipsSteps }));
            passed += usize::from(is_valid);
        }
    }
    assert!((200..700).contains(&passed), "{passed}");
}

#[test]
fn no_text_makes_the_reader_panic() {
    let pieces = "person( erin ) ( , . :- X not ! 1 2 - from so axiom rule Dean ⊑ ∃ advises ⊓ and some \
        { } [ \" ' < > é \\text{ SubClassOf : value \\ \u{1} \n";
    let pieces: Vec<_> = pieces.split(' ').chain([" "; 8]).collect();
    let mut random = fastrand::Rng::with_seed(8);
    for document in [example("academic.dl"), example("academic.ofn")] {
        for _ in 0..3000 {
            let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let written = read_steps(&document, &text);
            assert_eq!(written.steps.len(), written.origins.len());
        }
    }
}
