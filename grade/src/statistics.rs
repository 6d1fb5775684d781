//! Means with their 95% confidence intervals.

use serde::Serialize;

/// The normal quantile for 95%.
const Z: f64 = 1.959_963_984_540_054;

/// A mean over some items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub value: f64,
    /// The lower end of its 95% confidence interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The items' total: for a rate, how many succeeded.
    pub sum: f64,
    /// The number of items.
    pub count: usize,
}

/// Running sums.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    count: usize,
    sum: f64,
    squares: f64,
}

impl Tally {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.squares += value * value;
    }

    /// For values from 0 to 1: Wilson's interval. No such values vary more than a rate with their
    /// mean does, so for those that are not 0 or 1 it errs on the wide side.
    pub fn share(self) -> Option<Estimate> {
        let (count, value) = (self.count as f64, self.sum / self.count as f64);
        let (weight, spread) = (Z * Z / count, value * (1.0 - value) / count);
        let centre = (value + weight / 2.0) / (1.0 + weight);
        let half = Z * (spread + weight / (4.0 * count)).sqrt() / (1.0 + weight);
        self.estimate((centre - half).clamp(0.0, 1.0), (centre + half).clamp(0.0, 1.0))
    }

    /// For differences of values from 0 to 1: Bonett and Price's interval, which is the normal one
    /// after a difference of 1 is added in each direction. So it has a width even if all items agree.
    pub fn difference(self) -> Option<Estimate> {
        let count = self.count as f64 + 2.0;
        let centre = self.sum / count;
        let half = Z * (((self.squares + 2.0) / count - centre * centre) / count).sqrt();
        self.estimate((centre - half).max(-1.0), (centre + half).min(1.0))
    }

    /// For any values: the normal approximation.
    pub fn mean(self) -> Option<Estimate> {
        let (count, value) = (self.count as f64, self.sum / self.count as f64);
        let variance = (self.squares - self.sum * value).max(0.0) / (count - 1.0).max(1.0);
        let half = Z * (variance / count).sqrt();
        self.estimate(value - half, value + half)
    }

    fn estimate(self, low: f64, high: f64) -> Option<Estimate> {
        let Tally { count, sum, .. } = self;
        let value = sum / count as f64;
        (count > 0).then(|| Estimate {
            value,
            low: low.min(value),
            high: high.max(value),
            sum,
            count,
        })
    }
}

/// The median, with the order statistics that bound it by the normal approximation to the binomial.
pub(crate) fn median(mut values: Vec<f64>) -> Option<Estimate> {
    values.sort_unstable_by(f64::total_cmp);
    let (count, last) = (values.len(), values.len().checked_sub(1)?);
    let reach = (Z * (count as f64).sqrt() / 2.0).ceil() as usize;
    Some(Estimate {
        value: values[last / 2].midpoint(values[count / 2]),
        low: values[(last / 2).saturating_sub(reach)],
        high: values[(count / 2 + reach).min(last)],
        sum: values.iter().sum(),
        count,
    })
}

#[cfg(test)]
mod tests {
    use super::Tally;

    #[test]
    fn intervals_have_their_textbook_values() {
        let mut tally = Tally::default();
        assert_eq!(tally.share(), None);
        (0..10).for_each(|it| tally.add(f64::from(it < 8)));
        let (share, mean) = (tally.share().unwrap(), tally.mean().unwrap());
        let found = format!("{:.4} {:.4} {:.4} {:.4}", share.low, share.high, mean.low, mean.high);
        assert_eq!(found, "0.4902 0.9433 0.5387 1.0613");
    }

    #[test]
    fn a_difference_stays_within_its_range_and_is_never_certain() {
        let mut tally = Tally::default();
        (0..3).for_each(|_| tally.add(1.0));
        let found = tally.difference().unwrap();
        // 3/5 - 1.96 × √((5/5 - 9/25) / 5)
        assert_eq!(format!("{:.4} {} {}", found.low, found.value, found.high), "-0.1012 1 1");
    }
}
