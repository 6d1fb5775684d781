//! `gate`: the verdicts.

use std::fs;

use super::{Folder, PARTIAL, assert_has, ontology};

const STORED: &str = "[[theory]]\nfile = 'academic.dl'\nstore = 'kept'\n";
const CERTIFICATE: &str = "kept/academic.dl.goals.cert";

impl Folder {
    /// With a manifest of one theory.
    pub(super) fn claiming(self, file: &str, claims: &str) -> Folder {
        self.write("whycert.toml", &format!("[[theory]]\nfile = '{file}'\n{claims}\n"));
        self
    }

    /// For each claim `verified`, or else the reason; with spaces between them.
    #[track_caller]
    fn reasons(&self, status: i32, line: &str) -> String {
        let answers = self.answers(status, line);
        let reasons = answers.iter().map(|it| it["reason"].as_str().or(it["verdict"].as_str()));
        reasons.flatten().collect::<Vec<_>>().join(" ")
    }

    fn example() -> Folder {
        let folder = Folder::new();
        for name in [
            "whycert.toml",
            "anatomy.ofn",
            "access.dl",
            "claims/heart.txt",
            "certificates/access.dl.goals.cert",
        ] {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::copy(format!("../examples/gate/{name}"), folder.path(name)).unwrap();
        }
        folder
    }
}

#[test]
fn the_example_turns_red_with_an_explanation_and_recovers() {
    let folder = Folder::example();
    assert_has(&folder.expect(0, "gate").out, "The gate passes. Of 10 claims: 10 verified.");
    let good = folder.read("anatomy.ofn");

    let edit = "SubClassOf(:MuscleCell :Organ)\nSubClassOf(:Neuron";
    folder.write("anatomy.ofn", &good.replace("SubClassOf(:Neuron", edit));
    let out = folder.expect(1, "gate").out;
    assert_has(&out, "refuted: it is false that the ontology is coherent  (whycert.toml:5)");
    assert_has(&out, "3 unsatisfiable classes: MuscleCell;");
    assert_has(&out, "A justification, of 3 axioms:");
    assert_has(&out, "└─ MuscleCell SubClassOf Organ  given [9]  (anatomy.ofn:11)");

    folder.write("anatomy.ofn", &good.replace("TransitiveObjectProperty(:partOf)", ""));
    let out = folder.expect(1, "gate").out;
    assert_has(
        &out,
        "refuted: it is false that Myocarditis SubClassOf HeartDisease is entailed  (claims/heart.txt:4)",
    );
    assert_has(&out, "is not:  HeartDisease");

    folder.write("anatomy.ofn", &good);
    folder.expect(0, "gate");
}

#[test]
fn an_update_never_turns_a_false_claim_green() {
    let folder = Folder::example();
    let good = folder.read("access.dl");
    folder.write("access.dl", &format!("{good}within(editors, reviewers).\n"));
    assert!(folder.reasons(1, "gate").ends_with("verified stale-certificate false"));
    for line in ["gate --update", "gate", "gate --check-only"] {
        assert!(folder.reasons(1, line).ends_with("verified verified false"));
    }
    assert_has(&folder.expect(1, "gate").out, "[14] within(editors, reviewers).  (access.dl:9)");
    folder.write("access.dl", &good);
    assert!(folder.reasons(1, "gate").ends_with("stale-certificate"));
    folder.expect(0, "gate --update");
    folder.expect(0, "gate");
}

#[test]
fn a_stored_claim_needs_a_valid_certificate_that_proves_it() {
    let folder = Folder::with("whycert.toml", &format!("{STORED}entails = ['person(erin)']"));
    assert_eq!(folder.reasons(1, "gate"), "missing-certificate");
    assert_has(&folder.expect(0, "gate --update").err, CERTIFICATE);
    assert_eq!(folder.expect(0, "gate --update").err, "");
    assert_eq!(folder.reasons(0, "gate --check-only"), "verified");

    folder.write("whycert.toml", &format!("{STORED}entails = ['person(erin)', 'person(bob)']"));
    assert_eq!(folder.reasons(1, "gate"), "verified goal-not-proved");
    folder.write(CERTIFICATE, "<<<<<<< ours");
    assert_eq!(folder.reasons(1, "gate"), "malformed malformed");
    folder.expect(2, "gate --update --check-only");
    folder.expect(0, "gate --update");
    folder.write("academic.dl", &format!("% A comment.\n{}", folder.read("academic.dl")));
    folder.expect(0, "gate --check-only");
}

