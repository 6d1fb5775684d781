//! The verdict on a claim. Only a result of the kernel makes one that says "verified".

use std::fmt;
use std::ops::Not;

use serde::{Serialize, Serializer};
use whycert_certs::Questions;
use whycert_certs::datalog::{Choice, Purpose, RelationId};
use whycert_certs::el::THING;
use whycert_kernel::{Extent, Finding, Statement, Verified};
use whycert_syntax::owl::Logic;
use whycert_syntax::{Asked, Document};

/// What a [`Verdict`] comes to. The greatest of a run gives its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Verified, and the answer is yes.
    Verified,
    /// A limit was hit, or the answer depends on something unsupported.
    Undecided,
    /// Verified, and the answer is no.
    Refuted,
    /// The evidence does not prove the claim.
    Rejected,
}

impl Status {
    /// The exit status.
    pub fn code(self) -> u8 {
        match self {
            Status::Verified => 0,
            Status::Refuted | Status::Rejected => 1,
            Status::Undecided => 3,
        }
    }

    /// The word that starts an answer in text, and is its `verdict` in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Status::Verified => "verified",
            Status::Undecided => "undecided",
            Status::Refuted => "refuted",
            Status::Rejected => "rejected",
        }
    }
}

/// The ways in which a result says less than it seems to. In JSON each is a field of the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Qualifications {
    /// The result rests on a "no" that an unsupported axiom might overturn.
    pub supported_part_only: bool,
    /// That part is the EL part, though the whole ontology was asked about and more is supported.
    #[serde(skip)]
    pub el_part_only: bool,
}

impl Qualifications {
    /// Those that the kernel gave a finding.
    pub fn of(finding: &Finding) -> Qualifications {
        // Inconsistency is a "yes", which no further axiom overturns.
        let is_inconsistent = matches!(&finding.statement, Statement::Classification(it)
            if it.unsatisfiable.first() == Some(&THING));
        Qualifications {
            supported_part_only: finding.supported_part_only && !is_inconsistent,
            el_part_only: false,
        }
    }

    /// Whether there is any.
    pub fn any(self) -> bool {
        self != Qualifications::default()
    }

    /// The words that must start the claim; none if it is unqualified.
    pub fn prefix(self) -> &'static str {
        match (self.supported_part_only, self.el_part_only) {
            (false, _) => "",
            (true, false) => "in the supported part of the ontology, ",
            (true, true) => "in the supported part of the ontology, here its EL part alone, ",
        }
    }
}

/// How a program was read, and what it leaves open. Unlike
/// [`Qualifications`] these change no status. In JSON each that is true is a field of the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Caveats {
    /// Something in the input looks like an accident.
    #[serde(skip_serializing_if = "Not::not")]
    pub doubted_input: bool,
    /// The user asked for accidents to be let through.
    #[serde(skip_serializing_if = "Not::not")]
    pub lenient: bool,
    /// The user asked for integers to wrap.
    #[serde(skip_serializing_if = "Not::not")]
    pub overflow_wraps: bool,
    /// The result holds in one allowed outcome of the program's choices, and may not in another.
    #[serde(skip_serializing_if = "Not::not")]
    pub rests_on_choices: bool,
    /// The result holds if the functors have the values that the certificate lists.
    #[serde(skip_serializing_if = "Not::not")]
    pub rests_on_assumptions: bool,
    /// A rule equates floats, and -0 or NaN occurs. Soufflé might then give another result.
    #[serde(skip_serializing_if = "Not::not")]
    pub rests_on_float_equality: bool,
}

/// What a claim that somebody requires may rest on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowed {
    /// One outcome of the program's choices.
    pub choices: bool,
    /// The values that a certificate lists for functors.
    pub assumptions: bool,
}

impl Caveats {
    const NONE: Caveats = Caveats {
        doubted_input: false,
        lenient: false,
        overflow_wraps: false,
        rests_on_choices: false,
        rests_on_assumptions: false,
        rests_on_float_equality: false,
    };

    fn of(document: &Document) -> Caveats {
        let Document::Datalog(it) = document else { return Caveats::NONE };
        let overflow_wraps = it.program().arithmetic.wraps();
        Caveats {
            doubted_input: it.has_doubts(),
            lenient: it.is_lenient(),
            overflow_wraps,
            ..Caveats::NONE
        }
    }

    fn or(self, other: Caveats) -> Caveats {
        Caveats {
            doubted_input: self.doubted_input || other.doubted_input,
            lenient: self.lenient || other.lenient,
            overflow_wraps: self.overflow_wraps || other.overflow_wraps,
            rests_on_choices: self.rests_on_choices || other.rests_on_choices,
            rests_on_assumptions: self.rests_on_assumptions || other.rests_on_assumptions,
            rests_on_float_equality: self.rests_on_float_equality || other.rests_on_float_equality,
        }
    }
}

