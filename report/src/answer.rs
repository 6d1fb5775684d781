//! Where an answer goes: to JSON, to text, or onto the page that `--format` and `-o` ask for.

use std::path::{Path, PathBuf};

use serde::Serialize;
use whycert_console::Lines;
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, Verdict};

use crate::Run;
use crate::document::{Body, DEFAULT_LIMIT, Label, Page, Section};
use crate::format::Format;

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
        let file = document.files().into_iter().next().unwrap_or(Path::new(""));
        let theory = Label::new(file.display());
        self.page = Some(Page { theory, digest: None, sections: Vec::new() });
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
        let claim = Label::new(format_args!("{finding}{}", verdict.caveats()));
        let mut section = Section { verdict, claim, blocks: Vec::new() };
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

    /// Writes the page, unless the command failed before it had any answer.
    pub fn write_page(&mut self, result: Result<()>) -> Result<()> {
        let Some(mut page) = self.page.take() else { return result };
        if result.is_ok() || !page.sections.is_empty() {
            page.digest = self.report.digest();
            let format = self.showing.format();
            self.report.withholds_text = false;
            if let Some(path) = &self.showing.output {
                self.files.write(path, |file| {
                    let mut out = Lines::new(file);
                    format.write(&mut out, &page);
                    out.flush()
                })?;
            }
            match (self.report.text(), &self.showing.output) {
                (Some(out), None) => format.write(out, &page),
                (Some(out), _) => page.sections.iter().for_each(|it| out.line(it.heading())),
                (None, _) => {}
            }
        }
        // If standard output is the page's alone, a rejection goes to standard error.
        self.report.withholds_text = self.showing.output.is_none();
        result
    }
}