#[test]
fn a_classification_settles_the_goals_about_names() {
    let claims = "store = '.'\ncoherent = true\nconsistent = true\n\
        entails = ['A SubClassOf C', 'A SubClassOf r some C']\nnot-entails = ['C SubClassOf A']";
    let axioms = "SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:B ObjectSomeValuesFrom(:r :B))";
    let folder = Folder::with_axioms(axioms).claiming("o.ofn", claims);
    folder.expect(0, "gate --update");
    folder.expect(0, "gate --check-only");
    fs::remove_file(folder.path("o.ofn.goals.cert")).unwrap();
    let reasons = folder.reasons(1, "gate --check-only");
    assert_eq!(reasons, "verified verified verified missing-certificate verified");
}

#[test]
fn a_named_certificate_is_an_input_and_must_prove_the_claim() {
    let named = "[[theory.certificate]]\nfile = 'erin.json'\n";
    let claims = format!("{named}entails = ['person(erin)', 'person(bob)']");
    let folder = Folder::new().claiming("academic.dl", &claims);
    folder.expect(0, "prove academic.dl person(erin) --cert erin.json");
    let valid = folder.read("erin.json");
    assert_eq!(folder.reasons(1, "gate --update"), "verified goal-not-proved");
    assert_eq!(folder.read("erin.json"), valid);

    folder.write("erin.json", &valid.replace("person(erin)", "person(bob)"));
    assert!(folder.answers(1, "gate").iter().all(|it| it["verdict"] == "rejected"));

    let claims = format!("{named}empty = ['person']\nnot-entails = ['person(mit)']");
    let folder = folder.claiming("academic.dl", &claims);
    folder.expect(0, "model academic.dl --cert erin.json");
    assert_eq!(folder.reasons(1, "gate --check-only"), "verified false");
}

#[test]
fn no_output_replaces_an_input() {
    let claims = format!(
        "{STORED}entails = ['person(erin)']\n\
         [[theory.certificate]]\nfile = '{CERTIFICATE}'\nentails = ['person(erin)']"
    );
    let folder = Folder::with("whycert.toml", &claims);
    fs::create_dir(folder.path("kept")).unwrap();
    folder.write(CERTIFICATE, "theirs");
    for options in ["--update", "--junit academic.dl", "--sarif whycert.toml"] {
        assert_has(&folder.expect(2, &format!("gate {options}")).err, "is an input");
    }
    assert_eq!(folder.read(CERTIFICATE), "theirs");
    folder.write("whycert.toml", "[[theory");
    folder.write("goals.txt", "person(erin)");
    assert_has(&folder.expect(2, "gate --markdown goals.txt").err, "may be an input");
}

#[test]
fn a_faulty_manifest_fails() {
    let theory = "[[theory]]\nfile = 'academic.ofn'\n";
    for (manifest, message) in [
        (String::new(), "has no [[theory]]"),
        ("format-version: 1.2".into(), "the gate reads a manifest"),
        (format!("{theory}entails = 'p'"), "write a list in [brackets]"),
        (theory.into(), "whycert.toml:2: nothing is claimed"),
        (format!("{theory}coherant = true"), "whycert.toml:3:1: unknown field `coherant`"),
        (format!("strict = true\n{theory}coherent = true"), "unknown field `strict`"),
        (format!("{theory}coherent = false"), "can only be true"),
        (format!("{theory}entails = []"), "this list is empty"),
        (format!("{theory}entails-from = ['*.txt']"), "no file matches"),
        (format!("{theory}entails-from = ['blank']"), "has no goal"),
        (format!("{theory}empty = ['Dean']"), "is for programs"),
        (format!("{theory}[[theory.certificate]]\nfile = 'c'"), "say what this certificate"),
        ("[[theory]]\nfile = '*.obo'\ncoherent = true".into(), "no file matches"),
        ("[[theory]]\nfile = 'absent.obo'\ncoherent = true".into(), "absent.obo"),
        (format!("{STORED}coherent = true"), "is for ontologies"),
        (format!("{STORED}empty = ['persons']"), "no relation persons"),
        (format!("{STORED}not-entails = ['person(X)']"), "has variables"),
        (format!("{STORED}empty = ['cites']\n{STORED}empty = ['about']"), "would share"),
    ] {
        let folder = Folder::with("whycert.toml", &manifest);
        folder.write("blank", "# Nothing.\n");
        assert_has(&folder.expect(2, "gate").err, message);
    }
    Folder::new().expect(2, "gate");
}

#[test]
fn every_claim_is_reported_whatever_happens_to_the_others() {
    let claims = "entails = ['A SubClassOf Gone', 'A SubClassOf B', 'B SubClassOf A']";
    let folder = Folder::with("o1.ofn", &ontology("SubClassOf(:A :B)")).claiming("o?.ofn", claims);
    folder.write("o2.ofn", &ontology("SubClassOf(:B :A)"));
    let reasons = folder.reasons(2, "gate");
    assert_eq!(reasons, "unreadable verified false unreadable false verified");
}

