//! `justify` and `repair`

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use whycert_apply::Applied;
use whycert_certs::datalog::Aim;
use whycert_certs::{AxiomId, GoalId, Text};
use whycert_console::say;
use whycert_engine::view::{self, Edit, Laconic, Loss, Sets};
use whycert_engine::{Explained, NOT_FOR_PROGRAMS, Reasoner};
use whycert_kernel::{Extent, Finding, Statement};
use whycert_prover::explain::{Kind, Method, Request, Stats, Wanted};
use whycert_syntax::{Asked, Document};
use whycert_verdict::{Citation, Error, Result, Verdict};

use super::{Goals, Repairing, through_negation};
use crate::Run;
use crate::document::{Body, DEFAULT_LIMIT};
use crate::evidence::{self, list_of};

/// Without `--losses`, text shows those of so many repairs.
const COMPARED: usize = 3;
/// What nobody asked for may take this time and these facts.
const TIME_ASIDE: Duration = Duration::from_secs(5);
const FACTS_ASIDE: usize = 3_000_000;

/// Which sets to look for, and how.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Search {
    /// List them all, and certify that there is no other
    #[arg(long)]
    pub all: bool,
    /// Certify that none is smaller; with --all, list every smallest one
    #[arg(long)]
    pub smallest: bool,
    /// Search the recorded inferences, or Reiter's hitting-set tree
    #[arg(long, value_enum, default_value_t)]
    pub method: SearchMethod,
}

/// A [`Method`] by its name on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[expect(missing_docs, reason = "they would show in --help")]
pub enum SearchMethod {
    #[default]
    Trace,
    Hst,
}

/// The options that `repair` has and `debug` lacks.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct RepairOptions {
    /// Make the goals fail, or those of a program hold [default: fail; through negation, hold if they all fail]
    #[arg(long, value_enum)]
    pub make: Option<Make>,
    /// Repair each goal on its own, not all at once
    #[arg(long, conflicts_with = "apply")]
    pub each: bool,
    /// Show what else the first N repairs would lose [default: 3 in text, if that is quick]
    #[arg(long, value_name = "N")]
    pub losses: Option<usize>,
}

/// An [`Aim`] by its name on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[expect(missing_docs, reason = "they would show in --help")]
pub enum Make {
    Fail,
    Hold,
}

impl From<Make> for Aim {
    fn from(make: Make) -> Aim {
        if make == Make::Hold { Aim::Hold } else { Aim::Fail }
    }
}

/// Gives a list of justifications for each goal.
pub fn justify(
    run: &mut Run,
    document: &Document,
    goals: &Goals,
    search: &Search,
    laconic: bool,
) -> Result<()> {
    if let (true, Document::Datalog(_)) = (laconic, document) {
        return Err(Error::Usage(NOT_FOR_PROGRAMS.into()));
    }
    let asked = goals.ask(run, document)?;
    let groups = Vec::from_iter(asked.goals().map(|goal| vec![goal]));
    search.run(run, Kind::Justifications, asked, &groups, Vec::new(), |run, found, extras| {
        if laconic {
            let weakened = extras.laconic.insert(Vec::new());
            for set in found.sets.iter().take(run.limit_or(DEFAULT_LIMIT)) {
                weakened.push(found.reasoner.laconic(&found.goals[0], set)?);
            }
        }
        Ok(())
    })
}

/// Gives a list of repairs for all the goals, or for each.
pub fn repair(
    run: &mut Run,
    document: &Document,
    goals: &Goals,
    search: &Search,
    repairing: &Repairing,
    options: &RepairOptions,
) -> Result<()> {
    let asked = goals.ask(run, document)?;
    let keep = repairing.prepare(run, document)?;
    let groups: Vec<Vec<_>> = if options.each {
        asked.goals().map(|goal| vec![goal]).collect()
    } else {
        run.report.pending = vec![run.report.pending.join(" and ")];
        vec![asked.goals().collect()]
    };
    let options = &RepairOptions { each: groups.len() > 1, ..*options };
    if options.make == Some(Make::Hold) || !whycert_engine::has_plain_repairs(&asked, &keep) {
        return through_negation::Question { search, repairing, options }
            .run(run, &asked, &groups, keep);
    }
    let may_turn =
        options.make.is_none() && !options.each && matches!(document, Document::Datalog(_));
    search.run(run, Kind::Repairs, asked, &groups, keep.clone(), |run, found, extras| {
        extras.applied = repairing.apply(run, found.reasoner, &found.goals, &found.sets)?;
        if may_turn && found.sets.first().is_some_and(|it| it.is_empty()) {
            let aside = found.reasoner.within(TIME_ASIDE, FACTS_ASIDE);
            extras.to_hold = through_negation::to_hold(&aside, &found.goals, &keep)?;
        }
        options.compare(run, found.reasoner, |reasoner, count| {
            let repairs = found.sets.iter().copied().take(count).filter(|it| !it.is_empty());
            let (repairs, goals) = (Vec::from_iter(repairs), document.reread(&found.goals)?);
            reasoner.add_losses(&goals, &repairs, extras.losses.insert(Vec::new()))
        })
    })
}

