//! Evidence in place of the kernel's oracle and rewrites, for a checker that has neither.

use whycert_certs::{Certificate, Evidence, Questions, Subset, Theory};

use crate::{Budget, Error, Proof, datalog, explain};

/// The most facts of a model that takes the place of a rewritten program's.
const MAX_PLAIN_FACTS: usize = 1 << 23;

/// Makes the certificate fit for an [`Export`](whycert_certs::Export), and gives its subsets. The
/// claims say what they did, and may be false. What the prover cannot settle is left as it is.
///
/// # Errors
///
/// [`Error::Stopped`], if the budget says so.
pub fn for_export(
    theory: &Theory,
    questions: &Questions,
    certificate: &mut Certificate,
    budget: &Budget,
) -> Result<Vec<Subset>, Error> {
    certificate.citations = None;
    if let (Theory::Datalog(program), Questions::Datalog(asked), Evidence::Datalog(evidence)) =
        (theory, questions, &certificate.evidence)
        && evidence.model.as_ref().is_some_and(|model| !model.rewrites.is_empty())
    {
        let budget = Budget { max_facts: budget.max_facts.min(MAX_PLAIN_FACTS), ..budget.clone() };
        match datalog::without_rewrites(program, asked, certificate.claims.clone(), &budget) {
            Ok(Proof { claims, evidence }) => {
                (certificate.claims, certificate.evidence) = (claims, evidence);
            }
            Err(Error::Stopped) => return Err(Error::Stopped),
            Err(_) => {}
        }
    }
    explain::subsets(theory, questions, certificate, budget)
}
