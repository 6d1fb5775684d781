use whycert_grade::Label::{False, True, Unknown};
use whycert_grade::{Grader, Outcome, Prediction, Settings, Task, World};

use crate::{english, grade, kinds};

const OTTERS: &str = "Otters are swimmers. Every swimmer is a diver. Divers are not dry. \
                      Each cactus is dry. Otters are playful. Pip is an otter.";

#[test]
fn every_template_is_read() {
    for (theory, goal, truth) in [
        ("Big, red people are kind. Al is big. Al is red.", "Al is kind.", True),
        ("All big things are not red. The sea lion is big.", "The sea lion is red.", False),
        (
            "If someone is big and not red then they do not see the owl. Al is big. Al is not red.",
            "Al sees the owl.",
            False,
        ),
        ("If someone is big and not red then they are kind. Al is big.", "Al is kind.", Unknown),
        (
            "If something pushes the owl then the owl flies to it. The ant pushes the owl.",
            "The owl does not fly to the ant.",
            False,
        ),
        ("If someone is a kite then they can fly. Al is a kite.", "Al cannot fly.", False),
        (
            "If X knows Y and Y knows Z then X meets Z. Al knows Bo. Bo knows Cy.",
            "Al meets Cy.",
            True,
        ),
        ("If al is big then it is not true that al is red. al is big.", "al is red.", False),
        ("If shy and tall, then calm. Alice is shy and tall.", "Alice is calm.", True),
        (
            "Everything that is a fox, shy, or an owl is a hunter. Al is shy.",
            "Al is a hunter.",
            True,
        ),
        (
            "Everything that is a fox and an owl is a big oddity. Al is a fox and an owl.",
            "Al is an oddity and big.",
            True,
        ),
        ("No fox is tame. Al is a fox.", "Al is tame or a fox.", True),
        ("Mersenne primes are prime numbers. 7 is a Mersenne prime.", "7 is prime.", Unknown),
        ("Prime numbers are not round. 7 is a prime number.", "7 is round.", False),
        ("Mice are tabbies. Every tabby is furry. Zoë is a mouse.", "Zoë isn't furry.", False),
    ] {
        let score = grade(&english(theory, goal), "True");
        assert_eq!(score.truth, Some(truth), "{theory} {:?}", score.message);
    }
}

#[test]
fn a_closed_world_is_well_founded() {
    let closed =
        |theory, goal| grade(&Task { world: World::Closed, ..english(theory, goal) }, "True");
    let some = "Al is big. Bo is red. If something is not big then Al is kind.";
    assert_eq!(closed(some, "Al is kind.").truth, Some(True));
    assert_eq!(closed(some, "Bo is not kind.").outcome, Outcome::Valid);
    assert_eq!(
        closed("If Al is not big then Al is big.", "Al is big.").outcome,
        Outcome::Undefined
    );
}

#[test]
fn one_proof_is_valid_however_it_is_worded() {
    for proof in [
        "Pip is an otter. Otters are swimmers. So Pip is a swimmer. Every swimmer is a diver. So Pip is diver. Divers are not dry. So Pip is not dry. So Pip is pl",
        "Step 1: We know that Pip is an otter.\r\nStep 2: Since every otter is a swimmer, Pip is a swimmer.\r\nStep 3: All swimmers are divers, so he is a diver.\r\nStep 4: Thus, Pip is not dry because no diver is dry",
        "We need to find whether Pip is dry.\n- **Pip is an otter** (given).\n- According to the text, otters are swimmers. Therefore, Pip is also a swimmer.\n- If Pip is a swimmer then Pip is a diver. This means that Pip is a diver.\n- Pip isn't dry (divers are not dry).",
        "Divers are not dry. Swimmers are divers. Otters are swimmers. Pip is an otter. Pip is a swimmer. Pip is a diver. Pip is not dry.\n------\nContext:\nPip is dry.",
        "[(((((((triple1) -> rule1)) -> rule2)) -> rule3))]",
        "((((((triple1) -> (rule1 % int3))) -> (rule2 % int2))) -> (rule3 % int1))",
        "$answer$ = False ; $proof$ = # sent3@int1 # sent2@int2 # sent1@int3 sent6 ; with int1: Pip is not dry.",
    ] {
        let score = grade(&english(OTTERS, "Pip is dry."), proof);
        let length = score.length.unwrap();
        assert!(score.proof_valid, "{proof}: {score:?}");
        assert_eq!((score.depth, length.inferences, length.used_steps), (Some(3), 3, 7), "{proof}");
    }
}

