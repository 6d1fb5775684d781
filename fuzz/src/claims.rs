//! The readers of what is said about a theory: goals, derivations, manifests and predictions.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use clap::{Args, Command, FromArgMatches};
use whycert_audit::{ClaimedSet, Hierarchy, Rules, Trace, Written, read_steps};
use whycert_console::Report;
use whycert_engine::Reasoner;
use whycert_gate::{Gate, Mode};
use whycert_grade::{Grader, Predictions, Settings, Tasks};
use whycert_kernel::{Checker, Options};
use whycert_syntax::Document;
use whycert_verdict::{Error, check};

use crate::{in_repository, load, small_budget};

static THEORIES: LazyLock<[Document; 5]> = LazyLock::new(|| {
    [
        "examples/academic.dl",
        "examples/academic.ofn",
        "certs/golden/v2/features.ofn",
        "certs/golden/v2/people.rls",
        "certs/golden/v2/shop.dl",
    ]
    .map(|it| load(&in_repository(it)))
});

static TASKS: LazyLock<Tasks> =
    LazyLock::new(|| Tasks::load(&in_repository("examples/grading/tasks.jsonl"), None).unwrap());

static GRADER: LazyLock<Grader> = LazyLock::new(|| {
    let mut settings = Settings { show_reading: true, ..Settings::default() };
    settings.limits.budget = small_budget();
    Grader::new(settings)
});

/// A goal reads back as itself from either of its texts, and the kernel accepts its proof.
pub fn goal(text: &str) {
    for document in &*THEORIES {
        let Ok(asked) = document.ask(&[text]) else { continue };
        let texts = asked.questions().texts();
        let shown = asked.goal_text(0);
        assert_eq!(document.ask(&[&shown]).expect(&shown).questions().texts(), texts);
        let proof = whycert_prover::prove(document.theory(), asked.questions(), &small_budget());
        let Some(proof) = proof.ok().filter(|it| !it.claims.is_empty()) else { continue };
        let checker = checker(document);
        let certificate = proof.into_certificate(checker.digest(), asked.questions());
        if let Err(Error::Rejected(rejected)) = check(document, &checker, certificate) {
            panic!("{rejected}");
        }
    }
}

/// The first character picks the theory.
pub fn audit(text: &str) {
    let mut characters = text.chars();
    let document = &THEORIES[characters.next().unwrap_or_default() as usize % THEORIES.len()];
    let (text, name) = (characters.as_str(), Path::new("input"));
    _ = ClaimedSet::read(document, text, name);
    if let Document::Owl(ontology) = document {
        _ = Hierarchy::read(ontology, text, name);
    }
    match Trace::detect(text) {
        Some(trace) => {
            trace.read(document, text, name).into_iter().for_each(|it| judge(document, it))
        }
        None => judge(document, read_steps(document, text)),
    }
}

/// Whatever steps were read, the kernel accepts the evidence that is made for them.
fn judge(document: &Document, written: Written) {
    let Ok(posed) = written.pose(&[]) else { return };
    let settings = whycert_engine::Settings { budget: small_budget(), ..Default::default() };
    if let Err(Error::Fault(rejected)) =
        posed.judge(&Reasoner::new(document, settings), Rules::default())
    {
        panic!("{rejected}");
    }
}

/// With no certificate in the folder, the gate can pass no manifest.
pub fn manifest(text: &str) {
    // No name may lead out of the scratch folder.
    if text.contains(['/', '\\']) || text.contains("..") {
        return;
    }
    fs::write("whycert.toml", text).unwrap();
    fs::write("access.dl", "may(ann, read). approvesOwnEdits(X) :- may(X, X).").unwrap();
    fs::write("anatomy.ofn", "Ontology(SubClassOf(<urn:x#Neuron> <urn:x#HeartCell>))").unwrap();
    let command = whycert_console::Options::augment_args(Gate::augment_args(Command::new("gate")));
    let arguments = command.get_matches_from(["gate"]);
    let mut report = Report::to(io::sink(), Default::default());
    let result = Gate::from_arg_matches(&arguments).unwrap().run(&mut report, Mode::CheckOnly);
    assert_ne!(report.finish(result), std::process::ExitCode::SUCCESS);
}

/// Each task is graded with its own theory for a completion, which reaches the English reader.
pub fn tasks(text: &str) {
    let Ok(tasks) = Tasks::parse(text, None, Path::new("input")) else { return };
    for task in tasks.readable() {
        assert!((0.0..=1.0).contains(&GRADER.reward(task, &task.theory)));
    }
}

/// The text as a file of predictions and, failing that, as a completion of one task.
pub fn predictions(text: &str) {
    if let Ok(predictions) =
        Predictions::parse(text, Path::new("input"), &TASKS, &Default::default())
    {
        GRADER.grade_batch(&TASKS, &predictions).summary();
    } else if let Some(task) = TASKS.entries[text.len() % TASKS.entries.len()].read() {
        assert!((0.0..=1.0).contains(&GRADER.reward(task, text)));
    }
}

fn checker(document: &Document) -> Checker<'_> {
    Checker::new(document.theory(), Options::default()).unwrap()
}