/// The words that must end the claim; none if there is no caveat.
impl fmt::Display for Caveats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = [
            (self.doubted_input, "despite a warning about the input"),
            (self.lenient, "read leniently"),
            (self.overflow_wraps, "with integers that wrap"),
            (self.rests_on_choices, "in one allowed outcome of the program's choices"),
            (self.rests_on_assumptions, "assuming the functors' values that the certificate lists"),
            (self.rests_on_float_equality, "with -0 or NaN, which Soufflé may equate otherwise"),
        ];
        let own = Vec::from_iter(all.iter().filter(|it| it.0).map(|it| it.1));
        if own.is_empty() { Ok(()) } else { write!(f, " ({})", own.join("; ")) }
    }
}

/// The answer to one goal or claim, with its qualifications.
///
/// A verdict starts from [`Verdict::of`] a kernel result, or from one of the two constants. No
/// method makes it "verified" unless the kernel did. A qualified verdict is undecided until
/// somebody says that the user is [`accepting`](Verdict::accepting) its qualifications.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    found: Status,
    qualifications: Qualifications,
    awaits_acceptance: bool,
    caveats: Caveats,
}

impl Verdict {
    /// There is no answer.
    pub const UNDECIDED: Verdict = Verdict {
        found: Status::Undecided,
        qualifications: Qualifications { supported_part_only: false, el_part_only: false },
        awaits_acceptance: false,
        caveats: Caveats::NONE,
    };

    /// The evidence is at fault.
    pub const REJECTED: Verdict = Verdict { found: Status::Rejected, ..Verdict::UNDECIDED };

    /// Verified if the kernel decided the claim at this position, whatever the claim says.
    pub fn of(verified: &Verified, position: usize) -> Verdict {
        let Some(Ok(finding)) = verified.outcomes().get(position) else {
            return Verdict::UNDECIDED;
        };
        let qualifications = Qualifications::of(finding);
        Verdict {
            found: Status::Verified,
            qualifications,
            awaits_acceptance: qualifications.any(),
            caveats: Caveats::NONE,
        }
    }

    /// The verdict on a claim that the result shows to hold, or else refutes.
    #[must_use]
    pub fn holds_if(self, holds: bool) -> Verdict {
        self.unless(!holds, Status::Refuted)
    }

    /// Undecided, unless the result settles the claim.
    #[must_use]
    pub fn settled_if(self, settles: bool) -> Verdict {
        self.unless(!settles, Status::Undecided)
    }

    /// Rejected, if the result shows a fault in somebody's evidence.
    #[must_use]
    pub fn rejected_if(self, is_faulty: bool) -> Verdict {
        self.unless(is_faulty, Status::Rejected)
    }

    fn unless(self, condition: bool, found: Status) -> Verdict {
        if condition && self.found == Status::Verified { Verdict { found, ..self } } else { self }
    }

    /// The verdict on a claim that needs both results.
    #[must_use]
    pub fn and(self, other: Verdict) -> Verdict {
        let supported_part_only =
            self.qualifications.supported_part_only || other.qualifications.supported_part_only;
        Verdict {
            found: self.found.max(other.found),
            qualifications: Qualifications {
                supported_part_only,
                el_part_only: self.qualifications.el_part_only || other.qualifications.el_part_only,
            },
            awaits_acceptance: self.awaits_acceptance || other.awaits_acceptance,
            caveats: self.caveats.or(other.caveats),
        }
    }

    /// For a claim that needs only a "yes" of the result, which no unsupported axiom overturns.
    #[must_use]
    pub fn positive(self) -> Verdict {
        Verdict { found: self.found, caveats: self.caveats, ..Verdict::UNDECIDED }
    }

    /// Lets the qualifications pass if `accepts`. They are still reported.
    #[must_use]
    pub fn accepting(self, accepts: bool) -> Verdict {
        Verdict { awaits_acceptance: self.awaits_acceptance && !accepts, ..self }
    }

    /// For a claim about these relations of the checked program, and no others.
    #[must_use]
    pub fn about(mut self, checked: &crate::Checked, relations: &[RelationId]) -> Verdict {
        let Document::Datalog(it) = checked.document() else { return self };
        self.caveats.rests_on_float_equality =
            checked.verified.met_odd_float() && it.equates_floats(relations);
        let under = || relations.iter().flat_map(|&relation| it.choices_under(relation));
        let is_assumed = |choice: &Choice| matches!(choice.purpose, Purpose::Functor(_));
        self.caveats.rests_on_choices = !under().all(is_assumed);
        self.caveats.rests_on_assumptions = under().any(is_assumed);
        self
    }