#[test]
fn each_kind_of_error_is_named() {
    let task = english(&format!("{OTTERS} Divers are swimmers."), "Pip is a diver.");
    for (proof, expected) in [
        ("Pip is a cactus.", &["invented-premise", "goal-not-reached"][..]),
        ("Pip is an otter. Otters are divers.", &["invented-premise", "goal-not-reached"]),
        (
            "Pip is an otter. Each cactus is dry. So Pip is dry.",
            &["rule-misapplied", "goal-not-reached"],
        ),
        ("Pip is an otter. So Pip is dry.", &["false", "goal-not-reached"]),
        ("Pip is an otter. Every swimmer is a diver. So Pip is a diver.", &["skips-steps"]),
        (
            "Pip is a diver. Divers are swimmers. So Pip is a swimmer. Every swimmer is a diver. So Pip is a diver.",
            &["skips-steps", "circular"],
        ),
        ("[(((triple1) -> rule2))]", &["rule-misapplied", "goal-not-reached"]),
        (
            "[(((((triple1) -> rule1)) -> rule2) OR triple9)]",
            &["invented-premise", "goal-not-reached"],
        ),
    ] {
        let score = grade(&task, proof);
        assert_eq!((&kinds(&score)[..], score.proof_valid), (expected, false), "{proof}");
    }
}

#[test]
fn what_was_read_is_reported() {
    let grader = Grader::new(Settings { show_reading: true, ..Settings::default() });
    let prediction = Prediction::completion("Hello there. Divers are not dry.");
    let score = grader.grade(&english(OTTERS, "Pip is dry."), Some(&prediction));
    let read: Vec<_> = score.reading.iter().map(|it| it.read.as_deref()).collect();
    assert_eq!((read, score.unread), (vec![None, Some("not dry(X1) :- diver(X1)")], 1));
}

#[test]
fn outcomes_tell_whose_fault_it_is() {
    let task = english(OTTERS, "Pip is dry.");
    assert_eq!(grade(&task, "Hmm, hard to say.").outcome, Outcome::Unreadable);
    assert_eq!(grade(&task, "True").outcome, Outcome::Invalid);
    assert_eq!(grade(&task, "False").outcome, Outcome::Unproved);
    assert_eq!(grade(&task, &"Pip is an otter. ".repeat(3000)).outcome, Outcome::OverBudget);
    assert_eq!(
        grade(&task, &format!("{}triple1", "(".repeat(100_000))).outcome,
        Outcome::Unreadable
    );
    assert_eq!(Grader::default().grade(&task, None).outcome, Outcome::Missing);
    assert_eq!(grade(&english("Who knows?", "Pip is dry."), "True").outcome, Outcome::BadTask);
    assert_eq!(
        grade(&english("Al is big. Al is not big.", "Al is big."), "True").outcome,
        Outcome::Undefined
    );
}

#[test]
fn no_jumble_of_words_is_our_own_error() {
    let words = "Pip otter otters is are not a the every no if then and or so because since that it \
                 they everything something things can does swimmer dry X we know from ( ) , . . : é <";
    let (words, mut rng) = (words.split(' ').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let text: Vec<_> = (0..rng.usize(..9)).map(|_| words[rng.usize(..words.len())]).collect();
        let text = text.join(" ");
        let as_proof = grade(&english(OTTERS, "Pip is dry."), &text);
        let as_theory = grade(&english(&format!("{OTTERS} {text}"), "Pip is dry."), &text);
        assert!(![as_proof.outcome, as_theory.outcome].contains(&Outcome::InternalError), "{text}");
        assert!(!as_proof.proof_valid, "{text}");
    }
}
