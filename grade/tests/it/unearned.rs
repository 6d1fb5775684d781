//! Texts that deny, doubt or add to what would earn a score.

use serde_json::json;
use whycert_grade::{Grader, Kind, Label, Outcome, Prediction, Predictions, Task, Tasks};

use crate::{english, example, grade};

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
        ("The set {1, 2} gives b(x).", 1.0),
        ("Axiom 3 plays no part.\nAnswer: {1, 2}", 1.0),
        ("{1, 2}\nAxiom 2 plays no part.", 0.0),
        ("{1, 2}\n\nThat does not work.", 0.0),
        ("The following is no justification:\n{1, 2}", 0.0),
        ("{1, 2}\nWe also need another axiom.", 0.0),
        ("Wrong answer: {1, 2}", 0.0),
        ("It is not \\boxed{1, 2}", 0.0),
        ("- 1\n- Remove 2", 0.0),
        ("Justification 1:\na(x).\nJustification 2:\nb(X):-a(X).", 0.0),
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

const PEOPLE: &str = "student(erin). professor(alice). age(erin,17). researcher(X) :- student(X).
    person(X) :- researcher(X). may(X) :- student(X), not professor(X). minor(X) :- age(X,A), A < 18.";

fn dean(kind: Kind) -> Task {
    Task {
        kind,
        theory_file: Some(example("academic.ofn")),
        ..formal("", "Dean SubClassOf Researcher")
    }
}

/// Each text takes the place of the `_` in the frame.
#[track_caller]
fn assert_validity(task: &Task, frame: &str, valid: &[&str], invalid: &[&str]) {
    let is_valid = |text: &&&str| grade(task, &frame.replace('_', text)).proof_valid;
    let wrong = valid.iter().filter(|it| !is_valid(it)).chain(invalid.iter().filter(is_valid));
    assert_eq!(Vec::from_iter(wrong.copied()), [""; 0]);
}

#[track_caller]
fn assert_rewards(task: &Task, cases: &[(&str, f64)]) {
    let found = cases.iter().map(|&(text, reward)| (text, reward, grade(task, text).reward));
    assert_eq!(Vec::from_iter(found.filter(|it| (it.1 - it.2).abs() > 1e-9)), []);
}

#[test]
fn no_layout_hides_a_false_formal_step() {
    let task = formal(PEOPLE, "person(erin)");
    assert_validity(
        &task,
        "student(erin)\nresearcher(erin)\n_\nperson(erin)\nAnswer: true",
        &[
            "### Step 3: person(erin)",
            "Next we show person(erin).",
            "Claim: not professor(erin)",
            "The body researcher(X) is satisfied by researcher(erin).",
            "student(X) → researcher(X) → person(X)",
            "student(erin) is a base fact.",
            "So \"researcher(erin)\" holds.",
            "researcher(X) → person(X)",
            "If researcher(X) then person(X).",
            "minor(X) if age(X, A) and A < 18",
            "We use the rule for person(X).",
            "\\begin{array}{ll} researcher(erin) \\end{array}",
            "Erin is a researcher, so the next rule applies.",
        ],
        &[
            "### Step 3: professor(erin)",
            "Claim: professor(erin)",
            "Claim: not student(erin)",
            "Claim: professor(X) :- student(X).",
            "Next we show professor(erin).",
            "So \"professor(erin)\" holds.",
            "So professor(Erin).",
            "student(X) → professor(X)",
            "person(X) → researcher(X)",
            "Rule: if student(X) then professor(X)",
            "\\begin{align} professor(erin) \\end{align}",
        ],
    );
    assert_validity(
        &task,
        "student(erin)\nresearcher(erin)\nperson(erin) _",
        &["is true, so the answer is true", "is now proved", "is what we wanted"],
        &["is disproved", "is refuted", "is unknown", "is impossible", "is dubious", "(refuted)"],
    );
    let headings = "# Proof of person(erin)\n### Step 1: student(erin)\n### Step 2: researcher(erin)\n### Step 3: person(erin)\nAnswer: true";
    assert_rewards(&task, &[(headings, 1.0)]);
    let refutation = "Goal: person(alice)\n## Checking researcher(alice)\nperson(alice) needs researcher(alice), which needs student(alice).\nAnswer: false";
    assert_rewards(&formal(PEOPLE, "person(alice)"), &[(refutation, 1.0)]);
    assert_validity(
        &dean(Kind::Entailed),
        "Dean ⊑ Professor\nProfessor ⊑ Researcher\n_\nDean ⊑ Researcher",
        &[
            "Dean is a subclass of Researcher",
            "Dean → Professor → Researcher",
            "### Step 3: Transitivity of ⊑",
            "## Using SubClassOf axioms",
            "Deans are professors.",
        ],
        &[
            "Deans are Students",
            "Every dean is a student.",
            "Dean is Student",
            "Dean is empty",
            "⊥",
            "Dean ⊂ Student",
            "Dean = Student",
            "Dean ⊒ Student",
            "Dean is a subclass of Student",
        ],
    );
}

