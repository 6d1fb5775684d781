//! A slice of the forgery campaign.

use whycert_tests::Tally;
use whycert_tests::forgery::{Target, attack_on};

use crate::scaled;

/// Rejections that only a check of meaning gives. Seeing each shows that forgeries get that far.
const DEEP_CAUSES: [&str; 16] = [
    "WrongPremise",
    "WrongPart",
    "ConditionFails",
    "GoalNotReached",
    "GoalNotRefuted",
    "MissingFact",
    "LateWave",
    "UnsupportedFact",
    "AxiomFails",
    "MissingSubsumption",
    "NotSufficient",
    "NotARepair",
    "SpareAxiom",
    "BadBlocker",
    "Incomplete",
    "NotMonotone",
];

#[test]
fn no_altered_certificate_is_accepted_for_a_false_claim() {
    let mut tally = Tally::default();
    for seed in 0..scaled(60) {
        attack_on(Target::Plain, seed, &mut tally)
            .unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    }
    for cause in DEEP_CAUSES {
        assert!(tally.total(&format!("rejected: {cause}")) > 0, "no {cause} in\n{tally}");
    }
    assert!(tally.is_decided_but_for(1), "{tally}");
    assert!(tally.total("accepted, true") > 10 * tally.total("accepted, unknown"), "{tally}");
}
