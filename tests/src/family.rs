//! The kinds of random case, and what must hold of each.

use fastrand::Rng;

use crate::datalog::{self, Negation};
use crate::{Case, Fault, Subject, Tally, agreement, owl};

/// A way to make cases from seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Family {
    /// Programs of every dialect.
    Programs,
    /// Classic programs that may recurse through negation.
    UnstratifiedPrograms,
    /// Ontologies with any features.
    Ontologies,
    /// Ontologies with chains, ranges and one feature more.
    OntologiesWithChains,
    /// Programs without negation, small enough for brute force.
    ProgramsToExplain,
    /// Ontologies small enough for brute force.
    OntologiesToExplain,
    /// The same, with nominals or with ranges of chains.
    CornerCasesToExplain,
    /// The same, with keys and nominals that enable each other.
    KeysToExplain,
    /// Programs with Soufflé's records, unsigned numbers and floats, or with Nemo's literals.
    Values,
    /// The same without negation, small enough for brute force.
    ValuesToExplain,
    /// Each function and fold of those values in turn, at many arguments.
    Functions,
    /// Programs with a `choice-domain` or a subsumption.
    Choices,
}

use Family::*;

impl Family {
    /// The case of this seed.
    pub fn case(self, seed: u64) -> Case {
        match self {
            Programs => Case::Datalog(datalog::Case::random(seed)),
            UnstratifiedPrograms => Case::Datalog(datalog::Case::unstratified(seed)),
            Ontologies => Case::Owl(owl::Case::random(seed)),
            OntologiesWithChains => Case::Owl(owl::Case::with_chains(seed)),
            ProgramsToExplain => Case::Datalog(datalog::Case::to_explain(seed, Negation::None)),
            OntologiesToExplain => {
                let mut rng = Rng::with_seed(seed);
                let attempt =
                    || owl::Case::to_explain(owl::Generator::new(rng.u64(..)), rng.usize(5..=8));
                Case::Owl(
                    std::iter::repeat_with(attempt).flatten().next().expect("the seeds never end"),
                )
            }
            CornerCasesToExplain => Case::Owl(owl::Case::corner_case(seed)),
            KeysToExplain => Case::Owl(owl::Case::keyed(seed)),
            Values => Case::Datalog(datalog::Case::with_values(seed)),
            ValuesToExplain => Case::Datalog(datalog::Case::values_to_explain(seed)),
            Functions => Case::Datalog(datalog::Case::of_function(seed)),
            Choices => Case::Datalog(datalog::Case::with_choice(seed)),
        }
    }

    /// Runs whycert on a case of the family. It must say nothing false, and decide everything unless
    /// it is known to be incomplete there. Gives a label for how it went.
    pub fn agrees(self, case: &Case) -> Result<String, Fault> {
        let lists = matches!(
            self,
            ProgramsToExplain
                | OntologiesToExplain
                | CornerCasesToExplain
                | KeysToExplain
                | ValuesToExplain
        );
        let (subject, mut tally) = (Subject::new(case)?, Tally::default());
        (if lists { agreement::explanations } else { agreement::answers })(&subject, &mut tally)?;
        let reason = if let Case::Owl(case) = case { case.known_incompleteness() } else { None };
        match (tally.total("undecided"), tally.total("unknown"), reason) {
            (0, 0, _) => Ok("agree".into()),
            (0, _, _) => Ok("unknown in part to the reference".into()),
            (_, _, Some(reason)) => Ok(format!("undecided in part, {reason}")),
            _ => Err(format!("undecided for no known reason:\n{tally}")),
        }
    }
}
