//! A theory of either logic, and goals about it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use whycert_certs::datalog::Term;
use whycert_certs::{AxiomId, GoalId, Questions, Text, Theory};

use crate::owl::{Format, Notation};
use crate::{Error, Place, datalog, decode_text, owl, read_bytes, read_text, unsupported_formats};

/// The endings of programs. Some begin as ontologies do: Nemo's, with `@prefix`.
const PROGRAM_ENDINGS: [&str; 5] = [".dl", ".rls", ".datalog", ".pl", ".lp"];

/// What a theory's meaning depends on, besides the text of its files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The folder of a program's fact files, if that is not the program's own.
    pub facts: Option<PathBuf>,
    /// What a Soufflé program means by a result that its integers cannot hold.
    pub overflow: Overflow,
    /// The width of a Soufflé program's numbers.
    pub word_size: WordSize,
    /// Soufflé's `-I`: the folders in which to look for a file that is not beside its includer.
    pub include: Vec<PathBuf>,
    /// Soufflé's `-M`: each has definitions `NAME=VALUE` or `NAME`, with spaces between them.
    pub macros: Vec<String>,
    /// Whether what looks like an accident in a program or its fact files is only warned of.
    pub lenient: bool,
    /// How much of an ontology is asked about.
    pub logic: owl::Logic,
    /// A catalog in which an ontology's imports are looked up first.
    pub catalog: Option<PathBuf>,
    /// The language in which an ontology's labels are shown, before English.
    pub language: Option<String>,
}

/// The meaning of a result that a word cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    /// It has no value, and nothing that depends on it is verified.
    #[default]
    Error,
    /// Its low bits, as in Soufflé.
    Wrap,
}

impl FromStr for Overflow {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Overflow, &'static str> {
        match word {
            "error" => Ok(Overflow::Error),
            "wrap" => Ok(Overflow::Wrap),
            _ => Err("overflow is `error` or `wrap`"),
        }
    }
}

/// The width that Soufflé was built for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordSize {
    /// Its default.
    #[default]
    Bits32 = 32,
    /// With `SOUFFLE_DOMAIN_64BIT`.
    Bits64 = 64,
}

impl FromStr for WordSize {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<WordSize, &'static str> {
        match word {
            "32" => Ok(WordSize::Bits32),
            "64" => Ok(WordSize::Bits64),
            _ => Err("the word size is 32 or 64"),
        }
    }
}

impl Reading {
    /// The defaults, with this folder of fact files.
    pub fn with_facts(facts: Option<&Path>) -> Reading {
        Reading { facts: facts.map(Into::into), ..Reading::default() }
    }

    /// The defaults, for text that another program made.
    pub fn lenient() -> Reading {
        Reading { lenient: true, ..Reading::default() }
    }

    /// Refuses the options that only a Soufflé program has a use for.
    pub(crate) fn refuse_souffle_options(&self, path: &Path) -> Result<(), Error> {
        let cause = match self.overflow {
            Overflow::Wrap => "only a Soufflé program's integers wrap",
            _ if self.word_size != WordSize::Bits32 => "only a Soufflé program has a word size",
            _ if self.include.is_empty() && self.macros.is_empty() => return Ok(()),
            _ => "only a Soufflé program has includes and macros",
        };
        Err(Place::file(path).error(cause))
    }
}

/// A program or an ontology, as read from the user's files.
#[derive(Clone, Debug)]
pub enum Document {
    /// A program with its fact files.
    Datalog(datalog::Document),
    /// An ontology with its imports.
    Owl(owl::Document),
}

/// Goals, with the document that they were read against.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a run has one or two of these")]
pub enum Asked<'a> {
    /// Atoms.
    Datalog(&'a Document, datalog::Asked<'a>),
    /// Axioms.
    Owl(&'a Document, owl::Asked<'a>),
}

/// The same expression for a document of either logic.
macro_rules! either {
    ($document:expr, $it:ident => $result:expr) => {
        match $document {
            Document::Datalog($it) => $result,
            Document::Owl($it) => $result,
        }
    };
}

impl Document {
    /// Reads a program or an ontology, going by the file's name and failing that by its content.
    /// `facts` is the folder of a program's fact files.
    pub fn load(path: &Path, facts: Option<&Path>) -> Result<Document, Error> {
        Document::load_with(path, &Reading::with_facts(facts))
    }

    /// As [`Document::load`], with any options.
    pub fn load_with(path: &Path, reading: &Reading) -> Result<Document, Error> {
        let name = path.to_string_lossy().to_ascii_lowercase();
        let is_program =
            PROGRAM_ENDINGS.iter().any(|it| name.trim_end_matches(".gz").ends_with(it));
        let bytes = read_bytes(path)?;
        let is_ontology =
            Format::is_ontology_name(path) || !is_program && Format::of_bytes(&bytes).is_some();
        if !is_ontology {
            if reading.catalog.is_some() {
                return Err(Place::file(path).error("this is no ontology, so it has no catalog"));
            }
            let text = decode_text(bytes, path)?;
            let refusal = unsupported_formats::text(&text).map(|it| Place::file(path).error(it));
            let program = datalog::Document::load_text(text, path, reading);
            return program.map(Document::Datalog).map_err(|error| refusal.unwrap_or(error));
        }
        let ontology = owl::Document::load_bytes(bytes, path, reading)?;
        reading.refuse_souffle_options(path)?;
        match reading.facts {
            Some(_) => Err(Place::file(path).error("this is an ontology, so it has no fact files")),
            None => Ok(Document::Owl(ontology.with_logic(reading.logic))),
        }
    }

