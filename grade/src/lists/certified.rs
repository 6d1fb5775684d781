//! What the kernel verifies of a task's justifications and repairs.

use whycert_audit::{SetVerdict, examine};
use whycert_certs::{AxiomId, GoalId, Lists};
use whycert_engine::dl_form;
use whycert_kernel::{Extent, Statement};
use whycert_prover::explain::{Kind, Request, Wanted};
use whycert_prover::{self as prover, Budget};

use super::not_entailed;
use crate::problem::Question;
use crate::ungraded::Result;
use crate::verify::verify;
use crate::{Outcome, Settings};

/// The most justifications that a task may ask for.
const MAX_JUSTIFICATIONS: usize = 10_000;

impl Question<'_> {
    /// One set for the first goal, which is entailed, or the complete list.
    pub fn sets(self, kind: Kind, is_all: bool, settings: &Settings) -> Result<Lists<AxiomId>> {
        let wanted = if is_all { Wanted::UpTo(MAX_JUSTIFICATIONS) } else { Wanted::One };
        let (request, groups) = (Request { wanted, ..Request::default() }, [vec![0]]);
        let verified = match self {
            Question::Core(theory, questions) => {
                let search = if kind == Kind::Repairs { prover::repair } else { prover::justify };
                let prove =
                    |budget: &_| Ok(search(theory, &questions, &groups, &request, budget)?.proof);
                verify(theory, &questions, settings, prove)?
            }
            Question::Asked(asked) => {
                let reasoner = settings.reasoner(asked.document());
                settings
                    .decided(reasoner.explain(kind, asked, &groups, request)?.checked.verified)?
            }
        };
        match verified.outcomes().iter().flatten().next().map(|it| &it.statement) {
            Some(Statement::Justifications(list) | Statement::Repairs(list))
                if !list.sets.is_empty() =>
            {
                if is_all && list.extent != Extent::All {
                    let why = "there are too many justifications to list";
                    return Err(Outcome::OverBudget.because(why));
                }
                Ok(list.sets.clone())
            }
            _ => Err(not_entailed()),
        }
    }

    /// Whether some axioms are a justification, or a repair, of a goal.
    pub fn examine(
        self,
        kind: Kind,
        goal: GoalId,
        axioms: &[AxiomId],
        settings: &Settings,
    ) -> Result<SetVerdict> {
        let verified = match self {
            Question::Core(theory, questions) => {
                let prove = |budget: &Budget| {
                    examine(kind, (theory, &questions, None), &[goal], axioms, budget)
                };
                verify(theory, &questions, settings, prove)?
            }
            Question::Asked(asked) => {
                let reasoner = settings.reasoner(asked.document());
                let checked = reasoner.certify(asked, true, |asked, budget| {
                    let forms = (asked.document().theory(), asked.questions(), dl_form(asked));
                    examine(kind, forms, &[goal], axioms, budget)
                })?;
                settings.decided(checked.verified)?
            }
        };
        let why = "the certificate says nothing of the set";
        SetVerdict::of(kind, axioms, &verified).ok_or_else(|| Outcome::InternalError.because(why))
    }
}