    /// What it rests on that is not allowed: a word for that, and the message. `option` spells the
    /// option that allows what has this word.
    pub fn unallowed(
        self,
        allowed: Allowed,
        option: fn(&str) -> String,
    ) -> Option<(&'static str, String)> {
        let (word, cause) = if self.caveats.rests_on_choices && !allowed.choices {
            ("choices", "it depends on the program's choices, and only one outcome was checked")
        } else if self.caveats.rests_on_assumptions && !allowed.assumptions {
            ("assumptions", "it depends on the values of functors, which cannot be checked")
        } else {
            let message = "a rule equates floats, and -0 or NaN occurs, which Soufflé equates now by \
                bits and now by value; the comment `// whycert: lenient HEAD` accepts that";
            return self
                .caveats
                .rests_on_float_equality
                .then(|| ("float-equality", message.into()));
        };
        Some((word, format!("{cause}; {} accepts that", option(word))))
    }

    /// Undecided, whatever was found.
    #[must_use]
    pub fn withheld(self) -> Verdict {
        Verdict { found: Status::Undecided, ..self }
    }

    /// Whether it has a qualification that the user has not accepted.
    pub fn awaits_acceptance(self) -> bool {
        self.awaits_acceptance
    }

    /// What must be said wherever the verdict is.
    pub fn qualifications(self) -> Qualifications {
        self.qualifications
    }

    /// What must be said of how the theory was read.
    pub fn caveats(self) -> Caveats {
        self.caveats
    }

    /// What it comes to.
    pub fn status(self) -> Status {
        if self.awaits_acceptance { Status::Undecided } else { self.found }
    }

    /// Whether it comes to "verified".
    pub fn is_verified(self) -> bool {
        self.status() == Status::Verified
    }

    /// The word of its status.
    pub fn word(self) -> &'static str {
        self.status().word()
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

impl crate::Checked<'_> {
    /// Those of one of the findings, with which part of the ontology it is about.
    pub fn qualifications(&self, finding: &Finding) -> Qualifications {
        self.placed(Qualifications::of(finding))
    }

    /// A stored certificate, or a fall back, may be about less than could have been reasoned with.
    fn placed(&self, qualifications: Qualifications) -> Qualifications {
        let supports_more = || {
            let Asked::Owl(_, asked) = &self.asked else { return false };
            asked.document().logic() == Logic::Dl && asked.dl().supports_more()
        };
        let el_part_only =
            qualifications.supported_part_only && self.logic() == Logic::El && supports_more();
        Qualifications { el_part_only, ..qualifications }
    }

    /// [`Verdict::of`] the claim at this position, with the caveats of the theory's reading.
    pub fn verdict(&self, position: usize) -> Verdict {
        let verdict = Verdict::of(&self.verified, position);
        Verdict {
            qualifications: self.placed(verdict.qualifications),
            caveats: Caveats::of(self.document()),
            ..verdict
        }
        .about(self, &self.relations_at(position))
    }

    /// The relations that one of the findings about a program speaks of.
    pub fn relations_of(&self, finding: &Finding) -> Vec<RelationId> {
        let mut outcomes = self.verified.outcomes().iter();
        outcomes
            .position(|it| it.as_ref() == Ok(finding))
            .map_or(Vec::new(), |it| self.relations_at(it))
    }

    fn relations_at(&self, position: usize) -> Vec<RelationId> {
        let (Document::Datalog(document), Questions::Datalog(questions), Some(Ok(finding))) =
            (self.document(), self.asked.questions(), self.verified.outcomes().get(position))
        else {
            return Vec::new();
        };
        match &finding.statement {
            Statement::LeastModel => {
                RelationId::below(document.program().relations.len()).collect()
            }
            Statement::PartialModel(relations) => relations.clone(),
            _ => {
                let goals = self.verified.certificate().claims[position].goals().iter();
                goals
                    .filter_map(|&goal| Some(questions.goals.get(goal as usize)?.atom.relation))
                    .collect()
            }
        }
    }

    /// The verdict on that claim as [`outcome_text`](Self::outcome_text) words it, qualifications
    /// and all. A claim that is decided only in part, or that says nothing, is undecided.
    pub fn validity(&self, position: usize) -> Verdict {
        let statement = self.verified.outcomes()[position].as_ref().map(|it| &it.statement);
        let is_settled = match statement {
            Ok(
                Statement::Justifications(list)
                | Statement::Repairs(list)
                | Statement::Supports(list)
                | Statement::Changes { list, .. },
            ) => !matches!(list.extent, Extent::Undecided(_)),
            Ok(Statement::Classification(it)) => {
                it.open.is_empty() || !it.above.items().is_empty() || !it.unsatisfiable.is_empty()
            }
            _ => true,
        };
        self.verdict(position).accepting(true).settled_if(is_settled)
    }
}
