//! What `justify` and `repair` share: the options of the search, and the report of its lists.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use whycert_certs::{AxiomId, Claim, GoalId, Text};
use whycert_check::{Checked, Error, Lines, Result, Verdict, limit_text, say};
use whycert_kernel::{Extent, Finding, List, Statement};
use whycert_prover::explain::{Kind, Method, Request, Stats, Wanted};
use whycert_report::Showing;
use whycert_syntax::Asked;

use super::Run;
use crate::apply::Applied;
use crate::view::{Loss, Sets, Story};
use crate::{Explained, Reasoner, page, text};

#[derive(Debug, clap::Args)]
pub(super) struct Search {
    /// List them all, and certify that there is no other
    #[arg(long)]
    all: bool,
    /// Certify that none is smaller; with --all, list every smallest one
    #[arg(long)]
    smallest: bool,
    /// Search the recorded inferences, or Reiter's hitting-set tree
    #[arg(long, value_enum, default_value_t = MethodName::Trace)]
    method: MethodName,
    #[command(flatten)]
    showing: Showing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum MethodName {
    Trace,
    Hst,
}

impl Search {
    fn request(&self, run: &Run) -> Request {
        let wanted = match run.report.options.limit {
            _ if self.smallest && !self.all => Wanted::Smallest,
            Some(limit) => Wanted::UpTo(limit.into()),
            None if self.all => Wanted::All,
            None => Wanted::One,
        };
        let method = if self.method == MethodName::Hst { Method::Hst } else { Method::Trace };
        Request { method, wanted, ..Request::default() }
    }
}

/// One verified list, for a command to go on with.
pub(super) struct Found<'a> {
    pub reasoner: &'a Reasoner<'a>,
    /// In canonical text.
    pub goals: Vec<Text>,
    /// Those that are reported, in that order.
    pub sets: Vec<&'a [AxiomId]>,
}

/// What a command adds to a list. Stories and losses are those of its first sets.
#[derive(Default, Serialize)]
pub(super) struct Sequel {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub laconic: Option<Vec<Story>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub losses: Option<Vec<Loss>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub applied: Option<Applied>,
    /// Why the rest of it is missing, which leaves the answer undecided.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    sets: HashMap<&'static str, Vec<Vec<&'a RawValue>>>,
    complete: bool,
    smallest: bool,
    finding: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<serde_json::Value>,
    #[serde(flatten)]
    sequel: &'a Sequel,
}

/// Searches, and gives an answer for each group of goals. The report's pending claims are those of
/// the groups.
pub(super) fn explain(
    run: &mut Run,
    search: &Search,
    kind: Kind,
    asked: Asked,
    groups: &[Vec<GoalId>],
    keep: Vec<AxiomId>,
    go_on: impl Fn(&mut Run, &Found, &mut Sequel) -> Result<()>,
) -> Result<()> {
    run.report.empty_fields = json!({ names(kind).0: [], "complete": false });
    search.showing.begin(run, asked.document())?;
    let reasoner = run.reasoner(asked.document())?;
    let request = Request { keep, ..search.request(run) };
    let Explained { checked, stats } = reasoner.explain(kind, asked, groups, request)?;
    run.conclude(&checked)?;
    let claims = checked.verified.certificate().claims.iter().enumerate();
    let positions: HashMap<&[GoalId], usize> = claims
        .filter_map(|(position, claim)| match claim {
            Claim::Justifications(list) | Claim::Repairs(list) => Some((&list.goals[..], position)),
            _ => None,
        })
        .collect();
    let pending = std::mem::take(&mut run.report.pending);
    for (number, (group, claim)) in groups.iter().zip(&pending).enumerate() {
        if let Some(out) = run.report.text().filter(|_| number > 0) {
            out.line("");
        }
        match positions.get(&group[..]).map(|&it| (it, &checked.verified.outcomes()[it])) {
            Some((position, Ok(finding))) => {
                let stats = (search.method == MethodName::Hst).then(|| stats[position]);
                let texts = &checked.verified.certificate().goals;
                let goals = group.iter().map(|&goal| texts[goal as usize].clone()).collect();
                let found = Found { reasoner: &reasoner, goals, sets: reported(search, finding) };
                let mut sequel = Sequel::default();
                let result = go_on(run, &found, &mut sequel).or_else(|error| match error {
                    Error::Undecided(why) => {
                        sequel.message = Some(why);
                        Ok(())
                    }
                    other => Err(other),
                });
                report_list(
                    run,
                    search,
                    &checked,
                    claim,
                    (finding, checked.verdict(position)),
                    stats,
                    &sequel,
                );
                result?;
            }
            Some((_, Err(limit))) => run.unanswered(claim, limit_text(*limit)),
            None => run.unanswered(claim, &reasoner.why_unsettled()),
        }
    }
    Ok(())
}

