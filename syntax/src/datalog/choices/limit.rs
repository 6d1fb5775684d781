//! `.limitsize`, at which Soufflé ends a recursion early. Below the limit that changes nothing, so a
//! claim stands only if the relation is shown to stay below it.

use whycert_certs::datalog::{Purpose, RelationId, Value};

use super::{Site, rules};
use crate::datalog::assemble::Assembly;
use crate::datalog::fault::{Fault, fault};

impl Assembly<'_> {
    /// Each recursive rule of the stratum calls a function that has no allowed value at the limit.
    pub(super) fn add_limit(
        &mut self,
        mut site: Site,
        relation: RelationId,
        size: u32,
    ) -> Result<(), Fault> {
        let Some(limit) = Value::small(size.into()) else {
            return fault(site.at, "this limit is too large");
        };
        let strata = &*site.strata;
        let is_cut = |rule: &_| strata.is_recursive_in(rule, relation);
        let cut: Vec<_> =
            (0..self.program.rules.len()).filter(|&it| is_cut(&self.program.rules[it])).collect();
        if cut.is_empty() {
            return Ok(());
        }
        let choice = self.add_choice(&mut site, ".limit", 0, Purpose::Limit { relation, size })?;
        cut.into_iter().for_each(|it| self.program.rules[it].body.push(rules::is_kept(&choice, 0)));
        let arity = site.signature.shape(relation).arity;
        let added = vec![
            rules::unexcused(&choice, [].into_iter(), 0),
            rules::too_many(&choice, relation, arity, limit),
        ];
        self.add_axiom(site.statement, added, format!(".limitsize {}(n={size})", site.name));
        Ok(())
    }
}
