//! Why a Datalog goal is false. The kernel has verified that it is; this account is the prover's.

use std::fmt;

use serde::Serialize;
use whycert_certs::datalog::{Literal, Term};
use whycert_prover::datalog::Pattern;
use whycert_prover::datalog::why_not::{self as found, End, Likeness, Subject};
use whycert_syntax::Asked;
use whycert_verdict::Citation;

/// The ways in which a goal comes nearest to holding: a tree from it down to the causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WhyNot {
    /// The likeliest first.
    pub causes: Vec<Cause>,
    /// The goal, and then each literal on the way after its parent.
    pub steps: Vec<Obstacle>,
    /// The rules that the steps cite, in source order.
    pub rules: Vec<Citation>,
    /// A fact at which the search ended without having looked further.
    pub cut_off: Option<String>,
}

/// A literal in an instance of a rule for its parent's fact.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Obstacle {
    /// The literal.
    pub literal: String,
    /// Whether it is true, in the proof of a fact that is in the way. Otherwise it is false.
    pub is_true: bool,
    /// The parent's position.
    pub parent: Option<u32>,
    /// The rule's number.
    pub rule: Option<u32>,
    /// The other literals that hold.
    pub holds: Vec<String>,
    /// The other literals that are false.
    pub fails: Vec<String>,
    /// Those that are undefined, or need a value from a false one.
    pub unsettled: Vec<String>,
}

/// Where a way ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    /// What is the matter.
    pub kind: CauseKind,
    /// The fact or the condition.
    pub text: String,
    /// Its position among the steps.
    pub step: u32,
    /// The axiom that makes it true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axiom: Option<Citation>,
    /// The value that the aggregate or function does have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// A given row that may be a slip for the missing one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lookalike: Option<Lookalike>,
}

/// What is the matter at the end of a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CauseKind {
    /// The input lacks the fact.
    Missing,
    /// The fact is in the way.
    InTheWay,
    /// The fact was chosen in place of the wanted one, whose key it has.
    Chosen,
    /// The condition is false.
    Condition,
    /// No rule's head matches the fact.
    NoRule,
    /// The fact needs itself.
    Circular,
    /// The search went no further.
    CutOff,
}

/// A given row that is nearly a missing one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Lookalike {
    /// Whether two columns have changed places. Otherwise a value is spelt differently.
    pub swapped: bool,
    /// The row.
    #[serde(flatten)]
    pub axiom: Citation,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        f.write_str(match self.kind {
            CauseKind::Missing => " is not given",
            CauseKind::InTheWay => " is in the way",
            CauseKind::Chosen => " was chosen in its place, and has the same key",
            CauseKind::Condition => " is false",
            CauseKind::NoRule => " is not given, and no rule concludes it",
            CauseKind::Circular => " would follow only from itself",
            CauseKind::CutOff => " was not looked into",
        })?;
        match (&self.axiom, &self.value, &self.lookalike) {
            (Some(axiom), _, _) => write!(f, ", by {axiom}"),
            (_, Some(value), _) => write!(f, ": the value is {value}"),
            (_, _, Some(Lookalike { swapped: true, axiom })) => {
                write!(f, ", but with its columns swapped it is: {axiom}")
            }
            (_, _, Some(Lookalike { axiom, .. })) => {
                write!(f, ", but one that differs in a single value is: {axiom}")
            }
            _ => Ok(()),
        }
    }
}

impl WhyNot {
    /// Words the prover's account of one of these goals.
    pub fn of(asked: &Asked, account: &found::WhyNot) -> Option<WhyNot> {
        let Asked::Datalog(whole, asked) = asked else { return None };
        let (document, printer) = (asked.document(), asked.printer(&account.constants));
        let pattern = |it: &Pattern| printer.pattern(it.relation, &it.cells);
        let mut clauses = Vec::new();
        let step = |node: &found::Node| {
            let Some(via) = &node.via else {
                let Subject::Lacks(goal) = &node.subject else { return Obstacle::default() };
                return Obstacle { literal: pattern(goal), ..Obstacle::default() };
            };
            let rule = &document.program().rules[via.rule];
            clauses.push(rule.clause);
            let literal =
                |at: u32| printer.literal(via.rule, &rule.body[at as usize], &via.bindings);
            let mut step = Obstacle {
                literal: literal(via.literal),
                is_true: via.failed.is_empty(),
                parent: Some(via.parent as u32),
                rule: Some(document.axiom_number(rule.clause)),
                ..Obstacle::default()
            };
            let written = document.placements()[via.rule].literals.iter();
            for &at in written.filter(|&&at| at != via.literal) {
                let own = &rule.body[at as usize];
                // A record without a name is printed where it stands, and `a = a` tells nothing.
                let is_inlined = matches!(own.record(), Some((_, Term::Variable(it)))
                    if document.variable_name(via.rule, it).is_none());
                match (via.failed.contains(&at), via.unsettled.contains(&at)) {
                    (true, _) => step.fails.push(literal(at)),
                    _ if is_inlined => {}
                    (_, true) => step.unsettled.push(literal(at)),
                    _ if own.record().is_some() || matches!(own, Literal::Equal(..)) => {}
                    _ => step.holds.push(literal(at)),
                }
            }
            step
        };
        let steps = Vec::from_iter(account.nodes.iter().map(step));
        let cause = |&step: &usize| {
            let node = &account.nodes[step];
            let text = match &node.subject {
                Subject::Lacks(it) | Subject::Holds(it) => pattern(it),
                Subject::Condition => steps[step].literal.clone(),
            };
            let (mut axiom, mut value, mut lookalike) = (None, None, None);
            let kind = match *node.end.as_ref()? {
                End::NotGiven(like) => {
                    lookalike = like.map(|it| Lookalike {
                        swapped: it.likeness == Likeness::Swapped,
                        axiom: Citation::of(whole, it.axiom),
                    });
                    CauseKind::Missing
                }
                End::Given(id) | End::Stated(id) => {
                    axiom = Some(Citation::of(whole, id));
                    CauseKind::InTheWay
                }
                End::Fails(actual) => {
                    value = actual.map(|it| printer.value(it));
                    CauseKind::Condition
                }
                End::Chosen => CauseKind::Chosen,
                End::NoRule => CauseKind::NoRule,
                End::Circular => CauseKind::Circular,
                End::CutOff => CauseKind::CutOff,
            };
            Some(Cause { kind, text, step: step as u32, axiom, value, lookalike })
        };
        let causes = account.causes.iter().filter_map(cause).collect();
        clauses.sort_unstable_by_key(|&clause| document.axiom_number(clause));
        clauses.dedup();
        let rules = clauses.into_iter().map(|clause| Citation::of(whole, clause)).collect();
        Some(WhyNot { causes, steps, rules, cut_off: account.cut_off.as_ref().map(pattern) })
    }
}
