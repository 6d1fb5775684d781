//! What one checked certificate says of one claim.

use whycert_certs::Text;
use whycert_certs::datalog::{RelationId, Value};
use whycert_kernel::Statement;
use whycert_verdict::{Findings, Requirement, Verdict, counted};

use crate::claims::Want;
use crate::taxonomy;

/// The kernel's answer about a claim. It is undecided only if a fact is undefined, if the
/// ontology is inconsistent, or for its qualifications.
pub(crate) struct Ruling {
    pub verdict: Verdict,
    /// Why it is refuted or vacuous, if it is.
    pub breach: Option<Breach>,
}

impl Ruling {
    /// For a claim that holds unless there is a breach.
    pub fn new(basis: Verdict, breach: Option<Breach>) -> Ruling {
        Ruling { verdict: basis.holds_if(breach.is_none()), breach }
    }

    /// Undecided, for an entailment of an ontology that is known to entail its `inconsistency`.
    pub fn unless_vacuous(self, want: &Want, inconsistency: Option<&Text>) -> Ruling {
        match (want, inconsistency) {
            (Want::Goal(it), Some(goal)) if it.entailed && it.canonical != *goal => {
                let message = "the ontology is inconsistent, so it entails everything".into();
                let breach = Some(Breach { message, goals: vec![goal.clone()] });
                Ruling { verdict: Verdict::UNDECIDED, breach }
            }
            _ => self,
        }
    }
}

/// Why a claim is false.
pub(crate) struct Breach {
    pub message: String,
    /// The first goals, in canonical text, whose explanations show it.
    pub goals: Vec<Text>,
}

impl Breach {
    /// For `count` offenders, of which these are the first: each with its name and its goal.
    /// None if there is none.
    pub fn listing(
        count: usize,
        noun: &str,
        first: impl Iterator<Item = (String, Text)>,
    ) -> Option<Breach> {
        let (names, goals): (Vec<_>, Vec<_>) = first.unzip();
        let rest = match count - names.len() {
            0 => String::new(),
            rest => format!("; and {rest} more (--limit N names N)"),
        };
        let message = format!("{}: {}{rest}", counted(count, noun), names.join("; "));
        (count > 0).then_some(Breach { message, goals })
    }
}

/// The ruling, and the position of the certificate that it rests on; none if they do not settle the
/// claim. A breach names at most `limit` offenders.
pub(crate) fn ruling(all: &[Findings], want: &Want, limit: usize) -> Option<(usize, Ruling)> {
    (0..all.len())
        .find_map(|position| Some((position, ruling_from(&all[position], all, want, limit)?)))
}

/// The goals that a further certificate must settle, in canonical text.
pub(crate) fn open_goals(all: &[Findings], want: &Want) -> Vec<Text> {
    match want {
        Want::Goal(Requirement { canonical: goal, .. }) | Want::NoMatch { goal, .. } => {
            Vec::from_iter(ruling(all, want, 1).is_none().then(|| goal.clone()))
        }
        Want::Coherent => {
            let taxonomy = all.iter().find_map(|it| it.taxonomy.as_ref());
            let taxonomy =
                taxonomy.filter(|it| !it.is_inconsistent() && it.unsatisfiable().next().is_none());
            taxonomy.iter().flat_map(|it| it.doubtful_properties()).map(|it| it.emptiness).collect()
        }
        Want::NoEquivalences { .. } => Vec::new(),
    }
}

fn ruling_from(findings: &Findings, all: &[Findings], want: &Want, limit: usize) -> Option<Ruling> {
    match want {
        Want::Goal(requirement) => about_goal(findings, requirement),
        Want::NoMatch { meaning, relation, is_whole, .. } => {
            let answers = findings.about(meaning).iter().find_map(|&(statement, verdict)| {
                let Statement::Answers { certain, undefined, .. } = statement else { return None };
                Some((certain, verdict.settled_if(!certain.is_empty() || undefined.is_empty())))
            });
            if let Some((certain, verdict)) = answers {
                return no_match(findings, *relation, certain.iter(), verdict, limit);
            }
            let model = findings.checked.tables().filter(|_| *is_whole)?;
            let table = model.get(*relation)?;
            let is_settled = table.size() > 0 || table.undefined_rows().next().is_none();
            let verdict =
                model.verdict.about(findings.checked, &[*relation]).settled_if(is_settled);
            no_match(findings, *relation, table.true_rows(), verdict, limit)
        }
        Want::Coherent => taxonomy::coherence(findings, all, limit),
        Want::NoEquivalences { allows_asserted } => {
            taxonomy::equivalences(findings, *allows_asserted, limit)
        }
    }
}

fn about_goal(findings: &Findings, requirement: &Requirement) -> Option<Ruling> {
    let Some(verdict) = findings.verdict(requirement) else {
        let mut about = findings.about(&requirement.meaning).iter();
        let is_undefined = about.any(|it| matches!(it.0, Statement::Undefined(_)));
        return is_undefined.then_some(Ruling::new(Verdict::UNDECIDED, None));
    };
    let message =
        if requirement.entailed { "the goal is not entailed" } else { "the goal is entailed" };
    let breach = || Breach { message: message.into(), goals: vec![requirement.canonical.clone()] };
    Some(Ruling { verdict, breach: (!verdict.accepting(true).is_verified()).then(breach) })
}

fn no_match<'r>(
    findings: &Findings,
    relation: RelationId,
    mut rows: impl Iterator<Item = &'r [Value]>,
    basis: Verdict,
    limit: usize,
) -> Option<Ruling> {
    let printer = findings.checked.printer()?;
    let first: Vec<_> = rows.by_ref().take(limit).map(|row| printer.fact(relation, row)).collect();
    let count = first.len() + rows.count();
    let first = first.into_iter().map(|fact| (fact.clone(), fact.into()));
    Some(Ruling::new(basis, Breach::listing(count, "fact", first)))
}
