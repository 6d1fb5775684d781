//! The report on a claimed model or taxonomy: what is wrong in it, and what it lacks.

use serde::Serialize;
use serde_json::json;
use whycert_certs::Text;
use whycert_console::{Lines, say};
use whycert_engine::Reasoner;
use whycert_report::Run;
use whycert_syntax::Place;
use whycert_verdict::{Result, Verdict, counted};

use crate::explanation;

/// Statements that the kernel has shown to be false, or true and not listed.
#[derive(Default)]
pub struct Faults {
    pub count: usize,
    /// The first of them as goals, each with where it is listed.
    pub first: Vec<(Text, Option<Place>)>,
}

/// How a claimed model or taxonomy differs from the verified one.
#[derive(Default)]
pub struct Comparison {
    /// `row` or `subsumption`.
    pub noun: &'static str,
    pub right: usize,
    pub wrong: Faults,
    pub missing: Faults,
    /// Why finding no fault does not settle the claim, and a code for that.
    pub doubt: Option<(String, &'static str)>,
    /// Whether the claim may pass with nothing in it.
    pub may_be_empty: bool,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
struct Item {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    explanation: String,
}

impl Faults {
    pub fn add(&mut self, limit: usize, fault: impl FnOnce() -> (Text, Option<Place>)) {
        self.count += 1;
        self.first.extend((self.first.len() < limit).then(fault));
    }
}

impl Comparison {
    pub fn report(
        self,
        run: &mut Run,
        reasoner: &Reasoner,
        basis: Verdict,
        claim: &str,
    ) -> Result<()> {
        let Comparison { noun, right, wrong, missing, doubt, may_be_empty, notes } = self;
        let mut items = explain(run, reasoner, wrong.first.iter().chain(&missing.first))?;
        let missing_items = items.split_off(wrong.first.len());
        let reason =
            [(wrong.count, "wrong"), (missing.count, "missing")].into_iter().find(|it| it.0 > 0);
        let mut reason = reason.map(|it| format!("{}-{noun}", it.1));
        let tally = format!(
            "{} right, {} wrong, {} missing",
            counted(right, noun),
            wrong.count,
            missing.count
        );
        let empty = "there is nothing to audit; if that is right, pass --allow-empty";
        let empty = (right == 0 && !may_be_empty).then(|| (empty.into(), "nothing-audited"));
        let (verdict, message) = match (&reason, doubt.or(empty)) {
            (Some(reason), _) => {
                (basis.accepting(true).rejected_if(true), format!("{tally} [{reason}]"))
            }
            (None, Some((doubt, code))) => {
                reason = Some(code.into());
                (basis.settled_if(false), format!("{tally}, but {doubt} [{code}]"))
            }
            (None, None) => (basis, format!("{}{claim}: {tally}", basis.qualifications().prefix())),
        };
        let mut fields = json!({
            "message": message,
            "bridged": 0,
            "right_count": right,
            "wrong_count": wrong.count,
            "missing_count": missing.count,
            "wrong": items,
            "missing": missing_items,
            "notes": notes,
        });
        reason.into_iter().for_each(|reason| fields["reason"] = reason.into());
        run.report.answer(verdict, claim, fields);
        if let Some(out) = run.report.text() {
            say!(out, "{}: {message}{}", verdict.word(), verdict.caveats());
            notes.iter().for_each(|note| out.line(note));
            list(out, "Wrong", wrong.count, &items);
            list(out, "Missing", missing.count, &missing_items);
        }
        Ok(())
    }
}

fn explain<'a>(
    run: &mut Run,
    reasoner: &Reasoner,
    faults: impl Iterator<Item = &'a (Text, Option<Place>)>,
) -> Result<Vec<Item>> {
    let (goals, places): (Vec<_>, Vec<_>) = faults.cloned().unzip();
    let asked = reasoner.document().reread(&goals)?;
    let item = |(goal, place): (_, Option<Place>)| Item {
        text: asked.goal_text(goal),
        source: place.map(|it| it.to_string()),
        explanation: String::new(),
    };
    let mut items: Vec<_> = asked.goals().zip(places).map(item).collect();
    let start = std::time::Instant::now();
    // The verdict stands even if there is no time left to explain it.
    let explained = explanation::explain(reasoner, asked).unwrap_or_default();
    items.iter_mut().zip(explained).for_each(|(item, text)| item.explanation = text);
    run.report.seconds.prove += start.elapsed().as_secs_f64();
    Ok(items)
}

fn list(out: &mut Lines, heading: &str, count: usize, items: &[Item]) {
    for Item { text, source, explanation } in items {
        out.line("");
        say!(
            out,
            "{heading}: {text}{}",
            source.as_ref().map_or(String::new(), |it| format!("  ({it})"))
        );
        explanation::write(out, explanation);
    }
    if count > items.len() {
        say!(out, "... and {} more; --limit N lists N", count - items.len());
    }
}
