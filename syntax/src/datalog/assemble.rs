//! Joins a program's clauses and the rows of its fact files into one theory.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use whycert_certs::datalog::{Arithmetic, Program, Relation, RelationId, Rows, Value};
use whycert_certs::{AxiomId, Theory};

use super::accidents::{Heading, Loner};
use super::ast::Clause;
use super::canonical::{Placement, Written};
use super::choices::Dependents;
use super::constants::{Constants, Key};
use super::document::{Document, Origin, Source};
use super::doubts::{Doubts, Weight, Word};
use super::fault::{Allowance, Fault, fault};
use super::imports::Files;
use super::inline::inlined;
use super::lower::{Lowered, Names, lower, makes_floats};
use super::omitted_relations::{Absent, check_dead};
use super::parser::{Directives, Dropped, Host, Parser};
use super::preprocess::{macro_slips, preprocess};
use super::signature::{Shape, Signature};
use super::strata::{Strata, Use, odd_cycle, uses};
use super::text::{ProgramFile, ProgramText};
use super::{Dialect, output};
use crate::{Error, Place, Reading};

/// The facts of one relation as they come, repeats and all.
#[derive(Clone, Default)]
pub(super) struct Given {
    pub cells: Vec<Value>,
    pub statements: Vec<u32>,
    pub has_rule: bool,
    pub has_file: bool,
    pub is_output: bool,
}

/// A statement is a clause or a row. They are counted from 0.
pub(super) struct Assembly<'a> {
    pub name: &'a Path,
    pub text: &'a ProgramText,
    pub dialect: Dialect,
    pub reading: &'a Reading,
    pub constants: Constants<'static>,
    pub program: Program,
    pub names: Vec<Names>,
    /// By relation.
    pub given: Vec<Given>,
    pub origins: Vec<Origin>,
    /// Each fact file, with its first statement.
    pub files: Vec<(u32, Arc<Path>)>,
    /// The text of each statement that is a rule of an instance, or stands for a choice.
    pub instantiated: HashMap<u32, String>,
    pub statements: Vec<u32>,
    /// The clauses that are subsumptions.
    pub subsumptions: HashSet<AxiomId>,
    pub headings: Vec<Heading>,
    pub loners: Vec<Loner>,
    repeats: Vec<(AxiomId, u32)>,
    pub doubts: Doubts,
}

pub(super) fn assemble(
    text: String,
    dialect: Dialect,
    name: &Path,
    files: Files,
    reading: &Reading,
) -> Result<Document, Error> {
    let main = ProgramFile::new(name, text);
    let text = if dialect == Dialect::Souffle {
        preprocess(main, reading, !matches!(files, Files::Forbidden))?
    } else {
        reading.refuse_souffle_options(name)?;
        ProgramText::plain(main)
    };
    let host = Host::of(name).filter(|_| dialect == Dialect::Classic);
    let mut it = Assembly {
        name,
        text: &text,
        dialect,
        reading,
        constants: Constants::default(),
        program: Program { arithmetic: dialect.arithmetic(reading, host), ..Program::default() },
        names: Vec::new(),
        given: Vec::new(),
        origins: Vec::new(),
        files: Vec::new(),
        instantiated: HashMap::new(),
        statements: Vec::new(),
        subsumptions: HashSet::new(),
        headings: Vec::new(),
        loners: Vec::new(),
        repeats: Vec::new(),
        doubts: Doubts::new(dialect.comment(), reading.lenient),
    };
    let placed = |fault: Fault| text.error(fault);
    it.doubts.read_comments(&text.expanded);
    it.doubts.read_comments(&text.directives);
    for (name, cause) in macro_slips(&text.files, reading) {
        it.doubts.raise(Weight::Overall, (Word::Lenient, name), Place::file(it.name), &cause)?;
    }
    host.map_or(Ok(()), |host| host.check_text(&text.expanded)).map_err(placed)?;
    let signature = Signature::new(dialect, it.program.arithmetic);
    let mut parser = Parser::for_program(&text.expanded, signature, host).map_err(placed)?;
    let rules = it.read_clauses(&mut parser).map_err(placed)?;
    let (mut signature, mut directives, allowance) = parser.finish().map_err(placed)?;
    let choices = it.number_choices(&directives.choices).map_err(placed)?;
    let again = (dialect == Dialect::Nemo).then(|| (rules.clone(), allowance.renewed()));
    it.add_clauses(rules, (&mut signature, &mut directives), files, allowance)?;
    it.check_line_ends(files)?;
    it.check_distinct(&directives.inputs, files)?;
    let own_constants = it.constants.added.len();
    for input in &directives.inputs {
        it.import(input, files, &mut signature)?;
    }
    if let (Dialect::Classic, Files::In(folder)) = (dialect, files) {
        it.import_by_name(folder, &signature)?;
    }
    if let Some((rules, allowance)) = again {
        it.admit_floats(&rules, &mut signature, allowance)?;
    }
    it.given.resize_with(signature.shapes.len(), Given::default);
    for relation in directives.outputs.iter().filter_map(|it| signature.find(&it.relation)) {
        it.given[relation].is_output = true;
    }
    it.check_unread(files, &signature)?;
    it.check_sources(&signature)?;
    it.check_rows(&signature)?;
    it.check_folder(files)?;
    it.check_twins(own_constants, &signature)?;
    it.check_headings()?;
    it.check_starts(&signature)?;
    it.check_kinds(&signature)?;
    if !reading.lenient {
        it.check_constants(&signature)?;
        it.check_loners(&signature)?;
        it.check_names(&signature)?;
    }
    let mut strata = it.check_strata(&directives, &signature, host).map_err(placed)?;
    it.add_choices((&directives.choices, &choices), &mut strata, &mut signature).map_err(placed)?;
    let (written, placements) = it.put_in_canonical_order(&mut signature);
    it.add_relations(&signature);
    let outputs = output::outputs(&directives, &signature, &it.program).map_err(placed)?;
    let known = |names: &[(usize, String)]| {
        let relations = names.iter().map(|(at, name)| signature.known(name, *at));
        relations.collect::<Result<Vec<_>, _>>().map_err(placed)
    };
    let (printed, printed_sizes) = (known(&directives.printed)?, known(&directives.printed_sizes)?);

    let Assembly {
        constants,
        mut program,
        names,
        origins,
        files,
        instantiated,
        statements,
        repeats,
        doubts,
        ..
    } = it;
    program.constants = constants.added;
    let index = Arc::new(constants.index);
    let source = Source {
        dependents: Dependents::of(&program),
        text,
        reading: reading.clone(),
        signature,
        written,
        origins,
        instantiated,
        files,
        outputs,
        printed,
        printed_sizes,
        doubts,
    };
    let first_axioms = program.first_axioms();
    let (theory, source) = (Theory::Datalog(program), Arc::new(source));
    Ok(Document { theory, source, index, names, placements, statements, repeats, first_axioms })
}

