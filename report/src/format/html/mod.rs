//! One HTML file that needs no network. It holds the page as JSON, and draws only what is in view.

use serde::Serialize;
use whycert_console::Lines;

use crate::document::Page;

/// The colours, type and controls that all of whycert's pages share.
pub const BASE_STYLE: &str = include_str!("base.css");

/// The functions that all of them make their elements with.
pub const BASE_SCRIPT: &str = include_str!("elements.js");

const STYLES: [&str; 2] = [BASE_STYLE, include_str!("page.css")];
const SCRIPTS: [&str; 10] = [
    BASE_SCRIPT,
    include_str!("lines.js"),
    include_str!("search.js"),
    include_str!("outline.js"),
    include_str!("hierarchy.js"),
    include_str!("network.js"),
    include_str!("waves.js"),
    include_str!("table.js"),
    include_str!("grid.js"),
    include_str!("page.js"),
];

/// JSON for a `script` element. With no `<` in it, nothing in the data can end that element.
pub fn embedded(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("a page is plain data").replace('<', r"\u003c")
}

pub(super) fn write(out: &mut Lines, page: &Page) {
    for line in include_str!("page.html").lines() {
        match line {
            "/* style */" => STYLES.iter().flat_map(|it| it.lines()).for_each(|it| out.line(it)),
            "/* data */" => out.line(embedded(page)),
            "/* script */" => SCRIPTS.iter().flat_map(|it| it.lines()).for_each(|it| out.line(it)),
            _ => out.line(line),
        }
    }
}
