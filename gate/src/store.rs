//! Certificates in files: the gate's own stores, and those that a manifest names.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use whycert_certs::Digest;
use whycert_console::files::{Files, failure};
use whycert_console::note;
use whycert_kernel::{Cause, Checker, Options};
use whycert_syntax::Document;
use whycert_verdict::{Checked, Current, Error, Lapse, Rejected, Result, read_certificate, reason};

use crate::judge::{Evidence, Question};

/// The two files that hold the evidence for the claims of one table.
pub(crate) struct Store {
    folder: PathBuf,
    classification: PathBuf,
    pub goals: PathBuf,
}

impl Store {
    pub fn new(folder: PathBuf, theory: &Path) -> Store {
        let [classification, goals] = [".classification.cert", ".goals.cert"].map(|ending| {
            let mut name = theory.file_name().unwrap_or_default().to_owned();
            name.push(ending);
            folder.join(name)
        });
        Store { folder, classification, goals }
    }

    /// The file that answers a question.
    pub fn path(&self, question: &Question) -> &Path {
        match question {
            Question::Classification => &self.classification,
            Question::Goals(_) => &self.goals,
        }
    }

    /// Its files are outputs of an update, and otherwise inputs.
    pub fn reserve(&self, files: &mut Files, updates: bool) -> Result<()> {
        for path in [&self.classification, &self.goals] {
            if updates {
                fs::create_dir_all(&self.folder).map_err(|error| failure(&self.folder, error))?;
                files.reserve(path)?;
            } else {
                files.protect(path);
            }
        }
        Ok(())
    }
}

/// Writes new evidence to its file, if it has one and the kernel verified it.
pub(crate) fn write(files: &Files, evidence: &Evidence) -> Result<()> {
    if let (Some(path), Ok(checked)) = (&evidence.path, &evidence.checked) {
        files.write_certificate(path, &checked.to_store())?;
        note(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

/// Reads and checks certificate files about one theory.
pub(crate) struct Reader {
    document: &'static Document,
    limits: Options,
    checker: OnceCell<Result<Checker<'static>>>,
}

impl Reader {
    pub fn new(document: &'static Document, limits: Options) -> Reader {
        Reader { document, limits, checker: OnceCell::new() }
    }

    /// The theory's digest, once a certificate has been compared with it.
    pub fn digest(&self) -> Option<Digest> {
        Some(self.checker.get()?.as_ref().ok()?.digest())
    }

    /// What a file still shows. If it `is_stored`, an update would renew it.
    pub fn read(&self, path: &Path, is_stored: bool) -> Evidence {
        let (file, advice) =
            (path.display(), if is_stored { "; run `whycert gate --update`" } else { "" });
        let rejected = |reason: &str, fault| {
            Error::Rejected(Rejected::new(reason, format!("{fault}{advice}")))
        };
        let stale = |cause: &str| rejected("stale-certificate", format!("{file}{cause}"));
        let outdated = stale(" is about another version of the theory");
        let mut lapses = Vec::new();
        let checked = self.check(path, &mut lapses).map_err(|error| match error {
            _ if !path.exists() => {
                rejected("missing-certificate", format!("{file}: there is no such file"))
            }
            Error::Rejected(it) if it.reason == reason(Cause::WrongTheory) => outdated.clone(),
            Error::Rejected(it) => {
                Error::Rejected(Rejected { message: format!("{file}: {}", it.message), ..it })
            }
            other => other,
        });
        let not_proved = match lapses[..] {
            [] => rejected("goal-not-proved", format!("{file} is valid, but does not prove this")),
            _ => outdated,
        };
        let lapses = lapses.into_iter().filter_map(|Lapse { goal, change, .. }| {
            Some((goal?, stale(&format!(": the stored evidence {change}"))))
        });
        Evidence::stored(path, checked, not_proved, lapses.collect())
    }

    fn check(&self, path: &Path, lapses: &mut Vec<Lapse>) -> Result<Checked<'static>> {
        let start = Instant::now();
        let stored = read_certificate(path)?;
        let new = || Ok(Checker::new(self.document.theory(), self.limits.clone())?);
        let checker = self.checker.get_or_init(new).as_ref().map_err(Error::clone)?;
        let mut current = Current::of(self.document, checker.digest(), stored)?;
        let read = start.elapsed().as_secs_f64();
        lapses.clone_from(&current.lapses);
        current.overlook_lapses();
        let (asked, certificate) = current.whole()?;
        let mut checked = Checked::new(checker, asked, certificate)?;
        checked.seconds.read = read;
        Ok(checked)
    }
}
