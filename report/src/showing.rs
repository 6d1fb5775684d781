//! `--format` and `-o`, which put a command's answers on a page.

use std::path::{Path, PathBuf};

use whycert_console::{Lines, say};
use whycert_syntax::Document;
use whycert_verdict::{Error, Result, Verdict};

use super::Run;
use crate::page::{Block, Bounds, Label, Page, Section};
use crate::render::Format;

/// Where the answers go, and in what format.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Showing {
    /// How to show the answer [default: by the name after -o, or else text]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Write the answer to this file (.html, .md, .dot, .mmd), and print only the verdicts
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FormatName {
    Text,
    Markdown,
    Html,
    Dot,
    Mermaid,
}

/// A page that is being filled.
pub(super) struct Sheet {
    format: Format,
    output: Option<PathBuf>,
    page: Page,
}

impl Showing {
    /// None for text.
    pub fn format(&self) -> Option<Format> {
        match self.format {
            None => self.output.as_deref().and_then(Format::of_file),
            Some(FormatName::Text) => None,
            Some(FormatName::Markdown) => Some(Format::Markdown),
            Some(FormatName::Html) => Some(Format::Html),
            Some(FormatName::Dot) => Some(Format::Dot),
            Some(FormatName::Mermaid) => Some(Format::Mermaid),
        }
    }

    /// Sends the next answers to a page, if one is wanted. Call it once all inputs are read.
    pub fn begin(&self, run: &mut Run, document: &Document) -> Result<()> {
        let usage = |message: &str| Err(Error::Usage(message.into()));
        let format = match (self.format(), &self.output) {
            (None, None) => return Ok(()),
            (None, Some(_)) => {
                return usage(
                    "-o takes a name that ends in .html, .md, .dot or .mmd, or one of those \
                     formats with --format. Text and --json go to standard output, and --cert \
                     writes the certificate",
                );
            }
            (Some(_), None) if run.report.options.json => {
                return usage("--json and --format both need standard output; add -o FILE");
            }
            (Some(format), _) => format,
        };
        self.output.iter().try_for_each(|path| run.files.reserve_for(path, format.content()))?;
        let file = document.files().into_iter().next().unwrap_or(Path::new(""));
        let page = Page { theory: Label::new(file.display()), digest: None, sections: Vec::new() };
        run.sheet = Some(Sheet { format, output: self.output.clone(), page });
        run.report.withholds_text = true;
        Ok(())
    }
}

impl Run<'_> {
    /// Puts an answer on the page, if there is one. The report still needs [`Report::answer`].
    ///
    /// [`Report::answer`]: whycert_console::Report::answer
    pub fn show(
        &mut self,
        verdict: Verdict,
        claim: &str,
        blocks: impl FnOnce(Bounds) -> Vec<Block>,
    ) {
        if let Some(Sheet { format, page, .. }) = &mut self.sheet {
            let blocks = blocks(format.bounds(self.report.options.limit.map(Into::into)));
            page.sections.push(Section { verdict, claim: Label::new(claim), blocks });
        }
    }

    /// Records that there is no verified answer about a claim, on the page too.
    pub fn unanswered(&mut self, claim: &str, why: &str) {
        self.report.unanswered(claim, why);
        self.show(Verdict::UNDECIDED, &format!("{claim}: {why}"), |_| Vec::new());
    }

    /// Writes the page, unless the command failed before it had any answer.
    pub fn write_page(&mut self, result: Result<()>) -> Result<()> {
        let Some(Sheet { format, output, mut page }) = self.sheet.take() else { return result };
        self.report.withholds_text = false;
        page.digest = self.report.digest();
        let is_wanted = result.is_ok() || !page.sections.is_empty();
        let Some(path) = output else {
            self.report
                .text()
                .filter(|_| is_wanted)
                .into_iter()
                .for_each(|out| format.write(out, &page));
            // Standard output is the page's alone, so a rejection goes to standard error.
            self.report.withholds_text = true;
            return result;
        };
        if is_wanted {
            self.files.write(&path, |file| {
                let mut out = Lines::new(file);
                format.write(&mut out, &page);
                out.flush()
            })?;
        }
        if let Some(out) = self.report.text() {
            page.sections.iter().for_each(|it| say!(out, "{}: {}", it.verdict.word(), &*it.claim));
        }
        result
    }
}
