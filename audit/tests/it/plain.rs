//! Steps as people write them.

use whycert_audit::Fault::{self, *};
use whycert_audit::{ClaimedSet, Rules, read_steps};
use whycert_syntax::Document;

use crate::{audit, audit_by, example, faults, program};

#[track_caller]
fn assert_valid(document: &Document, cases: &[(&str, usize)]) {
    for &(text, steps) in cases {
        let written = read_steps(document, text);
        assert_eq!(written.unread, [], "{text}");
        assert_eq!(faults(&audit(written)), vec![None; steps], "{text}");
    }
}

/// Each case has the first fault, and its step from 1.
#[track_caller]
fn assert_faulty(document: &Document, cases: &[(&str, Fault, usize)]) {
    for &(text, fault, step) in cases {
        let found = audit(read_steps(document, text)).first_fault(false);
        assert_eq!(found, Some((fault, Some(step - 1))), "{text}");
    }
}

#[test]
fn facts_are_read_in_many_styles() {
    assert_valid(
        &example("academic.dl"),
        &[
            ("student(erin).\nresearcher(erin).\nperson(erin).", 3),
            ("researcher(erin)\nperson(erin)", 2),
            ("Step 1: student(erin) [fact]\nStep 2: researcher(erin) [by R2 from step 1]", 2),
            (
                "Let's see:\n1. **`student(erin)`** is given.\n2. Since `student(erin)`, we have researcher(erin).",
                2,
            ),
            (
                "1. researcher(erin)\n2. From (1) and person(X) :- researcher(X), we conclude person(erin).",
                2,
            ),
            ("researcher(erin) :- student(erin).\nperson(erin) <- researcher(erin)", 2),
            (
                "(1) advises(alice, bob)\n(2) advises(bob, carol)\n(3) grandAdvisor(alice, carol) from 1-2",
                3,
            ),
            ("advises(alice, bob), advises(bob, carol) => grandAdvisor(alice, carol)", 1),
            (
                "- colleague(alice, bob) because affiliated(alice, mit), affiliated(bob, mit), neq(alice, bob)",
                1,
            ),
            ("1. person(erin) from 2\n2. researcher(erin) from 3\n3. student(erin)", 3),
            ("Given: student(erin), student(dave).\nSo researcher(erin) (modus ponens).", 3),
            (
                "F1: student(erin)\nR1: researcher(X) :- student(X).\nS1: researcher(erin) (R1, F1)",
                2,
            ),
            ("| 1 | student(erin) | given |\n| 2 | researcher(erin) | from 1 |", 2),
            ("researcher(erin) by clause 25 and fact 5", 1),
            ("1. researcher(erin)\n2. Therefore researcher(erin) holds (step 1).", 2),
        ],
    );
}

#[test]
fn each_kind_of_bad_fact_is_named() {
    assert_faulty(
        &example("academic.dl"),
        &[
            ("1. professor(erin) (given)\n2. researcher(erin) from 1", InventedPremise, 1),
            ("researcher(erin) (given)", InventedPremise, 1),
            ("researcher(erin) from professor(erin)", InventedPremise, 1),
            ("1. student(erin)\n2. researcher(erin) from 7", InventedPremise, 2),
            ("person(erin) from student(erin) by person(X) :- student(X).", InventedPremise, 1),
            ("1. student(dave)\n2. researcher(erin) from 1", RuleMisapplied, 2),
            ("1. student(erin)\n2. researcher(erin) from 1 by rule 1", RuleMisapplied, 2),
            ("researcher(erin) from student(erin) and student(dave)", RuleMisapplied, 1),
            ("1. person(erin) from 2\n2. researcher(erin) from 1", Circular, 1),
            ("person(erin) because person(erin)", Circular, 1),
            ("person(erin)", SkipsSteps, 1),
            ("person(erin) from student(erin)", SkipsSteps, 1),
            ("person(erin) from researcher(erin)", SkipsSteps, 1),
            ("grandAdvisor(alice, carol) from advises(alice, bob)", SkipsSteps, 1),
            ("person(zed)", False, 1),
            ("not student(erin)", False, 1),
            ("student(erin)\nwizard(erin)", Unreadable, 2),
            ("student(erin)\nperson(Zed)", Unreadable, 2),
            ("student(erin)\nresearcher(erin) is not derivable", False, 2),
            ("1. student(erin)\n2. erin is a wizard", Unreadable, 2),
        ],
    );
}

