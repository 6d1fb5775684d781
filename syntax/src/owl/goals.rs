//! Goals, from the command line, a certificate or another ontology.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use whycert_certs::el::{self, Concept, ConceptId, Part, PartId, RoleId};
use whycert_certs::{AxiomId, GoalId, Questions, Text};

use super::canonical::canonicalise;
use super::formats::manchester;
use super::names::{Resolver, resolve_any_iri};
use super::print::{self, Expressions, Notation};
use super::reduce::{Form, Tables};
use super::{Builder, Dl, Document, Kind, Op, TermId, Terms, functional, rollup};
use crate::{Error, Meaning, Place};

/// Goals read against a document, and the text of whatever speaks of them.
#[derive(Clone, Debug)]
pub struct Asked<'a> {
    pub(super) document: &'a Document,
    pub(super) tables: Cow<'a, Tables>,
    pub(super) goals: Vec<TermId>,
    questions: Questions,
    dl: OnceLock<Arc<Dl>>,
}

impl Document {
    /// Reads goals as people type them, in functional or Manchester syntax. Every name must be
    /// one of the ontology's.
    pub fn ask(&self, goals: &[&str]) -> Result<Asked<'_>, Error> {
        let mut builder = Builder::default();
        let goals = goals.iter().map(|goal| self.typed(goal, &mut builder));
        let goals = goals.collect::<Result<Vec<_>, _>>()?;
        Ok(self.pose(builder.terms, &goals))
    }

    /// Reads goals in canonical text, as a certificate lists them. Names may be new.
    pub fn reread(&self, goals: &[Text]) -> Result<Asked<'_>, Error> {
        let (terms, goals) = read_canonical(goals.iter())?;
        Ok(self.pose(terms, &goals))
    }

    /// Takes the logical axioms of another ontology as goals, in source order. Names may be new.
    /// Assertions that join anonymous individuals in a tree become one goal.
    pub fn ask_ontology(&self, goals: &Document) -> Asked<'_> {
        let mut terms = goals.terms().clone();
        let axioms = goals.source_order().into_iter().map(|it| goals.axioms[it]);
        let goals = rollup::roll_up(&mut terms, &axioms.collect::<Vec<_>>());
        self.pose(terms, &goals)
    }

    /// The canonical text of a goal as people type it. Unlike [`Document::ask`], this takes no time
    /// in proportion to the ontology.
    pub fn canonical_goal(&self, text: &str) -> Result<Text, Error> {
        let mut builder = Builder::default();
        let goal = self.typed(text, &mut builder)?;
        let (terms, roots) = canonicalise(builder.terms, &[goal]);
        Ok(print::text(&terms, &self.names, roots[0], Notation::Canonical).into())
    }

    /// The kind of some entity that a goal can call so.
    pub fn kind_of(&self, name: &str) -> Option<super::Op> {
        self.names.kind_of(name)
    }

    /// The axiom of the ontology that this text, typed as a goal would be, stands for.
    pub fn find_axiom(&self, text: &str) -> Result<AxiomId, Error> {
        let mut builder = Builder::default();
        let axiom = self.typed(text, &mut builder)?;
        let (terms, roots) = canonicalise(builder.terms, &[axiom]);
        let term = self.terms().find_copy(&terms, roots[0]);
        let position = term.and_then(|term| self.axioms.binary_search(&term).ok());
        position.map(AxiomId::from_index).ok_or_else(|| {
            let text = print::text(&terms, &self.names, roots[0], Notation::Manchester);
            Place::file(Path::new("goal")).error(format!("the ontology has no axiom {text}"))
        })
    }

    fn typed(&self, text: &str, builder: &mut Builder) -> Result<TermId, Error> {
        if text.starts_with("Rule:") {
            let rules = self.axioms.iter().filter(|&&it| self.terms().op(it) == Op::DLSafeRule);
            let shown = |rule| print::text(self.terms(), &self.names, rule, Notation::Manchester);
            if let [&rule] = Vec::from_iter(rules.filter(|&&it| shown(it) == text))[..] {
                return Ok(builder.terms.copy(self.terms(), rule));
            }
        }
        read_typed(text, builder, &|name, kinds| self.names.resolve(name, kinds))
    }

    fn pose(&self, terms: Terms, goals: &[TermId]) -> Asked<'_> {
        let mut tables = Cow::Borrowed(&*self.tables);
        let (terms, goals) = canonicalise(terms, goals);
        let goals: Vec<_> =
            goals.iter().map(|&it| tables.to_mut().terms.copy(&terms, it)).collect();
        let questions = match goals[..] {
            [] => el::Questions::default(),
            _ => tables.to_mut().reduce_goals(&goals),
        };
        Asked {
            document: self,
            tables,
            goals,
            questions: Questions::El(questions),
            dl: OnceLock::new(),
        }
    }
}

