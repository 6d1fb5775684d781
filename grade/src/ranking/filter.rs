//! For each query, the candidates that follow from the theory, as the kernel verified them.

use std::collections::hash_map::Entry;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use whycert_certs::el::THING;
use whycert_engine::Reasoner;
use whycert_syntax::Document;
use whycert_syntax::owl::{self, Notation};
use whycert_verdict::Taxonomy;

use super::Query;
use crate::formal::{FormalProblem, SharedTheory};
use crate::generate::blanked;
use crate::problem::Problem;
use crate::ungraded::Result;
use crate::{Outcome, Settings, Task};

const OWL_THING: &str = "http://www.w3.org/2002/07/owl#Thing";

/// The outer error spoils every query.
pub(super) fn queries(
    shared: Arc<SharedTheory>,
    tasks: &[&Task],
    candidates: &[String],
    settings: &Settings,
) -> Result<Vec<Result<Query>>> {
    match &shared.document {
        Document::Owl(ontology) => {
            subsumptions(&shared.document, ontology, tasks, candidates, settings)
        }
        Document::Datalog(_) => {
            facts(FormalProblem { source: shared, task: tasks[0] }, tasks, candidates, settings)
        }
    }
}

fn bad_task<T>(why: impl ToString) -> Result<T> {
    Err(Outcome::BadTask.because(why))
}

/// The column of each candidate that has a key.
fn columns<Key: Eq + std::hash::Hash>(
    candidates: &[String],
    mut key: impl FnMut(&str) -> Result<Option<Key>>,
) -> Result<FxHashMap<Key, usize>> {
    let mut columns = FxHashMap::default();
    for (column, text) in candidates.iter().enumerate() {
        if key(text.trim())?.is_some_and(|key| columns.insert(key, column).is_some()) {
            return bad_task(format_args!("the candidate {text:?} comes twice"));
        }
    }
    Ok(columns)
}

const NO_CANDIDATE: &str = "the goal's last name is not among the candidates";

fn facts(
    mut problem: FormalProblem,
    tasks: &[&Task],
    candidates: &[String],
    settings: &Settings,
) -> Result<Vec<Result<Query>>> {
    let closure = problem.closure(settings)?;
    let goals: Vec<_> =
        tasks.iter().map(|it| problem.fact(&it.goal).filter(|it| it.len() > 1)).collect();
    let (mut by_relation, mut answers) =
        (FxHashMap::default(), FxHashMap::<&[u32], Vec<u32>>::default());
    for goal in goals.iter().flatten() {
        answers.entry(&goal[..goal.len() - 1]).or_default();
        if let Entry::Vacant(entry) = by_relation.entry(goal[0]) {
            let blank = blanked(&problem.fact_text(goal));
            let (front, back) = blank.rsplit_once('_').unwrap_or_default();
            let mut cell = |text: &str| problem.fact(&format!("{front}{text}{back}"))?.pop();
            let key =
                |text: &str| Ok(cell(text).or_else(|| cell(&serde_json::to_string(text).ok()?)));
            entry.insert(columns(candidates, key)?);
        }
    }
    // A misspelt candidate would never be filtered out.
    let mut is_constant = vec![by_relation.is_empty(); candidates.len()];
    by_relation.values().flat_map(|it| it.values()).for_each(|&column| is_constant[column] = true);
    if let Some((text, _)) = candidates.iter().zip(is_constant).find(|it| !it.1) {
        return bad_task(format_args!("the candidate {text:?} is no constant of the program"));
    }
    for (last, front) in closure.facts.keys().filter_map(|it| it.split_last()) {
        answers.get_mut(front).into_iter().for_each(|it| it.push(*last));
    }
    let query = |goal: &Option<Vec<u32>>| {
        let Some((last, front)) = goal.as_ref().and_then(|it| it.split_last()) else {
            return bad_task("the goal of a ranking is a fact about the program's constants");
        };
        let columns = &by_relation[&front[0]];
        let Some(&goal) = columns.get(last) else { return bad_task(NO_CANDIDATE) };
        Ok(Query {
            goal,
            entailed: answers[front].iter().filter_map(|it| columns.get(it).copied()).collect(),
        })
    };
    Ok(goals.iter().map(query).collect())
}

/// `C ⊑ D` or `C ⊑ ∃r.D`, as IRIs.
struct Subsumption {
    sub: String,
    role: Option<String>,
    sup: String,
}

