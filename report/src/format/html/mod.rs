//! One HTML file that needs no network. It holds the page as JSON, and draws only what is in view.

use whycert_console::Lines;

use crate::document::Page;

const SCRIPTS: [&str; 5] = [
    include_str!("elements.js"),
    include_str!("outline.js"),
    include_str!("pictures.js"),
    include_str!("tables.js"),
    include_str!("page.js"),
];

pub(super) fn write(out: &mut Lines, page: &Page) {
    // With no `<` in it, nothing in the data can end its element.
    let data = serde_json::to_string(page).expect("a page is plain data").replace('<', r"\u003c");
    for line in include_str!("page.html").lines() {
        match line {
            "/* style */" => include_str!("page.css").lines().for_each(|it| out.line(it)),
            "/* data */" => out.line(&data),
            "/* script */" => SCRIPTS.iter().flat_map(|it| it.lines()).for_each(|it| out.line(it)),
            _ => out.line(line),
        }
    }
}