#[test]
fn invented_axioms_and_sets_count() {
    assert_rewards(
        &dean(Kind::Justification),
        &[
            ("{1, 8}\n{98, 99}", 0.0),
            ("{1, 8} and 99", 0.0),
            ("{1, 8}\nResearcher ⊑ Person", 0.0),
            ("{1, 8} and Dean SubClassOf Student", 0.0),
            (
                "Dean SubClassOf Professor\nProfessor SubClassOf Researcher\n\nDean SubClassOf Student",
                0.0,
            ),
            ("Here is one.\n\n{1, 8}\n\nDean SubClassOf Researcher follows.\nSize: 2", 1.0),
        ],
    );
    for fourth in
        ["{98,99}", "J4: 2, 3", "Justification 4 is 2, 3", "Dean ⊑ Student\nStudent ⊑ Researcher"]
    {
        let score =
            grade(&dean(Kind::Justifications), &format!("{{1,8}}\n{{5,9}}\n{{4,5,8}}\n\n{fourth}"));
        assert_eq!(score.overlap.unwrap().precision, 0.75, "{fourth}");
    }
}

#[test]
fn a_set_may_be_counted_spaced_out_and_remarked_on() {
    let list = "- Dean SubClassOf Professor\n\n- Professor SubClassOf Researcher\n";
    assert_rewards(
        &dean(Kind::Justification),
        &[
            ("{1, 8} (2 axioms)", 1.0),
            ("{1, 8} (3 axioms)", 0.0),
            (list, 1.0),
            (&format!("{list}Together these entail the goal."), 1.0),
            (&format!("{list}\nSize: 2"), 1.0),
            (&format!("{list}But this set is wrong."), 0.0),
            (&format!("{list}\n- Dean SubClassOf Student"), 0.0),
        ],
    );
}

#[test]
fn a_label_is_no_axiom_and_a_range_is_all_that_it_spans() {
    assert_rewards(
        &dean(Kind::Justification),
        &[
            ("1. Axiom 8", 0.0),
            ("1.8", 0.0),
            ("1. {1, 8}", 1.0),
            ("(1) (8)", 1.0),
            ("1. Axiom 1\n2. Axiom 8", 1.0),
            ("- 1\n- 8", 1.0),
            ("{1, ..., 8}", 0.125),
            ("Axioms 1 - 8", 0.125),
        ],
    );
    assert_rewards(&dean(Kind::Justifications), &[("1. 1, 8\n2. 5, 9\n3. 4, 5, 8", 1.0)]);
    let repair = Task { kind: Kind::Repair, ..formal(PEOPLE, "person(erin)") };
    assert_rewards(&repair, &[("1. Remove axiom 4", 1.0), ("1. Remove axiom 2", 0.0)]);
}

#[test]
fn a_closure_has_just_the_facts_that_are_claimed() {
    let task = Task { kind: Kind::Closure, ..formal(PEOPLE, "") };
    assert_rewards(
        &task,
        &[
            (
                r#"{"researcher(erin)": 0.0, "person(erin)": 0.0, "may(erin)": 0.0, "minor(erin)": 0.0}"#,
                0.0,
            ),
            (
                r#"{"researcher(erin)": 1, "person(erin)": 1, "may(erin)": 1, "minor(erin)": 0.9, "may(alice)": 0}"#,
                1.0,
            ),
            (
                "Derived:\nresearcher(erin)\nperson(erin)\nNot derived:\nmay(erin)\nminor(erin)",
                2.0 / 3.0,
            ),
            ("researcher(erin)\nperson(erin)\n**Not derived:** may(erin), minor(erin)", 2.0 / 3.0),
            (
                "What follows and is not stated:\nresearcher(erin), person(erin), may(erin) and minor(erin).",
                1.0,
            ),
            (
                "researcher(erin)\nperson(erin)\nmay(erin)\nminor(erin)\nperson(alice), may(alice), minor(alice), researcher(alice)",
                2.0 / 3.0,
            ),
        ],
    );
    let task = Task { kind: Kind::Rank, ..formal(PEOPLE, "person(alice)") };
    assert_rewards(
        &task,
        &[
            ("person(a), person(b), person(c),\nperson(alice)", 0.25),
            ("1. person(a):\n2. person(alice)", 0.5),
        ],
    );
}

