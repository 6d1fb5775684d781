//! The answers of one run: lines of text or of JSON, and the exit status.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use whycert_certs::{AxiomId, Digest};
use whycert_syntax::owl::{self, Logic};
use whycert_syntax::{Document, Reading};
use whycert_verdict::{
    Caveats, Checked, Citation, Error, Qualifications, Result, Seconds, Status, Verdict, counted,
    is_certificate,
};

use crate::files::failure;
use crate::{Lines, Options, note, say, watchdog};

/// The exit status for wrong usage, or an input that cannot be read.
const UNUSABLE: u8 = 2;

/// Collects the answers of one run on standard output.
pub struct Report<'a> {
    /// The options of the run.
    pub options: Options,
    /// What is undecided or rejected if the run ends in an error before any answer.
    pub pending: Vec<String>,
    /// The command's own fields in an answer for which nothing was found.
    pub empty_fields: Value,
    /// The `seconds` of the next answer.
    pub seconds: Seconds,
    /// Whether standard output is kept for a page, so that there is no [`Report::text`].
    pub withholds_text: bool,
    /// What a caller in this process gives in place of files.
    pub supplied: Supplied<'a>,
    /// If this is set, the objects of `--json` are put here and not written.
    pub kept: Option<Vec<Value>>,
    start: Instant,
    out: Lines<'a>,
    document: Option<&'a Document>,
    digest: Option<Digest>,
    worst: Status,
    rests_on_unsupported: bool,
    /// For each evidence that was about a supported part only: its ontology, and its logic.
    partial_logics: Vec<(Digest, Logic)>,
}

/// Inputs that are in memory already. The paths that stand for them are only cited.
#[derive(Clone, Copy, Debug, Default)]
pub struct Supplied<'a> {
    /// The theory.
    pub document: Option<&'a Document>,
    /// The content of the file that is checked or audited.
    pub claim: Option<&'a [u8]>,
}

#[derive(Serialize)]
struct Answer<'a, F> {
    verdict: &'a str,
    claim: &'a str,
    theory: Option<Digest>,
    seconds: Seconds,
    #[serde(flatten)]
    qualifications: Option<Qualifications>,
    #[serde(flatten)]
    caveats: Option<Caveats>,
    #[serde(flatten)]
    fields: F,
}