impl RepairOptions {
    /// Has `compare` work out the losses of so many repairs as are wanted, if any are.
    pub(super) fn compare(
        &self,
        run: &Run,
        reasoner: &Reasoner,
        compare: impl FnOnce(&Reasoner, usize) -> Result<()>,
    ) -> Result<()> {
        match self.losses {
            Some(0) => Ok(()),
            Some(count) => compare(reasoner, count),
            None if run.report.options.json || self.each => Ok(()),
            // Nobody asked, so a model that is huge or cannot be computed is no reason to fail.
            None => match compare(&reasoner.within(TIME_ASIDE, FACTS_ASIDE), COMPARED) {
                Err(Error::Undecided(_) | Error::Input(_)) => Ok(()),
                other => other,
            },
        }
    }
}

/// One verified list, for a question to go on with.
struct Found<'a> {
    reasoner: &'a Reasoner<'a>,
    /// In canonical text.
    goals: Vec<Text>,
    /// Those that are reported, in that order.
    sets: Vec<&'a [AxiomId]>,
}

/// What is reported beside a list. The laconic forms and the losses are those of its first sets.
#[derive(Default, Serialize)]
struct Extras {
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "effort")]
    stats: Option<Stats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    laconic: Option<Vec<Laconic>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    losses: Option<Vec<Loss>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    applied: Option<Applied>,
    /// For each justification through negation, the conditions in a proof from it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    relies_on: Vec<Option<Vec<String>>>,
    /// One repair that would make the goals hold, if they need none to fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    to_hold: Option<Vec<Edit>>,
    /// Why the rest of it is missing, which leaves the answer undecided.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

fn effort<S: serde::Serializer>(stats: &Option<Stats>, out: S) -> Result<S::Ok, S::Error> {
    let fields = |Stats { nodes, oracle_calls, saturations }| json!({ "nodes": nodes, "oracle_calls": oracle_calls, "saturations": saturations });
    stats.map(fields).serialize(out)
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    sets: HashMap<String, Members<'a>>,
    complete: bool,
    smallest: bool,
    finding: &'a str,
    #[serde(flatten)]
    extras: &'a Extras,
}

/// An axiom may be in tens of thousands of sets, so it is encoded once.
#[derive(Serialize)]
#[serde(untagged)]
enum Members<'a> {
    InFull(Vec<Vec<&'a RawValue>>),
    /// For a caller in this process, who looks the axioms up.
    ByPosition {
        axioms: &'a [Citation],
        positions: Vec<&'a [u32]>,
    },
}

impl Search {
    pub(super) fn wanted(&self, run: &Run) -> Wanted {
        match run.report.options.limit {
            _ if self.smallest && !self.all => Wanted::Smallest,
            Some(limit) => Wanted::UpTo(limit.into()),
            None if self.all => Wanted::All,
            None => Wanted::One,
        }
    }

    /// Gives an answer for each group of goals, with the extras that `add` finds for it.
    fn run(
        &self,
        run: &mut Run,
        kind: Kind,
        asked: Asked,
        groups: &[Vec<GoalId>],
        keep: Vec<AxiomId>,
        add: impl Fn(&mut Run, &Found, &mut Extras) -> Result<()>,
    ) -> Result<()> {
        let field = if kind == Kind::Repairs { "repairs" } else { "justifications" };
        run.report.empty_fields = json!({ field: [], "complete": false });
        let reasoner = run.begin(asked.document())?;
        let method = if self.method == SearchMethod::Hst { Method::Hst } else { Method::Trace };
        let wanted = self.wanted(run);
        let request = Request { keep, method, wanted, through_negation: true, order: Vec::new() };
        let Explained { checked, stats } = reasoner.explain(kind, asked, groups, request)?;
        run.conclude(&checked)?;
        run.answer_each(&reasoner, &checked, groups, |run, group, claim, position, finding| {
            let (texts, all) = (&checked.verified.certificate().goals, &list_of(finding).0.sets);
            let goals = group.iter().map(|&goal| texts[goal as usize].clone()).collect();
            let least = all.iter().map(<[_]>::len).min();
            let is_shown = |set: &&[AxiomId]| !self.smallest || Some(set.len()) == least;
            let sets = all.iter().filter(is_shown).collect();
            let relies_on = all.iter().zip(view::reliances(&checked, finding));
            let relies_on = relies_on.filter(|it| is_shown(&it.0)).map(|it| it.1).collect();
            let stats = (method == Method::Hst).then(|| stats[position]);
            let mut extras = Extras { stats, relies_on, ..Extras::default() };
            let found = Found { reasoner: &reasoner, goals, sets };
            let mut result = add(run, &found, &mut extras);
            if let Err(Error::Undecided(why)) = result {
                (extras.message, result) = (Some(why), Ok(()));
            }
            let sets = found.sets.iter().map(|set| set.iter().copied()).collect();
            let sets = Sets::new(checked.document(), &sets);
            let verdict = run.report.weigh(checked.verdict(position));
            self.answer(
                run,
                verdict,
                [claim, &checked.finding_text(finding)],
                finding,
                &sets,
                &extras,
            );
            result
        })
    }