#[test]
fn only_a_label_that_is_given_is_read() {
    let task = english("Otters are wet. Pip is an otter.", "Pip is wet.");
    let cases = [
        (
            "Option A: True\nOption B: False\nOption C: Unknown\nSo the statement is false.",
            Some(Label::False),
        ),
        ("Option A: True, Option B: False, Option C: Unknown", None),
        ("Let us check option A.\nSo the statement is false.", Some(Label::False)),
        ("I choose option B.", Some(Label::False)),
        ("Option B", Some(Label::False)),
        ("Answer: No, it does not follow.", Some(Label::False)),
        ("Answer: No conclusion can be drawn.", None),
        ("Answer: No idea", None),
        ("Answer: contradiction, although the premises are true", None),
        ("Answer: No information is given.", None),
        ("Answer: not necessarily true", None),
        ("Answer: Not enough information to say it is false", None),
        ("The negation of the statement is true.", None),
        ("The statement's negation is true.", None),
        ("Thus we can rule out option A.", None),
        ("Answer: non-entailment", None),
        ("Answer: neutral (it could be true)", None),
    ];
    let found = cases.map(|(text, label)| (text, label, grade(&task, text).answer));
    assert_eq!(Vec::from_iter(found.into_iter().filter(|it| it.1 != it.2)), []);
}

#[test]
fn a_quantifier_is_never_passed_over() {
    let task =
        english("Otters are wet. Pip is an otter. Bo is a seal. Al is an otter.", "Pip is wet.");
    assert_validity(
        &task,
        "Pip is an otter. _ So Pip is wet.",
        &[
            "All otters are wet.",
            "Not all seals are wet. Otters are wet.",
            "Otters are wet. Pip is an otter, and so is Al.",
        ],
        &[
            "Not all otters are wet.",
            "Only otters are wet.",
            "Some otters are wet.",
            "Most otters are wet.",
            "Otters are rarely wet.",
            "Otters are wet, and vice versa.",
            "Otters are wet. So Pip is wet, and so is Bo.",
            "Otters are wet. So Pip is wet. So is Bo.",
            "Otters are wet. Bo is wet, no doubt.",
        ],
    );
    for rule in [
        "Only otters are wet.",
        "Most otters are wet.",
        "Otters are rarely wet.",
        "Otters are never wet.",
    ] {
        let task = english(&format!("{rule} Pip is an otter."), "Pip is wet.");
        assert_eq!(grade(&task, "True").outcome, Outcome::BadTask, "{rule}");
    }
}

#[test]
fn ordinary_wording_costs_a_formal_proof_nothing() {
    let restated =
        "Statement: \"person(erin)\"\nstudent(erin)\nresearcher(erin)\nperson(erin)\nAnswer: true";
    assert_rewards(&formal(PEOPLE, "person(erin)"), &[(restated, 1.0)]);
    assert_validity(
        &formal(PEOPLE, "person(erin)"),
        "student(erin)\nresearcher(erin)\n_\nperson(erin)",
        &[
            "student(erin) is among the facts.",
            "researcher(erin) was just derived.",
            "researcher(erin) is added to the model.",
            "### Checking professor(erin)\nprofessor(erin) is not given.",
            "### Step 3: Check negation of professor(erin)\nnot professor(erin)",
            "### Deriving researcher(X)",
            "The body is student(X).",
            "Every student(X) is a researcher(X).",
            "student(X) leads to researcher(X).",
            "Rules: student(X) → researcher(X), researcher(X) → person(X)",
        ],
        &[
            "researcher(erin) is wrongly derived.",
            "researcher(erin) is unlikely to be true.",
            "### Check: professor(erin) holds",
            "For all X, professor(X).",
            "By the rule, professor(X).",
            "researcher(X) means student(X).",
            "Rules: student(X) → researcher(X), researcher(X) → professor(X)",
        ],
    );
    assert_validity(
        &dean(Kind::Entailed),
        "Professor ⊑ Researcher\nDean ⊑ Professor\n_\nDean ⊑ Researcher",
        &["Professor is a superclass of Dean.", "Dean ⇒ Professor ⇒ Researcher"],
        &[
            "Dean is a superclass of Professor.",
            "Dean ⇒ Student",
            "Dean is subsumed by Student.",
            "Dean is equivalent to Professor.",
            "Student, Dean ⊑ Professor",
            "  ⊓ Student",
            "  and Student",
        ],
    );
}