#[test]
fn subsumptions_are_read_in_many_styles() {
    assert_valid(
        &example("academic.ofn"),
        &[
            (
                "Dean SubClassOf Professor\nProfessor SubClassOf Researcher\nDean SubClassOf Researcher",
                3,
            ),
            (
                "SubClassOf(:Dean :Professor)\nSubClassOf(:Dean :Researcher)\nSubClassOf(:Dean :Person)",
                3,
            ),
            (
                "1. Dean ⊑ ∃advises.Professor (axiom 9)\n2. ∃advises.⊤ ⊑ Researcher\n3. Dean ⊑ Researcher by CR4 from 1, 2",
                3,
            ),
            (
                "Since Dean ⊑ Professor and Professor ⊑ Researcher, Dean ⊑ Researcher by transitivity.",
                1,
            ),
            ("We know that Dean ⊑ Professor and therefore Dean ⊑ Researcher.", 1),
            (
                "1. $\\text{TenuredStudent} \\sqsubseteq Professor$\n2. TenuredStudent ⊑ Student\n3. TenuredStudent ⊑ ⊥ (1, 2)",
                3,
            ),
            (
                "Dean SubClassOf advises some (advises some Student) by axioms 9 and 4\nadvises ∘ advises ⊑ grandAdvisor",
                2,
            ),
        ],
    );
}

#[test]
fn each_kind_of_bad_subsumption_is_named() {
    assert_faulty(
        &example("academic.ofn"),
        &[
            ("Dean ⊑ Researcher (given)", InventedPremise, 1),
            ("Dean ⊑ Researcher from Dean ⊑ Student", InventedPremise, 1),
            ("1. Student ⊑ Researcher\n2. Dean ⊑ Researcher from 1", RuleMisapplied, 2),
            ("Dean ⊑ Professor (axiom 3)", RuleMisapplied, 1),
            ("1. Dean ⊑ Researcher from 2\n2. Dean ⊑ Person from 1", Circular, 1),
            ("Dean ⊑ Person", SkipsSteps, 1),
            (
                "1. Dean ⊑ Professor\n2. Professor ⊑ Researcher\n3. Dean ⊑ Person from 1, 2",
                SkipsSteps,
                3,
            ),
            ("Student ⊑ Professor", False, 1),
            ("Dean ⊑ Professor\nDean ⊑ Professor and Wizard", Unreadable, 2),
            ("Dean ⊑ Professor\nDean ⋢ Researcher", False, 2),
            ("Dean ⊑ Professor\nDean ⊑ Professor ⊑ Student", Unreadable, 2),
        ],
    );
}

#[test]
fn a_negated_premise_must_be_the_rules_own_and_true() {
    let document = program("e(a). e(b). bad(b). ok(X) :- e(X), not bad(X).", "p.dl");
    assert_valid(
        &document,
        &[("1. e(a)\n2. not bad(a)\n3. ok(a) from 1, 2", 3), ("ok(a) from e(a)", 1)],
    );
    assert_faulty(
        &document,
        &[
            ("ok(a) from e(a), not bad(b)", InventedPremise, 1),
            ("ok(a) from e(a), not bad(c)", RuleMisapplied, 1),
            ("ok(b) from e(b), not bad(b)", InventedPremise, 1),
            ("ok(b) from e(b)", False, 1),
        ],
    );
}

#[test]
fn an_undefined_fact_is_neither_accepted_nor_called_false() {
    assert_faulty(&program("p :- not q. q :- not p.", "p.dl"), &[("p", Unsettled, 1)]);
}

#[test]
fn every_step_is_judged_and_says_what_it_uses() {
    let document = example("academic.dl");
    let found =
        audit(read_steps(&document, "person(zed)\nstudent(erin)\nperson(bob)\nresearcher(erin)"));
    assert_eq!(faults(&found), [Some(False), None, Some(SkipsSteps), None]);
    assert_eq!((found.bridged(), &found.steps[3].uses[..]), (1, &[1][..]));
}

