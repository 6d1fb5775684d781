//! Which statements of a line are concluded, and which are premises.

use whycert_certs::AxiomId;

use super::prose::{Prose, Reference};
use super::text::Line;
use super::{Mention, Said};
use crate::Grounds;

#[derive(Default)]
pub(super) struct Sentence {
    /// Each with its text.
    pub conclusions: Vec<(String, Said)>,
    pub premises: Vec<Said>,
    /// The quoted rules, each with its text.
    pub rules: Vec<(String, Result<AxiomId, String>)>,
    pub references: Vec<Reference>,
    /// Given or unstated, until the references are known.
    pub grounds: Grounds,
    /// It announces what is to be proved.
    pub is_goal: bool,
    /// How many atoms with variables, and comparisons, it has.
    pub asides: usize,
}

impl Sentence {
    pub fn new(line: &Line, mentions: Vec<Mention>) -> Sentence {
        let mut sentence = Sentence::default();
        // The prose before each statement, and after the last.
        let (mut statements, mut gaps, mut start) = (Vec::new(), vec![Prose::default()], 0);
        for Mention { span, said } in mentions {
            gaps[statements.len()].append(line, start..span.start);
            start = span.end;
            let text = line.text[span].trim().to_owned();
            match said {
                Said::Rule(rule) => sentence.rules.push((text, rule)),
                Said::Aside => sentence.asides += 1,
                said => {
                    statements.push((text, said));
                    gaps.push(Prose::default());
                }
            }
        }
        gaps[statements.len()].append(line, start..line.mask.len());

        let count = statements.len();
        let first = match (1..count).rfind(|&at| gaps[at].leads_forward()) {
            Some(first) => first,
            None if count > 1 && gaps[0].leads_back() && !gaps[0].leads_forward() => {
                (1..count).find(|&at| gaps[at].leads_back()).unwrap_or(count) - 1
            }
            None => 0,
        };
        let has_premises = |&at: &usize| gaps[at].leads_back() || gaps[at].introduces();
        let end = (first + 1..count).find(has_premises).unwrap_or(count);
        for (at, (text, said)) in statements.into_iter().enumerate() {
            if !(first..end).contains(&at) {
                sentence.premises.push(said);
            } else if gaps[at].denies() || gaps[at + 1].denies() {
                let cause = "the words around it seem to deny it".into();
                sentence.conclusions.push((text, Said::Unreadable(cause)));
            } else {
                sentence.conclusions.push((text, said));
            }
        }
        sentence.references = gaps.iter().flat_map(Prose::references).collect();
        sentence.is_goal =
            gaps[0].says_goal() && sentence.premises.is_empty() && sentence.references.is_empty();
        if gaps.iter().any(Prose::says_given) && !gaps.iter().any(Prose::says_derived) {
            sentence.grounds = Grounds::Given;
            // As in `given [3]`: the number is that of the axiom, if anything.
            if gaps.iter().all(|gap| !gap.says_step()) {
                sentence.references.retain(|it| !matches!(it, Reference::Step(_)));
            }
        }
        sentence
    }

    pub fn is_empty(&self) -> bool {
        self.conclusions.is_empty() && self.rules.is_empty()
    }
}