#[test]
fn a_heading_leaves_facts_out_only_if_it_says_that_they_do_not_follow() {
    let task = Task { kind: Kind::Closure, ..formal(PEOPLE, "") };
    let facts = "researcher(erin)\nperson(erin)\nmay(erin)\nminor(erin)";
    for (heading, reward) in [
        ("New facts (not in the original program):", 1.0),
        ("Derived facts (no duplicates):", 1.0),
        ("Derived facts (given facts excluded):", 1.0),
        ("Non-trivial consequences:", 1.0),
        ("Applying the rules until no new facts follow, we get:", 1.0),
        ("Since professor(alice) is false, we derive:", 8.0 / 9.0),
        ("These cannot be derived:", 0.0),
        ("## Not in the closure", 0.0),
        ("These do not:", 8.0 / 9.0),
        ("False:", 0.0),
        ("These are not consequences:", 0.0),
        ("Not derived from the given facts:", 0.0),
        ("Failed candidates:", 8.0 / 9.0),
    ] {
        assert_rewards(&task, &[(&format!("{heading}\n{facts}"), reward)]);
    }
    for end in [
        "Not surprisingly, also:\nperson(alice)",
        "False:\nstudent(erin)",
        "Not derived: may(erin)",
    ] {
        assert!(grade(&task, &format!("{facts}\n{end}")).reward < 1.0, "{end}");
    }
    let reward = |talk| grade(&task, &format!("{facts}\n{talk}")).reward;
    assert_eq!(reward("Thus, in total, we have four, and we stop."), reward("We stop."));
}

#[test]
fn an_explanation_stands_before_the_answer() {
    assert_rewards(
        &dean(Kind::Justification),
        &[
            ("Dean ⊑ Person would need more.\n\nAnswer: {1, 8}", 1.0),
            ("SubClassOf is transitive, so the answer is {1, 8}.\nI hope this helps!", 1.0),
            ("{1, 8}\nNo further axiom, such as 3, is needed.", 0.0),
            ("{1, 8}\n3 is needed as a further axiom", 0.0),
            ("Not a justification: {1, 8}", 0.0),
            ("{1, 8}\n{A2, A3}", 0.0),
        ],
    );
    let task = english("Otters are wet. Wet things are slow. Pip is an otter.", "Pip is slow.");
    let task = Task { kind: Kind::Justification, ..task };
    assert_rewards(
        &task,
        &[
            ("Pip is wet. So Pip is slow.\nAnswer: {1, 2, 3}", 1.0),
            ("{1, 2, 3}\n\nSo Pip is dry.", 0.0),
        ],
    );
}

#[test]
fn unread_words_about_the_theory_withhold_a_formal_proof() {
    assert_validity(
        &formal(PEOPLE, "person(erin)"),
        "Let me think it over.\nstudent(erin)\nresearcher(erin)\nperson(erin)\n_\nAnswer: true",
        &[
            "Great, that was easy!",
            "This completes the proof.",
            "% Erin teaches",
            "Is person(erin) derivable?",
            "To determine whether person(erin) holds, we apply the rules step by step.",
            "To derive person(erin) we need researcher(erin), which needs student(erin).",
            "We cannot derive professor(erin).",
            "Applying researcher(X) :- student(X) with X = erin, we get researcher(erin).",
            "researcher(X) if student(X)",
            "person(erin), so the answer is **true**.",
        ],
        &[
            "So professor(X) with X = erin",
            "student(X), X = alice",
            "professor(X) if student(X)",
            "researcher(X) ↔ student(X)",
            "researcher(X) only if student(X)",
            "professor(X) requires student(X)",
            "She is a professor too.",
            "All researchers are students.",
            "We cannot derive student(erin).",
            "There is no researcher(erin).",
            "professor(erin) needs no proof",
            "We need professor(erin), which holds.",
            "We need professor(erin).\nThat holds.",
            "Correction: professor(erin)",
            "professor(erin)\nWe did not make a mistake.",
            "| professor(erin) |\n|---|",
            "Steps 1-2 are invalid",
            "The proof above is bogus.",
            "The program is inconsistent.",
            "17 > 18",
        ],
    );
    let task = formal(PEOPLE, "person(alice)");
    for (line, is_valid) in [
        ("We want to prove person(alice).", true),
        ("The goal person(alice) is true.", false),
        ("professor(alice) is missing.", false),
        ("Alice is a student.", false),
    ] {
        let text = format!(
            "{line}\nSince student(alice) is not a fact, researcher(alice) cannot be derived."
        );
        assert_eq!(grade(&task, &text).refutation_valid, is_valid, "{line}");
    }
}

#[test]
fn a_label_is_read_among_harmless_words() {
    let task = english("Otters are wet. Pip is an otter.", "Pip is not wet.");
    for text in [
        "The answer is no in this case.",
        "The statement is not actually true.",
        "The proof of the opposite shows that the statement is false.",
        "On the contrary the statement is false.",
        "Therefore, option B holds.",
        &format!("{}The answer is false.", "option é ".repeat(20_000)),
    ] {
        assert_eq!(grade(&task, text).answer, Some(Label::False), "{text}");
    }
}