    fn answer(
        &self,
        run: &mut Run,
        verdict: Verdict,
        [claim, found]: [&str; 2],
        finding: &Finding,
        sets: &Sets,
        extras: &Extras,
    ) {
        let (list, noun, _) = list_of(finding);
        let stands = verdict.is_verified();
        let complete = stands && list.extent == Extent::All;
        let smallest = complete || (stands && list.extent == Extent::Smallest);
        let is_answered = match self.wanted(run) {
            Wanted::One => stands && (complete || !list.sets.is_empty()),
            Wanted::Smallest => smallest,
            Wanted::All | Wanted::UpTo(_) => complete,
        };
        // The one repair of a goal that is not entailed is empty.
        let needs_no_repair =
            matches!(finding.statement, Statement::Repairs(_)) && list.sets.items().is_empty();
        let verdict = verdict.settled_if(is_answered && extras.message.is_none());
        let verdict = verdict.holds_if(!list.sets.is_empty() && !needs_no_repair);

        let encode = |axiom| to_raw_value(axiom).expect("a citation is plain data");
        let encoded = run.fields(|| Vec::from_iter(sets.axioms.iter().map(encode)));
        let fields = encoded.as_ref().map(|encoded| {
            let in_full = |set: &[u32]| set.iter().map(|&it| &*encoded[it as usize]).collect();
            let members = if run.is_command() {
                Members::InFull(sets.members.iter().map(in_full).collect())
            } else {
                Members::ByPosition {
                    axioms: &sets.axioms,
                    positions: sets.members.iter().collect(),
                }
            };
            let sets = HashMap::from([(noun.to_lowercase() + "s", members)]);
            Fields { sets, complete, smallest, finding: found, extras }
        });
        run.answer(verdict, [claim, found], fields, |body| {
            if stands && !is_answered {
                let is_size = self.smallest && !self.all;
                let unknown = if is_size { "one is smaller" } else { "there are others" };
                say!(body, "Each set below is verified. Whether {unknown} is not.");
            }
            if sets.len() < list.sets.len() {
                say!(body, "Of these, {} of the least size:", sets.len());
            }
            extras.write(body, finding, sets);
        });
    }
}

impl Extras {
    /// Writes the sets, and then all this.
    fn write(&self, body: &mut Body, finding: &Finding, sets: &Sets) {
        if !body.has_pictures() {
            body.bounds.items = usize::MAX;
        }
        if body.has_pictures() || self.laconic.as_ref().is_none_or(|it| it.len() < sets.len()) {
            evidence::sets(body, finding, sets);
        }
        evidence::reliances(body, &self.relies_on);
        if let Some(edits) = &self.to_hold {
            body.heading(
                "It would hold after this verified repair; `--make hold --all` looks for more:",
            );
            body.items(edits.len(), edits.iter(), usize::MAX);
        }
        if !sets.members.items().is_empty() {
            for (number, justification) in (1..).zip(self.laconic.iter().flatten()) {
                body.heading(format_args!("Justification {number}, laconic:"));
                evidence::laconic(body, justification);
            }
            if let Some(losses) = &self.losses {
                body.line("");
                for (number, loss) in (1..).zip(losses) {
                    evidence::loss(body, &format!("Repair {number}"), loss, usize::MAX);
                }
                if losses.len() < sets.len() {
                    body.line("--losses N shows what else the first N repairs would lose.");
                }
            }
            self.applied.iter().for_each(|applied| evidence::applied(body, applied));
            self.message.iter().for_each(|why| say!(body, "The rest is undecided: {why}"));
        }
        if let Some(Stats { nodes, oracle_calls, saturations }) = self.stats
            && !body.has_pictures()
        {
            body.heading(format_args!(
                "By the prover's count: {nodes} nodes, {oracle_calls} oracle calls, {saturations} \
                 saturations."
            ));
        }
    }
}