    /// Reads a program that names no fact files, or an ontology, going by the content. Errors cite
    /// `name`.
    pub fn parse(text: &str, name: &Path) -> Result<Document, Error> {
        Document::parse_with(text, name, &Reading::default())
    }

    /// As [`Document::parse`], with any options.
    pub fn parse_with(text: &str, name: &Path, reading: &Reading) -> Result<Document, Error> {
        let document = match Format::detect(text) {
            Some(format) => {
                reading.refuse_souffle_options(name)?;
                owl::Document::parse(text, format, name)
                    .map(|it| Document::Owl(it.with_logic(reading.logic)))
            }
            None => {
                datalog::Document::parse_with(text, datalog::Dialect::of(name, text), name, reading)
                    .map(Document::Datalog)
                    .map_err(|error| {
                        unsupported_formats::text(text)
                            .map_or(error, |it| Place::file(name).error(it))
                    })
            }
        };
        document.map_err(|error| error.quoting(name, text))
    }

    /// The options that it was read with.
    pub fn reading(&self) -> Reading {
        match self {
            Document::Datalog(it) => it.reading().clone(),
            Document::Owl(it) => Reading {
                logic: it.logic(),
                catalog: it.catalog().map(Into::into),
                ..Reading::default()
            },
        }
    }

    /// The logical content.
    pub fn theory(&self) -> &Theory {
        either!(self, it => it.theory())
    }

    /// The files that hold the axioms, the theory's own first.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Document::Datalog(it) => it.files().collect(),
            Document::Owl(it) => it.files().iter().map(|file| &**file).collect(),
        }
    }

    /// Every file that was read: those, and the catalogs that led to them.
    pub fn inputs(&self) -> Vec<PathBuf> {
        match self {
            Document::Datalog(it) => it.files().map(Into::into).collect(),
            Document::Owl(it) => it.inputs(),
        }
    }

    /// The axiom's position from 1 in source order.
    pub fn axiom_number(&self, axiom: AxiomId) -> u32 {
        either!(self, it => it.axiom_number(axiom))
    }

    /// The axiom in the user's notation.
    pub fn axiom_text(&self, axiom: AxiomId) -> String {
        either!(self, it => it.axiom_text(axiom))
    }

    /// Where the axiom is first written.
    pub fn axiom_place(&self, axiom: AxiomId) -> Place {
        either!(self, it => it.axiom_place(axiom))
    }

    /// All axioms, by their numbers.
    pub fn source_order(&self) -> Vec<AxiomId> {
        either!(self, it => it.source_order())
    }

    /// The axiom that this text stands for.
    pub fn find_axiom(&self, text: &str) -> Result<AxiomId, Error> {
        either!(self, it => it.find_axiom(text))
    }

    /// The theory less some axioms. The others keep their numbers and places, but not their ids.
    pub fn without(&self, axioms: &[AxiomId]) -> Document {
        match self {
            Document::Datalog(it) => Document::Datalog(it.without(axioms)),
            Document::Owl(it) => Document::Owl(it.without(axioms)),
        }
    }

    /// The axioms that have a copy in one of [`Document::files`].
    pub fn axioms_in(&self, file: &Path) -> Vec<AxiomId> {
        let has_copy = |&axiom: &AxiomId| match self {
            Document::Datalog(it) => {
                it.axiom_extents(axiom).iter().any(|it| *it.place.file == *file)
            }
            Document::Owl(it) => {
                it.axiom_sources(axiom).any(|at| *it.files()[at.file as usize] == *file)
            }
        };
        AxiomId::below(self.theory().axiom_count()).filter(has_copy).collect()
    }

    /// The axioms that a file lists, one a line or as an ontology, and the files that this read.
    /// One that this theory lacks is an error, unless the file is an ontology and `may_have_more`.
    pub fn find_axioms(
        &self,
        file: &Path,
        may_have_more: bool,
    ) -> Result<(Vec<AxiomId>, Vec<PathBuf>), Error> {
        let text = read_text(file)?;
        if let (Document::Owl(own), Some(format)) = (self, self.list_format(&text)) {
            let other = own.parse_goals(&text, format, file)?;
            let find = |axiom| {
                let text = other.axiom_in(axiom, Notation::Canonical);
                let lacking =
                    |_| other.axiom_place(axiom).error(format!("the theory lacks {text}"));
                own.find_axiom(&text).map_err(lacking)
            };
            let found = other.source_order().into_iter().map(find);
            let found = found.filter(|it| it.is_ok() || !may_have_more);
            return Ok((found.collect::<Result<_, _>>()?, other.inputs()));
        }
        let find = |(line, text)| self.find_axiom(text).map_err(|it| moved(it, file, line));
        Ok((entries(&text).into_iter().map(find).collect::<Result<_, _>>()?, vec![file.to_owned()]))
    }

    /// Reads goals as people type them.
    pub fn ask(&self, goals: &[&str]) -> Result<Asked<'_>, Error> {
        match self {
            Document::Datalog(it) => Ok(Asked::Datalog(self, it.ask(goals)?)),
            Document::Owl(it) => Ok(Asked::Owl(self, it.ask(goals)?)),
        }
    }

    /// Reads goals in canonical text, as a certificate lists them.
    pub fn reread(&self, goals: &[Text]) -> Result<Asked<'_>, Error> {
        match self {
            Document::Datalog(_) => self.ask(&goals.iter().map(|it| &**it).collect::<Vec<_>>()),
            Document::Owl(it) => Ok(Asked::Owl(self, it.reread(goals)?)),
        }
    }

    /// Reads one goal a line, or an ontology whose logical axioms are the goals. Also returns the
    /// files that this read.
    pub fn ask_file(&self, file: &Path) -> Result<(Asked<'_>, Vec<PathBuf>), Error> {
        let text = read_text(file)?;
        // A failed export leaves a file with nothing in it, which must not pass for "all goals hold".
        let empty = || Err(Place::file(file).error("this file has no goal"));
        if let (Document::Owl(own), Some(format)) = (self, self.list_format(&text)) {
            let goals = own.parse_goals(&text, format, file)?;
            let asked = Asked::Owl(self, own.ask_ontology(&goals));
            return if asked.goal_count() == 0 { empty() } else { Ok((asked, goals.inputs())) };
        }
        let (lines, goals): (Vec<_>, Vec<_>) = entries(&text).into_iter().unzip();
        if goals.is_empty() {
            return empty();
        }
        let asked = self.ask(&goals).map_err(|error| {
            // The error does not say which goal it is about.
            let lengths: Vec<_> = (1..=goals.len()).collect();
            let readable = lengths.partition_point(|&length| self.ask(&goals[..length]).is_ok());
            moved(error, file, lines[readable])
        })?;
        Ok((asked, vec![file.to_owned()]))
    }

    fn list_format(&self, text: &str) -> Option<Format> {
        matches!(self, Document::Owl(_)).then(|| Format::detect(text)).flatten()
    }
}