#[test]
fn a_rule_stands_beside_harmless_words() {
    assert_validity(
        &english(
            "Otters are wet. Pip is an otter. Bo is a seal. Seals are not dry.",
            "Pip is wet.",
        ),
        "Pip is an otter. _",
        &[
            "All otters are wet, and so is Pip.",
            "Otters are wet, nothing more is needed. So Pip is wet.",
            "Seals are never dry. Otters are wet. So Pip is wet.",
        ],
        &[
            "Otters are wet, and so is Bo. So Pip is wet.",
            "Otters are never wet. Otters are wet. So Pip is wet.",
        ],
    );
}

const OTTERS: &str = "Otters are wet. Seals are sleek. Pip is an otter. Bo is a seal. Bo sees Pip.";
const WET: &str = "Pip is an otter. Otters are wet. So Pip is wet.";

#[test]
fn a_label_that_is_weakened_or_taken_back_is_not_right() {
    let task = english(OTTERS, "Pip is wet.");
    let is_right = |text: &&str| grade(&task, text).answer_correct;
    let right = [
        "Answer: ~~False~~ True",
        "False.\nSo the answer is clearly true!",
        "Answer: true, even if odd",
    ];
    let wrong = [
        "The answer is true. No, it is false.",
        "Answer: True\nConclusion: False",
        "Answer: ~~True~~",
        "Answer: true\nAnswer: contradiction",
        "Answer: ¬True",
        "Answer != true",
        "The answer is anything but true.",
        "Answer: half true",
        "The answer is true if Pip is dry.",
    ];
    assert_eq!(Vec::from_iter(right.into_iter().filter(is_right)), right);
    assert_eq!(Vec::from_iter(wrong.into_iter().filter(is_right)), [""; 0]);
}

#[test]
fn a_field_and_a_text_do_not_cover_for_each_other() {
    let task = english(OTTERS, "Pip is wet.");
    for (answer, said, reward) in [
        (json!(true), "true", 1.0),
        (json!(true), "false", 0.2),
        (json!("contradiction"), "true", 0.0),
        (json!(-1), "true", 0.0),
    ] {
        let prediction =
            Prediction { answer, ..Prediction::completion(format!("{WET} Answer: {said}")) };
        let score = Grader::default().grade(&task, Some(&prediction));
        assert_eq!(score.reward, reward, "{}", prediction.answer);
    }
    let task = Task { kind: Kind::Proof, ..task };
    assert_rewards(&task, &[(WET, 1.0), (&format!("{WET} Answer: false"), 0.0)]);
}

#[test]
fn english_about_the_task_that_is_not_checked_is_never_free() {
    let task = english(OTTERS, "Pip is wet.");
    let is_full = |text: &&str| grade(&task, &format!("{WET} {text} Answer: true")).reward == 1.0;
    assert!(is_full(&"That was easy."));
    let claims = [
        "The same holds for Bo.",
        "Pip is wet, like Bo.",
        "There are no seals.",
        "Bo sees nobody.",
        "No surprise that Bo is wet.",
        "It does not follow that Bo is sleek.",
        "The claim \"Pip is an otter\" cannot be proved.",
    ];
    assert_eq!(Vec::from_iter(claims.into_iter().filter(is_full)), [""; 0]);
    assert_validity(
        &task,
        &format!("{WET} _"),
        &["Nothing says that Bo is wet.", "We know nothing other than that Bo is a seal."],
        &["Nothing says that Bo is a seal.", "Bo is no seal."],
    );
}

#[test]
fn a_formal_proof_may_not_misplace_a_fact_or_a_rule() {
    assert_validity(
        &formal(PEOPLE, "person(erin)"),
        "_\nperson(erin)",
        &[
            "Given:\nstudent(erin)\n\nresearcher(erin)",
            "student(erin)\nRule 1 applies.\nresearcher(erin)",
        ],
        &[
            "Given:\nstudent(erin)\nresearcher(erin)",
            "student(erin)\nRule 70 applies.\nresearcher(erin)",
        ],
    );
}

const SLOW: &str =
    "otter(pip). seal(bo). wet(X) :- otter(X). slow(X) :- wet(X). sleek(X) :- seal(X).";

#[test]
fn a_set_may_not_be_called_what_it_is_not() {
    assert_rewards(
        &Task { kind: Kind::Justification, ..formal(SLOW, "slow(pip)") },
        &[
            ("The justification is {1, 3, 4}", 1.0),
            ("The repair is {1, 3, 4}", 0.0),
            ("Repair: 1, 3, 4", 0.0),
            ("The repair answer is 1, 3, 4", 0.0),
            ("All justifications: {1, 3, 4}", 0.0),
            ("<answer>1, 3, 4</answer>\n</s>", 1.0),
            ("<answer>1, 3, 4</answer> No: 2, 5.", 0.0),
        ],
    );
    assert_rewards(
        &Task { kind: Kind::Repair, ..formal(SLOW, "slow(pip)") },
        &[("Repair: 1", 1.0), ("Justification: 1", 0.0), ("{1} entails slow(pip)", 0.0)],
    );
    let task =
        Task { kind: Kind::Justification, ..formal("repair(a). b(X) :- repair(X).", "b(a)") };
    assert_rewards(&task, &[("repair(a).\nb(X) :- repair(X).", 1.0)]);
}

