//! Where an answer goes: to JSON, to text, or onto the page that `--format` and `-o` ask for.

use std::path::{Path, PathBuf};

use serde::Serialize;
use whycert_console::watchdog;
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, Status, Verdict, counted};

use crate::document::{Body, DEFAULT_LIMIT, Label, Page, Section};
use crate::format::Format;
use crate::{Run, evidence};

/// Where the answers go, and in what format.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Showing {
    /// How to show the answer [default: by the name after -o, or else text]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Write the answer to this file (.html, .md, .dot, .mmd), and print only the verdicts
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Showing {
    /// The format that was named, or that the file's name calls for.
    pub fn format(&self) -> Format {
        self.format.unwrap_or_else(|| self.output.as_deref().map_or(Format::Text, Format::of_file))
    }

    /// Only `show` writes text to a file.
    pub(crate) fn refuse_text_file(&self) -> Result<()> {
        let usage = "-o takes a name that ends in .html, .md, .dot or .mmd, or one of those formats \
                     with --format. Text and --json go to standard output, and --cert writes the \
                     certificate";
        match (self.format(), &self.output) {
            (Format::Text, Some(_)) => Err(Error::Usage(usage.into())),
            _ => Ok(()),
        }
    }
}

impl Run<'_> {
    /// Sends the next answers to a page, if one is wanted. Call it once all inputs are read.
    pub(crate) fn open_page(&mut self, document: &Document) -> Result<()> {
        match (self.showing.format(), &self.showing.output) {
            (Format::Text, None) => return Ok(()),
            (_, None) if self.report.options.json => {
                let usage = "--json and --format both need standard output; add -o FILE";
                return Err(Error::Usage(usage.into()));
            }
            (_, None) => {}
            (format, Some(path)) => self.files.reserve_for(path, format.content())?,
        }
        if let (Some(stand_in), Some(_)) = (&self.stand_in, &self.showing.output) {
            stand_in.reserve();
        }
        self.page = Some(Page::about(main_file(document)));
        self.report.withholds_text = true;
        Ok(())
    }

    /// The fields of an answer, if JSON is wanted.
    pub(crate) fn fields<F>(&self, fields: impl FnOnce() -> F) -> Option<F> {
        self.report.options.json.then(fields)
    }

    /// Gives an answer in every format that is wanted. JSON has the `claim` and the `fields`; people
    /// get the `finding`, which says just what was verified, and the `evidence`.
    pub(crate) fn answer(
        &mut self,
        verdict: Verdict,
        [claim, finding]: [&str; 2],
        fields: impl Serialize,
        evidence: impl FnOnce(&mut Body),
    ) {
        self.report.answer(verdict, claim, fields);
        self.section(verdict, finding, evidence);
    }

    /// The part of an answer that is for people.
    pub(crate) fn section(
        &mut self,
        verdict: Verdict,
        finding: &str,
        evidence: impl FnOnce(&mut Body),
    ) {
        // The finding is what holds. Right after "refuted" it would read as what does not.
        let turn = if verdict.status() == Status::Refuted { "in fact, " } else { "" };
        let claim = Label::new(format_args!("{turn}{finding}{}", verdict.caveats()));
        let mut section = Section { verdict: Some(verdict), claim, blocks: Vec::new() };
        let limit = self.report.options.limit.map(Into::into);
        if let Some(page) = &mut self.page {
            evidence(&mut Body::kept(&mut section.blocks, self.showing.format(), limit));
            page.sections.push(section);
        } else if let Some(out) = self.report.text() {
            if std::mem::replace(&mut self.has_answered, true) {
                out.line("");
            }
            out.line(section.heading());
            evidence(&mut Body::text(out, limit.unwrap_or(DEFAULT_LIMIT)));
        }
    }

    /// Records that there is no verified answer about a claim.
    pub(crate) fn unanswered(&mut self, claim: &str, why: &str) {
        let fields = self.report.undecided_fields(why);
        self.answer(Verdict::UNDECIDED, [claim, &format!("{claim}: {why}")], fields, |_| {});
    }

    /// Writes the page: the answers, and the limit or the error that ended the run, if one did.
    pub fn write_page(&mut self, result: Result<()>) -> Result<()> {
        let error = result.as_ref().err();
        let ending = error.and_then(Section::of_error);
        let is_due = matches!(error, None | Some(Error::Undecided(_) | Error::Fault(_)));
        // If standard output is the page's alone, an error goes to standard error.
        let withholds_text = self.page.is_some() && self.showing.output.is_none();
        let mut written = Ok(());
        if let Some(page) = self.page.take().filter(|it| is_due || !it.sections.is_empty()) {
            written = self.deliver(page, ending);
        } else if let (Some(stand_in), Some(ending)) = (&self.stand_in, ending) {
            stand_in.replace_earlier(&self.files, ending);
        }
        self.forget_stand_in();
        self.report.withholds_text = withholds_text;
        written.and(result)
    }

    fn deliver(&mut self, mut page: Page, ending: Option<Section>) -> Result<()> {
        let answered = page.sections.len();
        let left_out = self.left_out(&page);
        page.sections.extend(ending.into_iter().chain(left_out));
        page.digest = self.report.digest();
        page.shorten_paths(&Vec::from_iter(self.theories.iter().flat_map(|it| it.files())));
        let format = self.showing.format();
        self.report.withholds_text = false;
        if let Some(path) = &self.showing.output {
            format.write_file(&self.files, path, &page)?;
            self.forget_stand_in();
        }
        match (self.report.text(), &self.showing.output) {
            (Some(out), None) => format.write(out, &page),
            (Some(out), _) => {
                page.sections[..answered].iter().for_each(|it| out.line(it.heading()))
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn forget_stand_in(&mut self) {
        if self.stand_in.take().is_some() {
            watchdog::before_quitting(None);
        }
    }

    /// A section for each ontology that has axioms left out, if an answer says so or the user asks.
    fn left_out(&self, page: &Page) -> Vec<Section> {
        let options = &self.report.options;
        let mut verdicts = page.sections.iter().filter_map(|it| it.verdict);
        if !options.list_unsupported && !verdicts.any(|it| it.qualifications().any()) {
            return Vec::new();
        }
        let section = |(position, &document): (usize, &&Document)| {
            let Document::Owl(ontology) = document else { return None };
            let axioms = Some(self.report.left_out(ontology)).filter(|it| !it.is_empty())?;
            let whose = match (self.theories.len(), position) {
                (1, _) => "",
                (_, 0) => " of the old ontology",
                _ => " of the new ontology",
            };
            let count = counted(axioms.len(), "axiom");
            let claim = Label::new(format_args!("Left out of the reasoning: {count}{whose}"));
            let (mut blocks, limit) = (Vec::new(), options.limit.map(Into::into));
            let body = &mut Body::kept(&mut blocks, self.showing.format(), limit);
            evidence::left_out(body, document, &axioms);
            Some(Section { verdict: None, claim, blocks })
        };
        self.theories.iter().enumerate().filter_map(section).collect()
    }
}

fn main_file(document: &Document) -> &Path {
    document.files().into_iter().next().unwrap_or(Path::new(""))
}
