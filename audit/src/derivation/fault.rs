//! The kinds of bad step, and which kind a step is.

/// What is wrong with a step of someone else's derivation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fault {
    /// It takes for granted something that the theory does not give.
    InventedPremise,
    /// The rule or the premises that it names do not lead to it.
    RuleMisapplied,
    /// It rests on itself.
    Circular,
    /// It is true, but only by further steps that are not written.
    SkipsSteps,
    /// It does not follow from the theory.
    False,
    /// Not a step's fault: no step concludes the goal.
    GoalNotReached,
    /// It is not a statement in the theory's vocabulary.
    Unreadable,
    /// It does not follow as written, and is neither known to be true nor known to be false.
    Unsettled,
}

impl Fault {
    /// A stable code, for scripts.
    pub fn code(self) -> &'static str {
        match self {
            Fault::InventedPremise => "invented-premise",
            Fault::RuleMisapplied => "rule-misapplied",
            Fault::Circular => "circular",
            Fault::SkipsSteps => "skips-steps",
            Fault::False => "false",
            Fault::GoalNotReached => "goal-not-reached",
            Fault::Unreadable => "unreadable",
            Fault::Unsettled => "unsettled",
        }
    }
}

/// What is known of a step that does not follow as written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    /// Whether its conclusion follows from the theory, if that is settled.
    pub is_true: Option<bool>,
    /// It is among its own premises, or theirs.
    pub is_circular: bool,
    /// It is presented as given.
    pub is_called_given: bool,
    /// It names a premise or rule that no step states and the theory does not bear out.
    pub cites_invention: bool,
    /// It names an earlier step that is not true.
    pub cites_false_step: bool,
    /// It names a rule or axiom of the theory.
    pub cites_rule: bool,
    /// It names premises or a rule, and no further steps would make those its grounds.
    pub cites_wrong_grounds: bool,
}

/// The kind of a step that does not follow as written.
pub fn diagnose(step: &Observed) -> Fault {
    match step.is_true {
        _ if step.is_circular => Fault::Circular,
        _ if step.is_called_given || step.cites_invention => Fault::InventedPremise,
        Some(false) if step.cites_rule && !step.cites_false_step => Fault::RuleMisapplied,
        Some(false) => Fault::False,
        None => Fault::Unsettled,
        Some(true) if step.cites_false_step => Fault::InventedPremise,
        Some(true) if step.cites_wrong_grounds => Fault::RuleMisapplied,
        Some(true) => Fault::SkipsSteps,
    }
}
