use serde_json::json;

use crate::{Folder, PARTIAL, assert_has, ontology};

#[test]
fn a_datalog_proof_is_a_tree_with_rules_and_lines() {
    let folder = Folder::new();
    let expected = "\
verified: person(erin) is entailed

person(erin)
│  by [26] person(X) :- researcher(X).  (academic.dl:13)
│  with X = erin
└─ researcher(erin)
   │  by [25] researcher(X) :- student(X).  (academic.dl:12)
   │  with X = erin
   └─ student(erin)  given [5]  (academic.dl:3)

The proof has depth 2 and 3 steps.
";
    let out = folder.expect(0, "prove academic.dl person(erin) --cert c.cert").out;
    assert_eq!(out, format!("{expected}On the prover's word, no proof is less deep.\n"));
    assert_eq!(folder.expect(0, "show academic.dl c.cert").out, expected);
    folder.expect(0, "show academic.dl c.cert -o proof.txt");
    assert_eq!(folder.read("proof.txt"), expected);
    let answer = folder.answer(0, "prove academic.dl person(erin)");
    assert_eq!((&answer["depth"], &answer["steps"]), (&json!(2), &json!(3)));
}

#[test]
fn an_owl_proof_shows_the_axioms_and_no_bookkeeping() {
    let folder = Folder::with_axioms(
        "SubClassOf(:A ObjectIntersectionOf(:X ObjectSomeValuesFrom(:r :B)))
         SubClassOf(:B :C)
         SubClassOf(ObjectSomeValuesFrom(:r :C) :D)",
    );
    let expected = "\
verified: A SubClassOf D is entailed

A SubClassOf D
│  by [3] r some C SubClassOf D  (o.ofn:5)
├─ A SubClassOf X and (r some B)  given [1]  (o.ofn:3)
└─ B SubClassOf C  given [2]  (o.ofn:4)
";
    assert_eq!(folder.expect(0, "prove o.ofn \"A SubClassOf D\"").out, expected);
}

#[test]
fn conditions_are_shown_with_their_values() {
    let folder = Folder::with("p.dl", "n(1). n(2). odd(1).\nbig(X) :- n(X), not odd(X), X > 1.\n");
    let out = folder.expect(0, "prove p.dl big(2)").out;
    assert_has(&out, "where not odd(2)");
    assert_has(&out, "where 1 < 2");
}

#[test]
fn a_deep_proof_with_shared_parts_prints_each_step_once() {
    let rules = "p(0). q(0).
        p(Y) :- p(X), q(X), Y = X + 1, X < 3000.
        q(Y) :- p(X), q(X), Y = X + 1, X < 3000.";
    let out = Folder::with("p.dl", rules).expect(0, "prove p.dl p(3000) --unfold").out;
    assert_eq!(out.matches("by [").count(), 2 * 3000 - 1);
    assert!(out.lines().all(|line| line.chars().count() < 130));
    assert_has(&out, "depth 3000");
}

/// A path of 200 edges.
fn chain() -> Folder {
    let edges = String::from_iter((0..200).map(|it| format!("e({it}, {}).\n", it + 1)));
    Folder::with("p.dl", &format!("r(0).\nr(Y) :- r(X), e(X, Y).\ntop :- r(200).\n{edges}"))
}

#[test]
fn a_long_proof_folds_its_recursion_and_spells_each_rule_once() {
    let folder = chain();
    let out = folder.expect(0, "prove p.dl top --cert c.cert").out;
    assert_has(&out, "... 197 more levels of [2]; --unfold shows them");
    assert!(["r(200)", "r(199)", "r(1)", "r(0)  given"].iter().all(|it| out.contains(it)), "{out}");
    assert!(out.lines().count() < 30, "{out}");
    assert_has(&folder.expect(0, "show p.dl c.cert --format markdown").out, "197 more levels");
    let whole = folder.expect(0, "show p.dl c.cert --unfold").out;
    assert_eq!((whole.matches("by [2]").count(), whole.matches("r(Y) :-").count()), (200, 1));
    let top = folder.expect(0, "prove p.dl top --depth 2").out;
    assert!(top.contains("r(199)") && !top.contains("r(198)"), "{top}");
    assert_has(&top, "--depth N");
}

