//! The certified well-founded model against clingo's stable models.

use std::collections::BTreeSet;

use whycert_tests::datalog::{self, Dialect, Fact};
use whycert_tests::{Case, Fault, Subject, Tally};

use crate::{Answers, next};

pub fn ask(seed: u64) -> String {
    Dialect::Clingo.program(&datalog::Case::for_clingo(seed).program).replace('\n', " ") + "\n"
}

/// A model with nothing undefined is the one stable model. Any other bounds every stable model.
pub fn compare(seed: u64, answers: Answers, tally: &mut Tally) -> Result<(), Fault> {
    let case = datalog::Case::for_clingo(seed);
    let stable: Vec<Vec<String>> =
        serde_json::from_str(&next(answers)?).map_err(|it| it.to_string())?;
    let model = case.program.model();
    let case = Case::Datalog(case);

    // Once this is counted as true, the certified model is the reference's.
    let (subject, mut own) = (Subject::new(&case)?, Tally::default());
    subject.accept(subject.whole()?, &mut own)?;
    let certain: BTreeSet<Fact> = model.depths.into_keys().collect();
    let within_bounds = |atoms: &Vec<String>| {
        let fact = |atom: &String| {
            datalog::parse_goal(atom, Dialect::Clingo, Dialect::Clingo.word())?.fact()
        };
        let facts: Option<BTreeSet<Fact>> = atoms.iter().map(fact).collect();
        facts.is_some_and(|it| {
            it.is_superset(&certain) && (&it - &certain).is_subset(&model.undefined)
        })
    };
    let total = model.undefined.is_empty();
    if own.total("true") != 1 || !stable.iter().all(within_bounds) || (total && stable.len() != 1) {
        return Err(format!("{own}clingo finds {stable:?}{case:?}"));
    }
    tally.count(match (total, stable.is_empty()) {
        (true, _) => "the one stable model is the certified model",
        (false, false) => "some facts are undefined, and every stable model is within the bounds",
        (false, true) => "some facts are undefined, and there is no stable model",
    });
    Ok(())
}
