//! Derivations and models of a program.

use serde::{Deserialize, Serialize};

use super::{Constant, RelationId, Rewrite, Rows, RuleId, Value};
use crate::{AxiomId, Lists};

/// The truth of a fact that is true without any round of recursion through negation.
///
/// Truths are ordered. `TRUE - k` is true and `FALSE + k` is false, both settled after `k` such
/// negations. A body has the least truth of its literals, and a fact the greatest of its bodies.
pub const TRUE: i32 = i32::MAX;
/// The truth of a fact that is neither true nor false.
pub const UNDEFINED: i32 = 0;
/// The truth of every fact that a model covers and does not list.
pub const FALSE: i32 = -TRUE;

/// All the evidence of one certificate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// Computed constants. They end the table of constants.
    pub constants: Vec<Constant>,
    /// What negative premises, aggregates and all claims but `Entailed` are decided in. Without
    /// one, only the relations that no rule concludes are covered.
    #[serde(default, with = "optional_model")]
    pub model: Option<Model>,
    /// The derivation.
    pub steps: Vec<Step>,
    /// For each [`Step::Rule`] in turn: how many steps back the premise of each
    /// [`Holds`](super::Literal::Holds) of the body is, in the body's order. Never 0.
    pub premises: Vec<u32>,
    /// For each [`Step::Rule`] in turn: the value of each of its
    /// [`variables`](super::Rule::variables).
    pub bindings: Vec<Value>,
    /// If there is one, all the above is about [`Program::excerpt`](super::Program::excerpt) of these
    /// axioms, which ascend. That serves for justifications that claim nothing of other sets.
    pub excerpt: Option<Vec<AxiomId>>,
}

/// One step of a derivation. The kernel works out what it concludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// The given fact that is this axiom.
    Given(AxiomId),
    /// The head of this rule.
    Rule(RuleId),
}

/// The well-founded model, or the part of it that some goals need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// One per relation.
    pub relations: Vec<Facts>,
    /// Which facts the model covers. It also covers every relation that no rule concludes.
    pub demands: Vec<Demand>,
    /// If there are any, the above is about the [`rewritten`](super::Program::rewritten) program,
    /// whose further relations come last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewrites: Vec<Rewrite>,
}

/// In the binary encoding a model with rewrites is a third variant, after none and a plain one.
mod optional_model {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Model;

    #[derive(Serialize, Deserialize)]
    enum Binary<R, D, W> {
        None,
        Plain(R, D),
        Rewritten(R, D, W),
    }

    pub fn serialize<S: Serializer>(model: &Option<Model>, out: S) -> Result<S::Ok, S::Error> {
        let binary = match model {
            _ if out.is_human_readable() => return model.serialize(out),
            None => Binary::None,
            Some(it) if it.rewrites.is_empty() => Binary::Plain(&it.relations, &it.demands),
            Some(it) => Binary::Rewritten(&it.relations, &it.demands, &it.rewrites),
        };
        binary.serialize(out)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<Option<Model>, D::Error> {
        if input.is_human_readable() {
            return Option::deserialize(input);
        }
        Ok(match Binary::deserialize(input)? {
            Binary::None => None,
            Binary::Plain(relations, demands) => {
                Some(Model { relations, demands, rewrites: Vec::new() })
            }
            Binary::Rewritten(relations, demands, rewrites) => {
                Some(Model { relations, demands, rewrites })
            }
        })
    }
}

/// The facts of one relation.
///
/// If no rule concludes the relation, its given rows stand for it and this lists nothing. Otherwise
/// this lists the given rows and every covered fact whose truth is above [`FALSE`], and no other.
/// The table of a [`Choice`](super::Choice) lists the values that were chosen, in wave 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    /// No lower than that of any relation in the bodies of its rules, and higher than those under
    /// an aggregate. A negation of a lower stratum is `TRUE`, `UNDEFINED` or `FALSE`. One within
    /// the stratum flips the sign of the truth and moves it one towards `UNDEFINED`.
    pub stratum: u32,
    /// The facts.
    pub rows: Rows,
    /// One per row: 0 if it is given. Otherwise some body of the fact's own truth has all its
    /// `Holds` facts in earlier waves. If no rule negates its own stratum, it is the earliest such
    /// wave from 1: the least depth of a derivation.
    pub waves: Vec<u32>,
    /// One per row, or none if all are [`TRUE`]. A `Holds` of a lower stratum counts as `TRUE`,
    /// `UNDEFINED` or `FALSE`, by its sign.
    pub truths: Vec<i32>,
}

/// The facts of a relation that have one of the keys in some columns.
///
/// With no columns and one empty key, that is the whole relation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Demand {
    /// The relation.
    pub relation: RelationId,
    /// Ascending.
    pub columns: Vec<u32>,
    /// Values for those columns.
    pub keys: Rows,
    /// One for each rule that concludes the relation, in the program's order.
    pub plans: Lists<Plan>,
}

/// A literal's position in its body. A plan lists each once, in the order of evaluation. It may
/// go on to do the same for the body of each of the rule's own aggregates, in their order in the rule.
///
/// Evaluation starts with the head's demanded columns bound to a key. Each literal must find its
/// inputs bound. Each look-up of an atom must be covered: by one demand, all of whose columns are
/// bound there, and which has their values as a key.
pub type Plan = u32;
