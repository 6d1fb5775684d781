//! What a label earns, with its proof or refutation.

use crate::score::{Chain, Support};

/// The sentences without a statement that cost nothing: an opening, an answer and so on.
const FREE_CHATTER: u32 = 3;

/// The weights of the reward, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, clap::Args)]
pub struct Weights {
    /// The share of the reward that a right label earns without a proof
    #[arg(long = "label-weight", value_name = "W", default_value_t = Weights::default().label)]
    pub label: f64,
    /// What a proof with merged steps earns beside a strict one: 0 is strict, and 1 lenient
    #[arg(long = "bridged-weight", value_name = "W", default_value_t = Weights::default().bridged)]
    pub bridged: f64,
    /// How much idle steps and filler cost
    #[arg(long = "padding-weight", value_name = "W", default_value_t = Weights::default().padding)]
    pub padding: f64,
}

impl Default for Weights {
    fn default() -> Weights {
        Weights { label: 0.2, bridged: 0.0, padding: 1.0 }
    }
}

impl Weights {
    /// These weights, if each is from 0 to 1.
    pub fn checked(self) -> Result<Weights, whycert_verdict::Error> {
        match [self.label, self.bridged, self.padding].iter().all(|it| (0.0..=1.0).contains(it)) {
            true => Ok(self),
            false => Err(whycert_verdict::Error::Usage("a weight must be from 0 to 1".into())),
        }
    }

    /// The worth of a chain, from 0 to 1.
    pub(crate) fn support(&self, chain: &Chain) -> f64 {
        // What may be a false claim is never free.
        let filler =
            chain.idle_mentions + chain.unread.saturating_sub(FREE_CHATTER).max(chain.unchecked);
        let economy = f64::from(chain.length.used_steps) / f64::from(chain.length.steps + filler);
        let padded = |economy: f64| 1.0 - self.padding + self.padding * economy;
        match chain.support {
            Support::None => 0.0,
            Support::Proof => padded(economy),
            Support::Bridged => self.bridged * padded(economy),
            // To call a fact missing is never a fault, so only this deters a list of every fact.
            Support::Refutation => padded(economy * economy),
        }
    }

    /// The reward for a label that is right or absent.
    pub(crate) fn reward(&self, has_label: bool, support: f64) -> f64 {
        self.label * f64::from(has_label) + (1.0 - self.label) * support
    }
}
