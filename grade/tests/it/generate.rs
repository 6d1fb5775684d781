use std::path::Path;

use whycert_grade::{Grader, Kind, Notation, Recipe, Task, Tasks, baselines};

use crate::example;

const KINDS: [Kind; 7] = [
    Kind::Entailed,
    Kind::Proof,
    Kind::Justification,
    Kind::Justifications,
    Kind::Repair,
    Kind::Closure,
    Kind::Rank,
];
const NOTATIONS: [Notation; 3] = [Notation::English, Notation::Datalog, Notation::Owl];

/// Written out and read back, the tasks are the same and pass their audit.
fn assert_sound(tasks: &[Task]) {
    let lines: Vec<_> = tasks.iter().map(|it| serde_json::to_string(it).unwrap()).collect();
    let read = Tasks::parse(&lines.join("\n"), None, Path::new("tasks")).unwrap();
    assert!(read.readable().eq(tasks));
    let audit = Grader::default().audit(&read);
    assert_eq!(
        (audit.agree, audit.proofs_invalid),
        (tasks.len(), 0),
        "{:?} {}",
        audit.flags,
        lines[0]
    );
}

#[test]
fn tasks_have_the_chosen_shape() {
    for (notation, kind) in NOTATIONS.into_iter().flat_map(|it| KINDS.map(|kind| (it, kind))) {
        let recipe = Recipe {
            notation,
            kind,
            count: 2,
            depth: 3..=3,
            width: 2,
            justifications: Some(2),
            ..Recipe::default()
        };
        let tasks = Grader::default().generate(&recipe).unwrap();
        assert_sound(&tasks);
        let depth = tasks.iter().filter_map(|it| it.depth).max();
        assert_eq!(depth, (kind != Kind::Closure).then_some(3), "{notation:?} {kind:?}");
        if kind == Kind::Justifications {
            assert_eq!(tasks[0].solution.as_array().unwrap().len(), 2);
        }
    }
}

#[test]
fn shortcuts_score_at_chance() {
    for (notation, labels) in NOTATIONS.into_iter().flat_map(|it| [(it, 2.0), (it, 3.0)]) {
        let recipe = Recipe {
            notation,
            count: 36,
            depth: 0..=2,
            unknown: labels == 3.0,
            ..Recipe::default()
        };
        let tasks = Grader::default().generate(&recipe).unwrap();
        assert_sound(&tasks);
        for it in baselines(&tasks) {
            // Twins differ in their positions alone, and those are random.
            let range = match it.shortcut.starts_with("position") {
                true => it.accuracy.low..=it.accuracy.high,
                false => it.accuracy.value..=it.accuracy.value,
            };
            assert!(range.contains(&(1.0 / labels)), "{notation:?}: {it:?}");
        }
    }
}

#[test]
fn a_shortcut_that_works_is_found() {
    let mut tasks = Grader::default().generate(&Recipe::default()).unwrap();
    tasks.iter_mut().for_each(|it| it.answer = Some(it.goal.contains(" not ").into()));
    assert!(baselines(&tasks).iter().any(|it| it.accuracy.value == 1.0));
}

#[test]
fn the_seed_decides() {
    let generate =
        |seed| Grader::default().generate(&Recipe { seed, count: 6, ..Recipe::default() }).unwrap();
    assert_eq!(generate(1), generate(1));
    assert_ne!(generate(1)[0].theory, generate(2)[0].theory);
    assert!(
        Grader::default().generate(&Recipe { depth: 1..=u32::MAX, ..Recipe::default() }).is_err()
    );
}

#[test]
fn goals_are_drawn_from_a_theory() {
    for (theory, kind) in
        ["academic.dl", "academic.ofn"].into_iter().flat_map(|it| KINDS.map(|kind| (it, kind)))
    {
        let recipe = Recipe { kind, count: 4, depth: 0..=3, ..Recipe::default() };
        let tasks = Grader::default().sample(&recipe, &example(theory), None).unwrap();
        assert_sound(&tasks);
        let refuted = tasks.iter().filter(|it| it.answer == Some(false.into())).count();
        assert_eq!(refuted, if kind == Kind::Entailed { 2 } else { 0 }, "{theory}");
    }
}
