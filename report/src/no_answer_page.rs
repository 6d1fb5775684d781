//! The page of a run that has no answer, so that an earlier run's page does not speak for it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use whycert_console::files::Files;
use whycert_console::watchdog;
use whycert_verdict::{Error, Verdict};

use crate::Run;
use crate::document::{Block, Label, Page, Section};
use crate::format::Format;

/// So many of a file's first bytes tell whether it is a page.
const START: u64 = 1024;

/// Where a page is wanted.
#[derive(Clone)]
pub(crate) struct StandIn {
    path: PathBuf,
    format: Format,
    /// The file that the page is about.
    subject: PathBuf,
}

impl Run<'_> {
    /// Says that a page about the file `subject` will go to `path`. If the run ends before that,
    /// an earlier page there gives way to one that says why. Any other file stays, since it may be
    /// an input that was not read yet.
    pub fn expect_page(&mut self, path: &Path, format: Format, subject: &Path) {
        let stand_in = StandIn { path: path.into(), format, subject: subject.into() };
        let own = self.stand_in.insert(stand_in).clone();
        watchdog::before_quitting(Some(Box::new(move |why| {
            own.replace_earlier(&Files::default(), Section::unanswered(Verdict::UNDECIDED, why));
        })));
    }
}

impl StandIn {
    /// Now that the path is known to be no input, a run that is made to quit always leaves a page.
    pub fn reserve(&self) {
        let own = self.clone();
        watchdog::before_quitting(Some(Box::new(move |why| {
            // Opening a pipe could wait for ever.
            if own.path.is_file() || !own.path.exists() {
                own.write(&Files::default(), Section::unanswered(Verdict::UNDECIDED, why));
            }
        })));
    }

    pub fn replace_earlier(&self, files: &Files, section: Section) {
        let mut start = Vec::new();
        let read = |file: File| file.take(START).read_to_end(&mut start);
        if self.path.is_file()
            && File::open(&self.path).and_then(read).is_ok()
            && self.format.starts_page(&String::from_utf8_lossy(&start))
        {
            self.write(files, section);
        }
    }

    fn write(&self, files: &Files, section: Section) {
        let mut page = Page::about(&self.subject);
        page.sections.push(section);
        page.shorten_paths(&[&self.subject]);
        // The run has failed already, and that is what it reports.
        _ = self.format.write_file(files, &self.path, &page);
    }
}

impl Section {
    /// What a page says of the error that ended its run. Wrong usage is no run at all.
    pub(crate) fn of_error(error: &Error) -> Option<Section> {
        match error {
            Error::Usage(_) => None,
            Error::Rejected(_) => Some(Section::unanswered(Verdict::REJECTED, &error.to_string())),
            _ => Some(Section::unanswered(Verdict::UNDECIDED, &error.to_string())),
        }
    }

    fn unanswered(verdict: Verdict, why: &str) -> Section {
        let note = "The run ended here, with no answer. This is neither a yes nor a no.";
        let blocks = vec![Block::Note(note.into())];
        Section { verdict: Some(verdict), claim: Label::new(why), blocks }
    }
}