pub(super) fn add_origin(
    origins: &mut Vec<Origin>,
    line: usize,
    bytes: Range<usize>,
) -> Result<u32, String> {
    let narrow = |number| u32::try_from(number).map_err(|_| "the input is too large".to_string());
    origins.push(Origin { line: narrow(line)?, bytes: narrow(bytes.start)?..narrow(bytes.end)? });
    Ok(narrow(origins.len())? - 1)
}

pub(super) fn given_of(given: &mut Vec<Given>, relation: RelationId) -> &mut Given {
    given.resize_with(given.len().max(relation.index() + 1), Given::default);
    &mut given[relation]
}

impl<'a> Assembly<'a> {
    /// Stores the facts and returns the other clauses, which must wait for the declarations.
    fn read_clauses(&mut self, parser: &mut Parser<'a>) -> Result<Vec<(u32, Clause<'a>)>, Fault> {
        let mut rules = Vec::new();
        while let Some(mut clause) = parser.next_clause()? {
            let at = clause.span.start;
            let here = |message| Fault { at, message };
            let statement = add_origin(&mut self.origins, 0, clause.span.clone()).map_err(here)?;
            let Some(fact) = clause.fact() else {
                if clause.ground_fact().is_some() {
                    rules.push((statement, clause));
                    continue;
                }
                // An `eqrel` or a subsumption gives a relation nothing to start from.
                let is_source =
                    !clause.is_subsumption && &self.text.expanded[clause.span.clone()] != "eqrel";
                for head in clause.heads.iter().filter(|_| is_source) {
                    given_of(&mut self.given, head.relation).has_rule = true;
                }
                self.instantiated.extend(clause.text.take().map(|text| (statement, text)));
                rules.push((statement, clause));
                continue;
            };
            let given = given_of(&mut self.given, fact.relation);
            given.statements.push(statement);
            for constant in fact.constants() {
                given.cells.push(self.constants.value(Key::from(constant)).map_err(here)?);
            }
        }
        Ok(rules)
    }

    pub fn row_place(&self, statement: u32) -> Place {
        let file = &self.files[self.files.partition_point(|file| file.0 <= statement) - 1].1;
        Place::line(file, self.origins[statement as usize].line as usize)
    }

    pub fn start_of(&self, statement: u32) -> usize {
        self.origins[statement as usize].bytes.start as usize
    }