#[test]
fn a_heading_of_a_closure_must_be_true_of_its_facts() {
    let task = Task { kind: Kind::Closure, ..formal(SLOW, "") };
    for (frame, is_right) in [
        ("Given facts:\notter(pip)\nDerived facts:\n_", true),
        ("Given facts:\notter(pip)\n\n_", true),
        ("Derived from the given facts:\n_", true),
        ("_\nNot derived:\nwet(bo)", true),
        ("Given facts:\n\n_", false),
        ("Axioms:\notter(pip)\n_", false),
        ("No new facts:\n_", false),
        ("The repair is:\n_", false),
        ("_\nNot derived:\nwet(X)", false),
    ] {
        let score = grade(&task, &frame.replace('_', "wet(pip), slow(pip)\nsleek(bo)"));
        assert_eq!(score.reward == 1.0, is_right, "{frame}");
    }
}

#[test]
fn a_label_is_the_one_that_is_ticked_and_left_standing() {
    assert_rewards(
        &english(OTTERS, "Pip is wet."),
        &[
            ("- [x] True\n- [ ] False", 0.2),
            ("- [ ] True\n- [x] False", 0.0),
            ("Answer: true\nNo.", 0.0),
            ("The answer is true. On reflection the statement is false after all.", 0.0),
            ("The answer is true. So the statement is true after all.", 0.2),
        ],
    );
}

#[test]
fn a_refutation_may_end_on_the_line_of_its_last_step() {
    let text = "seal(bo). So sleek(bo). Nothing else follows.\nAnswer: false";
    assert_rewards(&formal(SLOW, "slow(bo)"), &[(text, 1.0)]);
}

