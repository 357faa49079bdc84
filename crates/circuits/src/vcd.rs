//! Traces as value change dumps (IEEE 1364), which waveform viewers read.

use std::fmt::Write;

/// One variable of a dump.
pub struct Wave {
    /// The scopes around it, the outermost first, and then its own name.
    pub path: Vec<String>,
    /// By step. All are of the first one's kind and width.
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sample {
    /// The most significant first. None is unknown.
    Bits(Vec<Option<bool>>),
    /// A symbolic value. This is GTKWave's extension of the format.
    Text(String),
}

/// Each step takes one unit of time. With a loop, a further wire `loop` is high from its start.
pub fn dump(waves: &[Wave], steps: usize, loop_start: Option<usize>) -> String {
    let marker = loop_start.map(|start| Wave {
        path: vec!["mep".into(), "loop".into()],
        samples: (0..steps)
            .map(|step| Sample::Bits(vec![Some(step >= start)]))
            .collect(),
    });
    let mut waves: Vec<&Wave> = waves.iter().chain(&marker).collect();
    waves.sort_by_key(|wave| wave.scopes());
    let mut text = String::new();
    write_header(&mut text, &waves)
        .and_then(|()| write_changes(&mut text, &waves, steps))
        .expect("a string takes all text");
    text
}

impl Wave {
    fn scopes(&self) -> &[String] {
        &self.path[..self.path.len() - 1]
    }
}

fn write_header(out: &mut String, waves: &[&Wave]) -> std::fmt::Result {
    writeln!(out, "$version mep $end\n$timescale 1 ns $end")?;
    let mut open: &[String] = &[];
    for (number, wave) in waves.iter().enumerate() {
        change_scope(out, open, wave.scopes())?;
        open = wave.scopes();
        let (kind, width) = match wave.samples.first() {
            Some(Sample::Bits(bits)) => ("wire", bits.len()),
            Some(Sample::Text(_)) | None => ("string", 1),
        };
        let name = word(&wave.path[open.len()]);
        writeln!(out, "$var {kind} {width} {} {name} $end", code(number))?;
    }
    change_scope(out, open, &[])?;
    writeln!(out, "$enddefinitions $end")
}

fn change_scope(out: &mut String, old: &[String], new: &[String]) -> std::fmt::Result {
    let shared = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    for _ in shared..old.len() {
        writeln!(out, "$upscope $end")?;
    }
    for scope in &new[shared..] {
        writeln!(out, "$scope module {} $end", word(scope))?;
    }
    Ok(())
}

fn write_changes(out: &mut String, waves: &[&Wave], steps: usize) -> std::fmt::Result {
    let digit = |bit: &Option<bool>| bit.map_or('x', |bit| if bit { '1' } else { '0' });
    for step in 0..steps {
        writeln!(out, "#{step}")?;
        for (number, wave) in waves.iter().enumerate() {
            match &wave.samples[step] {
                sample if step > 0 && *sample == wave.samples[step - 1] => continue,
                Sample::Bits(bits) if bits.len() == 1 => out.push(digit(&bits[0])),
                Sample::Bits(bits) => {
                    write!(out, "b{} ", String::from_iter(bits.iter().map(digit)))?;
                }
                Sample::Text(text) => write!(out, "s{} ", word(text))?,
            }
            writeln!(out, "{}", code(number))?;
        }
    }
    writeln!(out, "#{steps}")
}

/// The short name of a variable, in letters so that it is never a keyword.
fn code(mut number: usize) -> String {
    let mut code = String::new();
    loop {
        code.push(char::from(b'A' + (number % 26) as u8));
        number /= 26;
        if number == 0 {
            return code;
        }
    }
}

/// A user's text as one token that is neither a keyword nor an escape.
fn word(text: &str) -> String {
    let is_special = |next: char| next.is_whitespace() || next.is_control() || next == '\\';
    let word = text.replace(is_special, "_");
    if word.is_empty() || word.starts_with('$') {
        format!("_{word}")
    } else {
        word
    }
}
