use serde_json::{Value, json};
use whycert_grade::{Grader, Kind, Metric, Outcome, Prediction, Predictions, Score, Task, Tasks};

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

const CHAIN: &str = "Prefix(:=<urn:x:>) Ontology(SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:X :Y) \
    SubClassOf(:B ObjectSomeValuesFrom(:r :X)))";

fn ranking(theory: &str, goal: &str) -> Task {
    Task { kind: Kind::Rank, theory: theory.into(), goal: goal.into(), ..Task::default() }
}

#[test]
fn a_ranked_goal_may_be_held_out_or_existential() {
    let rank = |goal, names: [&str; 3], form: &str| {
        let listed = names.map(|it| format!("A SubClassOf {form}{it}"));
        score(&ranking(CHAIN, goal), json!(listed)).reward
    };
    assert_eq!(rank("SubClassOf(:A :Y)", ["C", "X", "Y"], ""), 0.5);
    assert_eq!(rank("A SubClassOf r some C", ["X", "Y", "C"], "r some "), 1.0);
    assert_eq!(rank("A SubClassOf r some C", ["X", "B", "C"], "r some "), 0.5);
}

/// For each row: the raw rank, the filtered one, and the filtered AUC.
fn ranks(theory: &str, goals: &[&str], candidates: &[&str], cells: &[f64]) -> Vec<[f64; 3]> {
    let tasks: Tasks = goals.iter().map(|it| ranking(theory, it)).collect();
    let candidates: Vec<_> = candidates.iter().map(|it| it.to_string()).collect();
    let mut ranker = Grader::default().ranker(&tasks, &candidates).unwrap();
    assert!(ranker.finish().is_err() && ranker.push(cells, 1).is_err());
    cells.chunks(candidates.len()).for_each(|row| ranker.push(row, row.len()).unwrap());
    assert!(ranker.push(cells, candidates.len()).is_err());
    let graded = ranker.finish().unwrap();
    assert!(graded.summary().figures.contains_key(&Metric::RawMedianRank));
    let ranks = graded.scores.iter().map(|it| it.ranks.as_deref().unwrap());
    ranks.map(|it| [it.raw.position.rank, it.position.rank, it.position.auc]).collect()
}

#[test]
fn rows_of_scores_are_ranked_raw_and_filtered_by_the_closure() {
    let goals = ["A SubClassOf Y", "A SubClassOf r some C", "A SubClassOf X", "X SubClassOf A"];
    let cells = [[5., 4., 3., 2., 1.], [0., 3., 2., 4., 5.], [1.; 5], [f64::NAN, 0., 0., 0., 0.]];
    assert_eq!(
        ranks(CHAIN, &goals, &["A", "urn:x:B", "<urn:x:C>", ":X", "Y"], cells.as_flattened()),
        [[5., 2., 0.], [4., 2., 0.5], [3., 1.5, 0.5], [5., 3., 0.]]
    );
    let theory = paths(Kind::Rank, "").theory;
    let cells = [[1., 2., 3.], [2., 1., 3.]];
    assert_eq!(
        ranks(&theory, &["p(a, a)", "e(c, b)"], &["a", "b", "c"], cells.as_flattened()),
        [[3., 1., 1.], [3., 3., 0.]]
    );
    let tasks: Tasks = [ranking(CHAIN, goals[0])].into_iter().collect();
    for candidates in [["Y", "Z"], ["Y", "urn:x:Y"]] {
        assert!(Grader::default().ranker(&tasks, &candidates.map(Into::into)).is_err());
    }
}

#[test]
fn tasks_that_share_a_theory_get_the_scores_that_they_get_alone() {
    let goals = [
        "Dean SubClassOf Person",
        "Student SubClassOf Dean",
        "Deen SubClassOf Dean",
        "Dean SubClassOf Person",
    ];
    let tasks = goals.map(|goal| Task { goal: goal.into(), ..dean(Kind::Entailed) });
    let said: Predictions = goals.iter().map(|_| Prediction::completion("True")).collect();
    let together = Grader::default().grade_batch(&tasks.iter().cloned().collect(), &said).scores;
    assert_eq!(together, tasks.map(|it| grade(&it, "True")));
    assert_eq!(together[2].outcome, Outcome::BadTask);
}

#[test]
fn an_item_that_timed_out_is_left_out() {
    let settings = whycert_grade::Settings::default();
    settings.limits.budget.stop.store(true, std::sync::atomic::Ordering::Relaxed);
    let said: Predictions = [Prediction::completion("True")].into_iter().collect();
    let tasks: Tasks = [dean(Kind::Entailed)].into_iter().collect();
    let summary = Grader::new(settings).grade_batch(&tasks, &said).summary();
    assert!(
        summary.figures.is_empty()
            && !summary.complete
            && summary.outcomes[&Outcome::Undecided] == 1
    );
}

#[test]
fn a_candidate_must_be_a_constant_of_the_program() {
    let task = r#"{"kind": "rank", "theory": "e(a, b). e(d, d).", "goal": "e(a, d)"}"#;
    let tasks = whycert_grade::Tasks::parse(task, None, "tasks".as_ref()).unwrap();
    let is_read =
        |first: &str| Grader::default().ranker(&tasks, &[first.into(), "d".into()]).is_ok();
    assert!(is_read("b") && !is_read("B") && !is_read("bb"));
}