#[test]
fn json_holds_the_proof_down_to_the_depth_wanted() {
    let folder = chain();
    let proof = &folder.answer(0, "prove p.dl r(1)")["proof"];
    let root = &proof["steps"][proof["roots"][0].as_u64().unwrap() as usize];
    let expected = json!({"conclusion": "r(1)", "axiom": 2, "given": false, "premises": [1, 0], "with": "X = 0, Y = 1"});
    assert_eq!((root, &proof["axioms"][1]["source"]), (&expected, &json!("p.dl:2")));
    let steps = |line| folder.answer(0, line)["proof"]["steps"].as_array().cloned();
    assert_eq!(steps("prove p.dl top").unwrap().len(), 402);
    let top = steps("prove p.dl top --depth 1").unwrap();
    assert_eq!(
        (top.len(), &top[0]["premises"], &top[1]["premises"]),
        (2, &json!(null), &json!([0]))
    );
    assert_eq!(steps("prove p.dl top --depth 0"), None);
    let owl = folder.answer(0, "prove academic.ofn \"Dean SubClassOf Researcher\"");
    assert!(owl["proof"]["axioms"].as_array().unwrap().len() > 1);
}

#[test]
fn a_false_goal_is_refuted_with_the_reason() {
    let folder = Folder::new();
    let out = folder.expect(1, "prove academic.dl person(mit)").out;
    for part in ["person(mit) is not entailed", "researcher(mit)", "student(mit)", "prover's word"]
    {
        assert_has(&out, part);
    }
    let out =
        folder.expect(1, "prove academic.ofn \"Student SubClassOf Person and Professor\"").out;
    assert_has(&out, "is:      Student\n  is not:  Professor\n");
    assert_has(&out, "authored something in Paper");
}

#[test]
fn a_goal_with_variables_lists_its_answers() {
    let folder = Folder::new();
    let answer = folder.answer(0, "prove academic.dl grandAdvisor(alice,X)");
    assert_eq!(
        answer["answers"],
        json!(["grandAdvisor(alice, carol)", "grandAdvisor(alice, dave)"])
    );
    folder.expect(1, "prove academic.dl grandAdvisor(erin,X)");
}

#[test]
fn consistency_is_a_question_too() {
    let folder = Folder::with_axioms("ClassAssertion(:A :i) SubClassOf(:A owl:Nothing)");
    assert_has(&folder.expect(0, "prove academic.ofn --consistent").out, "are consistent");
    assert_has(&folder.expect(1, "prove o.ofn --consistent").out, "is inconsistent");
}

#[test]
fn a_no_about_the_supported_part_counts_only_when_asked_for() {
    let folder = Folder::with_axioms(PARTIAL);
    folder.expect(0, "prove o.ofn \"A SubClassOf B\"");
    assert_has(
        &folder.expect(3, "prove o.ofn \"B SubClassOf A\" --cert c.cert").err,
        "--ignore-unsupported",
    );
    folder.expect(1, "prove o.ofn \"B SubClassOf A\" --ignore-unsupported");
    folder.expect(3, "prove o.ofn --consistent");
    assert_has(&folder.expect(0, "check o.ofn c.cert").out, "supported part");
    folder.expect(3, "check o.ofn c.cert --not-entails \"B SubClassOf A\"");
    folder.expect(0, "check o.ofn c.cert --not-entails \"B SubClassOf A\" --ignore-unsupported");
}

#[test]
fn several_goals_give_a_line_each_and_the_worst_status() {
    let folder = Folder::with("goals.txt", "\u{feff}person(erin)\r\n\r\n% no\r\nperson(mit)");
    let answers = folder.answers(1, "prove academic.dl --goals goals.txt");
    assert_eq!(
        answers.iter().map(|it| &it["verdict"]).collect::<Vec<_>>(),
        ["verified", "refuted"]
    );
    folder.write("goals.txt", "person(erin)\n\npersn(bob)\nperson(bob)\n");
    assert_has(&folder.expect(2, "prove academic.dl --goals goals.txt").err, "goals.txt:3");
    folder.write("goals.txt", "\n");
    assert_has(&folder.expect(2, "prove academic.dl --goals goals.txt").err, "no goal");
}

#[test]
fn an_ontology_of_goals_may_have_new_names() {
    let folder = Folder::with_axioms("SubClassOf(:A :B)");
    folder.write("g.ofn", &ontology("SubClassOf(ObjectIntersectionOf(:A :New) :B)"));
    folder.expect(0, "prove o.ofn --goals g.ofn --cert c.cert");
    folder.expect(0, "check o.ofn c.cert");
}
