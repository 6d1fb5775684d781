use std::path::Path;

use whycert_grade::{Grader, Kind, Notation, Prediction, Recipe, Task, Tasks, baselines};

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
    let (mut excess, mut variance) = (0.0_f64, 0.0_f64);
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
            let chance = 1.0 / labels;
            if it.shortcut.starts_with("position") {
                excess += it.accuracy.sum - 36.0 * chance;
                variance += 36.0 * chance * (1.0 - chance);
            } else {
                assert_eq!(it.accuracy.value, chance, "{notation:?}: {it:?}");
            }
        }
    }
    assert!(excess.abs() < 1.96 * variance.sqrt(), "{excess}");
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

#[test]
fn gold_earns_full_marks_and_no_policy_without_search_earns_a_quarter() {
    let grader = Grader::default();
    for (notation, kind) in NOTATIONS.into_iter().flat_map(|it| KINDS.map(|kind| (it, kind))) {
        // A guess is right now and then, so the policies that guess take more tasks.
        let (count, depth) = match kind {
            Kind::Repair => (80, 1..=2),
            Kind::Rank => (40, 1..=5),
            _ if notation == Notation::English && kind != Kind::Closure => (80, 1..=2),
            _ => (10, 1..=5),
        };
        let tasks =
            grader.generate(&Recipe { notation, kind, count, depth, ..Recipe::default() }).unwrap();
        for task in &tasks[..5] {
            let answer = task.answer.map_or(task.solution.clone(), |it| it.to_string().into());
            let gold =
                Prediction { answer, text: task.proof.clone().unwrap_or_default(), id: None };
            let score = grader.grade(task, Some(&gold));
            assert_eq!(score.reward, 1.0, "{task:?} {score:?}");
        }
        let mut policies = grader.policies(&tasks);
        // The routes are the same in each notation, so one is enough for this guess.
        policies.retain(|it| count > 10 || !it.shortcut.contains("blindly"));
        assert!(
            policies.len() > 1 && policies.iter().all(|it| it.accuracy.value <= 0.25),
            "{notation:?} {kind:?} {policies:?}"
        );
    }
}

#[test]
fn a_policy_that_works_is_found() {
    let recipe = Recipe { kind: Kind::Repair, count: 4, decoys: Some(0), ..Recipe::default() };
    let tasks = Grader::default().generate(&recipe).unwrap();
    assert!(Grader::default().policies(&tasks).iter().any(|it| it.accuracy.value == 1.0));
}