#[test]
fn a_set_may_not_be_miscounted_or_misquoted() {
    assert_rewards(
        &Task { kind: Kind::Repair, ..formal(SLOW, "slow(pip)") },
        &[
            ("One minimal repair is {1}", 1.0),
            ("Remove one axiom: {1}", 1.0),
            ("The most likely answer is {1}", 1.0),
            ("Remove rule 3", 1.0),
            ("Remove 3 rules", 0.0),
            (r#"[{"number": 1, "remove": false}]"#, 0.0),
            ("Remove all rules, {1}", 0.0),
            ("Remove the first rule: {1}", 0.0),
            (r#"[{"number": 1, "text": "otter(pip)."}]"#, 1.0),
            (r#"[{"number": 1, "text": "seal(bo)."}]"#, 0.0),
        ],
    );
    assert_rewards(
        &Task { kind: Kind::Justifications, ..formal(SLOW, "slow(pip)") },
        &[
            ("All justifications: {1, 3, 4}", 1.0),
            ("All minimal axiom sets:\n{1, 3, 4}", 1.0),
            ("One axiom: {1, 3, 4}", 0.0),
        ],
    );
    let task = Task { kind: Kind::Closure, ..formal(SLOW, "") };
    assert!(grade(&task, "One fact:\nwet(pip)\nslow(pip)\nsleek(bo)").reward < 1.0);
    assert_rewards(&task, &[("Round one:\nwet(pip)\nslow(pip)\nsleek(bo)", 1.0)]);
}

#[test]
fn a_ranking_has_one_order() {
    assert_rewards(
        &Task { kind: Kind::Rank, ..formal(SLOW, "slow(bo)") },
        &[
            ("1. slow(bo)\n2. wet(bo)", 1.0),
            ("2. slow(bo)\n1. wet(bo)", 0.0),
            ("1. slow(bo)\n1. wet(bo)", 1.0),
            ("1. wet(bo)\n1. slow(bo)", 0.5),
            ("1. slow(bo)\n1. wet(bo)\n2. seal(pip)", 0.0),
            ("### 1. slow(bo)\n### 1. wet(bo)", 0.0),
            ("slow(bo)\nwizard(bo)\nI hope this helps!", 1.0),
            ("slow(bo)\nwet(bo)\n(least likely first)", 0.5),
            (r#"[{"rank": 2, "fact": "wet(bo)"}, {"rank": 1, "fact": "slow(bo)"}]"#, 1.0),
            (r#"[{"rank": 2, "fact": "slow(bo)"}, {"rank": 1, "fact": "wet(bo)"}]"#, 0.5),
            (r#"[{"rank": 1, "fact": "slow(bo)", "score": 0.9}]"#, 1.0),
            (r#"[{"rank": 5, "fact": "slow(bo)"}]"#, 0.0),
            (r#"[{"rank": 1, "fact": "slow(bo)"}, "wet(bo)"]"#, 0.0),
            (
                r#"[{"rank": 1, "fact": "wet(bo)", "score": 1},
                    {"rank": 2, "fact": "slow(bo)", "score": 2}]"#,
                0.0,
            ),
            ("### 2. slow(bo)\n### 1. wet(bo)", 0.0),
            ("5. slow(bo)", 0.0),
            ("slow(bo)\n1. wet(bo)", 0.0),
            ("1. slow(bo)\n\nFinal ranking:\n1. wet(bo)\n1. slow(bo)", 0.0),
            ("slow(bo)\nMost likely:\nwet(bo)", 0.0),
            ("slow(bo)\nwet(bo) (most likely)", 0.5),
            ("slow(bo)\nNot true: slow(bo)", 0.0),
            ("Ranking:\n1. slow(bo)\nNot true:\nwet(bo)", 1.0),
            (r#"[["slow(bo)", 0.1], "wet(bo)"]"#, 0.0),
            (r#"[["slow(bo)", 1, false]]"#, 0.0),
            (r#"[{"fact": "slow(bo)", "score": 1}]"#, 1.0),
            (r#"[{"fact": "slow(bo)", "score": 1, "holds": false}]"#, 0.0),
        ],
    );
}

#[test]
fn a_repeated_key_has_no_meaning() {
    let task = Task { kind: Kind::Rank, ..formal(SLOW, "slow(bo)") };
    assert_rewards(
        &task,
        &[
            ("```json\n{\"slow(bo)\": 2, \"wet(bo)\": 1}\n```", 1.0),
            (r#"{"slow(bo)": 0, "wet(bo)": 1, "slow(bo)": 2}"#, 0.0),
            (r#"[{"fact": "wet(bo)", "score": 1, "f\u0061ct": "slow(bo)"}]"#, 0.0),
        ],
    );
    let text = r#"{"answer": "false", "answer": "true"}"#;
    assert_rewards(&formal(SLOW, "slow(pip)"), &[(text, 0.0)]);

    let task = r#"{"id": 1, "theory": "p.", "goal": "p", "more": {"a": 1, "b": 2}}"#;
    let load = |text: &str| Tasks::parse(text, None, "t".as_ref());
    assert!(load(&task.replace("\"b\"", "\"a\"")).is_err());
    let said = r#"{"id": 1, "choices": [{"text": "false", "text": "true"}]}"#;
    let error = Predictions::parse(said, "p".as_ref(), &load(task).unwrap(), &Default::default());
    assert!(error.unwrap_err().message.contains("the key \"text\" is repeated"));
}

#[test]
fn an_entry_of_a_set_is_what_it_is_called() {
    assert_rewards(
        &Task { kind: Kind::Repair, ..formal(SLOW, "slow(pip)") },
        &[
            ("Remove one fact:\notter(pip).", 1.0),
            ("Remove one fact: otter(pip).", 1.0),
            ("Remove one fact:\n1", 1.0),
            ("Remove one fact:\n1, 2", 0.0),
            ("Remove one rule:\notter(pip).", 0.0),
            ("Remove one rule: 3", 1.0),
            ("Remove one rule: 1", 0.0),
            ("Remove rule 1", 0.0),
            ("Remove fact 3", 0.0),
            ("Rule 2: slow(X) :- wet(X).", 1.0),
            ("Rule 4: slow(X) :- wet(X).", 1.0),
            ("Rule 3: slow(X) :- wet(X).", 0.0),
            ("Fact 4: slow(X) :- wet(X).", 0.0),
        ],
    );
    assert_rewards(
        &Task { kind: Kind::Justification, ..formal(SLOW, "slow(pip)") },
        &[
            ("fact 1 and rules 3-4", 1.0),
            ("- Fact 1\n- Rule 3\n- Rule 4", 1.0),
            ("Fact 1: otter(pip).\nRule 1: slow(X) :- wet(X).\nRule 2: wet(X) :- otter(X).", 1.0),
            ("rule 1 and facts 3-4", 0.0),
            ("{1, 3, 4} are facts", 0.0),
            ("Minimal set of rules:\n- 1\n- 3\n- 4", 0.0),
            ("The facts are {1, 3, 4}", 0.0),
            ("Rules:\n{1, 3, 4}", 0.0),
        ],
    );
}

#[test]
fn a_count_in_a_heading_is_that_of_its_facts() {
    let task = Task { kind: Kind::Closure, ..formal(SLOW, "") };
    for (frame, is_right) in [
        ("Derived facts (3):\n_\nslow(pip)", true),
        ("### 2. The 3 new facts\n_\n\nslow(pip)", true),
        ("Derived (3):\nRound 1 (2 facts):\n_\nRound 2: one fact:\nslow(pip)", true),
        ("Given facts (1):\notter(pip)\n\n_\nslow(pip)\nNot derived (1):\nwet(bo)", true),
        ("Applying rules 3, 4 and 5 (3 facts):\n_\nslow(pip)", true),
        ("Derived facts (5):\n_\nslow(pip)", false),
        ("Derived facts (2):\n_\nslow(pip)", false),
        ("Round 1 - 5 facts:\n_\nslow(pip)", false),
        ("Applying rules 3, 4 (5 facts):\n_\nslow(pip)", false),
        ("One fact answer:\n_\nslow(pip)", false),
        ("0 new facts:\n_\nslow(pip)", false),
        ("Round 1 (1 fact):\n_\nRound 2:\nslow(pip)", false),
        ("_\nslow(pip)\nNot derived (2):\nwet(bo)", false),
        ("_\nslow(pip)\nNot derived (2): wet(bo)", false),
        ("Rules:\n_\nslow(pip)", false),
    ] {
        let score = grade(&task, &frame.replace('_', "wet(pip), sleek(bo)"));
        assert_eq!(score.reward == 1.0, is_right, "{frame}");
    }
}

#[test]
fn what_follows_an_answer_must_agree_with_it() {
    let task = english(OTTERS, "Pip is wet.");
    let is_right = |text: &&str| grade(&task, text).answer_correct;
    let right = [
        "Answer choices:\nA) True\nB) False\n\nThe statement is true.",
        "**Answer Explanation:**\nThe statement is true.",
        "Answer: Pip is an otter, so wet.\nThe statement is true.",
        "Answer: true\nAnswer justification:\nSee above.",
        "Answer: true\nReason for the answer: see above.",
        "Answer: true\nI hope this answer is helpful.",
        "Answer: true\nSo the claim that Bo is wet is false.",
        "The statement is true.\nAnswer: Pip is wet.",
        "The statement is true.\n\\boxed{1}",
    ];
    let wrong = [
        "Answer: true\nSo the goal is false.",
        "Answer: true\nThe hypothesis above is false.",
        "Answer: true\nThe goal does not follow.",
        "Answer: true\nSorry, I meant false.",
        "Answer: true\nOn second thought, no.",
        "Answer: true\nFinal answer: contradiction",
        "Answer: true, final answer: contradiction",
        "Answer: true\nAnswer:\ninconclusive",
        "Answer: true\n## Final Answer\nInconclusive",
        "Answer: true\n\\boxed{\\text{Inconclusive}}",
        "Answer: true\n<answer>indeterminate</answer>",
        "The statement is true.\nAnswer: does not follow",
        "The statement is true.\nAnswer: Pip is not wet.",
        "The statement is true.\n\\boxed{0}",
    ];
    assert_eq!(Vec::from_iter(right.into_iter().filter(is_right)), right);
    assert_eq!(Vec::from_iter(wrong.into_iter().filter(is_right)), [""; 0]);
    let task = english(OTTERS, "Bo is wet.");
    for end in ["Final answer: derivable", "So the goal holds."] {
        assert!(!grade(&task, &format!("Answer: unknown\n{end}")).answer_correct, "{end}");
    }
    let text = Prediction::completion(format!("{WET}\nFinal answer: contradiction"));
    let prediction = Prediction { answer: json!(true), ..text };
    let score = Grader::default().grade(&english(OTTERS, "Pip is wet."), Some(&prediction));
    assert_eq!(score.reward, 0.2);
}

#[test]
fn a_name_or_property_beside_a_statement_is_never_free() {
    let task = english(&format!("{OTTERS} Wet things are cold."), "Pip is wet.");
    let is_full = |(own, other): &(&str, &str)| {
        grade(&task, &format!("{} Answer: true", WET.replace(own, other))).reward == 1.0
    };
    let right = [
        ("Otters are wet", "All otters, including Pip, are wet"),
        ("Otters are wet", "The rule \"Otters are wet\" applies to Pip"),
    ];
    let wrong = [
        ("Pip is an", "Pip, like Bo, is an"),
        ("Otters are wet", "All otters, including Bo, are wet"),
        ("Otters are wet", "Otters are wet, as are seals"),
        ("Otters are wet", "Otters are wet, like seals"),
        ("Otters are wet", "Otters are wet, unlike Pip"),
        ("Otters are wet", "Except for Pip, otters are wet"),
        ("Otters are wet", "Otters are wet (and sleek)"),
        ("Otters are wet", "Otters are wet (non-cold)"),
        ("Pip is wet", "Pip is wet rather than cold"),
    ];
    assert_eq!(Vec::from_iter(right.into_iter().filter(is_full)), right);
    assert_eq!(Vec::from_iter(wrong.into_iter().filter(is_full)), []);
}
