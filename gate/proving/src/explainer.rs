//! The gate's prover, which also explains each claim that fails.

use std::collections::{HashMap, HashSet};

use whycert_certs::{AxiomId, GoalId, Text};
use whycert_console::say;
use whycert_engine::Reasoner;
use whycert_engine::view::{Derivation, Proof};
use whycert_gate::{Explanation, Prover};
use whycert_kernel::Statement;
use whycert_prover::explain::{Kind, Request, Wanted};
use whycert_report::document::{Body, DEFAULT_LIMIT, captured};
use whycert_report::evidence::{self, Details};
use whycert_syntax::Document;
use whycert_verdict::{Checked, Citation, Result, counted};

/// The most lines in the explanation of one goal.
const LONGEST: usize = 300;

pub(crate) struct Explainer {
    pub reasoner: Reasoner<'static>,
}

impl Prover for Explainer {
    fn classify(&self) -> Result<Checked<'static>> {
        self.reasoner.classify()
    }

    fn prove(
        &self,
        goals: &[Text],
        earlier: Option<&Checked>,
    ) -> Result<(Checked<'static>, HashSet<Text>)> {
        self.reasoner.prove_reusing(goals, earlier)
    }

    fn explain(&self, goals: &[Text]) -> Result<Vec<Explanation>> {
        let asked = self.reasoner.document().reread(goals)?;
        let (checked, reasons) = self.reasoner.prove_with_reasons(asked)?;
        let details = Details::new(&checked);
        let justifications = self.justifications(&checked);
        let mut explanations = vec![Explanation::default(); goals.len()];
        for finding in checked.findings() {
            let (Statement::Entailed(goal) | Statement::NotEntailed(goal)) = finding.statement
            else {
                continue;
            };
            let Explanation { lines, axioms } = &mut explanations[goal as usize];
            *lines = first_lines(|out| {
                say!(out, "{}.", checked.finding_text(finding));
                if let Statement::NotEntailed(_) = finding.statement {
                    details.write(out, finding);
                    return reasons[goal as usize].iter().for_each(|it| {
                        evidence::why_not(out, &goals[goal as usize], it, Default::default())
                    });
                }
                let mut proof = details.derivation().proof(goal);
                if let Some(set) = justifications.get(&goal) {
                    let document = checked.document();
                    let cited = |&it| (Citation::of(document, it), document.axiom_place(it));
                    *axioms = set.iter().map(cited).collect();
                    axioms.sort_by_key(|it| it.0.number);
                    out.line("");
                    say!(out, "A justification, of {}:", counted(set.len(), "axiom"));
                    axioms.iter().for_each(|it| say!(out, "  {}", it.0));
                    if proof.axioms.len() != set.len()
                        || !axioms.iter().all(|it| proof.axioms.contains(&it.0))
                    {
                        proof = self.proof_from(set, &goals[goal as usize]).unwrap_or(proof);
                    }
                }
                evidence::proof(out, &proof);
            });
        }
        Ok(explanations)
    }

    fn why_unsettled(&self) -> String {
        self.reasoner.why_unsettled()
    }
}

impl Explainer {
    /// One for each entailed goal that has any. A goal that rests on a negation has a proof alone.
    fn justifications(&self, checked: &Checked<'static>) -> HashMap<GoalId, Vec<AxiomId>> {
        let entailed = checked.findings().filter_map(|finding| match finding.statement {
            Statement::Entailed(goal) => Some(vec![goal]),
            _ => None,
        });
        let groups: Vec<_> = entailed.collect();
        let request = Request { wanted: Wanted::One, ..Request::default() };
        let search =
            || self.reasoner.explain(Kind::Justifications, checked.asked.clone(), &groups, request);
        let explained = (!groups.is_empty()).then(search).and_then(Result::ok);
        let findings = explained.iter().flat_map(|it| it.checked.findings());
        let sets = findings.filter_map(|finding| match &finding.statement {
            Statement::Justifications(list) => Some((list.goals[0], list.sets.get(0)?.to_vec())),
            _ => None,
        });
        sets.collect()
    }

    /// A checked proof that uses these axioms alone.
    fn proof_from(&self, axioms: &[AxiomId], goal: &Text) -> Option<Proof> {
        let (whole, kept) = (self.reasoner.document(), HashSet::<_>::from_iter(axioms));
        let others = AxiomId::below(whole.theory().axiom_count()).filter(|it| !kept.contains(it));
        let part: Document = whole.without(&others.collect::<Vec<_>>());
        let asked = part.reread(std::slice::from_ref(goal)).ok()?;
        let checked = self.reasoner.about(&part).prove(asked).ok()?;
        let is_proved = checked.findings().any(|it| it.statement == Statement::Entailed(0));
        is_proved.then(|| Derivation::of(&checked).proof(0))
    }
}

/// The first lines that `write` gives.
fn first_lines(write: impl FnOnce(&mut Body)) -> Vec<String> {
    let text = captured(DEFAULT_LIMIT, write);
    let mut lines: Vec<_> = text.lines().take(LONGEST).map(String::from).collect();
    if let rest @ 1.. = text.lines().count() - lines.len() {
        lines.push(format!("... and {}; `whycert prove` prints them", counted(rest, "more line")));
    }
    lines
}
