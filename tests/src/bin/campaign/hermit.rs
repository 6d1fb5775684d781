//! Certified verdicts, justifications and repairs against HermiT's verdicts.

use whycert_certs::AxiomId;
use whycert_kernel::{Extent, Finding, Statement, Verified};
use whycert_prover::explain::{Kind, Method, Request, Wanted};
use whycert_tests::owl::{self, Ontology};
use whycert_tests::subsets::{Subset, Table, chosen, subset};
use whycert_tests::{Case, Fault, Subject, Tally, Truth, dl};

use crate::{Answers, next};

fn question(ontology: &Ontology, goals: &[owl::Axiom]) -> String {
    let goals: String = goals.iter().map(|goal| format!("\t{goal}")).collect();
    format!("{}{goals}\n", owl::document(ontology).replace('\n', " "))
}

/// HermiT's verdict on each goal of a question.
fn verdicts(answers: Answers, goals: usize) -> Result<Vec<Option<bool>>, Fault> {
    let line =
        Some(next(answers)?).filter(|it| it.len() == goals).ok_or("the answers are out of step")?;
    Ok(line.chars().map(|letter| (letter != '?').then_some(letter == 'y')).collect())
}

/// What was verified of the whole ontology.
fn statements(verified: &Option<Verified>) -> impl Iterator<Item = &Statement> {
    let findings = verified.iter().flat_map(|it| it.outcomes().iter().flatten());
    findings.filter(|it| !it.supported_part_only).map(|it: &Finding| &it.statement)
}

pub fn ask_ontology(seed: u64) -> String {
    let case = owl::Case::for_hermit(seed);
    question(&case.ontology, &case.goals)
}

/// Where the two differ, the reference must side with whycert, by a clash or a checked model.
pub fn compare_ontology(seed: u64, answers: Answers, tally: &mut Tally) -> Result<(), Fault> {
    let case = owl::Case::for_hermit(seed);
    let hermit = verdicts(answers, case.goals.len())?;
    let language = if case.outside_el { "perhaps beyond the profile" } else { "supported" };
    let case = Case::Owl(case);
    let shown = |fault| format!("{fault}{case:?}");
    let (subject, mut own) = (Subject::new(&case).map_err(shown)?, Tally::default());
    subject.whole().and_then(|it| subject.accept(it, &mut own)).map_err(shown)?;
    let certificate = subject.certify(&subject.goals, whycert_prover::prove);
    let verified = certificate.and_then(|it| subject.accept(it, &mut own)).map_err(shown)?;

    let mut found = vec![None; hermit.len()];
    for statement in statements(&verified) {
        if let Statement::Entailed(goal) | Statement::NotEntailed(goal) = statement {
            found[*goal as usize] = Some(matches!(statement, Statement::Entailed(_)));
        }
    }
    let mut worst = if own.total("undecided") == 0 && !found.contains(&None) {
        "agree"
    } else {
        "undecided in part"
    };
    for ((goal, found), hermit) in subject.goals.iter().zip(found).zip(hermit) {
        let outcome = match (found, hermit) {
            (None, _) => "undecided",
            (_, None) => "no answer from HermiT",
            (Some(true), Some(true)) => "agree, entailed",
            (Some(false), Some(false)) => "agree, not entailed",
            (Some(yes), _) if subject.truth(goal).map(|it| it == Truth::Entailed) == Some(yes) => {
                eprintln!("seed {seed}: the reference overrules HermiT on {goal}");
                worst = "HermiT is overruled";
                "HermiT is overruled"
            }
            _ => return Err(shown(format!("HermiT differs on {goal}"))),
        };
        tally.count(format!("goals, {language}: {outcome}"));
    }
    tally.count(format!("ontologies, {language}: {worst}"));
    Ok(())
}

/// The most axioms of a random ontology in OWL 2 DL.
const DL_AXIOMS: usize = 12;

pub fn ask_dl(seed: u64) -> String {
    let case = dl::Case::random(seed, DL_AXIOMS);
    format!("{}\t{}\n", case.document(), case.questions().join("\t"))
}

/// There is no reference to settle a difference, so each is shown.
pub fn compare_dl(seed: u64, answers: Answers, tally: &mut Tally) -> Result<(), Fault> {
    let case = dl::Case::random(seed, DL_AXIOMS);
    let questions = case.questions();
    let hermit = verdicts(answers, questions.len())?;
    let found = case.answers().map_err(|fault| format!("{fault} in {:?}", case.axioms))?;
    for ((goal, found), hermit) in questions.iter().zip(&found).zip(&hermit) {
        if let Some((entailed, _)) = found.zip(*hermit).filter(|(found, hermit)| found != hermit) {
            let not = if entailed { "" } else { "not " };
            return Err(format!(
                "HermiT denies that {goal} is {not}entailed by {}",
                case.axioms.join(" ")
            ));
        }
    }
    if found.contains(&None) {
        eprintln!("seed {seed}: undecided in part");
    }
    tally.count(match found[0] {
        _ if found.contains(&None) => "undecided in part",
        _ if hermit.contains(&None) => "decided, where HermiT gives up in part",
        Some(true) => "agree, inconsistent",
        _ => "agree, consistent",
    });
    Ok(())
}

pub fn ask_subsets(seed: u64) -> String {
    let owl::Case { ontology, goals, .. } = owl::Case::corner_case(seed);
    let part = |set: Subset| {
        let axioms = chosen(ontology.axioms.clone(), set);
        question(&Ontology { axioms, ..ontology }, &goals)
    };
    (0..1 << ontology.axioms.len()).map(part).collect()
}

/// Every list that is certified complete is the one that HermiT's verdicts on all subsets give.
pub fn compare_subsets(seed: u64, answers: Answers, tally: &mut Tally) -> Result<(), Fault> {
    let case = Case::Owl(owl::Case::corner_case(seed));
    let subsets = (0..1 << case.size()).map(|_| verdicts(answers, case.goals().len()));
    let hermit: Vec<_> = subsets.collect::<Result<_, _>>()?;
    let subject = Subject::new(&case)?;
    let count = subject.theory().axiom_count();
    let written = |set: Subset| -> usize {
        chosen(AxiomId::below(count), set).into_iter().map(|it| 1 << (subject.number(it) - 1)).sum()
    };
    for (index, goal) in subject.goals.chunks(1).enumerate() {
        let table = Table::new(count, |set| hermit[written(set)][index]).ok_or("HermiT gave up")?;
        for (kind, expected) in
            [(Kind::Justifications, table.justifications(0)), (Kind::Repairs, table.repairs(0))]
        {
            for method in [Method::Trace, Method::Hst] {
                let request = Request { method, wanted: Wanted::All, ..Request::default() };
                let certificate = subject.explain(goal, kind, &request);
                let verified = certificate.and_then(|it| subject.accept(it, &mut Tally::default()));
                let verified = verified.map_err(|fault| format!("{fault}{case:?}"))?;
                let outcome = match statements(&verified).next() {
                    Some(Statement::Justifications(list) | Statement::Repairs(list))
                        if list.extent == Extent::All =>
                    {
                        let mut found: Vec<Subset> = list.sets.iter().map(subset).collect();
                        found.sort_unstable();
                        if found != expected {
                            return Err(format!(
                                "by HermiT, {kind:?} are {expected:?}, not {found:?}{case:?}"
                            ));
                        }
                        "agree"
                    }
                    _ => "undecided",
                };
                let feature = if seed.is_multiple_of(2) { "ranges of chains" } else { "nominals" };
                tally.count(format!("{feature}, {kind:?}: {outcome}"));
            }
        }
    }
    Ok(())
}
