//! `repair` through negation, and for goals that are to hold.

use serde::Serialize;
use serde_json::json;
use whycert_apply::{Applied, Repair};
use whycert_certs::datalog::Aim;
use whycert_certs::{AxiomId, GoalId, Text};
use whycert_console::say;
use whycert_engine::view::{Edit, Loss};
use whycert_engine::{Changed, Reasoner};
use whycert_kernel::{Extent, Finding, Statement};
use whycert_prover::explain::{Request, Wanted};
use whycert_syntax::Asked;
use whycert_verdict::{Checked, Error, Result};

use super::justify_repair::RepairOptions;
use super::{Repairing, Search};
use crate::document::Body;
use crate::{Run, evidence};

/// What the repairs of one run are to be like.
pub(super) struct Question<'a> {
    pub search: &'a Search,
    pub repairing: &'a Repairing,
    pub options: &'a RepairOptions,
}

#[derive(Serialize)]
struct Fields<'a> {
    repairs: Vec<Vec<Edit>>,
    make: Aim,
    complete: bool,
    smallest: bool,
    /// The prover's word that the list is complete.
    exhaustive: bool,
    finding: &'a str,
    /// None for a repair that adds a fact.
    #[serde(skip_serializing_if = "Option::is_none")]
    losses: Option<Vec<Option<Loss>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    applied: Option<Applied>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

impl Question<'_> {
    /// Gives an answer for each group of goals.
    pub fn run(
        &self,
        run: &mut Run,
        asked: &Asked,
        groups: &[Vec<GoalId>],
        keep: Vec<AxiomId>,
    ) -> Result<()> {
        run.report.empty_fields = json!({ "repairs": [], "complete": false });
        let reasoner = run.begin(asked.document())?;
        let request = Request { keep, wanted: self.search.wanted(run), ..Request::default() };
        let Changed { checked, is_exhaustive } =
            reasoner.change(asked, groups, self.options.make.map(Into::into), request)?;
        checked.iter().try_for_each(|checked| run.conclude(checked))?;
        let mut findings = checked
            .iter()
            .flat_map(|it| (0..it.verified.outcomes().len()).map(move |at| (it, at)))
            .peekable();
        for ((group, claim), is_exhaustive) in
            groups.iter().zip(std::mem::take(&mut run.report.pending)).zip(is_exhaustive)
        {
            let is_own = |(it, at): &(&Checked, usize)| {
                it.verified.certificate().claims[*at].goals() == group
            };
            let Some((checked, position)) = findings.next_if(is_own) else {
                let why = match is_exhaustive {
                    true => {
                        "no repair was found; on the prover's word, none does with the values that the program and the goal have"
                    }
                    false if reasoner.is_stopped() => "stopped before a repair was found",
                    false => "no repair was found within the limits; --max-facts raises them",
                };
                run.unanswered(&claim, why);
                continue;
            };
            match &checked.verified.outcomes()[position] {
                Ok(finding) => self.answer(
                    run,
                    &reasoner,
                    (checked, position, finding),
                    &claim,
                    is_exhaustive,
                )?,
                Err(limit) => run.unanswered(&claim, whycert_verdict::limit_text(*limit)),
            }
        }
        Ok(())
    }

    fn answer(
        &self,
        run: &mut Run,
        reasoner: &Reasoner,
        (checked, position, finding): (&Checked, usize, &Finding),
        claim: &str,
        exhaustive: bool,
    ) -> Result<()> {
        let Statement::Changes { list, aim, added } = &finding.statement else {
            unreachable!("the kernel finds changes in a claim of changes")
        };
        let least = list.sets.get(0).map_or(0, <[_]>::len);
        let count =
            list.sets.iter().take_while(|set| !self.search.smallest || set.len() == least).count();
        let texts = |goals: &mut dyn Iterator<Item = GoalId>| -> Vec<Text> {
            goals.map(|goal| checked.verified.certificate().goals[goal as usize].clone()).collect()
        };
        let (goals, axioms) =
            (texts(&mut list.goals.iter().copied()), checked.document().theory().axiom_count());
        let repairs = Vec::from_iter(list.sets.iter().take(count).map(|set| {
            let (removed, rest) = set.split_at(set.partition_point(|&it| it.index() < axioms));
            let added = texts(&mut rest.iter().map(|&it| added[it.index() - axioms]));
            Repair { removed, added, aim: *aim }
        }));
        // The empty repair is in every other. And the kernel has seen that it is none, if one has a change.
        let is_needless = !list.sets.is_empty() && least == 0;
        let complete = list.extent == Extent::All || is_needless;
        let smallest = complete || list.extent == Extent::Smallest || least == 1;
        let found = checked.finding_text(finding);
        let mut fields = Fields {
            repairs: Edit::sets(checked, finding),
            make: *aim,
            complete,
            smallest,
            exhaustive: exhaustive || complete,
            finding: &found,
            losses: None,
            applied: None,
            message: None,
        };
        fields.repairs.truncate(count);
        let mut result = self.add_extras(run, reasoner, &goals, &repairs, &mut fields);
        if let Err(Error::Undecided(why)) = result {
            (fields.message, result) = (Some(why), Ok(()));
        }
        let wanted = self.search.wanted(run);
        let is_answered = match wanted {
            Wanted::One => true,
            Wanted::Smallest => smallest,
            Wanted::All | Wanted::UpTo(_) => complete,
        };
        let verdict = run.report.weigh(checked.verdict(position));
        let verdict =
            verdict.settled_if(is_answered && fields.message.is_none()).holds_if(least > 0);
        run.answer(verdict, [claim, &found], &fields, |body| {
            if !is_answered {
                let unknown = if wanted == Wanted::Smallest { "one is smaller" } else { "there are others" };
                say!(body, "Each repair below is verified. Whether {unknown} is not.");
                if exhaustive {
                    body.line("On the prover's word, every other one contains one of these, or adds a new value.");
                }
            }
            fields.write(body);
        });
        result
    }

    fn add_extras(
        &self,
        run: &mut Run,
        reasoner: &Reasoner,
        goals: &[Text],
        repairs: &[Repair],
        fields: &mut Fields,
    ) -> Result<()> {
        fields.applied = self.repairing.apply_one(run, reasoner, goals, repairs)?;
        self.options.compare(run, reasoner, |reasoner, count| {
            let first = repairs.iter().take(count).filter(|it| !it.is_empty());
            let removals =
                Vec::from_iter(first.clone().filter(|it| it.added.is_empty()).map(|it| it.removed));
            let mut losses = Vec::new();
            let result =
                reasoner.add_losses(&reasoner.document().reread(goals)?, &removals, &mut losses);
            let mut losses = losses.into_iter();
            let each = first.map_while(|it| {
                if it.added.is_empty() { losses.next().map(Some) } else { Some(None) }
            });
            fields.losses = Some(each.collect());
            result
        })
    }
}

