//! Whether a repair leaves an ontology coherent.

use rustc_hash::FxHashSet;
use whycert_certs::el::{ConceptId, NOTHING};
use whycert_certs::{AxiomId, Text};
use whycert_kernel::Statement;
use whycert_syntax::Document;
use whycert_syntax::owl::Property;
use whycert_verdict::{Checked, Error, Result, RootCauses};

use super::{taxonomy, unless_undecided};
use crate::Reasoner;
use crate::diff::loss;
use crate::view::{Concepts, Loss, Root};

/// The facts that a classification may take before a cheaper way is tried: so many, and so many for
/// each concept. Real ontologies take a tenth of that, and a deep chain far more.
const FACTS: usize = 1 << 20;
const FACTS_PER_CONCEPT: usize = 200;

/// What the kernel has verified of an ontology without a repair.
pub(crate) enum Repaired {
    /// With what else is lost, if the two classifications were compared.
    Coherent(Option<Loss>),
    /// The goals that each remaining class and property is unsatisfiable, and the roots among them
    /// if those were asked for. There may be none, if something was left open.
    Faulty(Vec<Text>, Vec<Root>),
}

impl Reasoner<'_> {
    /// Those of the properties that can have no instance, and whether each of the others can.
    pub(crate) fn unsatisfiable_properties(
        &self,
        properties: &[Property],
    ) -> Result<(Vec<Property>, bool)> {
        if properties.is_empty() {
            return Ok((Vec::new(), true));
        }
        let goals = Vec::from_iter(properties.iter().map(|it| it.emptiness.clone()));
        let Some(checked) = unless_undecided(self.prove(self.document().reread(&goals)?))? else {
            return Ok((Vec::new(), false));
        };
        let empty = checked.findings().filter_map(|finding| match finding.statement {
            Statement::Entailed(goal) => Some(properties[goal as usize].clone()),
            _ => None,
        });
        Ok((empty.collect(), checked.findings().count() == properties.len()))
    }

    /// Removes the repair, after which only the `suspects` among the properties can be
    /// unsatisfiable. With `explained`, finds the roots that are left, and explains so many.
    pub(crate) fn try_repair(
        &self,
        classified: &Checked,
        suspects: &[Property],
        repair: &[AxiomId],
        explained: Option<usize>,
    ) -> Result<Repaired> {
        let (before, repaired) = (taxonomy(classified)?, self.document().without(repair));
        let reasoner = self.about(&repaired);
        let facts = FACTS + FACTS_PER_CONCEPT * before.ontology.ontology().core.concepts.len();
        let (mut properties, is_settled) = reasoner.unsatisfiable_properties(suspects)?;
        let has_sound_properties = is_settled && properties.is_empty();
        let frugal = reasoner.with_max_facts(facts);
        let after = match frugal.classify() {
            Err(Error::Undecided(_))
                if has_sound_properties && frugal.has_elements_for(classified).unwrap_or(false) =>
            {
                return Ok(Repaired::Coherent(None));
            }
            Err(Error::Undecided(_)) => reasoner.classify()?,
            other => other?,
        };
        let left = taxonomy(&after)?;
        if left.is_inconsistent() {
            properties.clear();
        }
        let classes = left.unsatisfiable().map(|it| left.ontology.subsumption_goal(it, NOTHING));
        let goals = Vec::from_iter(classes.chain(properties.iter().map(|it| it.emptiness.clone())));
        if goals.is_empty() && left.open().is_empty() && has_sound_properties {
            let lost = (!before.is_inconsistent()).then(|| loss(classified, &after, None, repair));
            return Ok(Repaired::Coherent(lost.transpose()?));
        }
        let roots = explained
            .map(|explained| reasoner.roots(&after, &properties, explained))
            .transpose()?;
        Ok(Repaired::Faulty(goals, roots.map(|it| it.faults.roots).unwrap_or_default()))
    }

    /// Whether checked models of this ontology have an element in each class that is not known to be
    /// satisfiable in a larger one, `classified`. A model of a derived class serves its root too.
    fn has_elements_for(&self, classified: &Checked) -> Result<bool> {
        let (before, Document::Owl(ontology)) = (taxonomy(classified)?, self.document()) else {
            return Ok(false);
        };
        let causes = RootCauses::of(classified, &before);
        let goal = |class| before.ontology.subsumption_goal(class, NOTHING);
        let goals =
            Vec::from_iter(before.unsatisfiable().filter(|&it| !causes.has_derived(it)).map(goal));
        let checked = self.prove(self.document().reread(&goals)?)?;
        let models = Concepts::of(&checked).map_or(&[][..], |it| &it.evidence.models);
        let inhabited: FxHashSet<ConceptId> =
            models.iter().flat_map(|model| model.names.items()).copied().collect();
        let mut doubted = before.unsatisfiable().filter_map(|it| ontology.class(before.iri(it)));
        Ok(!models.is_empty()
            && before.open().is_empty()
            && doubted.all(|it| inhabited.contains(&it)))
    }
}