/// An axiom in functional or Manchester syntax.
pub(super) fn read_typed(
    text: &str,
    builder: &mut Builder,
    resolve: Resolver,
) -> Result<TermId, Error> {
    let keyword = text.split_once('(').and_then(|(word, _)| Op::named(word.trim()));
    if keyword.is_some_and(|op| op.kind() == Kind::Axiom) {
        functional::read_goal(text, builder, resolve)
    } else {
        manchester::axiom(text, &mut builder.terms, resolve)
    }
}

/// The terms of axioms in canonical text.
pub(super) fn read_canonical<'a>(
    texts: impl Iterator<Item = &'a Text>,
) -> Result<(Terms, Vec<TermId>), Error> {
    let mut builder = Builder::default();
    let axioms = texts.map(|text| functional::read_goal(text, &mut builder, &resolve_any_iri));
    let axioms = axioms.collect::<Result<_, _>>()?;
    Ok((builder.terms, axioms))
}

impl Asked<'_> {
    /// The goals in core form.
    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    /// The ontology and the goals in DL form, which is made when it is first wanted.
    pub fn dl(&self) -> &Dl {
        self.dl.get_or_init(|| {
            let (core, axioms) = (&self.document.ontology().core, &self.document.axioms);
            let (tables, metadata) = (Tables::clone(&self.tables), &*self.document.metadata);
            let form = Form::new(tables, core, axioms, metadata, &self.goals);
            let is_whole = |axiom: &AxiomId| form.ontology.partial.binary_search(axiom).is_err();
            let supports_more = self.document.left_out().iter().any(is_whole);
            Arc::new(Dl { form, names: self.document.names.clone(), supports_more })
        })
    }

    pub(crate) fn meaning(&self, goal: GoalId) -> Meaning {
        let (terms, mut written) = (&self.tables.terms, Vec::new());
        let mut waiting = vec![self.goals[goal as usize]];
        while let Some(term) = waiting.pop() {
            written.push((terms.op(term), terms.args(term).len(), terms.text(term).into()));
            waiting.extend(terms.args(term).iter().rev());
        }
        Meaning::Axiom(written)
    }

    /// The goal in any notation.
    pub fn goal_in(&self, goal: GoalId, notation: Notation) -> String {
        let (terms, goal) = (&self.tables.terms, self.goals[goal as usize]);
        // A rule in Manchester syntax might not read back.
        let is_rule = terms.op(goal) == Op::DLSafeRule && notation == Notation::Manchester;
        print::text(
            terms,
            &self.document.names,
            goal,
            if is_rule { Notation::Functional } else { notation },
        )
    }

    /// A concept of the ontology, of the goals or of the evidence, whose own concepts are `extra`.
    /// A stand-in prints as what it stands for, and a fresh name begins with `?`.
    pub fn concept_text(&self, concept: ConceptId, extra: &[Concept]) -> String {
        self.text(extra, |it| it.concept(concept))
    }

    /// A role of the ontology or of the goals.
    pub fn role_text(&self, role: RoleId) -> String {
        self.text(&[], |it| it.role(role))
    }

    /// The document that the goals are about.
    pub fn document(&self) -> &Document {
        self.document
    }

    /// The ontology's tables, as the goals extend them.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The parts of the ontology and then of the goals, each with its axiom unless it is background.
    pub fn parts(&self) -> impl Iterator<Item = &(Part, Option<AxiomId>)> {
        let own = if let Questions::El(it) = &self.questions { &it.core.parts[..] } else { &[] };
        self.document.ontology().core.parts.iter().chain(own)
    }

    /// A part of the ontology or of the goals, with its axiom unless it is background.
    pub fn part(&self, part: PartId) -> Option<&(Part, Option<AxiomId>)> {
        self.parts().nth(part.index())
    }

    /// A part, written as an axiom.
    pub fn part_text(&self, part: &Part) -> String {
        self.text(&[], |it| it.part(part))
    }

    fn text(&self, extra: &[Concept], make: impl FnOnce(&mut Expressions) -> TermId) -> String {
        Expressions::new(&self.tables, extra).text(&self.document.names, Notation::Manchester, make)
    }
}
