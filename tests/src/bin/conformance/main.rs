//! Runs the built commands on a corpus of cases with known answers, and prints a tally per suite.

mod datalog;
mod elk;
mod grading;
mod owl;
mod tool;
mod traces;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use tool::Tool;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Suite = fn(&Tool, &Path, &mut Tally) -> Result<()>;

/// Each suite's name, its folder in the corpus, and how it is run.
const SUITES: [(&str, &str, Suite); 16] = [
    ("souffle", "datalog/souffle", datalog::souffle),
    ("souffle-full", "datalog/souffle-full", datalog::souffle),
    ("workloads", "datalog/workloads", datalog::workloads),
    ("features", "owl/features", owl::features),
    ("w3c", "owl/w3c", owl::w3c),
    ("w3c-dl", "owl/w3c-dl", owl::w3c),
    ("dl-pairs", "owl/dl", owl::dl_pairs),
    ("elk-classification", "owl/elk/classification", elk::classification),
    ("elk-entailment", "owl/elk/entailment", elk::entailment),
    ("elk-realization", "owl/elk/realization", elk::realization),
    ("real-pairs", "owl/real", owl::pairs),
    ("real-justifications", "owl/real", owl::justifications),
    ("real-repairs", "owl/real", owl::repairs),
    ("traces", "traces", traces::traces),
    ("grading-labels", "grading", grading::labels),
    ("grading-chains", "grading", grading::chains),
];

/// Runs whycert on a corpus with known answers. Fails on any miss.
#[derive(Parser)]
struct Arguments {
    /// The folder that holds `datalog/` and `owl/`.
    corpus: PathBuf,
    /// The `whycert` command. `whycert-check` must be beside it.
    whycert: PathBuf,
    /// Run these suites alone.
    #[arg(value_parser = SUITES.map(|suite| suite.0))]
    suites: Vec<String>,
}

#[derive(Default)]
struct Tally {
    right: usize,
    missed: usize,
}

impl Tally {
    fn record(&mut self, case: &str, result: Result<()>) {
        match result {
            Ok(()) => self.right += 1,
            Err(cause) => {
                eprintln!("miss: {case}: {cause}");
                self.missed += 1;
            }
        }
    }
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let tool = Tool::new(&arguments.whycert);
    let mut passed = true;
    println!("{:<20} {:>6} {:>7}", "suite", "right", "missed");
    for (name, folder, suite) in SUITES {
        if arguments.suites.is_empty() || arguments.suites.iter().any(|it| it == name) {
            let mut tally = Tally::default();
            suite(&tool, &arguments.corpus.join(folder), &mut tally)?;
            let Tally { right, missed } = tally;
            println!("{name:<20} {right:>6} {missed:>7}");
            passed &= missed == 0 && right > 0;
        }
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read(path: &Path) -> Result<String> {
    Ok(std::fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?)
}

/// The rows of a tab-separated file, without its heading.
fn table(path: &Path) -> Result<Vec<Vec<String>>> {
    Ok(read(path)?.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect())
}

/// The files of a folder that have the extension, in order, each with its stem.
fn files(folder: &Path, extension: &str) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in folder.read_dir().map_err(|cause| format!("{}: {cause}", folder.display()))? {
        let path = entry?.path();
        if let Some(stem) =
            path.file_stem().filter(|_| path.extension() == Some(extension.as_ref()))
        {
            found.push((stem.to_string_lossy().into_owned(), path));
        }
    }
    found.sort();
    Ok(found)
}

fn expect<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> Result<()> {
    if found == expected {
        Ok(())
    } else {
        Err(format!("{what} is {found:?}, not {expected:?}").into())
    }
}

/// Compares two lists as multisets, and names the first item on which they differ.
fn expect_items<T: Ord + std::fmt::Debug>(
    what: &str,
    found: Vec<T>,
    expected: Vec<T>,
) -> Result<()> {
    let [mut found, mut expected] = [found, expected];
    found.sort();
    expected.sort();
    let same = found.iter().zip(&expected).take_while(|(a, b)| a == b).count();
    expect(&format!("in {what}, sorted item {same}"), found.get(same), expected.get(same))
}