    /// Checks the facts and adds the rules, less those of the relations that are to be absent.
    fn add_clauses(
        &mut self,
        mut clauses: Vec<(u32, Clause)>,
        (signature, directives): (&mut Signature, &mut Directives),
        files: Files,
        mut allowance: Allowance,
    ) -> Result<(), Error> {
        let placed = |fault| self.text.error(fault);
        self.given.resize_with(signature.shapes.len(), Given::default);
        let drop_heads = |clauses: &mut Vec<(u32, Clause)>, absent: &Absent| {
            clauses.retain_mut(|(_, clause)| {
                clause.heads.retain(|head| !absent.contains_key(&head.relation));
                !clause.heads.is_empty()
            });
        };
        let mut absent = Absent::new();
        if self.dialect == Dialect::Souffle {
            absent = self.unreadable(&clauses, directives, (signature, files)).map_err(placed)?;
            absent.keys().for_each(|&it| self.given[it] = Given::default());
            drop_heads(&mut clauses, &absent);
        }
        self.settle_facts(&mut clauses, signature).map_err(placed)?;
        let slip = self.check_rules(&clauses, signature, directives);

        let written_out = self
            .to_write_out(&clauses, directives, (signature, &mut allowance.renewed()))
            .map_err(placed)?;
        if !written_out.is_empty() {
            let reason = "is `inline`, and has facts only where a rule uses it";
            let name = |relation| signature.shape(relation).name.clone();
            for (_, clause) in &clauses {
                clause.each_used(&mut |atom| {
                    let users =
                        clause.heads.iter().filter(|_| written_out.contains_key(&atom.relation));
                    self.doubts
                        .written_into
                        .extend(users.map(|it| (name(atom.relation), name(it.relation))));
                });
            }
            absent.extend(written_out.keys().map(|&it| (it, reason.into())));
            drop_heads(&mut clauses, &absent);
            for (_, clause) in &mut clauses {
                *clause = inlined(clause, &written_out, &mut allowance).map_err(placed)?;
            }
        }
        for (_, clause) in &clauses {
            check_dead(clause, &written_out, signature, &mut allowance).map_err(placed)?;
        }
        self.add_rules(&clauses, signature, &mut allowance)?;
        if !absent.is_empty() {
            self.remove(&absent, signature);
            directives.inputs.retain(|input| !signature.is_absent(&input.relation));
        }
        // A number in the place of a symbol is a plainer cause than a subtype, so that came first.
        slip
    }

    fn add_rules(
        &mut self,
        clauses: &[(u32, Clause)],
        signature: &Signature,
        allowance: &mut Allowance,
    ) -> Result<(), Error> {
        let mut axioms = HashMap::new();
        for (statement, clause) in clauses {
            let rules = lower(clause, signature, &mut self.constants, allowance)
                .map_err(|it| self.text.error(it))?;
            let content: Vec<_> =
                rules.iter().map(|it| (it.rule.head.clone(), it.rule.body.clone())).collect();
            let new = AxiomId(self.program.clauses);
            let axiom = *axioms.entry((content, clause.is_subsumption)).or_insert(new);
            if axiom < new {
                self.repeats.push((axiom, *statement));
                continue;
            }
            self.subsumptions.extend(clause.is_subsumption.then_some(axiom));
            self.program.clauses += 1;
            self.statements.push(*statement);
            for Lowered { mut rule, names, equates_floats, regrouping } in rules {
                let head = &signature.shape(rule.head.relation).name;
                self.doubts.equating_floats.extend(equates_floats.then(|| head.clone()));
                if let Some(Fault { at, message }) = regrouping {
                    self.doubts.raise(
                        Weight::Refusal,
                        (Word::Lenient, head),
                        self.text.place(at),
                        &message,
                    )?;
                }
                rule.clause = axiom;
                self.program.rules.push(rule);
                self.names.push(names);
            }
        }
        Ok(())
    }

    /// Lowers Nemo's rules again if, now that its files are read, they may meet floats.
    fn admit_floats(
        &mut self,
        clauses: &[(u32, Clause)],
        signature: &mut Signature,
        mut allowance: Allowance,
    ) -> Result<(), Error> {
        signature.has_floats =
            self.constants.added.iter().any(|it| Key::from(it).float().is_some())
                || self.program.rules.iter().any(|rule| makes_floats(&rule.body));
        if !signature.has_floats {
            return Ok(());
        }
        self.program = Program { arithmetic: Arithmetic::Finite64, ..Program::default() };
        (self.names, self.statements, self.repeats) = Default::default();
        self.add_rules(clauses, signature, &mut allowance)
    }

