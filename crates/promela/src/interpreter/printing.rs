//! Values, messages and changes in words, and the model's own `printf`.

use super::{Interpreter, State, Transfer, TransferKind};
use crate::program::{Expression, Meaning};

/// Of a field of `printf`.
const MAX_WIDTH: usize = 1000;

impl Interpreter<'_> {
    /// Such as `producer(1)`.
    pub fn process_name(self, state: &State, pid: usize) -> String {
        format!("{}({pid})", self.proctype_of(state, pid).name)
    }

    fn cell_name(self, state: &State, pid: Option<usize>, variable: usize, cell: usize) -> String {
        let name = self.program.variables[variable].name_of(cell);
        match pid {
            Some(pid) => format!("{}:{name}", self.process_name(state, pid)),
            None => name,
        }
    }

    fn channel_name(self, state: &State, index: usize) -> String {
        let (pid, variable, cell) = state.channels[index].origin;
        self.cell_name(state, pid, variable, cell)
    }

    fn show(self, state: &State, meaning: Meaning, value: i32) -> String {
        let index = (value as usize).wrapping_sub(1);
        let name = match meaning {
            Meaning::Number => None,
            Meaning::Boolean => Some((value != 0).to_string()),
            Meaning::Mtype(mtype) => self.program.mtypes[mtype].get(index).cloned(),
            Meaning::Channel => {
                (index < state.channels.len()).then(|| self.channel_name(state, index))
            }
        };
        name.unwrap_or_else(|| value.to_string())
    }

    fn show_message(self, state: &State, index: usize, message: &[i32]) -> String {
        let fields = &self.program.channel_types[state.channels[index].channel_type].fields;
        let fields = fields.iter().zip(message);
        let shown = fields.map(|(field, &value)| self.show(state, field.meaning, value));
        shown.collect::<Vec<_>>().join(",")
    }

    pub(super) fn transfer(
        self,
        state: &State,
        channel: usize,
        kind: TransferKind,
        message: &[i32],
    ) -> Transfer {
        let name = self.channel_name(state, channel);
        Transfer {
            channel,
            kind,
            text: format!("{name}!{}", self.show_message(state, channel, message)),
        }
    }

    /// The variables and channels that differ, with their new values. The locals of `mover` go by their plain names.
    pub fn changes(
        self,
        before: &State,
        after: &State,
        mover: Option<usize>,
    ) -> Vec<(String, String)> {
        let mut changes = Vec::new();
        let pids = (0..after.processes.len()).map(Some);
        for pid in [None].into_iter().chain(pids) {
            let cells_in = |state: &State| match pid {
                Some(pid) => state
                    .processes
                    .get(pid)
                    .map(|process| process.locals.clone()),
                None => Some(state.globals.clone()),
            };
            let old = cells_in(before);
            let Some(new) = cells_in(after).filter(|new| old.as_ref() != Some(new)) else {
                continue;
            };
            let owner = pid.map(|pid| after.processes[pid].proctype);
            for (number, variable) in self.program.variables_of(owner) {
                for cell in 0..variable.cells() {
                    let value = new[variable.offset + cell];
                    if value != old.as_ref().map_or(0, |old| old[variable.offset + cell]) {
                        let name =
                            self.cell_name(after, pid.filter(|_| pid != mover), number, cell);
                        changes.push((name, self.show(after, variable.scalar.meaning, value)));
                    }
                }
            }
        }
        for (index, (old, new)) in before.channels.iter().zip(&after.channels).enumerate() {
            if old.messages != new.messages {
                let messages = new.messages.iter();
                let messages = messages.map(|message| self.show_message(after, index, message));
                let shown = format!("[{}]", messages.collect::<Vec<_>>().join("; "));
                changes.push((self.channel_name(after, index), shown));
            }
        }
        changes
    }

    /// As C's `printf` does with `%d`, `%i`, `%u`, `%x`, `%o` and `%c`. `%e` is the name of an `mtype`.
    pub(super) fn format(self, format: &str, arguments: &[Expression], values: &[i32]) -> String {
        let mut arguments = arguments.iter().zip(values);
        let mut printed = String::new();
        let mut rest = format;
        while let Some((before, after)) = rest.split_once('%') {
            printed += before;
            let letters =
                after.trim_start_matches(|next: char| next == '-' || next.is_ascii_digit());
            let flags = &after[..after.len() - letters.len()];
            let shown = match letters.chars().next() {
                Some('%') => Some("%".into()),
                Some(letter @ ('d' | 'i' | 'u' | 'x' | 'o' | 'c' | 'e')) => {
                    let next = arguments.next();
                    next.map(|(argument, &value)| self.convert(letter, argument, value))
                }
                _ => None,
            };
            rest = match shown {
                Some(shown) => {
                    printed += &padded(&shown, flags);
                    &letters[1..]
                }
                None => {
                    printed.push('%');
                    after
                }
            };
        }
        printed + rest
    }

    fn convert(self, letter: char, argument: &Expression, value: i32) -> String {
        match letter {
            'u' => (value as u32).to_string(),
            'x' => format!("{value:x}"),
            'o' => format!("{value:o}"),
            'c' => char::from(value as u8).into(),
            'e' if !self.program.mtypes.is_empty() => {
                let own = match argument {
                    Expression::Load(reference) => {
                        self.program.variables[reference.variable].scalar.meaning
                    }
                    _ => Meaning::Number,
                };
                let is_mtype = matches!(own, Meaning::Mtype(_));
                let meaning = if is_mtype { own } else { Meaning::Mtype(0) };
                self.show(&State::default(), meaning, value)
            }
            _ => value.to_string(),
        }
    }
}

fn padded(text: &str, flags: &str) -> String {
    let width = flags
        .trim_start_matches('-')
        .parse()
        .unwrap_or(0)
        .min(MAX_WIDTH);
    match (flags.chars().next(), text.strip_prefix('-')) {
        (Some('-'), _) => format!("{text:<width$}"),
        (Some('0'), Some(digits)) => format!("-{digits:0>0$}", width.saturating_sub(1)),
        (Some('0'), None) => format!("{text:0>width$}"),
        _ => format!("{text:>width$}"),
    }
}
