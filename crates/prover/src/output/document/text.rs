//! Plain text, in columns.

use super::{Document, Entry, Span, without_details};
use std::io::{Result, Write};

/// Reasons line up in a column after the texts that are no longer than this.
const ALIGNED: usize = 60;
const REASON: usize = 90;
/// Such as a line's number, which may stick out.
const SHORT_CITATION: usize = 6;
const INDENT: &str = "    ";

fn width<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    let widths = texts.map(|text| text.chars().count());
    widths.filter(|&width| width <= ALIGNED).max().unwrap_or(0)
}

pub(in crate::output) fn write(out: &mut dyn Write, document: &Document) -> Result<()> {
    for part in &document.parts {
        match &part.statement {
            Some(statement) => writeln!(out, "{}:  {statement}", part.heading)?,
            None => writeln!(out, "{}:", part.heading)?,
        }
        let indented = |entry: &Entry| INDENT.repeat(entry.depth) + &entry.text;
        let texts = Vec::from_iter(part.entries.iter().map(indented));
        let labels = width(part.entries.iter().map(|entry| &*entry.label));
        let numbered = part
            .entries
            .iter()
            .zip(&texts)
            .filter(|(entry, _)| !entry.label.is_empty());
        let column = width(numbered.map(|(_, text)| &**text));
        for (entry, text) in part.entries.iter().zip(&texts) {
            let start = match &*entry.label {
                "" => format!("  {text}   "),
                label => format!("  {label:labels$}  {text:column$}   "),
            };
            let reason = wrapped(&entry.reason, labels + column + "      by  ".len());
            writeln!(out, "{}", (start + &reason).trim_end())?;
            write_rows(out, entry, labels + 6 + INDENT.len() * entry.depth)?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}", document.ending)
}

/// A long reason goes on in further lines, each of which starts with a citation.
fn wrapped(reason: &[Span], margin: usize) -> String {
    let mut lines = vec![String::new()];
    for citation in reason
        .split_inclusive(|span| matches!(span, Span::Comma))
        .map(without_details)
    {
        let is_short = citation.len() <= SHORT_CITATION;
        match lines.last_mut() {
            Some(line) if is_short || line.is_empty() || line.len() + citation.len() <= REASON => {
                *line += &citation
            }
            _ => lines.push(citation),
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join(&format!("\n{:margin$}", ""))
}

fn write_rows(out: &mut dyn Write, entry: &Entry, margin: usize) -> Result<()> {
    let signs = width(entry.rows.iter().map(|row| row.sign));
    let column = width(entry.rows.iter().map(|row| &*row.text));
    for row in &entry.rows {
        let reason = without_details(&row.reason);
        let line = format!(
            "{:margin$}{:signs$} {:column$}   {reason}",
            "", row.sign, row.text
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
