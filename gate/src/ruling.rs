//! What one checked certificate says of one claim.

use whycert_certs::Text;
use whycert_certs::datalog::{RelationId, Value};
use whycert_kernel::{Finding, Statement};
use whycert_verdict::Findings;
use whycert_verdict::{Requirement, counted};

use crate::claims::Want;
use crate::taxonomy::Taxonomy;

/// A verified answer about a claim.
pub(crate) struct Ruling {
    pub truth: Truth,
    /// It rests on a "no" that an unsupported axiom might overturn.
    pub supported_part_only: bool,
}

pub(crate) enum Truth {
    True,
    False(Breach),
    /// No certificate could say more: a fact is undefined.
    Undefined,
}

/// Why a claim is false.
pub(crate) struct Breach {
    pub message: String,
    /// The first goals, in canonical text, whose explanations show it.
    pub goals: Vec<Text>,
}

impl Breach {
    /// For `count` offenders, of which these are the first: each with its name and its goal.
    pub fn listing(
        count: usize,
        noun: &str,
        first: impl Iterator<Item = (String, Text)>,
    ) -> Breach {
        let (names, goals): (Vec<_>, Vec<_>) = first.unzip();
        let rest = match count - names.len() {
            0 => String::new(),
            rest => format!("; and {rest} more (--limit N names N)"),
        };
        Breach { message: format!("{}: {}{rest}", counted(count, noun), names.join("; ")), goals }
    }
}

/// None if the certificate does not settle the claim. A breach names at most `limit` offenders.
pub(crate) fn ruling(findings: &Findings, want: &Want, limit: usize) -> Option<Ruling> {
    match want {
        Want::Goal(requirement) => about_goal(findings, requirement),
        Want::NoMatch { meaning, relation, is_whole, .. } => {
            let answers = findings.about(meaning).iter().find_map(|it| match &it.statement {
                Statement::Answers { certain, undefined, .. } => Some((certain, undefined)),
                _ => None,
            });
            let truth = if let Some((certain, undefined)) = answers {
                no_match(findings, *relation, certain.iter(), !undefined.is_empty(), limit)
            } else {
                let model = findings.checked.model().filter(|_| *is_whole)?;
                let table = model.tables()[*relation as usize];
                let has_undefined = table.undefined_rows().next().is_some();
                no_match(findings, *relation, table.true_rows(), has_undefined, limit)
            };
            Some(Ruling { truth: truth?, supported_part_only: false })
        }
        Want::Coherent => Taxonomy::of(findings.checked)?.coherence(limit),
        Want::NoUnassertedEquivalences => Taxonomy::of(findings.checked)?.equivalences(limit),
    }
}

fn about_goal(findings: &Findings, requirement: &Requirement) -> Option<Ruling> {
    let Some((entailed, supported_part_only)) = findings.settle(requirement) else {
        let is_undefined = |it: &&Finding| matches!(it.statement, Statement::Undefined(_));
        let undefined = Ruling { truth: Truth::Undefined, supported_part_only: false };
        return findings.about(&requirement.meaning).iter().any(is_undefined).then_some(undefined);
    };
    let truth = if entailed == requirement.entailed {
        Truth::True
    } else {
        let message = if entailed { "the goal is entailed" } else { "the goal is not entailed" };
        Truth::False(Breach { message: message.into(), goals: vec![requirement.canonical.clone()] })
    };
    Some(Ruling { truth, supported_part_only })
}

fn no_match<'r>(
    findings: &Findings,
    relation: RelationId,
    mut rows: impl Iterator<Item = &'r [Value]>,
    has_undefined: bool,
    limit: usize,
) -> Option<Truth> {
    let printer = findings.checked.printer()?;
    let first: Vec<_> = rows.by_ref().take(limit).map(|row| printer.fact(relation, row)).collect();
    Some(match first.len() + rows.count() {
        0 if has_undefined => Truth::Undefined,
        0 => Truth::True,
        count => {
            let first = first.into_iter().map(|fact| (fact.clone(), fact.into()));
            Truth::False(Breach::listing(count, "fact", first))
        }
    })
}
