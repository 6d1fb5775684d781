//! Evidence whose model is that of a rewritten program.

use whycert_certs::Claim;
use whycert_certs::datalog::{Program, Rewrite, Rewritten};

use super::database::Database;
use super::table::{Table, check_rows};
use crate::failure::{Cause, Failure, Limit, Result, require};
use crate::work::Work;

/// Such a model has the program's facts, but neither its instances nor just its relations.
pub(super) fn apply(
    program: &Program,
    rewrites: &[Rewrite],
    claims: &[Claim],
    work: &Work,
) -> Result<Rewritten> {
    require(
        claims.iter().all(|claim| match claim {
            Claim::Entailed { .. }
            | Claim::NotEntailed { .. }
            | Claim::Undefined { .. }
            | Claim::Answers { .. } => true,
            Claim::PartialModel { relations } => {
                relations.iter().all(|&it| it.index() < program.relations.len())
            }
            _ => false,
        }),
        Cause::NotCovered,
    )?;
    // Each rewrite may copy every rule and row.
    let cells: usize = program.relations.iter().map(|it| it.given.cells.len()).sum();
    let literals = program.rules.iter().flat_map(|it| &it.body);
    let terms: usize = literals.map(|it| 4 + it.outer_terms().count()).sum();
    work.keep(rewrites.len().saturating_mul(cells / 12 + terms / 2))?;
    program.rewritten(rewrites).ok_or(Cause::BadRewrite.into())
}

/// The same failure, naming nothing that the user's program lacks.
pub(super) fn in_source(failure: Failure, rewritten: &Rewritten) -> Failure {
    match failure {
        Failure::Undecided(Limit::MissingValue(rule)) => {
            Limit::MissingValue(rewritten.origins[rule].0).into()
        }
        Failure::Rejected(it) => it.cause.into(),
        other => other,
    }
}

impl<'a> Database<'a> {
    /// Checks what the rewrites need of the model, and enters the roots of each equivalence. Once the
    /// model is checked, every value has one.
    pub fn add_rewrites(&mut self, rewrites: &'a [Rewrite], rewritten: &Rewritten) -> Result<()> {
        let needs_strata =
            |it: &Rewrite| matches!(it, Rewrite::Classes { .. } | Rewrite::Prejoin { .. });
        require(self.is_stratified || !rewrites.iter().any(needs_strata), Cause::BadRewrite)?;
        let roots = rewrites.iter().filter_map(|it| match it {
            Rewrite::Classes { roots, .. } => Some(roots),
            _ => None,
        });
        for (roots, classes) in roots.zip(&rewritten.classes) {
            check_rows(roots, 1, self.constants)?;
            self.relations[classes.roots].table = Table::new(roots, 1);
            let gap = self.relation(classes.gap);
            require(gap.is_whole && gap.table.len() == 0, Cause::BadRewrite)?;
        }
        Ok(())
    }
}