fn reported<'a>(search: &Search, finding: &'a Finding) -> Vec<&'a [AxiomId]> {
    let (Statement::Justifications(list) | Statement::Repairs(list)) = &finding.statement else {
        return Vec::new();
    };
    let least = list.sets.iter().map(<[_]>::len).min();
    list.sets.iter().filter(|set| !search.smallest || Some(set.len()) == least).collect()
}

fn report_list(
    run: &mut Run,
    search: &Search,
    checked: &Checked,
    claim: &str,
    (finding, verdict): (&Finding, Verdict),
    stats: Option<Stats>,
    sequel: &Sequel,
) {
    let ((field, noun), list) = match &finding.statement {
        Statement::Justifications(list) => (names(Kind::Justifications), list),
        Statement::Repairs(list) => (names(Kind::Repairs), list),
        _ => unreachable!("the kernel finds a list in a claim of a list"),
    };
    let mut sets = Sets::new(checked.document(), &list.sets);
    if search.smallest {
        sets.retain_smallest();
    }
    let verdict = run.report.weigh(verdict);
    let stands = verdict.is_verified();
    let complete = stands && list.extent == Extent::All;
    let smallest = complete || (stands && list.extent == Extent::Smallest);
    let is_answered = match search.request(run).wanted {
        Wanted::One => stands && (complete || !list.sets.is_empty()),
        Wanted::Smallest => smallest,
        Wanted::All | Wanted::UpTo(_) => complete,
    };
    let verdict = verdict.settled_if(is_answered && sequel.message.is_none());
    let verdict = verdict.holds_if(!is_no(&finding.statement, list));
    let found = checked.finding_text(finding);
    let write_caveats = |out: &mut Lines| {
        if stands && !is_answered {
            let unknown =
                if search.all || !search.smallest { "there are others" } else { "one is smaller" };
            say!(out, "Each set below is verified. Whether {unknown} is not.");
        }
        if sets.len() < list.sets.len() {
            say!(out, "Of these, {} of the least size:", sets.len());
        }
    };
    run.show(verdict, &found, |bounds| {
        let has_sets = !sets.members.items().is_empty();
        let rest = has_sets.then(|| page::transcript(|out| write_sequel(out, sequel, sets.len())));
        let caveats = page::transcript(write_caveats).into_iter();
        caveats.chain(page::list(finding, &sets, bounds)).chain(rest.flatten()).collect()
    });
    let Some(out) = run.report.text() else {
        // An axiom may be in tens of thousands of sets, so it is encoded once.
        let encode = |axiom| to_raw_value(axiom).expect("a citation is plain data");
        let axioms: Vec<_> = sets.axioms.iter().map(encode).collect();
        let encoded = |set: &[u32]| set.iter().map(|&member| &*axioms[member as usize]).collect();
        let fields = Fields {
            sets: HashMap::from([(field, sets.members.iter().map(encoded).collect())]),
            complete,
            smallest,
            finding: &found,
            sequel,
            stats: stats.map(|Stats { nodes, oracle_calls, saturations }| {
                json!({ "nodes": nodes, "oracle_calls": oracle_calls, "saturations": saturations })
            }),
        };
        return run.report.answer(verdict, claim, fields);
    };
    say!(out, "{}: {found}", verdict.word());
    write_caveats(out);
    if sequel.laconic.as_ref().is_none_or(|stories| stories.len() < sets.len()) {
        text::sets(out, noun, &sets, usize::MAX);
    }
    if !sets.members.items().is_empty() {
        write_sequel(out, sequel, sets.len());
    }
    if let Some(Stats { nodes, oracle_calls, saturations }) = stats {
        out.line("");
        say!(
            out,
            "By the prover's count: {nodes} nodes, {oracle_calls} oracle calls, {saturations} saturations."
        );
    }
    run.report.answer(verdict, claim, ());
}

fn write_sequel(out: &mut Lines, sequel: &Sequel, sets: usize) {
    for (number, story) in (1..).zip(sequel.laconic.iter().flatten()) {
        out.line("");
        say!(out, "Justification {number}, laconic:");
        text::story(out, story);
    }
    if let Some(losses) = &sequel.losses {
        out.line("");
        for (number, loss) in (1..).zip(losses) {
            text::loss(out, &format!("Repair {number}"), loss, usize::MAX);
        }
        if losses.len() < sets {
            out.line("--losses N shows what else the first N repairs would lose.");
        }
    }
    sequel.applied.iter().for_each(|applied| text::applied(out, applied));
    sequel.message.iter().for_each(|why| say!(out, "The rest is undecided: {why}"));
}

/// The JSON field of a list, and the heading of each of its sets.
fn names(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Justifications => ("justifications", "Justification"),
        Kind::Repairs => ("repairs", "Repair"),
    }
}

/// The goal is not entailed, or cannot be repaired.
fn is_no(statement: &Statement, list: &List) -> bool {
    list.sets.is_empty()
        || (matches!(statement, Statement::Repairs(_)) && list.sets.items().is_empty())
}
