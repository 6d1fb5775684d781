//! Texts that deny, doubt or add to what would earn a score.

use whycert_grade::{Kind, Task};

use crate::{english, grade};

fn formal(theory: &str, goal: &str) -> Task {
    Task { theory: theory.into(), goal: goal.into(), ..Task::default() }
}

#[test]
fn a_partly_read_axiom_is_no_step() {
    let task = formal(
        "Prefix(:=<http://e/>) Ontology(SubClassOf(:Cat :Mammal) SubClassOf(:Mammal :Animal) \
         Declaration(Class(:Plant)))",
        "Cat SubClassOf Animal",
    );
    for (first, is_valid) in [
        ("Cat ⊑ Mammal", true),
        ("So, Cat ⊑ Mammal, given ✓", true),
        ("Cat ⊑ Mammal ∩ Plant", false),
        ("Cat SubClassOf Mammal AND Plant", false),
        ("Cat ⊑ Mammal & Plant", false),
        ("Plant ∪ Cat ⊑ Mammal", false),
        ("Cat SubClassOf Mammal And Plant", false),
        ("¬(Cat ⊑ Mammal)", false),
        ("~(Cat ⊑ Mammal)", false),
        ("≥2 r.Cat ⊑ Mammal", false),
        ("Cat ⊑ Mammal ⊒ Plant", false),
    ] {
        let score = grade(&task, &format!("{first}\nMammal ⊑ Animal\nCat ⊑ Animal\nAnswer: true"));
        assert_eq!((score.proof_valid, score.proof_bridged), (is_valid, is_valid), "{first}");
    }
}

#[test]
fn only_and_not_in_an_axiom_are_no_hedges() {
    let task = formal(
        "Prefix(:=<http://e/>) Ontology(SubClassOf(:Cow :Grazer) \
         SubClassOf(:Grazer ObjectAllValuesFrom(:eats :Plant)))",
        "Cow SubClassOf eats only Plant",
    );
    let proof =
        "Cow ⊑ Grazer\nGrazer SubClassOf eats only Plant\nCow \\sqsubseteq \\forall eats.Plant";
    assert!(grade(&task, proof).proof_valid);
    for step in [
        "Cow SubClassOf **eats** only Cow",
        "`Cow SubClassOf not Grazer`",
        "Cow subClassOf: not Grazer",
    ] {
        assert!(!grade(&task, &format!("{proof}\n{step}")).proof_valid, "{step}");
    }
}

#[test]
fn a_stressed_claim_is_checked_and_a_doubted_one_proves_nothing() {
    let task = formal("a(x). b(X):-a(X). c(X):-b(X). d(y). e(X):-d(X).", "c(x)");
    for (end, is_valid) in [
        ("c(x)\nWe cannot derive c(y).", true),
        ("Therefore c(x), as required.", true),
        ("c(x)\nNo doubt, c(y).", false),
        ("c(x)\nc(y) holds without further work.", false),
        ("c(x) ∉ M", false),
    ] {
        assert_eq!(grade(&task, &format!("a(x)\nb(x)\n{end}")).proof_valid, is_valid, "{end}");
    }
    let task = english("Otters are wet. Pip is an otter.", "Pip is wet.");
    for (lead, is_valid) in
        [("I doubt that", false), ("It is unlikely that", false), ("There is no doubt that", true)]
    {
        let text = format!("Pip is an otter. Otters are wet. {lead} Pip is wet.");
        assert_eq!(grade(&task, &text).proof_valid, is_valid, "{lead}");
    }
}

#[test]
fn a_denied_or_contradicted_choice_is_not_chosen() {
    let theory = "Pip is an otter. Every otter is a swimmer. Every rock is a stone.";
    let task =
        Task { opposite: Some("Pip is a stone.".into()), ..english(theory, "Pip is a swimmer.") };
    for (text, is_right) in [
        ("Pip is a swimmer, not a stone.", true),
        ("Pip isn't a stone but a swimmer.", true),
        ("Pip is a swimmer.\nAnswer: true", true),
        ("Answer: swimmer", true),
        ("Pip isn't a swimmer.", false),
        ("Pip cannot be a swimmer.", false),
        ("I cannot tell whether Pip is a swimmer.", false),
        ("Pip is a swimmer. No, Pip is not a swimmer.", false),
        ("Perhaps Pip is a swimmer.\nAnswer: false", false),
        ("Pip is a swimmer.\nAnswer: false", false),
    ] {
        assert_eq!(grade(&task, text).answer_correct, is_right, "{text}");
    }
}

#[test]
fn a_label_that_is_held_back_is_no_answer() {
    let task = english("Otters are wet. Pip is an otter.", "Pip is wet.");
    for (text, is_right) in [
        ("Pip is not dry, so the statement is true.", true),
        ("The statement that Pip is not dry is true.", true),
        ("The statement \"Pip is not dry\" appears to be true.", true),
        ("We cannot prove that the statement is true.", false),
        ("There is no evidence that the statement is true.", false),
        ("The statement is not shown to be true.", false),
        ("The statement is never true.", false),
        ("The statement is unlikely to be true.", false),
    ] {
        assert_eq!(grade(&task, text).answer_correct, is_right, "{text}");
    }
}

#[test]
fn a_set_that_is_denied_or_added_to_earns_nothing() {
    let task =
        Task { kind: Kind::Justification, ..formal("a(x). b(X):-a(X). d(y). e(X):-d(X).", "b(x)") };
    for (text, reward) in [
        ("Justification 3: {1,2}", 1.0),
        ("The set {1, 2} gives b(x).\nAxiom 3 plays no part.", 1.0),
        ("{1,2}, 3, 4", 0.0),
        ("3, {1,2}", 0.0),
        ("{1,2} and d(y).", 0.0),
        ("{1, 2}\nplus axiom 3 as well", 0.0),
        ("It is not {1,2}.", 0.0),
    ] {
        assert_eq!(grade(&task, text).reward, reward, "{text}");
    }
}

#[test]
fn a_proof_about_a_large_program_is_graded_as_about_a_small_one() {
    let facts =
        |count| String::from_iter((0..count).map(|it| format!("role(u{it}, {it}, staff).")));
    let rules = "may(U) :- role(U, N, staff), N > 2. all(U) :- may(U).";
    for proof in [
        "role(u7, 7, staff)\nmay(u7)\nall(u7)",
        "role(u7, 7, staff)\nrole(u4, 4, staff)\nmay(u7) by rule 1\nall(u7)",
        "role(u7, 8, staff)\nmay(u7)\nall(u7)",
        "role(u7, 7, staff)\nall(u7)",
        "may(u7)\nall(u7)",
        "role(u7, 7, staff)\nnot may(u4)\nmay(u7)\nall(u7)",
        "role(u4, 4, staff)\nmay(u4)",
    ] {
        let [small, large] = [10, 1_100].map(|count| {
            let score = grade(&formal(&(facts(count) + rules), "all(u7)"), proof);
            (score.proof_valid, score.reward, score.errors)
        });
        assert_eq!(small, large, "{proof}");
    }
}
