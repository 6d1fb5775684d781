//! Numbered sets of a model's elements.

use whycert_certs::el::Element;
use whycert_certs::{Id, Lists};

#[derive(Default)]
pub(super) struct Sets {
    lists: Lists<Element>,
    /// A bit per element, for the sets where that takes no more room than the list.
    bits: Lists<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Set<'a> {
    /// Strictly ascending.
    pub elements: &'a [Element],
    bits: &'a [u32],
}

impl Sets {
    /// The elements are strictly ascending.
    pub fn push(&mut self, elements: &[Element]) {
        let words = elements.last().map_or(0, |&last| last as usize / 32 + 1);
        let mut bits = Vec::new();
        if words <= elements.len() {
            bits.resize(words, 0);
            elements.iter().for_each(|&it| bits[it as usize / 32] |= 1 << (it % 32));
        }
        self.lists.push(elements.iter().copied());
        self.bits.push(bits);
    }

    #[inline]
    pub fn of(&self, id: impl Id) -> Set<'_> {
        Set { elements: self.lists.of(id), bits: self.bits.of(id) }
    }
}

impl Set<'_> {
    #[inline]
    pub fn has(self, element: Element) -> bool {
        match self.bits.get(element as usize / 32) {
            Some(word) => word >> (element % 32) & 1 == 1,
            None => self.elements.binary_search(&element).is_ok(),
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Element> + Clone {
        self.elements.iter().copied()
    }
}
