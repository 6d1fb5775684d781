//! Classification: each name that all known elements of a subject are in is proved, or is asked to
//! be left out of another element.

use std::collections::BTreeMap;

use whycert_certs::dl::{self, Axioms, Concept, ConceptId, Expression, NOTHING, Ontology, THING};
use whycert_certs::el::Witness;
use whycert_certs::{Claim, Evidence};

use super::clauses::compile;
use super::index::Index;
use super::lemmas::{CENTRE, LemmaId, Lit, Term};
use super::nodes::{Search, Target};
use super::regular::strengthened;
use super::steps::{Writer, Written};
use super::worlds::{Reply, Worlds};
use crate::{Budget, Error, Proof};

/// What is known of `owl:Thing`, a class or a named individual.
#[derive(Default)]
struct Subject {
    id: ConceptId,
    /// The names above it, or `Nothing`, each with a lemma about some term.
    proved: BTreeMap<ConceptId, (LemmaId, Term)>,
    /// Elements of it, each with its world.
    elements: Vec<(usize, Target)>,
    /// The names that they are all in, and that are not proved.
    candidates: Vec<ConceptId>,
}

/// Finds every subsumption between names, with elements that show that there are no others.
pub fn classify(ontology: &Ontology, budget: &Budget) -> Result<Proof, Error> {
    let index = index_of(ontology);
    let mut worlds = Worlds::new(Search::new(&index, budget));
    let mut subjects = search(&mut worlds)?;
    let mut written = write_steps(ontology, &subjects, &worlds);
    let witnesses = match strengthened(&index) {
        None => write_models(&subjects, &worlds, &mut written.evidence),
        Some(stronger) => {
            let index = index_of(&stronger);
            let mut worlds = Worlds::new(Search::new(&index, budget));
            for (subject, other) in subjects.iter_mut().zip(search(&mut worlds)?) {
                let above = other.candidates.into_iter().chain(other.proved.into_keys());
                subject.candidates = above.filter(|it| !subject.proved.contains_key(it)).collect();
                subject.elements = other.elements;
            }
            write_models(&subjects, &worlds, &mut written.evidence)
        }
    };
    let claims = vec![Claim::Classification { witnesses }];
    Ok(Proof { claims, evidence: Evidence::Dl(written.evidence) })
}

fn is_subject(concept: &Concept) -> bool {
    matches!(concept, Concept::Thing | Concept::Class | Concept::Individual)
}

fn subject_ids(ontology: &Ontology) -> impl Iterator<Item = ConceptId> {
    ConceptId::all().zip(&ontology.concepts).filter(|it| is_subject(it.1)).map(|it| it.0)
}

fn index_of(ontology: &Ontology) -> Index<'_> {
    let inclusions = subject_ids(ontology).map(|it| (Expression::of(it), !Expression::of(THING)));
    Index::new(ontology, compile(ontology, &Axioms::ALL, &Vec::from_iter(inclusions)).0)
}

