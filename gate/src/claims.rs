//! The manifest's claims, read against their theory.

use std::cell::LazyCell;
use std::time::Instant;

use whycert_certs::datalog::{RelationId, Term};
use whycert_certs::el::{NOTHING, THING};
use whycert_certs::{GoalId, Text};
use whycert_console::Report;
use whycert_syntax::{Asked, Document, Meaning};
use whycert_verdict::{Error, Requirement, Spelling};

use crate::manifest::{Batch, Kind, Theory, Written};

/// A theory with all that is claimed of it.
pub(crate) struct Suite<'m> {
    /// The theory's file, and its fact folder if it has one.
    pub name: String,
    /// None if it cannot be read, and then no claim can.
    pub document: Option<&'static Document>,
    pub batches: Vec<(&'m Batch, Vec<Claim<'m>>)>,
}

pub(crate) struct Claim<'m> {
    pub written: &'m Written,
    /// What it asks, or why it cannot be read.
    pub want: Result<Want, String>,
    /// Where its theory cannot be read, if that is so.
    pub source_lines: Vec<String>,
}

/// What must be proved.
pub(crate) enum Want {
    Goal(Requirement),
    /// No fact matches a goal with variables. `is_whole` if any fact of the relation would.
    NoMatch {
        goal: Text,
        meaning: Meaning,
        relation: RelationId,
        is_whole: bool,
    },
    Coherent,
    NoEquivalences {
        allows_asserted: bool,
    },
}

impl Want {
    /// The goal in canonical text, if it is about one.
    pub fn goal(&self) -> Option<&Text> {
        match self {
            Want::Goal(Requirement { canonical: goal, .. }) | Want::NoMatch { goal, .. } => {
                Some(goal)
            }
            Want::Coherent | Want::NoEquivalences { .. } => None,
        }
    }

    pub fn needs_classification(&self) -> bool {
        matches!(self, Want::Coherent | Want::NoEquivalences { .. })
    }
}

impl Claim<'_> {
    /// The claim as a sentence with no full stop.
    pub fn sentence(&self) -> String {
        let Written { kind, text, .. } = self.written;
        match (kind, &self.want) {
            (Kind::Consistent, _) => "the ontology is consistent".into(),
            (Kind::Coherent, _) => "the ontology is coherent".into(),
            (Kind::NoEquivalences, _) => "no two classes are equivalent".into(),
            (Kind::NoUnassertedEquivalences, _) => {
                "no two classes are equivalent unless that is asserted".into()
            }
            (Kind::Empty, _) => format!("{text} is empty"),
            (_, Ok(Want::Goal(requirement))) => requirement.claim.clone(),
            (Kind::Entails, _) => format!("{text} is entailed"),
            (Kind::NotEntails, _) => format!("{text} is not entailed"),
        }
    }
}

impl<'m> Suite<'m> {
    /// Reads the theory and its goals. Whatever cannot be read fails the claims that need it.
    pub fn load(theory: &'m Theory, report: &mut Report<'static>) -> Suite<'m> {
        let document = report.load_with(&theory.file, &theory.reading);
        let start = Instant::now();
        let source_lines =
            document.as_ref().err().map(whycert_console::source_lines).unwrap_or_default();
        let claims = |batch: &'m Batch| {
            let wants = match &document {
                Ok(document) => read(document, batch),
                Err(error) => batch.claims.iter().map(|_| Err(error.to_string())).collect(),
            };
            let claims = batch.claims.iter().zip(wants);
            (
                batch,
                claims
                    .map(|(written, want)| Claim {
                        written,
                        want,
                        source_lines: source_lines.clone(),
                    })
                    .collect(),
            )
        };
        let batches = theory.batches.iter().map(claims).collect();
        report.seconds.read += start.elapsed().as_secs_f64();
        let name = match &theory.reading.facts {
            Some(facts) => format!("{} with {}", theory.file.display(), facts.display()),
            None => theory.file.display().to_string(),
        };
        Suite { name, document: document.ok(), batches }
    }
}