#[test]
fn a_no_about_the_supported_part_passes_only_when_asked_for() {
    let claims = "consistent = true\ncoherent = true\nno-unasserted-equivalences = true\n\
        entails = ['A SubClassOf B']\nnot-entails = ['A SubClassOf C']\nstore = '.'";
    let asked = format!("{claims}\nignore-unsupported = true");
    let folder = Folder::with_axioms(PARTIAL).claiming("o.ofn", &asked);
    let answers = folder.answers(0, "gate --update");
    assert_has(answers[1]["claim"].as_str().unwrap(), "in the supported part");
    let folder = folder.claiming("o.ofn", claims);
    for line in ["gate", "gate --update", "gate --check-only"] {
        let reasons = folder.reasons(3, line);
        assert_eq!(reasons, "unsupported unsupported unsupported verified unsupported");
    }
    let claims = "entails = ['A SubClassOf C']\nnot-entails = ['A SubClassOf B']";
    assert_eq!(folder.claiming("o.ofn", claims).reasons(1, "gate"), "unsupported false");
}

#[test]
fn an_equivalence_must_be_asserted() {
    for (axioms, offenders) in [
        ("EquivalentClasses(:A :B) EquivalentClasses(:B :C ObjectHasSelf(:r))", None),
        ("EquivalentClasses(:A owl:Thing) EquivalentClasses(:B owl:Nothing)", None),
        ("SubClassOf(:A :B) SubClassOf(:B :A)", Some("A EquivalentTo B")),
        (
            "EquivalentClasses(:A ObjectHasSelf(:r)) EquivalentClasses(:B ObjectHasSelf(:r))",
            Some("A EquivalentTo B"),
        ),
        ("SubClassOf(owl:Thing :A)", Some("owl:Thing EquivalentTo A")),
        ("SubClassOf(:A owl:Nothing)", Some("A EquivalentTo owl:Nothing")),
        ("ClassAssertion(owl:Nothing :a)", Some("the ontology is inconsistent")),
    ] {
        let claim = "no-unasserted-equivalences = true";
        let folder = Folder::with_axioms(axioms).claiming("o.ofn", claim);
        let answer = folder.answer(offenders.is_some().into(), "gate");
        if let Some(offenders) = offenders {
            assert_has(answer["message"].as_str().unwrap(), offenders);
            assert_has(answer["explanation"].as_str().unwrap(), "A justification");
        }
    }
}

#[test]
fn an_undefined_fact_and_a_timeout_fail() {
    let program = "move(a, b). move(b, a). move(c, d).\nwins(X) :- move(X, Y), not wins(Y).";
    let claims = "not-entails = ['wins(a)']\nempty = ['wins(d)', 'move(X, X)', 'wins']\nnew-constants = ['d']";
    let folder = Folder::with("g.dl", program).claiming("g.dl", claims);
    assert_eq!(folder.reasons(1, "gate"), "undefined verified verified false");
    assert_has(&folder.expect(1, "gate").out, "with X = c, Y = d");
    folder.write("g.dl", &program.replace("move(c, d).", ""));
    assert_eq!(folder.reasons(3, "gate"), "undefined verified verified undefined");
    let folder = folder.claiming("academic.dl", "entails = ['person(erin)']");
    assert_eq!(folder.reasons(3, "gate --timeout 0"), "limit");
}

#[test]
fn the_proof_uses_the_justification_alone() {
    // The least deep proof has more axioms than it needs.
    let program = "e(a, b). e(b, c). s(a). s(b).\nr(X) :- s(X).\nr(Y) :- r(X), e(X, Y).\n\
        g :- r(a), r(b), r(c), e(a, b).";
    let folder = Folder::with("p.dl", program).claiming("p.dl", "not-entails = ['g']");
    let answer = folder.answer(1, "gate");
    assert_eq!(answer["axioms"].as_array().unwrap().len(), 6);
    assert!(!answer["explanation"].as_str().unwrap().contains("s(b)"), "{answer}");
}

#[test]
fn names_are_relative_to_the_manifest() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("a [b]/in")).unwrap();
    folder.write("a [b]/p.dl", ".decl e(x: symbol)\n.input e\n");
    folder.write("a [b]/in/e.facts", "x\n");
    let manifest = "\u{feff}[[theory]]\r\nfile = '*.dl'\r\nfacts = 'in'\r\nentails = ['e(\"x\")']";
    folder.write("a [b]/whycert.toml", manifest);
    assert_eq!(folder.answer(0, "gate \"a [b]\"")["source"], "a [b]/whycert.toml:4");
}
