//! Long runs: forgery, limits and scaling, and comparisons with the references, HermiT and clingo.

mod clingo;
mod hermit;
mod limits;
mod measure;
mod mistakes;
mod scale;
mod upgrade;
mod why_not;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use whycert_tests::forgery::{ATTEMPTS, attack, attack_both, dl};
use whycert_tests::{Family, Fault, Tally};

/// Long seeded runs. Each prints a tally, and fails if whycert is ever wrong or often undecided.
#[derive(Parser)]
enum Command {
    /// Compares whycert with the references, and shrinks each case on which it fails.
    Agree {
        family: Family,
        /// How many cases.
        count: u64,
    },
    /// Tries altered certificates on the kernel.
    Forge {
        /// How many.
        count: u64,
        /// Also tries them on this `whycert-lean`, and compares the two.
        #[arg(long, value_name = "PROGRAM")]
        lean: Option<std::path::PathBuf>,
    },
    /// The same, with evidence in OWL 2 DL.
    ForgeDl {
        /// How many.
        count: u64,
    },
    /// Compares the lists of random ontologies in OWL 2 DL with those of brute force.
    ListsDl {
        /// How many ontologies.
        count: u64,
    },
    /// Gives the built `whycert-check` small certificates that would cost hours or gigabytes.
    Limits,
    /// Measures what ten times the input costs the built `whycert-check`.
    Scale,
    /// Opens the certificates that an earlier release makes of random theories.
    Upgrade {
        /// That release's `whycert`.
        released: std::path::PathBuf,
        /// How many theories.
        count: u64,
    },
    /// Makes wrong edits that break a class of an ontology, and sees where `debug` ranks them.
    Mistakes {
        ontology: std::path::PathBuf,
        /// How many edits.
        count: u64,
        /// The first seed.
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// The kinds of edit, which take turns.
        #[arg(long, value_delimiter = ',', default_value = "parent,relation,filler")]
        kinds: Vec<mistakes::Kind>,
    },
    /// Edits single rows of a program's input, and counts how often why-not names the row.
    WhyNot {
        program: std::path::PathBuf,
        /// How many edits that each lose a fact.
        count: usize,
        /// The folder of the fact files.
        #[arg(short = 'F')]
        facts: Option<std::path::PathBuf>,
        /// The first seed.
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// The kinds of edit, each as likely.
        #[arg(long, value_delimiter = ',', default_value = "removed,added,changed,swapped")]
        kinds: Vec<why_not::Kind>,
    },
    /// Prints the questions for a peer's driver.
    Ask {
        batch: Batch,
        /// How many theories.
        count: u64,
    },
    /// Reads the driver's answers from standard input, and compares whycert's with them.
    Compare {
        batch: Batch,
        /// How many theories were asked about.
        count: u64,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Batch {
    /// Ontologies with every feature, for HermiT.
    Ontologies,
    /// Every subset of small ontologies with nominals or with ranges of chains, for HermiT.
    Subsets,
    /// Ontologies with every constructor of OWL 2 DL, for HermiT.
    Dl,
    /// Programs with negation, for clingo.
    Programs,
}

/// The lines that a peer's driver wrote.
type Answers<'a> = &'a mut dyn Iterator<Item = String>;

fn main() -> ExitCode {
    let mut answers = std::io::stdin().lines().map_while(Result::ok);
    match Command::parse() {
        Command::Agree { family, count } => run(count, |seed, tally| {
            family.case(seed).test(&|case| family.agrees(case)).map(|outcome| tally.count(outcome))
        }),
        Command::Forge { count, lean: None } => run(count.div_ceil(ATTEMPTS), attack),
        Command::Forge { count, lean: Some(lean) } => {
            run(count.div_ceil(ATTEMPTS), |seed, tally| attack_both(&lean, seed, tally))
        }
        Command::ForgeDl { count } => run(count.div_ceil(ATTEMPTS), dl::attack),
        Command::ListsDl { count } => run(count, whycert_tests::dl::compare_lists),
        Command::Limits => ended(limits::run()),
        Command::Scale => ended(scale::run()),
        Command::Upgrade { released, count } => {
            run(count, |seed, tally| upgrade::test(&released, seed, tally))
        }
        Command::Mistakes { ontology, count, from, kinds } => {
            mistakes::run(&ontology, from..from + count, &kinds)
                .unwrap_or_else(|error| ended(Err(error)))
        }
        Command::WhyNot { program, count, facts, from, kinds } => {
            ended(why_not::run(&program, facts.as_deref(), from, count, &kinds))
        }
        Command::Ask { batch, count } => {
            let questions = match batch {
                Batch::Ontologies => hermit::ask_ontology,
                Batch::Subsets => hermit::ask_subsets,
                Batch::Dl => hermit::ask_dl,
                Batch::Programs => clingo::ask,
            };
            (0..count).for_each(|seed| print!("{}", questions(seed)));
            ExitCode::SUCCESS
        }
        Command::Compare { batch, count } => {
            let compare = match batch {
                Batch::Ontologies => hermit::compare_ontology,
                Batch::Subsets => hermit::compare_subsets,
                Batch::Dl => hermit::compare_dl,
                Batch::Programs => clingo::compare,
            };
            run(count, |seed, tally| compare(seed, &mut answers, tally))
        }
    }
}

fn ended(result: measure::Result<()>) -> ExitCode {
    result
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(seeds: u64, mut test: impl FnMut(u64, &mut Tally) -> Result<(), Fault>) -> ExitCode {
    let mut tally = Tally::default();
    for seed in 0..seeds {
        let result = catch_unwind(AssertUnwindSafe(|| test(seed, &mut tally)));
        if let Err(fault) = result.unwrap_or(Err("a panic".into())) {
            eprintln!("seed {seed}: {fault}");
            tally.count("FAULT");
        }
    }
    print!("{tally}");
    ended(match tally.total("FAULT") {
        0 if tally.is_decided_but_for(5) => Ok(()),
        0 => Err("more than 5% are undecided".into()),
        _ => Err("whycert is wrong".into()),
    })
}

fn next(answers: Answers) -> Result<String, Fault> {
    answers.next().ok_or("the peer's answers end early".into())
}