fn search(worlds: &mut Worlds) -> Result<Vec<Subject>, Error> {
    let index = worlds.search.shared.index;
    let ontology = index.ontology;
    let has = |name: ConceptId| Lit::has(index.compiled.names[&name], CENTRE);
    let is_superclass = |name: ConceptId| name != THING && is_subject(&ontology.concepts[name]);
    let mut subjects =
        Vec::from_iter(subject_ids(ontology).map(|id| Subject { id, ..Subject::default() }));

    let base = worlds.base()?;
    let individuals = if let Reply::Found(world, _) = base {
        worlds.individuals(world)
    } else {
        Default::default()
    };
    let classes = subjects.iter().filter(|it| !individuals.contains_key(&it.id));
    let mut replies = worlds.ask(&Vec::from_iter(classes.map(|it| vec![has(it.id)])))?.into_iter();
    for subject in &mut subjects {
        let reply = match (individuals.get(&subject.id), base) {
            (Some(&target), Reply::Found(world, _)) => Reply::Found(world, target),
            _ => {
                let node = worlds.root(&[has(subject.id)])?;
                let proved = worlds.search.nodes[node as usize].proved.iter();
                subject.proved.extend(
                    proved
                        .filter(|it| is_superclass(*it.0))
                        .map(|(&name, &lemma)| (name, (lemma, CENTRE))),
                );
                replies.next().unwrap_or(Reply::Open)
            }
        };
        match reply {
            Reply::Refuted(lemma, term) => {
                subject.proved = BTreeMap::from([(NOTHING, (lemma, term))])
            }
            Reply::Found(world, target) => {
                subject.elements.push((world, target));
                for &name in worlds
                    .names(world, target)
                    .to_vec()
                    .iter()
                    .filter(|&&it| it != subject.id && is_superclass(it))
                {
                    subject
                        .proved
                        .extend(worlds.proved_type(subject.id, name).map(|it| (name, it)));
                    subject
                        .candidates
                        .extend((!subject.proved.contains_key(&name)).then_some(name));
                }
            }
            Reply::Open => {}
        }
    }

    let queries = subjects
        .iter()
        .flat_map(|it| it.candidates.iter().map(|&name| vec![has(it.id), !has(name)]));
    let mut replies = worlds.ask(&Vec::from_iter(queries))?.into_iter();
    for subject in &mut subjects {
        for (name, reply) in subject.candidates.clone().into_iter().zip(&mut replies) {
            match reply {
                Reply::Refuted(lemma, term) => {
                    subject.proved.insert(name, (lemma, term));
                    subject.candidates.retain(|&it| it != name);
                }
                Reply::Found(world, target) if subject.candidates.contains(&name) => {
                    subject.elements.push((world, target));
                    subject
                        .candidates
                        .retain(|it| worlds.names(world, target).binary_search(it).is_ok());
                }
                _ => {}
            }
        }
    }
    Ok(subjects)
}

fn write_steps<'a>(ontology: &'a Ontology, subjects: &[Subject], worlds: &Worlds) -> Written<'a> {
    let mut written = Written::new(ontology);
    let mut writer = Writer::new(&mut written, &worlds.search.shared);
    for subject in subjects {
        for (&name, &(lemma, term)) in &subject.proved {
            writer.inclusion((Expression::of(subject.id), Expression::of(name)), lemma, term);
        }
    }
    written
}

/// Adds the models, and gives the witness of each subject.
fn write_models(
    subjects: &[Subject],
    worlds: &Worlds,
    evidence: &mut dl::Evidence,
) -> Vec<Witness> {
    let mut wanted = vec![Vec::new(); worlds.all.len()];
    for &(world, target) in subjects.iter().flat_map(|it| &it.elements) {
        wanted[world].push(target);
    }
    // For each world that has a model: its position, and the nodes of the elements in turn.
    let mut models = Vec::new();
    for (world, elements) in wanted.iter().enumerate() {
        let model =
            (!elements.is_empty()).then(|| worlds.model(world, elements, &Axioms::ALL)).flatten();
        models.push(model.map(|(model, nodes)| {
            evidence.models.push(model);
            (evidence.models.len() as u32 - 1, nodes.into_iter())
        }));
    }
    let mut witnesses = Vec::new();
    for subject in subjects {
        let place = |it: &(usize, Target)| {
            models[it.0].as_mut().and_then(|(model, nodes)| Some((*model, nodes.next()?)))
        };
        let places: Option<Vec<_>> =
            Vec::from_iter(subject.elements.iter().map(place)).into_iter().collect();
        witnesses.push(match places.as_deref() {
            _ if subject.proved.contains_key(&NOTHING) => Witness::Unsatisfiable,
            Some([(model, node), further @ ..]) if subject.candidates.is_empty() => {
                evidence
                    .elements
                    .extend(further.iter().map(|&(model, node)| (subject.id, model, node)));
                Witness::Element(*model, *node)
            }
            _ => Witness::Open,
        });
    }
    witnesses
}
