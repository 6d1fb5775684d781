//! Why a Datalog goal is false. The kernel has verified that it is; this account is the prover's.

use whycert_prover::datalog::{self, Missing};
use whycert_verdict::{Checked, Citation};

use super::Facts;

/// A fact that does not hold. It is a few levels deep at most.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhyNot {
    /// Each rule that could have concluded it. The fact is not given either.
    pub attempts: Vec<Attempt>,
}

/// How far a rule gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// The rule.
    pub rule: Citation,
    /// The conditions that hold.
    pub satisfied: Vec<String>,
    /// The next condition, which does not.
    pub failed: String,
    /// Why not, if that condition is a derived fact.
    pub cause: Option<WhyNot>,
}

impl WhyNot {
    /// Words the reason that the prover gave along with this certificate.
    pub fn of(checked: &Checked, missing: &Missing) -> Option<WhyNot> {
        let Facts { document, printer, .. } = Facts::of(checked)?;
        let attempt = |it: &datalog::Attempt| {
            let rule = &document.program().rules[it.rule as usize];
            let literal =
                |&at: &u32| printer.literal(it.rule, &rule.body[at as usize], &it.bindings);
            let written = &document.placements()[it.rule as usize].literals;
            let satisfied = written.iter().filter(|at| it.satisfied.contains(at));
            Attempt {
                rule: Citation::of(checked.document(), rule.clause),
                satisfied: satisfied.map(literal).collect(),
                failed: literal(&it.failed),
                cause: it.cause.as_ref().and_then(|cause| WhyNot::of(checked, cause)),
            }
        };
        let mut attempts: Vec<_> = missing.attempts.iter().map(attempt).collect();
        attempts.sort_by_key(|it| it.rule.number);
        Some(WhyNot { attempts })
    }
}
