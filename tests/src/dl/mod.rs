//! Random ontologies in OWL 2 DL, and what the DL prover and the kernel make of them.

mod generate;
mod lists;

pub use generate::Case;
pub use lists::{brute_force, compare_lists, list};

use std::path::Path;

use whycert_certs::{Certificate, dl};
use whycert_kernel::{Checker, Failure, Options, Statement, Verified};
use whycert_prover::{self as prover, Budget, Proof};
use whycert_syntax::{Asked, Document};

use crate::Fault;
use generate::{CLASSES, INDIVIDUALS};

impl Case {
    /// Reads the ontology.
    pub fn read(&self) -> Result<Document, Fault> {
        Document::parse(&self.document(), Path::new("case.ofn")).map_err(|it| it.to_string())
    }

    /// The goals, and then each superclass that a class or an individual might have.
    pub fn questions(&self) -> Vec<String> {
        let goal = |(sub, sup): (&str, &str)| match CLASSES.contains(&sub) {
            true => format!("SubClassOf({sub} {sup})"),
            false => format!("ClassAssertion({sup} {sub})"),
        };
        self.goals.iter().cloned().chain(pairs().map(goal)).collect()
    }

    /// The verified answer to each of [`Case::questions`]: by `prove`, and then by `classify`.
    pub fn answers(&self) -> Result<Vec<Option<bool>>, Fault> {
        let document = self.read()?;
        let mut answers = decide(&document, &self.goals)?;
        let (Document::Owl(ontology), asked) = (&document, ask(&document, &[])?) else {
            return Err("it was read as a program".into());
        };
        let verified = certify(&asked, prover::dl::classify)?;
        let all =
            verified.iter().flat_map(|it| it.outcomes().iter().flatten()).find_map(|it| match &it
                .statement
            {
                Statement::Classification(all) if !it.supported_part_only => Some(all),
                _ => None,
            });
        let name = |name: &str| {
            let iri = format!("http://example.org/{}", &name[1..]);
            ontology.class(&iri).or(ontology.individual(&iri))
        };
        answers.extend(pairs().map(|(sub, sup)| {
            let (all, sub, sup) = (all?, name(sub)?, name(sup)?);
            let holds = all.unsatisfiable.contains(&sub) || all.above.of(sub).contains(&sup);
            (holds || !all.open.contains(&sub)).then_some(holds)
        }));
        Ok(answers)
    }
}

fn pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = CLASSES.into_iter().chain(INDIVIDUALS).flat_map(|sub| CLASSES.map(|sup| (sub, sup)));
    all.filter(|(sub, sup)| sub != sup)
}

/// Reads goals in functional syntax.
pub fn ask<'a>(document: &'a Document, goals: &[String]) -> Result<Asked<'a>, Fault> {
    document.ask(&Vec::from_iter(goals.iter().map(String::as_str))).map_err(|it| it.to_string())
}

/// The DL form of an ontology and its goals.
pub fn form<'a>(asked: &'a Asked) -> &'a dl::Ontology {
    let Asked::Owl(_, asked) = asked else { panic!("a program has no DL form") };
    asked.dl().ontology()
}

/// Runs the kernel.
pub fn check(asked: &Asked, certificate: Certificate) -> Result<Verified, Failure> {
    let checker = Checker::new(asked.document().theory(), Options::default())?;
    checker.pose(asked.questions())?.check_with(Some(form(asked)), certificate)
}

/// Runs a prover and the kernel, which must not reject. None if nothing was found.
pub fn certify(
    asked: &Asked,
    prove: impl FnOnce(&dl::Ontology, &Budget) -> Result<Proof, prover::Error>,
) -> Result<Option<Verified>, Fault> {
    let budget = Budget { max_facts: 1_000_000, ..Budget::default() };
    let Some(proof) = prove(form(asked), &budget).ok().filter(|it| !it.claims.is_empty()) else {
        return Ok(None);
    };
    let certificate = proof.into_certificate(asked.document().theory().digest(), asked.questions());
    check(asked, certificate).map(Some).map_err(|failure| format!("the kernel says {failure}"))
}

/// Whether each goal is entailed by the whole ontology, where that is verified.
pub fn decide(document: &Document, goals: &[String]) -> Result<Vec<Option<bool>>, Fault> {
    let (verified, mut answers) =
        (certify(&ask(document, goals)?, prover::dl::prove)?, vec![None; goals.len()]);
    for finding in verified
        .iter()
        .flat_map(|it| it.outcomes().iter().flatten())
        .filter(|it| !it.supported_part_only)
    {
        if let Statement::Entailed(goal) | Statement::NotEntailed(goal) = finding.statement {
            answers[goal as usize] = Some(finding.statement == Statement::Entailed(goal));
        }
    }
    Ok(answers)
}