impl<'a> Report<'a> {
    /// A report with no answer yet.
    pub fn new(options: Options) -> Report<'a> {
        Report::to(io::stdout(), options)
    }

    /// A report that takes `out` for standard output.
    pub fn to(out: impl io::Write + 'a, options: Options) -> Report<'a> {
        Report {
            options,
            pending: Vec::new(),
            empty_fields: Value::Null,
            seconds: Seconds::default(),
            withholds_text: false,
            supplied: Supplied::default(),
            kept: None,
            start: Instant::now(),
            out: Lines::new(out),
            document: None,
            digest: None,
            worst: Status::Verified,
            rests_on_unsupported: false,
            partial_logics: Vec::new(),
        }
    }

    /// Reads the theory that the next answers are about. It is never freed: the process is about
    /// to end, and freeing a large theory takes time.
    pub fn load(&mut self, path: &Path) -> Result<&'a Document> {
        self.load_with(path, &self.options.reading())
    }

    /// As [`Report::load`], for a theory that has options of its own.
    pub fn load_with(&mut self, path: &Path, reading: &Reading) -> Result<&'a Document> {
        if let Some(document) = self.supplied.document {
            self.document = Some(document);
            return Ok(document);
        }
        let start = Instant::now();
        let document = Report::read(path, reading)?;
        Ok(self.adopt(document, start))
    }

    /// The first half of [`Report::load`], which any thread can do.
    pub fn read(path: &Path, reading: &Reading) -> Result<Document> {
        let load = || Document::load_with(path, reading);
        watchdog::transfer(format_args!("reading {}", path.display()), load).map_err(|error| {
            let misplaced = "this is a certificate; the program or ontology comes first";
            if is_certificate(path) { failure(path, misplaced) } else { error.into() }
        })
    }

    /// The second half, for a theory whose reading began at `start`.
    pub fn adopt(&mut self, document: Document, start: Instant) -> &'a Document {
        let document = &*Box::leak(Box::new(document));
        if let Document::Datalog(program) = document {
            program.warnings().iter().for_each(|it| note(format_args!("warning: {it}")));
        }
        (self.document, self.digest) = (Some(document), None);
        self.seconds.read += start.elapsed().as_secs_f64();
        document
    }

    /// Turns to a theory that was loaded earlier, or to none.
    pub fn turn_to(&mut self, document: Option<&'a Document>, digest: Option<Digest>) {
        (self.document, self.digest) = (document, digest);
    }

    /// The time since the run began.
    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// Takes the theory's digest and the time spent from a result, before it is reported.
    pub fn account(&mut self, checked: &Checked) {
        self.digest = Some(checked.verified.certificate().theory);
        if let Document::Owl(ontology) = checked.document()
            && checked.findings().any(|it| it.supported_part_only)
        {
            self.partial_logics.push((ontology.ontology().source, checked.logic()));
        }
        self.seconds.prove += checked.seconds.prove;
        self.seconds.check += checked.seconds.check;
    }

    /// The digest of the theory, once a result has been taken.
    pub fn digest(&self) -> Option<Digest> {
        self.digest
    }

    /// Accepts the qualifications that the user's options allow. If any is left the verdict is
    /// undecided, and the report will end with the reason and the way out.
    pub fn weigh(&mut self, verdict: Verdict) -> Verdict {
        let verdict = verdict.accepting(self.options.accepts_supported_part());
        self.rests_on_unsupported |= verdict.awaits_acceptance();
        verdict
    }

    /// Records an answer. With `--json` it writes the object, with the verdict's qualifications and
    /// the further `fields`; otherwise it writes nothing, and the caller writes to [`Report::text`].
    pub fn answer(&mut self, verdict: Verdict, claim: &str, fields: impl Serialize) {
        self.worst = self.worst.max(verdict.status());
        if self.options.json {
            self.digest = self.digest.or_else(|| Some(self.document?.theory().digest()));
            self.object(Answer {
                verdict: verdict.word(),
                claim,
                theory: self.digest,
                seconds: self.seconds,
                qualifications: Some(verdict.qualifications()),
                caveats: Some(verdict.caveats()),
                fields,
            });
        }
    }

    /// Records a summary that is not itself a kernel result, such as a run's scores. Its `verdict`
    /// is `word`. The status is 0 if the claim `holds`, 1 if it does not, and 3 if that is open.
    pub fn summary(
        &mut self,
        word: &str,
        holds: Option<bool>,
        claim: &str,
        fields: impl Serialize,
    ) {
        match holds {
            Some(true) => {}
            Some(false) => self.worst = self.worst.max(Status::Refuted),
            None => self.worst = self.worst.max(Status::Undecided),
        }
        if self.options.json {
            let seconds = self.seconds;
            self.object(Answer {
                verdict: word,
                claim,
                theory: None,
                seconds,
                qualifications: None,
                caveats: None,
                fields,
            });
        }
    }

    fn object(&mut self, answer: impl Serialize) {
        match &mut self.kept {
            Some(kept) => kept.push(json!(answer)),
            None => self.out.json(&answer),
        }
    }

    /// Standard output, unless it is for JSON or a page.
    pub fn text(&mut self) -> Option<&mut Lines<'a>> {
        (!self.options.json && !self.withholds_text).then_some(&mut self.out)
    }

    /// Records that there is no verified answer about a claim, in either form.
    pub fn unanswered(&mut self, claim: &str, why: &str) {
        self.answer(Verdict::UNDECIDED, claim, self.undecided_fields(why));
        if let Some(out) = self.text() {
            say!(out, "undecided: {claim}: {why}");
        }
    }

    /// Ends the run with what its command returned.
    pub fn finish(mut self, result: Result<()>) -> ExitCode {
        let result = match (result, watchdog::memory_message()) {
            (Err(Error::Undecided(_)), Some(message)) => Err(Error::Undecided(message.into())),
            (Ok(()), Some(message)) if self.worst != Status::Verified => {
                note(format_args!("Answers may be missing: {message}"));
                Ok(())
            }
            (result, _) => result,
        };
        let is_usable = result.or_else(|error| self.fail(&error).ok_or(error));
        let written = self.out.flush();
        self.note_unsupported();
        match (is_usable, written) {
            (Ok(()), Ok(())) => return self.worst.code().into(),
            (Err(error), _) => {
                crate::describe(&error).lines().enumerate().for_each(|(number, line)| {
                    note(format_args!("{}{line}", if number == 0 { "error: " } else { "  " }));
                })
            }
            (_, Err(error)) => note(format_args!("error: standard output: {error}")),
        }
        UNUSABLE.into()
    }

    /// Ends the run for a caller in this process, who gets any error that is not an answer in JSON.
    pub fn close(mut self, result: Result<()>) -> Result<Vec<Value>> {
        match result {
            Err(error @ Error::Fault(_)) => Err(error),
            Err(error) if self.options.json && !self.pending.is_empty() => {
                self.answer_pending(&error).map(drop).ok_or(error)
            }
            other => other,
        }?;
        Ok(self.kept.unwrap_or_default())
    }

    /// Reports an error that is itself an answer.
    fn fail(&mut self, error: &Error) -> Option<()> {
        let line = format!("{}: {error}", self.answer_pending(error)?.word());
        match self.text() {
            Some(out) if !matches!(error, Error::Fault(_)) => out.line(line),
            _ => note(line),
        }
        Some(())
    }

    fn answer_pending(&mut self, error: &Error) -> Option<Verdict> {
        let (verdict, fields) = match error {
            Error::Input(_) | Error::Usage(_) => return None,
            Error::Rejected(rejected) => (Verdict::REJECTED, json!(rejected)),
            Error::Undecided(_) | Error::Fault(_) => {
                (Verdict::UNDECIDED, self.undecided_fields(&error.to_string()))
            }
        };
        self.worst = self.worst.max(verdict.status());
        // The phase that failed has not counted its own time.
        let Seconds { read, prove, check } = &mut self.seconds;
        let uncounted = (self.start.elapsed().as_secs_f64() - *read - *prove - *check).max(0.0);
        *(if *check > 0.0 || verdict == Verdict::REJECTED { check } else { prove }) += uncounted;
        for claim in std::mem::take(&mut self.pending) {
            self.answer(verdict, &claim, &fields);
        }
        Some(verdict)
    }

    /// The fields of an answer for which nothing was found.
    pub fn undecided_fields(&self, message: &str) -> Value {
        let mut fields = self.empty_fields.clone();
        fields["message"] = message.into();
        fields
    }

    /// The axioms that the reasoning about an ontology used only in part, or not at all.
    pub fn left_out(&self, ontology: &owl::Document) -> Vec<AxiomId> {
        let first = self.partial_logics.iter().find(|it| it.0 == ontology.ontology().source);
        ontology.left_out_of(first.map_or(ontology.logic(), |it| it.1))
    }

    /// Says on standard error which axioms are left out, if that matters or was asked for.
    pub fn note_unsupported(&self) {
        let Some(document @ Document::Owl(ontology)) = self.document else { return };
        let Options { list_unsupported, .. } = self.options;
        if !self.rests_on_unsupported && !list_unsupported {
            return;
        }
        let left_out = self.left_out(ontology);
        let axioms = counted(left_out.len(), "axiom");
        note(format_args!("Left out of the reasoning, wholly or in part: {axioms}"));
        for (kind, count) in ontology.count_by_kind(&left_out) {
            note(format_args!("  {count:>6}  {kind}"));
        }
        if list_unsupported {
            let cited = left_out.iter().map(|&axiom| Citation::of(document, axiom));
            cited.collect::<BTreeSet<_>>().iter().for_each(|axiom| note(format_args!("  {axiom}")));
        }
        if self.rests_on_unsupported {
            note(
                "They might overturn a \"no\". Pass --ignore-unsupported to ask about the \
                 supported axioms alone, or --list-unsupported to see them.",
            );
        }
    }
}
