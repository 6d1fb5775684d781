//! A large ontology is graded through its modules, to the scores that the whole gives.

use whycert_grade::{Grader, Prediction, Task};

use crate::kinds;

const AXIOMS: &str = "SubClassOf(:Pip :Otter) SubClassOf(:Otter :Swimmer)
    SubClassOf(:Otter ObjectSomeValuesFrom(:eats :Trout)) SubClassOf(:Trout :Fish)
    EquivalentClasses(:Fisher ObjectSomeValuesFrom(:takes :Fish)) SubObjectPropertyOf(:eats :takes)
    SubClassOf(ObjectIntersectionOf(:Swimmer :Fisher) :Diver) SubClassOf(:Heron :Fisher)
    SubClassOf(:Stone owl:Thing)";

const GOALS: [&str; 3] =
    ["Pip SubClassOf Swimmer", "Pip SubClassOf Diver", "Heron SubClassOf Diver"];
const COMPLETIONS: [&str; 9] = [
    "Pip SubClassOf Otter\nOtter SubClassOf Swimmer\nPip SubClassOf Swimmer\nAnswer: true",
    "Pip SubClassOf Swimmer by axioms 1, 2\nAnswer: true",
    "Pip SubClassOf Swimmer by axioms 1, 8\nAnswer: true",
    "Pip SubClassOf Diver by axioms 1-7\nAnswer: true",
    "Stone SubClassOf owl:Thing\nPip SubClassOf Fisher\nPip SubClassOf Diver\nAnswer: true",
    "Heron SubClassOf Fisher\nHeron SubClassOf Swimmer\nHeron SubClassOf Diver\nAnswer: true",
    "Heron SubClassOf eats some Trout\nHeron SubClassOf Diver\nAnswer: true",
    "Heron SubClassOf Fisher\nWe cannot derive Heron SubClassOf Swimmer\nAnswer: false",
    "Answer: false",
];

#[test]
fn axioms_that_bear_on_nothing_change_no_score() {
    let folder = std::env::temp_dir().join(format!("whycert-large-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let padding: String = (0..1_000).map(|it| format!("SubClassOf(:P{it} :Fish)\n")).collect();
    // With an axiom beyond EL, a "no" needs the DL prover, and no classification is made.
    for more in ["", "SubClassOf(:Stone ObjectAllValuesFrom(:eats :Fish))"] {
        let files = [("small.ofn", ""), ("large.ofn", &padding)].map(|(name, padding)| {
            let text = format!("Prefix(:=<urn:x:>) Ontology({AXIOMS} {more} {padding})");
            std::fs::write(folder.join(name), text).unwrap();
            folder.join(name)
        });
        let (grader, mut faults, mut valid) = (Grader::default(), Vec::new(), 0);
        for (goal, completion) in GOALS.iter().flat_map(|goal| COMPLETIONS.map(|it| (goal, it))) {
            let [small, large] = files.clone().map(|file| {
                let task =
                    Task { theory_file: Some(file), goal: (*goal).into(), ..Task::default() };
                grader.grade(&task, Some(&Prediction::completion(completion)))
            });
            assert_eq!(format!("{small:?}"), format!("{large:?}"), "{goal}: {completion}");
            faults.extend(kinds(&large));
            valid += usize::from(large.proof_valid);
        }
        faults.sort_unstable();
        faults.dedup();
        assert!(valid >= 2 && faults.len() >= 3, "{valid} valid, and {faults:?}");
    }
    std::fs::remove_dir_all(folder).unwrap();
}