#[test]
fn a_goal_must_be_concluded_and_prose_is_listed() {
    let document = example("academic.dl");
    let written = read_steps(&document, "Goal: person(erin)\nHere we go.\n% so\nstudent(erin)");
    assert_eq!(written.skipped, [2]);
    assert_eq!(audit(written).first_fault(true), Some((GoalNotReached, None)));
}

#[test]
fn premises_can_be_required_to_be_stated() {
    let rules = Rules { stated_premises_only: true, ..Rules::default() };
    for (name, premises, conclusion) in [
        ("academic.dl", "student(erin)", "researcher(erin)"),
        ("academic.ofn", "Dean ⊑ Professor\nProfessor ⊑ Researcher", "Dean ⊑ Researcher"),
    ] {
        let document = example(name);
        let first = |text: &str| audit_by(read_steps(&document, text), rules).first_fault(false);
        assert_eq!(first(conclusion), Some((SkipsSteps, Some(0))));
        assert_eq!(first(&format!("{premises}\n{conclusion}")), None);
    }
}

#[test]
fn an_axiom_is_read_to_its_end() {
    let text = r#"Prefix(:=<http://e/>) Ontology(
        DataPropertyAssertion(:age :ann "50"^^xsd:integer) DataPropertyAssertion(:age :ann "-1.5"^^xsd:decimal)
        SubClassOf(:Adult DataHasValue(:age "15"^^xsd:integer)) SubClassOf(:Adult ObjectMinCardinality(1 :owns))
        SubClassOf(:Adult DataSomeValuesFrom(:code xsd:string)) SubClassOf(:Adult ObjectSomeValuesFrom(:owns :Pet))
        SubClassOf(:Pet DataSomeValuesFrom(:age DatatypeRestriction(xsd:integer xsd:minInclusive "18"^^xsd:integer)))
        SubObjectPropertyOf(:owns :has) SubObjectPropertyOf(:owns ObjectInverseOf(:of))
        ObjectPropertyAssertion(:owns :ann :rex) ClassAssertion(:Adult :ann)
        ClassAssertion(ObjectComplementOf(:Pet) :ann))"#;
    let document = Document::parse(text, "o.ofn".as_ref()).unwrap();
    for step in [
        "ann age -1.5.",
        "age(ann, -1.5)",
        "Adult SubClassOf age value 15 [given]",
        "Adult SubClassOf owns min 1 (given)",
        "Adult SubClassOf owns SOME Pet, an axiom that we have",
        "Pet SubClassOf age some xsd:integer[>= 18] (given)",
        "owns ⊑ of⁻",
        "¬Pet(ann)",
    ] {
        assert_valid(&document, &[(step, 1)]);
    }
    for step in [
        "ann age 50.5",
        "ann age 50.0f",
        "age(ann, 50.5)",
        "Adult SubClassOf age value 15.5",
        "Adult SubClassOf age value 15,000",
        "Adult SubClassOf code some xsd:string[minLength 5]",
        "Adult SubClassOf code some xsd:string [length 5]",
        "Adult SubClassOf owns min 1 Adult",
        "Adult SubClassOf owns min 1 and Pet",
        "Adult SubClassOf owns some Pet that owns min 2 Pet",
        "Adult SubClassOf owns some Pet That inverse (has) only Pet",
        "Inverse owns SubPropertyOf has",
        "owns ⊑ has⁻",
        "owns ⊑ has^{-1}",
        "inverse owns(ann, rex)",
        "owns⁻(ann, rex)",
        "¬owns(ann, rex)",
        "¬Adult(ann)",
        "not Adult(ann)",
        "∃owns.Adult(ann)",
        "Pet ⊓ Adult(ann)",
        "! Adult(ann)",
        "\\lnot Adult(ann)",
        "owns some Adult(ann)",
        "ann owns rex and ann",
        "owns ⊑ has-",
        "Adult SubClassOf owns some Pet, owns only Pet",
        "Adult SubClassOf owns some Pet that (Adult and Pet)",
        "Adult SubClassOf owns min 1 and Pet and owns SubPropertyOf has",
    ] {
        let written = read_steps(&document, &format!("ann Type Adult\n{step}"));
        let is_unread = written.unread.iter().any(|it| it.line == 2);
        assert!(is_unread || audit(written).steps[1].fault.is_some(), "{step}");
    }
}

