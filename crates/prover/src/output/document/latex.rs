//! A document for `pdflatex`.

use super::{Document, Entry, without_details};
use std::io::{Result, Write};

pub(in crate::output) fn write(out: &mut dyn Write, document: &Document) -> Result<()> {
    write_document(out, |out| {
        for part in &document.parts {
            writeln!(out, "\\subsection*{{{}}}", part.heading)?;
            if let Some(statement) = &part.statement {
                writeln!(out, "{{\\raggedright {statement}\\par}}")?;
            }
            writeln!(out, "\\begin{{description}}\\raggedright")?;
            for entry in &part.entries {
                write_entry(out, entry)?;
            }
            writeln!(out, "\\end{{description}}")?;
        }
        writeln!(out, "{}", document.ending)
    })
}

fn write_entry(out: &mut dyn Write, entry: &Entry) -> Result<()> {
    let Entry {
        label, depth, text, ..
    } = entry;
    let reason = without_details(&entry.reason);
    let indent = r"\qquad ".repeat(*depth);
    writeln!(
        out,
        "\\item[{{{label}}}] {indent}{text}\\reason{{{reason}}}"
    )?;
    for row in &entry.rows {
        let sign = if row.sign.is_empty() { "\\," } else { row.sign };
        let reason = without_details(&row.reason);
        let width = 2 + 2 * depth;
        writeln!(
            out,
            "\\\\ \\makebox[{width}em][r]{{${sign}$\\ }}{}\\reason{{{reason}}}",
            row.text
        )?;
    }
    Ok(())
}

/// A whole document, with no package that a minimal LaTeX lacks.
pub(in crate::output) fn write_document(
    out: &mut dyn Write,
    body: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    writeln!(
        out,
        "\\documentclass{{article}}\n\\usepackage[margin=25mm]{{geometry}}\n\\usepackage{{amssymb}}"
    )?;
    // A long term may break after a comma.
    writeln!(
        out,
        r"\mathchardef\comma=\mathcode`, {{\catcode`,=13 \gdef,{{\comma\allowbreak}}}} \AtBeginDocument{{\mathcode`,=32768 }}"
    )?;
    writeln!(
        out,
        "\\newcommand{{\\reason}}[1]{{\\unskip\\hfill\\penalty50\\hspace*{{1em}}\\hfill{{\\small #1}}}}\n\\begin{{document}}"
    )?;
    body(out)?;
    writeln!(out, "\\end{{document}}")
}
