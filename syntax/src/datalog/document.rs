//! A program that has been read: its theory, and where each axiom came from.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;
use whycert_certs::datalog::{
    Constant, Program, Relation, RelationId, Rule, RuleId, Value, Variable,
};
use whycert_certs::{AxiomId, Theory};

use super::assemble::assemble;
use super::canonical::{Placement, Written, canonical_clause};
use super::choices::Dependents;
use super::constants::{Constants, Index};
use super::doubts::Doubts;
use super::fault::{Allowance, Fault, fault};
use super::imports::Files;
use super::lower::{Names, lower};
use super::parser::Parser;
use super::signature::Signature;
use super::text::ProgramText;
use super::{Dialect, Output, Printer};
use crate::{Error, Place, Reading, read_text};

/// A Datalog program with its fact files.
///
/// Methods that take an axiom, rule or relation panic if the program has no such thing.
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) theory: Theory,
    pub(super) source: Arc<Source>,
    /// Of the program's constants.
    pub(super) index: Arc<Index>,
    /// By rule.
    pub(super) names: Vec<Names>,
    pub(super) placements: Vec<Placement>,
    /// By axiom: the first statement that says it. Statements are clauses, then rows, from 0.
    pub(super) statements: Vec<u32>,
    /// Each later statement of an axiom, ascending.
    pub(super) repeats: Vec<(AxiomId, u32)>,
    pub(super) first_axioms: Vec<AxiomId>,
}

/// What stays the same when axioms are removed.
#[derive(Debug)]
pub(super) struct Source {
    pub text: ProgramText,
    pub reading: Reading,
    pub signature: Signature,
    pub written: Written,
    /// By statement.
    pub origins: Vec<Origin>,
    /// The text of each statement that is a rule of an instance.
    pub instantiated: HashMap<u32, String>,
    /// Each fact file, with its first statement.
    pub files: Vec<(u32, Arc<Path>)>,
    pub outputs: Vec<Output>,
    pub printed: Vec<RelationId>,
    pub printed_sizes: Vec<RelationId>,
    pub doubts: Doubts,
    pub dependents: Dependents,
}

#[derive(Debug)]
pub(super) struct Origin {
    /// Of a row. A clause's follows from its bytes.
    pub line: u32,
    /// In the fact file, or in the expanded text of the program.
    pub bytes: Range<u32>,
}

impl Origin {
    pub fn range(&self) -> Range<usize> {
        self.bytes.start as usize..self.bytes.end as usize
    }
}

/// One statement of an axiom: a clause with its full stop, the use of the macro that makes it, or a
/// row with its line end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The file, and the line on which the statement starts.
    pub place: Place,
    /// Where it is in the text that [`read_text`] gives for the file.
    pub bytes: Range<usize>,
}

impl Document {
    /// Reads a program and its fact files, which are in the folder `facts` or else beside it.
    pub fn load(path: &Path, facts: Option<&Path>) -> Result<Document, Error> {
        Document::load_text(read_text(path)?, path, &Reading::with_facts(facts))
    }

    /// As [`load`](Self::load), with any options, for a caller that has already read the text.
    pub fn load_text(text: String, path: &Path, reading: &Reading) -> Result<Document, Error> {
        let dialect = Dialect::of(path, &text);
        let files = reading.facts.as_deref().map_or(Files::BesideProgram, Files::In);
        assemble(text, dialect, path, files, reading)
    }

    /// Reads a program that names no fact files, leniently. Errors cite `name`.
    pub fn parse(text: &str, dialect: Dialect, name: impl AsRef<Path>) -> Result<Document, Error> {
        Document::parse_with(text, dialect, name.as_ref(), &Reading::lenient())
    }

    /// As [`parse`](Self::parse), with any options.
    pub fn parse_with(
        text: &str,
        dialect: Dialect,
        name: &Path,
        reading: &Reading,
    ) -> Result<Document, Error> {
        assemble(text.into(), dialect, name, Files::Forbidden, reading)
    }

    /// The options that it was read with.
    pub fn reading(&self) -> &Reading {
        &self.source.reading
    }

    /// The logical content.
    pub fn theory(&self) -> &Theory {
        &self.theory
    }

