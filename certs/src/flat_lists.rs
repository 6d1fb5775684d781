//! Many short lists in two flat arrays.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Id;

/// A list of lists, encoded as one.
#[derive(Clone, PartialEq, Eq)]
pub struct Lists<T> {
    /// Starts at 0, never decreases, and ends at `items.len()`.
    bounds: Vec<usize>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    /// The number of lists.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there is no list.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The list at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&[T]> {
        match self.bounds.get(index..)? {
            &[start, end, ..] => self.items.get(start..end),
            _ => None,
        }
    }

    /// The list of `id`; an id past the end has an empty one.
    #[inline]
    pub fn of(&self, id: impl Id) -> &[T] {
        self.get(id.index()).unwrap_or_default()
    }

    /// Where the list of `id` lies among the [`items`](Lists::items).
    #[inline]
    pub fn span(&self, id: impl Id) -> std::ops::Range<usize> {
        match self.bounds.get(id.index()..) {
            Some(&[start, end, ..]) => start..end,
            _ => 0..0,
        }
    }

    /// The items of all lists, in order.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Each list in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + DoubleEndedIterator + Clone {
        self.bounds.windows(2).map(|bounds| &self.items[bounds[0]..bounds[1]])
    }

    /// Adds a list at the end.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.bounds.push(self.items.len());
    }
}

impl<T: Copy> Lists<T> {
    /// List `k` gets the items paired with `k`, in their order. The last list is that of the
    /// greatest key.
    pub fn grouped(pairs: impl Iterator<Item = (impl Id, T)> + Clone) -> Lists<T> {
        let Some((_, filler)) = pairs.clone().next() else { return Lists::default() };
        let mut bounds = vec![0];
        pairs.clone().for_each(|(key, _)| {
            let next = key.index() + 1;
            if bounds.len() <= next {
                bounds.resize(next + 1, 0);
            }
            bounds[next] += 1;
        });
        // Each entry becomes the start of the list before it, and filling moves it to that end.
        let mut total = 0;
        for bound in &mut bounds {
            total += std::mem::replace(bound, total);
        }
        let mut items = vec![filler; total];
        pairs.for_each(|(key, item)| {
            let end = &mut bounds[key.index() + 1];
            items[*end] = item;
            *end += 1;
        });
        Lists { bounds, items }
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Lists { bounds: vec![0], items: Vec::new() }
    }
}

impl<T, List: IntoIterator<Item = T>> FromIterator<List> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = List>>(source: I) -> Self {
        let mut lists = Lists::default();
        source.into_iter().for_each(|list| lists.push(list));
        lists
    }
}

impl<T: fmt::Debug> fmt::Debug for Lists<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Serialize> Serialize for Lists<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lists<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListsVisitor(PhantomData))
    }
}

struct ListsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListsVisitor<T> {
    type Value = Lists<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of lists")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Lists<T>, A::Error> {
        std::iter::from_fn(|| source.next_element::<Vec<T>>().transpose()).collect()
    }
}
