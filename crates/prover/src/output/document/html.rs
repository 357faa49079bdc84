//! One page that needs no other file. Its parts fold and its citations link, with or without its script.

use super::{Document, Entry, Part, Span, Target};
use std::io::{Result, Write};

/// A longer proof begins with its lemmas and chains folded.
const SHORT: usize = 40;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn id(target: Target) -> String {
    match target {
        Target::Given(given) => format!("given-{}", given + 1),
        Target::Line(line) => format!("line-{}", line + 1),
        Target::Name(symbol) => format!("name-{}", symbol.index()),
    }
}

fn spans(spans: &[Span]) -> String {
    let html = |span: &Span| match span {
        Span::Words(words) | Span::Detail(words) => escape(words),
        Span::Comma => ", ".into(),
        Span::Reference(target, words) => {
            format!("<a href=\"#{}\">{}</a>", id(*target), escape(words))
        }
    };
    spans.iter().map(html).collect()
}

fn open_if(is_open: bool) -> &'static str {
    if is_open { " open" } else { "" }
}

fn write_page(
    out: &mut dyn Write,
    title: &str,
    body: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let title = escape(title);
    writeln!(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">"
    )?;
    writeln!(
        out,
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
    )?;
    writeln!(
        out,
        "<title>{title}</title>\n<style>\n{}</style>\n<h1>{title}</h1>",
        include_str!("page.css")
    )?;
    body(out)?;
    writeln!(out, "</html>")
}

pub(in crate::output) fn write_verbatim(
    out: &mut dyn Write,
    title: &str,
    text: &str,
) -> Result<()> {
    write_page(out, title, |out| {
        writeln!(out, "<pre>{}</pre>", escape(text))
    })
}

pub(in crate::output) fn write(out: &mut dyn Write, document: &Document) -> Result<()> {
    let is_short = document
        .parts
        .iter()
        .map(|part| part.entries.len())
        .sum::<usize>()
        <= SHORT;
    write_page(out, &document.title, |out| {
        writeln!(
            out,
            "<nav hidden><button id=\"unfold\">Unfold all</button> <button id=\"fold\">Fold all</button></nav>"
        )?;
        for part in &document.parts {
            write_part(out, part, is_short)?;
        }
        writeln!(
            out,
            "<p>{}</p>\n<script>\n{}</script>",
            document.ending,
            include_str!("page.js")
        )
    })
}

fn write_part(out: &mut dyn Write, part: &Part, is_short: bool) -> Result<()> {
    let open = open_if(is_short || part.statement.is_none());
    write!(
        out,
        "<details class=\"part\"{open}><summary><h2>{}</h2>",
        escape(&part.heading)
    )?;
    if let Some(statement) = &part.statement {
        write!(out, " <code>{}</code>", escape(statement))?;
    }
    writeln!(out, "</summary>")?;
    for entry in &part.entries {
        write_entry(out, entry, is_short)?;
    }
    writeln!(out, "</details>")
}

fn write_entry(out: &mut dyn Write, entry: &Entry, is_short: bool) -> Result<()> {
    let id = entry
        .target
        .map(|target| format!(" id=\"{}\"", id(target)))
        .unwrap_or_default();
    write!(
        out,
        "<div class=\"entry\"{id} style=\"--depth: {}\"><b>{}</b>",
        entry.depth,
        escape(&entry.label)
    )?;
    write!(
        out,
        "<div class=\"step\"><code>{}</code> <small>{}</small>",
        escape(&entry.text),
        spans(&entry.reason)
    )?;
    if !entry.rows.is_empty() {
        writeln!(
            out,
            "<details{}><summary>calculation</summary><table>",
            open_if(is_short)
        )?;
        for row in &entry.rows {
            let [sign, text] = [row.sign, &row.text].map(escape);
            writeln!(
                out,
                "<tr><td>{sign}<td><code>{text}</code><td><small>{}</small>",
                spans(&row.reason)
            )?;
        }
        write!(out, "</table></details>")?;
    }
    writeln!(out, "</div></div>")
}