    fn put_in_canonical_order(&mut self, signature: &mut Signature) -> (Written, Vec<Placement>) {
        let (written, sources) = Written::sort(signature, &mut self.constants, &mut self.program);
        let mut given = vec![Given::default(); written.relations.len()];
        for (mut own, &relation) in self.given.drain(..).zip(&written.relations) {
            own.cells.iter_mut().for_each(|cell| *cell = written.value(*cell));
            given[relation] = own;
        }
        self.given = given;

        let firsts = AxiomId::all().zip(self.statements.drain(..));
        let all = self.repeats.drain(..).chain(firsts);
        let mut all: Vec<_> = all.map(|it| (written.clauses[it.0], it.1)).collect();
        all.sort_unstable();
        for copies in all.chunk_by(|a, b| a.0 == b.0) {
            self.statements.push(copies[0].1);
            self.repeats.extend(&copies[1..]);
        }

        let renumbered = |(rule, placement): &(usize, Placement)| {
            let mut names = self.names[*rule].clone();
            for (name, &variable) in self.names[*rule].iter().zip(&placement.variables) {
                names[variable as usize].clone_from(name);
            }
            names
        };
        self.names = sources.iter().map(renumbered).collect();
        (written, sources.into_iter().map(|it| it.1).collect())
    }

    fn add_relations(&mut self, signature: &Signature) {
        let mut all = std::mem::take(&mut self.given).into_iter();
        for Shape { name, arity, .. } in &signature.shapes {
            let given = self.distinct_rows(&all.next().unwrap_or_default(), *arity);
            self.program.relations.push(Relation {
                name: name.as_str().into(),
                arity: *arity as u32,
                given,
            });
        }
        self.repeats.sort_unstable();
    }

    /// Sorts the rows. The first copy of each becomes the next axiom, and the others its repeats.
    fn distinct_rows(&mut self, given: &Given, arity: usize) -> Rows {
        /// Most rows are told apart by their first two columns, which sort fastest as one number.
        struct Entry {
            start: u64,
            index: u32,
            statement: u32,
        }
        let row = |index: u32| &given.cells[index as usize * arity..][..arity];
        let rest = |entry: &Entry| row(entry.index).get(2..).unwrap_or_default();
        let bits = |index, column| row(index).get(column).map_or(0, |it: &Value| u64::from(it.0));
        let entry = |(index, &statement)| Entry {
            start: bits(index, 0) << 32 | bits(index, 1),
            index,
            statement,
        };
        let mut entries: Vec<_> = (0..).zip(&given.statements).map(entry).collect();
        entries.sort_unstable_by_key(|entry| entry.start);

        let mut rows = Rows { count: 0, cells: Vec::with_capacity(given.cells.len()) };
        for run in entries.chunk_by_mut(|a, b| a.start == b.start) {
            run.sort_unstable_by_key(|entry| (rest(entry), entry.index));
            for copies in run.chunk_by(|a, b| rest(a) == rest(b)) {
                let (first, axiom) = (&copies[0], AxiomId::from_index(self.statements.len()));
                let start = [first.start >> 32, first.start].map(|bits| Value(bits as u32));
                rows.count += 1;
                rows.cells.extend(start.iter().take(arity).chain(rest(first)));
                self.statements.push(first.statement);
                self.repeats.extend(copies[1..].iter().map(|copy| (axiom, copy.statement)));
            }
        }
        rows
    }

    /// Of the program as it is written. Only the classic dialect has recursion through negation.
    fn check_strata(
        &self,
        directives: &Directives,
        signature: &Signature,
        host: Option<Host>,
    ) -> Result<Strata, Fault> {
        let (mut all, mut places) = (uses(&self.program.rules), Vec::new());
        places.extend(all.iter().map(|it| self.start_of(self.statements[it.clause])));
        for &Dropped { at, ref head, ref needed, through } in &directives.dropped {
            if let (Some(head), Some(needed)) = (signature.find(head), signature.find(needed)) {
                all.push(Use { clause: AxiomId(0), head, needed, through });
                places.push(at);
            }
        }
        if let Some(host @ Host::Clingo) = host
            && let Some(odd) = odd_cycle(signature.shapes.len(), &all)
        {
            let cause = "a recursion through an odd number of negations can leave no stable model";
            return host.refuse(places[odd], cause);
        }
        let strata = Strata::new(signature.shapes.len(), &all);
        for (it, at) in all.iter().zip(places).filter(|_| self.dialect != Dialect::Classic) {
            if let (Some(through), Some(cycle)) = (it.through, strata.cycle(it)) {
                let names: Vec<_> = cycle.iter().map(|&it| &*signature.shape(it).name).collect();
                let cause = format!("`{}` depends on itself through {through}", names[0]);
                return fault(at, format!("not stratified: {cause}: {}", names.join(" -> ")));
            }
        }
        Ok(strata)
    }
}