impl Subsumption {
    fn read(ontology: &owl::Document, text: &str) -> Result<Subsumption> {
        let text = ontology.canonical_goal(text)?;
        let (sub, role, sup) = match text.split(['<', '>']).collect::<Vec<_>>()[..] {
            ["SubClassOf(", sub, " ", sup, ")"] => (sub, None, sup),
            ["SubClassOf(", sub, " ObjectSomeValuesFrom(", role, " ", sup, "))"] => {
                (sub, Some(role), sup)
            }
            _ => {
                return bad_task(
                    "the goal of a ranking is `C SubClassOf D` or `C SubClassOf r some D`",
                );
            }
        };
        Ok(Subsumption { sub: sub.into(), role: role.map(Into::into), sup: sup.into() })
    }
}

/// One classification settles every query. For `C ⊑ ∃r.D` it is of the ontology with a fresh
/// name above each `∃r.D`, which is above `C` just if that is.
fn subsumptions(
    document: &Document,
    ontology: &owl::Document,
    tasks: &[&Task],
    candidates: &[String],
    settings: &Settings,
) -> Result<Vec<Result<Query>>> {
    let iri = |text: &str| match text.trim_matches(['<', '>']) {
        iri if iri == OWL_THING || ontology.class(iri).is_some() => Ok(Some(iri.to_owned())),
        _ => match Subsumption::read(ontology, &format!("{text} SubClassOf owl:Thing")) {
            Ok(it) => Ok(Some(it.sub)),
            Err(_) => bad_task(format_args!("the candidate {text:?} is no class of the ontology")),
        },
    };
    let columns = columns(candidates, iri)?;
    let goals: Vec<_> = tasks.iter().map(|it| Subsumption::read(ontology, &it.goal)).collect();
    let mut roles: Vec<_> = goals.iter().flatten().map(|it| it.role.as_deref()).collect();
    roles.sort_unstable();
    roles.dedup();
    let name = |role: usize, iri: &String| match roles[role] {
        Some(_) => format!("urn:whycert:some:{role}:{}", columns[iri]),
        None => iri.clone(),
    };
    let extended = roles.iter().any(Option::is_some).then(|| {
        let mut text = String::from("Ontology(\n");
        document
            .source_order()
            .into_iter()
            .for_each(|it| text.extend([&ontology.axiom_in(it, Notation::Canonical), "\n"]));
        goals
            .iter()
            .flatten()
            .for_each(|it| _ = writeln!(text, "Declaration(Class(<{}>))", it.sub));
        for (at, role) in roles.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
            for iri in columns.keys() {
                _ = writeln!(
                    text,
                    "SubClassOf(ObjectSomeValuesFrom(<{role}> <{iri}>) <{}>)",
                    name(at, iri)
                );
            }
        }
        Document::parse(&(text + ")"), Path::new("queries.ofn"))
    });
    let extended = extended.transpose()?;
    let checked =
        Reasoner::new(extended.as_ref().unwrap_or(document), settings.limits.clone()).classify()?;
    settings.require_decided(&checked.verified)?;
    let taxonomy =
        Taxonomy::of(&checked).filter(|it| it.open().is_empty() && !it.is_inconsistent());
    let taxonomy = taxonomy.ok_or_else(|| {
        Outcome::Undefined
            .because("the ontology is inconsistent, or its classification is not complete")
    })?;
    let class =
        |iri: &str| if iri == OWL_THING { Some(THING) } else { taxonomy.ontology.class(iri) };
    let column_of = |role| {
        columns
            .iter()
            .filter_map(|(iri, &column)| Some((class(&name(role, iri))?, column)))
            .collect()
    };
    let by_role: Vec<FxHashMap<_, _>> = (0..roles.len()).map(column_of).collect();
    let query = |goal: &Result<Subsumption>| {
        let Subsumption { sub, role, sup } = goal.as_ref().map_err(Clone::clone)?;
        let Some(&goal) = columns.get(sup) else { return bad_task(NO_CANDIDATE) };
        let Some(sub) = class(sub) else {
            return bad_task("the goal's subclass is no class of the ontology");
        };
        let own = &by_role[roles.partition_point(|it| *it < role.as_deref())];
        let above = taxonomy.superclasses(sub).chain([sub]).chain((sub != THING).then_some(THING));
        let entailed = match taxonomy.is_unsatisfiable(sub) {
            true => (0..candidates.len()).collect(),
            false => above.filter_map(|it| own.get(&it).copied()).collect(),
        };
        Ok(Query { goal, entailed })
    };
    Ok(goals.iter().map(query).collect())
}