    /// The program inside [`theory`](Self::theory).
    pub fn program(&self) -> &Program {
        match &self.theory {
            Theory::Datalog(program) => program,
            Theory::El(_) => unreachable!("a document is only ever made from a program"),
        }
    }

    /// The language of the program, and so of its goals.
    pub fn dialect(&self) -> Dialect {
        self.source.signature.dialect
    }

    /// Every file that was read, the program first.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.source.text.files.iter().map(|file| &*file.path).chain(self.fact_files())
    }

    /// Those of them that hold rows.
    pub fn fact_files(&self) -> impl Iterator<Item = &Path> {
        self.source.files.iter().map(|file| &*file.1)
    }

    /// Places that could be meant otherwise than they were read. Show them to the user.
    pub fn warnings(&self) -> &[Error] {
        &self.source.doubts.warnings
    }

    /// The files that the program asks for. A classic program, or a Nemo program that asks for
    /// none, has one for each derived relation.
    pub fn outputs(&self) -> &[Output] {
        &self.source.outputs
    }

    /// The relations that the program sends to standard output, and to no file by that directive.
    pub fn printed(&self) -> &[RelationId] {
        &self.source.printed
    }

    /// The relations under Soufflé's `.printsize`.
    pub fn printed_sizes(&self) -> &[RelationId] {
        &self.source.printed_sizes
    }

    /// The relation of this name.
    pub fn relation(&self, name: &str) -> Option<RelationId> {
        self.source.signature.find(name)
    }

    /// Prints what uses the program's own constants only.
    pub fn printer(&self) -> Printer<'_> {
        Printer::new(self, &[], &[])
    }

    /// The position from 1 among the clauses of the text and then the rows of the fact files.
    pub fn axiom_number(&self, axiom: AxiomId) -> u32 {
        self.statements[axiom] + 1
    }

    /// All axioms, by their numbers.
    pub fn source_order(&self) -> Vec<AxiomId> {
        let mut axioms: Vec<_> = AxiomId::below(self.statements.len()).collect();
        axioms.sort_unstable_by_key(|&axiom| self.axiom_number(axiom));
        axioms
    }

    /// A fact in canonical form, or a rule as written but on one line. Both end in a full stop.
    pub fn axiom_text(&self, axiom: AxiomId) -> String {
        match self.given_fact(axiom) {
            Some((relation, row)) => self.printer().fact(relation, row) + ".",
            None => {
                let (source, statement) = (&self.source, self.statements[axiom]);
                let written = &source.text.expanded[source.origins[statement as usize].range()];
                let text = source.instantiated.get(&statement).map_or(written, String::as_str);
                self.printer().clause(text, self.rules_of(axiom))
            }
        }
    }

    /// The file and line of the axiom's first statement.
    pub fn axiom_place(&self, axiom: AxiomId) -> Place {
        self.extent(self.statements[axiom]).place
    }

    /// Every statement of the axiom. Cutting them all from their files removes it.
    pub fn axiom_extents(&self, axiom: AxiomId) -> Vec<Extent> {
        let later = &self.repeats[self.repeats.partition_point(|it| it.0 < axiom)..];
        let later = later.iter().take_while(|it| it.0 == axiom).map(|it| it.1);
        [self.statements[axiom]].into_iter().chain(later).map(|it| self.extent(it)).collect()
    }

    fn extent(&self, statement: u32) -> Extent {
        let Source { text, files, origins, .. } = &*self.source;
        let origin = &origins[statement as usize];
        match files[..files.partition_point(|file| file.0 <= statement)].last() {
            Some((_, file)) => {
                let place = Place { file: file.clone(), line: origin.line as usize, column: 0 };
                Extent { place, bytes: origin.range() }
            }
            None => text.extent(origin.range()),
        }
    }

    /// The relation and row of an axiom, unless it is a rule.
    pub fn given_fact(&self, axiom: AxiomId) -> Option<(RelationId, &[Value])> {
        let started = self.first_axioms.partition_point(|&first| first <= axiom);
        let relation = RelationId::from_index(started.checked_sub(1)?);
        let Relation { given, arity, .. } = &self.program().relations[relation];
        Some((relation, given.row(axiom.since(self.first_axioms[relation]), *arity as usize)))
    }

    fn rules_of(&self, axiom: AxiomId) -> &[Rule] {
        let rules = &self.program().rules;
        let start = |axiom| rules.partition_point(|rule| rule.clause < axiom);
        &rules[start(axiom)..start(axiom.next())]
    }

    /// The axiom that is this given fact, if there is one.
    pub fn given_axiom(&self, relation: RelationId, row: &[Value]) -> Option<AxiomId> {
        let Relation { given, arity, .. } = &self.program().relations[relation];
        let position = given.position(row).filter(|_| row.len() == *arity as usize)?;
        Some(self.first_axioms[relation].plus(position))
    }

    /// By rule: where its literals and variables, as they are written, are in its canonical form.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// The parts of the program in the order of its text. [`Document::without`] does not change them.
    pub fn written(&self) -> &Written {
        &self.source.written
    }

    /// A fact of another version of the program, whose `constants` continue this one's.
    pub fn foreign_fact(&self, relation: &str, row: &[Value], constants: &[Constant]) -> String {
        let printer = Printer::new(self, constants, &[]);
        printer.applied_name(relation.into(), row.iter().map(|&it| printer.value(it)).collect())
            + "."
    }

    /// What the source calls a variable; nothing for `_` or the value of a subexpression.
    pub fn variable_name(&self, rule: RuleId, variable: Variable) -> Option<&str> {
        Some(&*self.names[rule][variable as usize]).filter(|name| !matches!(*name, "" | "_"))
    }

    /// The axiom that says the same as this clause, whatever its spacing and variable names.
    pub fn find_axiom(&self, text: &str) -> Result<AxiomId, Error> {
        self.find_clause(text).or_else(|fault| {
            // A rule that uses an absent `inline` relation is known only by its text.
            let wanted = self.printer().clause(text, &[]);
            let found = self.program().clause_ids().find(|&axiom| self.axiom_text(axiom) == wanted);
            found.ok_or_else(|| fault.place(Path::new("axiom"), text))
        })
    }

    fn find_clause(&self, text: &str) -> Result<AxiomId, Fault> {
        let signature = &self.source.signature;
        let clause = Parser::about(text, signature)?.only_clause()?;
        let mut constants = self.constants();
        let found = if let Some(fact) = clause.ground_fact() {
            let row = signature.ground_row(
                signature.shape(fact.relation),
                &fact.arguments,
                &mut constants,
            )?;
            self.given_axiom(fact.relation, &row)
        } else {
            let rules = lower(&clause, signature, &mut constants, &mut Allowance::for_text(text))?;
            let rules = canonical_clause(&Vec::from_iter(rules.into_iter().map(|it| it.rule)));
            self.program().clause_ids().find(|&axiom| {
                let own = self.rules_of(axiom).iter().map(|rule| (&rule.head, &rule.body));
                own.eq(rules.iter().map(|rule| (&rule.head, &rule.body)))
            })
        };
        found.map_or_else(|| fault(0, format!("the program has no clause `{}`", text.trim())), Ok)
    }

    pub(super) fn constants(&self) -> Constants<'_> {
        Constants::after(&self.program().constants, &self.index)
    }

    /// The program less some axioms. The others keep their numbers and places, but not their ids.
    pub fn without(&self, removed: &[AxiomId]) -> Document {
        let mut kept = vec![true; self.statements.len()];
        removed.iter().for_each(|&axiom| kept[axiom] = false);
        let remaining = Vec::from_iter(AxiomId::below(kept.len()).filter(|&it| kept[it]));
        let new_id = |old: AxiomId| AxiomId::from_index(remaining.partition_point(|&it| it < old));

        let program = self.program().excerpt(&remaining);
        let is_kept = |rule: &usize| kept[self.program().rules[*rule].clause];
        let rules = (0..self.names.len()).filter(is_kept);
        let repeats = self.repeats.iter().filter(|it| kept[it.0]);
        Document {
            source: self.source.clone(),
            index: self.index.clone(),
            names: rules.clone().map(|rule| self.names[rule].clone()).collect(),
            placements: rules.map(|rule| self.placements[rule].clone()).collect(),
            statements: remaining.iter().map(|&axiom| self.statements[axiom]).collect(),
            repeats: repeats.map(|&(axiom, statement)| (new_id(axiom), statement)).collect(),
            first_axioms: program.first_axioms(),
            theory: Theory::Datalog(program),
        }
    }
}
