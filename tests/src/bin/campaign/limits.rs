//! Small certificates that would cost `whycert-check` hours or gigabytes, were there no limits.
//! Each takes seconds to refuse, which is too long for `cargo test`.

use std::fs;

use whycert_certs::datalog::{self, Constant, Demand, Facts, Model, RuleId, Step};
use whycert_certs::{Certificate, Claim, Evidence};

use crate::measure::{Measured, Result, Scratch};

/// So many bytes may come out of any gzipped file, however small.
const FLOOD: usize = 32 << 20;

/// Prints a table in Markdown, and fails if a status is not the one expected.
pub fn run() -> Result<()> {
    println!("| Certificate | Status | Seconds | MB |\n{}|", "|---".repeat(4));
    let numbers = |count: usize| (0..count).map(|it| format!("n({it}).")).collect::<String>();
    // Every variable is used to the end, and no interval shows that the squares are never negative.
    let product = "p :- n(A), n(B), n(C), n(D), n(E), n(F),
        X = (A - F) * (B - E) * (C - D), Y = (A - B) * (C - E) * (D - F), X * X + Y * Y = -1.";
    let (few, many) = (numbers(1) + product, numbers(100) + product);
    let other = honest(&many, "prove t n(0)")?.theory;
    case(
        "An empty model that takes 10^12 instances to check",
        3,
        &many,
        Certificate { theory: other, ..honest(&few, "model t")? },
    )?;
    let pairs = numbers(20_000);
    let mut answers = honest(&pairs, "prove t n(X)")?;
    answers.claims = vec![Claim::Answers { goal: 0 }; 500_000];
    case("The same 20,000 answers, claimed 500,000 times", 3, &pairs, answers)?;

    let small = honest("p.", "prove t p")?;
    let goals = vec!["p".into(); FLOOD / 2];
    case("32 MiB of goals", 1, "p.", Certificate { goals, ..small.clone() })?;
    let claims = vec![Claim::LeastModel; 2 << 20];
    case("Two million claims", 1, "p.", Certificate { claims, ..small.clone() })?;
    let flood = |what: &str, fill: fn(&mut datalog::Evidence)| {
        let mut evidence = datalog::Evidence::default();
        fill(&mut evidence);
        let certificate = Certificate { evidence: Evidence::Datalog(evidence), ..small.clone() };
        case(&format!("32 MiB of {what}"), 1, "p.", certificate)
    };
    flood("steps", |it| it.steps = vec![Step::Rule(RuleId(0)); FLOOD / 2])?;
    flood("constants", |it| it.constants = vec![Constant::Name("a".into()); FLOOD / 3])?;
    flood("relations", |it| {
        it.model = Some(Model {
            relations: vec![Facts::default(); FLOOD / 5],
            demands: vec![],
            rewrites: Vec::new(),
        });
    })?;
    flood("demands", |it| {
        it.model = Some(Model {
            relations: vec![],
            demands: vec![Demand::default(); FLOOD / 5],
            rewrites: Vec::new(),
        });
    })
}

fn honest(theory: &str, command: &str) -> Result<Certificate> {
    let scratch = Scratch::new()?;
    fs::write(scratch.path("t"), theory)?;
    scratch.certify(command)?;
    Ok(Certificate::decode(&fs::read(scratch.path("c.cert"))?)?)
}

fn case(name: &str, expected: i32, theory: &str, certificate: Certificate) -> Result<()> {
    let (scratch, mut bytes) = (Scratch::new()?, Vec::new());
    certificate.write_binary(&mut bytes)?;
    fs::write(scratch.path("t"), theory)?;
    fs::write(scratch.path("c.cert"), bytes)?;
    // The default budget under the run's `ulimit` would end some cases before they are judged.
    let Measured { status, seconds, megabytes, said } =
        scratch.run("whycert-check t c.cert --memory 1500MB")?;
    println!("| {name} | {status} | {seconds:.1} | {megabytes:.0} |");
    if status == expected { Ok(()) } else { Err(format!("{said:.300}").into()) }
}
