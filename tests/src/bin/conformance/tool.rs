//! One run of `whycert`, whose certificate `whycert-check` then checks in a process of its own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::Result;

/// Seconds that one run may take: far more than any needs.
const TIMEOUT: &str = "300";

pub struct Tool {
    whycert: PathBuf,
    check: PathBuf,
}

/// What one run gave.
pub struct Run {
    pub status: i32,
    /// The objects of `--json`.
    pub lines: Vec<Value>,
    diagnostics: String,
}

impl Tool {
    pub fn new(whycert: &Path) -> Tool {
        let check = format!("whycert-check{}", std::env::consts::EXE_SUFFIX);
        Tool { whycert: whycert.to_owned(), check: whycert.with_file_name(check) }
    }

    /// Runs a command that writes no certificate.
    pub fn run_plain(&self, arguments: &[&dyn AsRef<OsStr>]) -> Result<Run> {
        Run::of(Command::new(&self.whycert).args(arguments))
    }

    /// Runs `command` on a theory, given as the arguments that both programs take.
    pub fn run(
        &self,
        command: &str,
        theory: &[&dyn AsRef<OsStr>],
        options: &[&dyn AsRef<OsStr>],
    ) -> Result<Run> {
        let scratch = TempDir::new()?;
        let certificate = scratch.path().join("answer.cert");
        let mut whycert = Command::new(&self.whycert);
        whycert.arg(command).args(theory).args(options).args(["--timeout", TIMEOUT]);
        let run = Run::of(whycert.arg("--cert").arg(&certificate))?;
        if run.lines.iter().any(|line| line["verdict"] != "undecided") || certificate.exists() {
            let again = Run::of(Command::new(&self.check).args(theory).arg(&certificate))?;
            if again.status != 0 && (again.status, run.status) != (3, 3) {
                return Err(format!("whycert-check: {}", again.summary()).into());
            }
        }
        Ok(run)
    }
}

impl Run {
    fn of(command: &mut Command) -> Result<Run> {
        let output = command.arg("--json").output().map_err(|it| format!("{command:?}: {it}"))?;
        let diagnostics = String::from_utf8_lossy(&output.stderr).into_owned();
        let status = output.status.code().ok_or(format!("{}: {diagnostics}", output.status))?;
        let objects = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        Ok(Run { status, lines: objects.collect::<serde_json::Result<_>>()?, diagnostics })
    }

    /// A field of the first line.
    pub fn field(&self, name: &str) -> &Value {
        self.lines.first().map_or(&Value::Null, |line| &line[name])
    }

    pub fn expect_status(&self, allowed: &[i32]) -> Result<()> {
        if allowed.contains(&self.status) {
            Ok(())
        } else {
            Err(format!("expected status {allowed:?}, but {}", self.summary()).into())
        }
    }

    /// Whether the file of goals had no logical axiom, which whycert refuses.
    pub fn had_no_goal(&self) -> bool {
        self.status == 2 && self.diagnostics.contains("this file has no goal")
    }

    /// Every line must have the verdict.
    pub fn expect_all(&self, verdict: &str) -> Result<()> {
        match self.lines.iter().find(|line| line["verdict"] != verdict) {
            Some(line) => Err(format!("{} is {}", line["claim"], line["verdict"]).into()),
            None if self.had_no_goal() => Ok(()),
            None => self.expect_status(&[i32::from(verdict == "refuted")]),
        }
    }

    pub fn summary(&self) -> String {
        format!("status {}: {}", self.status, self.diagnostics.trim())
    }
}