#[test]
fn names_in_components_and_decimals_are_whole() {
    let text = r#".comp C { .decl p(x: float) p(2.5). } .init c = C
        .decl p, dear(x: float) p(1.5). dear(x) :- p(x), x > 1.2."#;
    let document = program(text, "p.dl");
    assert_valid(&document, &[("c.p(2.5)", 1), ("1. dear(1.5) because p(1.5) and 1.5 > 1.2", 1)]);
    assert_faulty(&document, &[("c.p(1.5)", False, 1)]);
    for (line, is_whole) in [
        ("p(1.5), as 1.5 * 2 < 3.5", true),
        ("p(1.5) % given", true),
        ("p(1.5) (rule 1 + step 1), as 2 \\ge 1 \\square", true),
        ("p(1.5), as 1.5 < .5", false),
        ("p(1.5), and vice versa", false),
        ("p(1.5), as 1.5 > 4.0", false),
        (":- p(1.5).", false),
        ("–p(1.5)", false),
        ("p(1.5) → ⊥", false),
        ("p(1.5) is wrong", false),
    ] {
        assert_eq!(read_steps(&document, line).unread.is_empty(), is_whole, "{line}");
    }
}

#[test]
fn a_gap_may_not_cite_a_false_absence() {
    let text = "user(ann). admin(ann). late(ann). banned(X) :- late(X).
        may(X) :- admin(X). may(X) :- user(X), not banned(X).";
    assert_faulty(
        &program(text, "p.dl"),
        &[("may(ann) since not banned(ann)", InventedPremise, 1)],
    );
}

#[test]
fn a_rule_is_no_fact_and_a_fact_no_rule() {
    let document = example("academic.dl");
    let passes = |text: &&str| {
        let text = text.replace('R', "researcher(X) :- student(X)").replace("rule_", "Rule");
        let written = read_steps(&document, &format!("{text}\n\nresearcher(erin)"));
        written.unread.is_empty() && audit(written).first_fault(false).is_none()
    };
    let right = [
        "Facts:\nstudent(erin)\nrule_s:\nR",
        "rule_s:\nR\n\nstudent(erin)",
        "Facts and rules:\nstudent(erin)\nR",
        "Fact 1: student(erin)\nrule_ 1: R",
        "rule_ 2: researcher(erin) from student(erin)",
        "Applying the rule: student(erin), so researcher(erin)",
        "rule_: student(erin) → researcher(erin)",
        "researcher(erin) by the rule R and the fact student(erin)",
        "researcher(erin) (rule)",
        "`R` is a rule",
        "rule_: R\nstudent(erin)",
        "rule_s:\nR\n1. student(erin)\n2. student(dave)",
        "Fact:\nstudent(erin)\nR",
        "rule_: researcher(erin) :- student(erin)",
        "researcher(erin) from student(erin) (rule)",
        "researcher(erin) by `R` (fact: student(erin))",
    ];
    let wrong = [
        "Facts:\nstudent(erin)\nR",
        "rule_s:\nR\nstudent(erin)",
        "Facts: student(erin), R",
        "Fact 1: R",
        "rule_ 1: student(erin)",
        "rule_ 3: researcher(erin)",
        "rule_: student(erin)",
        "student(erin) (rule)",
        "student(erin) is a rule",
        "researcher(erin) is a rule",
        "R (fact)",
        "| student(erin) | rule |",
        "student(erin) and student(dave) are rules",
        "Fact: if student(X) then researcher(X)",
        "`R` is a given fact.",
        "researcher(erin) by the fact R",
        "researcher(erin) by the rule student(erin)",
        "researcher(erin) by fact 25",
        "1. R\n2. researcher(erin) by fact 1",
    ];
    assert_eq!(Vec::from_iter(right.into_iter().filter(passes)), right);
    assert_eq!(Vec::from_iter(wrong.into_iter().filter(passes)), [""; 0]);
}