/// Reads all the goals together, since each reading takes time in proportion to the theory.
fn read(document: &Document, batch: &Batch) -> Vec<Result<Want, String>> {
    let claims = &batch.claims;
    let goals: Vec<_> = claims.iter().map(|claim| typed_goal(document, claim)).collect();
    let texts: Vec<&str> = goals.iter().flatten().flatten().map(String::as_str).collect();
    let asked = document.ask(&texts);
    let spelling = LazyCell::new(|| asked.as_ref().map(Spelling::of));
    let mut ids = 0..;
    let want = |(claim, goal): (&Written, &Result<Option<String>, String>)| {
        let want = match (goal, claim.kind) {
            (Err(cause), _) => Err(cause.clone()),
            (Ok(None), Kind::Coherent) => Ok(Want::Coherent),
            (Ok(None), kind) => {
                Ok(Want::NoEquivalences { allows_asserted: kind != Kind::NoEquivalences })
            }
            (Ok(Some(_)), kind) => match &asked {
                Ok(asked) => {
                    let id = ids.next().expect("the range has no end");
                    let is_negative = matches!(kind, Kind::NotEntails | Kind::Empty);
                    let spelt = is_negative.then(|| spelling.as_ref().ok()).flatten();
                    spelt
                        .map_or(Ok(()), |it| it.check(id, &batch.new_constants, "`new-constants`"))
                        .and_then(|()| about_goal(asked, id, kind))
                        .map_err(|error| error.to_string())
                }
                Err(error) => Err(error.message.clone()),
            },
        };
        want.map_err(|cause| format!("{}: {cause}", claim.place))
    };
    claims.iter().zip(&goals).map(want).collect()
}

/// The goal that a claim is about, once it is known to be readable by itself.
fn typed_goal(document: &Document, claim: &Written) -> Result<Option<String>, String> {
    let Written { kind, text, .. } = claim;
    let goal = match (kind, document) {
        (Kind::Entails | Kind::NotEntails, _) => text.clone(),
        (_, Document::Owl(it)) if text.is_empty() && it.is_mere_data() => {
            let cause = "the ontology has no declaration, and no axiom but plain assertions";
            return Err(format!("{cause}, so there is nothing to check"));
        }
        (Kind::Consistent, Document::Owl(ontology)) => {
            ontology.subsumption_goal(THING, NOTHING).to_string()
        }
        (
            Kind::Coherent | Kind::NoEquivalences | Kind::NoUnassertedEquivalences,
            Document::Owl(_),
        ) => return Ok(None),
        (Kind::Empty, Document::Datalog(program)) => match program.relation(text) {
            Some(relation) => {
                let arity = program.program().relations[relation].arity;
                program.printer().pattern(relation, &vec![None; arity as usize])
            }
            None if text.contains('(') => text.clone(),
            None => return Err(format!("the program has no relation {text}")),
        },
        (Kind::Empty, Document::Owl(_)) => {
            return Err("`empty` is for programs; claim `C SubClassOf owl:Nothing` instead".into());
        }
        (_, Document::Datalog(_)) => return Err(format!("`{}` is for ontologies", kind.key())),
    };
    let fault = match document {
        Document::Owl(ontology) => ontology.canonical_goal(&goal).err(),
        Document::Datalog(program) => program.ask(&[&goal]).err(),
    };
    fault.map_or(Ok(Some(goal)), |error| Err(error.message))
}

fn about_goal(asked: &Asked, id: GoalId, kind: Kind) -> Result<Want, Error> {
    if let (Kind::Empty, Asked::Datalog(_, atoms), true) = (kind, asked, asked.has_variables(id)) {
        if let Some(doubt) = asked.doubt(id, false) {
            return Err(doubt.clone().into());
        }
        let goal = &atoms.datalog().goals[id as usize];
        let is_whole = (0..).zip(&goal.atom.terms).all(|(at, term)| *term == Term::Variable(at));
        let (meaning, relation) = (asked.meaning(id), goal.atom.relation);
        return Ok(Want::NoMatch { goal: goal.text.clone(), meaning, relation, is_whole });
    }
    Requirement::of(asked, id, kind == Kind::Entails).map(Want::Goal)
}
