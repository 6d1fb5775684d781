use serde_json::{Value, json};
use whycert_grade::{Grader, Kind, Outcome, Prediction, Score, Task};

use crate::{english, example, grade, kinds};

fn score(task: &Task, answer: Value) -> Score {
    Grader::default().grade(task, Some(&Prediction { answer, ..Prediction::default() }))
}

fn dean(kind: Kind) -> Task {
    let goal = "Dean SubClassOf Researcher".into();
    Task { kind, theory_file: Some(example("academic.ofn")), goal, ..Task::default() }
}

fn paths(kind: Kind, goal: &str) -> Task {
    let theory = "e(a, b). e(b, c). p(X, Y) :- e(X, Y). p(X, Z) :- e(X, Y), p(Y, Z).".into();
    Task { kind, theory, goal: goal.into(), ..Task::default() }
}

#[test]
fn any_minimal_set_gets_full_marks_and_a_larger_one_less() {
    for (kind, set, sufficient, reward) in [
        (Kind::Justification, json!([8, 1]), true, 1.0),
        (Kind::Justification, json!([4, 5, "Dean SubClassOf Professor"]), true, 1.0),
        (Kind::Justification, json!([1, 2, 3, 8]), true, 0.25),
        (Kind::Justification, json!([1, 9]), false, 0.0),
        (Kind::Justification, json!([[1, 8], [5, 9]]), false, 0.0),
        (Kind::Repair, json!([1, 4, 9]), true, 1.0),
        (Kind::Repair, json!([2, 3, 8, 9]), true, 0.25),
        (Kind::Repair, json!([8]), false, 0.0),
    ] {
        let score = score(&dean(kind), set.clone());
        assert_eq!(
            (score.explanation.unwrap().sufficient, score.reward),
            (sufficient, reward),
            "{set}"
        );
    }
    assert_eq!(
        kinds(&score(&dean(Kind::Justification), json!(["Dean SubClassOf Researcher"]))),
        ["invented-premise"]
    );
}

#[test]
fn all_justifications_are_compared_with_the_complete_list() {
    let task = dean(Kind::Justifications);
    assert!(grade(&task, "Not {2, 3}.\nAnswer: {5, 9}, {1, 8} and [4, 5, 8]").answer_correct);
    let overlap = score(&task, json!([[1, 8], [8, 1], [1, 5, 9]])).overlap.unwrap();
    assert_eq!((overlap.precision, overlap.recall), (0.5, 1.0 / 3.0));
}

#[test]
fn a_repair_in_english_removes_every_copy_of_a_sentence() {
    let task = Task {
        kind: Kind::Repair,
        ..english(
            "Al is big. Big things are red. If something is big then it is red.",
            "Al is red.",
        )
    };
    assert_eq!(
        (grade(&task, "All big things are red.").reward, grade(&task, "3").reward),
        (1.0, 1.0)
    );
    let unproved = Task { goal: "Al is old.".into(), ..task };
    assert_eq!(grade(&unproved, "1").outcome, Outcome::Undefined);
}

#[test]
fn given_facts_earn_nothing_in_a_closure() {
    let task = paths(Kind::Closure, "");
    assert_eq!(score(&task, json!(["e(a, b)", "e(b, c)"])).reward, 0.0);
    assert_eq!(grade(&task, "e(a, b). p(a, b). p(b, c).\n- p(a, c)\n- p(a, c)").reward, 1.0);
    let overlap = score(&task, json!(["p(a, b)", "p(c, a)"])).overlap.unwrap();
    assert_eq!((overlap.precision, overlap.recall), (0.5, 1.0 / 3.0));
}

#[test]
fn a_ranking_is_filtered_and_shares_ties() {
    let rank = |answer| score(&paths(Kind::Rank, "p(a, c)"), answer).rank.unwrap();
    assert_eq!(rank(json!(["p(a, b)", "p(a, c)", "p(a, a)"])).reciprocal_rank, 1.0);
    assert_eq!(rank(json!(["p(a, a)", "p(a, c)"])).reciprocal_rank, 0.5);
    assert_eq!(rank(json!(["p(a, b)"])).reciprocal_rank, 0.0);
    let tied = rank(json!([["p(a, c)", 1], ["p(a,c)", 1], ["p(a, a)", 1], ["p(a, b)", 1]]));
    assert_eq!((tied.reciprocal_rank, tied.hits_at_1, tied.hits_at_3), (0.75, 0.5, 1.0));
}