impl Fields<'_> {
    fn write(&self, body: &mut Body) {
        if !body.has_pictures() {
            body.bounds.items = usize::MAX;
        }
        evidence::edits(body, &self.repairs);
        let losses = (1..).zip(self.losses.iter().flatten());
        for (position, (number, loss)) in
            losses.filter_map(|(number, it)| Some((number, it.as_ref()?))).enumerate()
        {
            if position == 0 {
                body.line("");
            }
            evidence::loss(body, &format!("Repair {number}"), loss, usize::MAX);
        }
        self.applied.iter().for_each(|applied| evidence::applied(body, applied));
        self.message.iter().for_each(|why| say!(body, "The rest is undecided: {why}"));
    }
}

/// The changes of one verified repair that would make goals hold which do not, if one is soon found.
pub(super) fn to_hold(
    reasoner: &Reasoner,
    goals: &[Text],
    keep: &[AxiomId],
) -> Result<Option<Vec<Edit>>> {
    let asked = reasoner.document().reread(goals)?;
    let request = Request { keep: keep.to_vec(), ..Request::default() };
    let checked =
        match reasoner.change(&asked, &[asked.goals().collect()], Some(Aim::Hold), request) {
            Err(Error::Undecided(_) | Error::Input(_)) => None,
            changed => changed?.checked,
        };
    Ok(checked.and_then(|it| Edit::sets(&it, it.findings().next()?).into_iter().next()))
}