/// The lines that are neither blank nor comments, with their numbers.
pub fn entries(text: &str) -> Vec<(usize, &str)> {
    let is_entry =
        |line: &str| !line.is_empty() && !["#", "%", "//"].iter().any(|it| line.starts_with(it));
    (1..).zip(text.lines()).filter(|it| is_entry(it.1.trim())).collect()
}

/// An error in the text of one line, at its place in the file.
fn moved(error: Error, file: &Path, line: usize) -> Error {
    Place { column: error.place.column, ..Place::line(file, line) }.error(error.message)
}

impl<'a> Asked<'a> {
    /// The theory that the goals are about.
    pub fn document(&self) -> &'a Document {
        let (Asked::Datalog(document, _) | Asked::Owl(document, _)) = self;
        document
    }

    /// The goals, for the prover and the kernel.
    pub fn questions(&self) -> &Questions {
        match self {
            Asked::Datalog(_, it) => it.questions(),
            Asked::Owl(_, it) => it.questions(),
        }
    }

    /// The number of goals.
    pub fn goal_count(&self) -> usize {
        match self.questions() {
            Questions::Datalog(it) => it.goals.len(),
            Questions::El(it) => it.goals.len(),
        }
    }

    /// Each goal.
    pub fn goals(&self) -> impl Iterator<Item = GoalId> + Clone + use<> {
        0..self.goal_count() as GoalId
    }

    /// The goal in the user's notation.
    pub fn goal_text(&self, goal: GoalId) -> String {
        match self {
            Asked::Datalog(_, it) => it.goal_text(goal).into(),
            Asked::Owl(_, it) => it.goal_text(goal),
        }
    }

    /// A warning that could make it true by accident that the goal is `entailed`, or is not. A
    /// claim that is required to hold must not pass with one.
    pub fn doubt(&self, goal: GoalId, entailed: bool) -> Option<&'a Error> {
        let Asked::Datalog(_, it) = self else { return None };
        it.document().doubt_about(it.datalog().goals[goal as usize].atom.relation, entailed)
    }

    /// Whether the goal is an atom with variables.
    pub fn has_variables(&self, goal: GoalId) -> bool {
        let Questions::Datalog(questions) = self.questions() else { return false };
        questions.goals[goal as usize].atom.terms.iter().any(|it| matches!(it, Term::Variable(_)))
    }
}