#[test]
fn a_title_or_label_of_a_set_is_true_of_its_entries() {
    let document = program("a(x). b(X) :- a(X). e(x). c(X) :- b(X). d(X) :- c(X).", "p.dl");
    let is_read = |text: &&str| {
        ClaimedSet::read(&document, text, "s".as_ref()).is_ok_and(|it| it.inventions.is_empty())
    };
    let right = [
        "Remove one fact:\na(x)",
        "Remove one fact: a(x)",
        "Remove one rule:\n2",
        "Rule 3: d(X) :- c(X).",
        "Fact 2: e(x)",
        "a(x)\nd(X) :- c(X).\nRule 2: b(X) :- a(X).",
        "Fact: a(x)\nRule: b(X) :- a(X).",
        "Ax4: c(X) :- b(X).",
    ];
    let wrong = [
        "Remove one fact:\na(x)\ne(x)",
        "Remove one fact: a(x), e(x)",
        "Remove one rule:\na(x)",
        "Remove the fact b(X) :- a(X).",
        "Facts:\n1, 2",
        "Rules to remove:\na(x)",
        "Fact 1: b(X) :- a(X).",
        "Rule 1: a(x)",
        "Rule 2: d(X) :- c(X).",
        "a(x)\n\nMo2: e(x)",
    ];
    assert_eq!(Vec::from_iter(right.into_iter().filter(is_read)), right);
    assert_eq!(Vec::from_iter(wrong.into_iter().filter(is_read)), [""; 0]);
}

/// Of texts about `academic.dl`, just the first ones pass.
#[track_caller]
fn assert_passing(right: &[&str], wrong: &[&str]) {
    let document = example("academic.dl");
    let passes = |text: &&&str| {
        let written = read_steps(&document, text);
        written.unread.is_empty() && audit(written).first_fault(false).is_none()
    };
    assert_eq!(Vec::from_iter(right.iter().filter(|it| !passes(it))), [&""; 0]);
    assert_eq!(Vec::from_iter(wrong.iter().filter(passes)), [&""; 0]);
}

#[test]
fn what_is_offered_as_a_premise_is_no_second_conclusion() {
    for form in [
        "Therefore researcher(erin), given that _.",
        "If _, researcher(erin) holds.",
        "So, given _, researcher(erin) holds.",
        "According to _, researcher(erin) holds.",
        "Knowing _, researcher(erin) holds.",
        "Thus researcher(erin); premise: _.",
    ] {
        assert_passing(
            &[&form.replace('_', "student(erin)")],
            &[&form.replace('_', "professor(bob)")],
        );
    }
    assert_passing(
        &[
            "So researcher(erin) and researcher(bob).",
            "Derived facts: researcher(erin), person(erin)",
        ],
        &[
            "researcher(erin): professor(bob)",
            "| researcher(erin) | professor(bob) |",
            "professor(bob) and researcher(erin) follows from it.",
            "Consider professor(bob), researcher(erin) holds.",
        ],
    );
}

#[test]
fn a_gloss_or_a_goal_is_called_given_only_if_it_is() {
    for form in [
        "researcher(erin).\nThe program states that Erin is a _.",
        "researcher(erin).\nGiven: Erin is a _.",
        "Given:\nErin is a _.\n\nresearcher(erin).",
        "Goal: _(erin) (given)\n_(erin)",
    ] {
        assert_passing(&[&form.replace('_', "student")], &[&form.replace('_', "researcher")]);
    }
}

#[test]
fn the_label_of_a_rule_cites_it() {
    let rules = "A1: researcher(X) :- student(X).\nR1: researcher(X) :- professor(X).\n";
    assert_passing(
        &[
            &format!("{rules}A1: student(erin) => researcher(erin)"),
            "R2: student(erin) => researcher(erin)",
            "R1: researcher(erin)\nperson(erin) from R1",
        ],
        &[
            &format!("{rules}R1: student(erin) => researcher(erin)"),
            &format!("{rules}A1: professor(bob) => researcher(bob)"),
            "R1: student(erin) => researcher(erin)",
            "Axiom 24: researcher(erin) from student(erin)",
        ],
    );
}
