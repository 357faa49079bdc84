//! The sections of an AIGER file, with its own numbering (Biere, Heljanko and Wieringa, 2011).

use hashbrown::HashMap;
use std::ops::Range;

/// A binary file's inputs take no room in it, so its size is no bound on them.
pub const MAX_INPUTS: usize = 1 << 22;
pub const MAX_VARIABLES: usize = (1 << 30) - 1;

pub struct Fault {
    /// In bytes.
    pub span: Range<usize>,
    pub cause: String,
}

/// A number, and the place at which it starts.
#[derive(Clone, Copy)]
pub struct Number {
    pub value: usize,
    pub place: usize,
}

impl Number {
    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault {
            span: self.place..self.place + self.value.to_string().len(),
            cause: cause.into(),
        }
    }
}

pub struct LatchLine {
    pub own: Number,
    pub next: Number,
    pub reset: Option<bool>,
}

#[derive(Default)]
pub struct Sections {
    pub inputs: Vec<Number>,
    pub latches: Vec<LatchLine>,
    pub outputs: Vec<Number>,
    pub bad: Vec<Number>,
    pub constraints: Vec<Number>,
    pub justice: Vec<Vec<Number>>,
    pub fairness: Vec<Number>,
    /// The gate, and its operands.
    pub gates: Vec<[Number; 3]>,
    /// By the letter of a section, and a position in it.
    pub names: HashMap<(char, usize), String>,
}

pub struct Parser<'a> {
    bytes: &'a [u8],
    place: usize,
    is_binary: bool,
    max_variable: usize,
    /// Where the binary gates start, once they are reached.
    pub binary_start: Option<usize>,
}

type Parsed<T> = Result<T, Fault>;

impl<'a> Parser<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mark = "\u{FEFF}".as_bytes();
        Self {
            bytes,
            place: if bytes.starts_with(mark) {
                mark.len()
            } else {
                0
            },
            is_binary: false,
            max_variable: 0,
            binary_start: None,
        }
    }

    pub fn sections(&mut self) -> Parsed<Sections> {
        let [
            _,
            inputs,
            latches,
            outputs,
            gates,
            bad,
            constraints,
            justice,
            fairness,
        ] = self.header()?;
        let mut sections = Sections {
            inputs: self.each(0..inputs, Self::input)?,
            latches: self.each(inputs..inputs + latches, Self::latch)?,
            outputs: self.literals(outputs, "an output")?,
            bad: self.literals(bad, "a bad state")?,
            constraints: self.literals(constraints, "a constraint")?,
            ..Sections::default()
        };
        let sizes = self.each(0..justice, |parser, _| {
            let size = parser.number("the size of a justice property")?;
            parser.end_line().map(|()| size.value)
        })?;
        for size in sizes {
            sections
                .justice
                .push(self.literals(size, "a justice literal")?);
        }
        sections.fairness = self.literals(fairness, "a fairness literal")?;
        self.binary_start = self.is_binary.then_some(self.place);
        sections.gates = self.each(inputs + latches..inputs + latches + gates, Self::gate)?;
        let counts = [
            inputs,
            latches,
            outputs,
            bad,
            constraints,
            justice,
            fairness,
        ];
        sections.names = self.names(counts)?;
        Ok(sections)
    }

    fn header(&mut self) -> Parsed<[usize; 9]> {
        self.is_binary = match self.bytes[self.place..] {
            [b'a', b'i', b'g', b' ', ..] => true,
            [b'a', b'a', b'g', b' ', ..] => false,
            _ => return Err(self.expected("the header `aag` or `aig`")),
        };
        self.place += 3;
        let mut numbers = Vec::new();
        while numbers.len() < 5 || numbers.len() < 9 && !self.is_at_line_end() {
            numbers.push(self.number("the counts M I L O A, and up to four more")?);
        }
        self.end_line()?;
        let counts: [usize; 9] = std::array::from_fn(|i| numbers.get(i).map_or(0, |n| n.value));
        let [variables, inputs, latches, _, gates, ..] = counts;
        let defined = inputs + latches + gates;
        if variables > MAX_VARIABLES {
            return Err(numbers[0].fault(format!("mep reads up to {MAX_VARIABLES} variables")));
        }
        if inputs > MAX_INPUTS {
            return Err(numbers[1].fault(format!("mep reads up to {MAX_INPUTS} inputs")));
        }
        if variables < defined || self.is_binary && variables != defined {
            let cause = format!("the inputs, latches and gates take {defined} variables");
            return Err(numbers[0].fault(cause));
        }
        self.max_variable = variables;
        Ok(counts)
    }

    fn each<T>(
        &mut self,
        positions: Range<usize>,
        mut read: impl FnMut(&mut Self, usize) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        positions.map(|position| read(self, position)).collect()
    }

    /// What a line defines. A binary file leaves it out, since its definitions are in order.
    fn defined(&mut self, position: usize, what: &str) -> Parsed<Number> {
        if self.is_binary {
            let place = self.place;
            return Ok(Number {
                value: 2 * (position + 1),
                place,
            });
        }
        let literal = self.literal(what)?;
        if literal.value < 2 || literal.value % 2 == 1 {
            return Err(literal.fault(format!("{what} must be an even literal above 0")));
        }
        Ok(literal)
    }

    fn input(&mut self, position: usize) -> Parsed<Number> {
        let own = self.defined(position, "an input")?;
        if !self.is_binary {
            self.end_line()?;
        }
        Ok(own)
    }

    fn latch(&mut self, position: usize) -> Parsed<LatchLine> {
        let own = self.defined(position, "a latch")?;
        let next = self.literal("a latch's next value")?;
        let mut reset = Some(false);
        if !self.is_at_line_end() {
            let literal = self.literal("a latch's reset value")?;
            reset = match literal.value {
                0 | 1 => Some(literal.value == 1),
                value if value == own.value => None,
                _ => return Err(literal.fault("a reset value is 0, 1 or the latch itself")),
            };
        }
        self.end_line()?;
        Ok(LatchLine { own, next, reset })
    }

    fn literals(&mut self, count: usize, what: &str) -> Parsed<Vec<Number>> {
        self.each(0..count, |parser, _| {
            let literal = parser.literal(what)?;
            parser.end_line().map(|()| literal)
        })
    }

    fn gate(&mut self, position: usize) -> Parsed<[Number; 3]> {
        let own = self.defined(position, "a gate")?;
        if self.is_binary {
            let left = self.below(own)?;
            return Ok([own, left, self.below(left)?]);
        }
        let left = self.literal("a gate's operand")?;
        let right = self.literal("a gate's operand")?;
        self.end_line().map(|()| [own, left, right])
    }

    /// Reads a difference, seven bits to a byte with the lowest first, and subtracts it.
    fn below(&mut self, literal: Number) -> Parsed<Number> {
        let place = self.place;
        let mut difference = 0;
        for shift in (0..35).step_by(7) {
            let byte = *self
                .bytes
                .get(self.place)
                .ok_or_else(|| self.expected("a gate"))?;
            self.place += 1;
            difference |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                match literal.value.checked_sub(difference) {
                    Some(value) => return Ok(Number { value, place }),
                    None => break,
                }
            }
        }
        Err(literal.fault("a gate's operand is out of range"))
    }

    /// The symbol table. The comments after it are not read.
    fn names(&mut self, counts: [usize; 7]) -> Parsed<HashMap<(char, usize), String>> {
        let mut names = HashMap::new();
        while let rest @ [letter, ..] = &self.bytes[self.place..] {
            let is_comment = *letter == b'c' && !rest.get(1).is_some_and(u8::is_ascii_digit);
            if is_comment || rest.trim_ascii_start().is_empty() {
                break;
            }
            let Some(section) = b"ilobcjf".iter().position(|known| known == letter) else {
                return Err(self.expected("a symbol, a comment or the end of the file"));
            };
            self.place += 1;
            let position = self.number("a symbol's position")?;
            if position.value >= counts[section] {
                return Err(position.fault(format!("the section has {} entries", counts[section])));
            }
            let rest = &self.bytes[self.place..];
            let line = rest
                .split_inclusive(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default();
            self.place += line.len();
            // A control character could forge a line of the output.
            let name = String::from_utf8_lossy(line.trim_ascii()).replace(char::is_control, "_");
            if !name.is_empty() {
                names.insert((char::from(*letter), position.value), name);
            }
        }
        Ok(names)
    }

    fn literal(&mut self, what: &str) -> Parsed<Number> {
        let literal = self.number(what)?;
        if literal.value / 2 > self.max_variable {
            let cause = format!("the header allows variables up to {}", self.max_variable);
            return Err(literal.fault(cause));
        }
        Ok(literal)
    }

    fn number(&mut self, what: &str) -> Parsed<Number> {
        self.skip_blanks();
        let place = self.place;
        let rest = &self.bytes[place..];
        let digits = &rest[..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        if digits.is_empty() {
            return Err(self.expected(what));
        }
        self.place += digits.len();
        match String::from_utf8_lossy(digits).parse::<u32>() {
            Ok(value) => Ok(Number {
                value: value as usize,
                place,
            }),
            Err(_) => Err(Fault {
                span: place..self.place,
                cause: "this number is too large".into(),
            }),
        }
    }

    fn skip_blanks(&mut self) {
        while let Some(b' ' | b'\t' | b'\r') = self.bytes.get(self.place) {
            self.place += 1;
        }
    }

    fn is_at_line_end(&mut self) -> bool {
        self.skip_blanks();
        matches!(self.bytes.get(self.place), None | Some(b'\n'))
    }

    fn end_line(&mut self) -> Parsed<()> {
        if !self.is_at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.place = self.bytes.len().min(self.place + 1);
        Ok(())
    }

    fn expected(&self, what: &str) -> Fault {
        let ending = if self.place == self.bytes.len() {
            ", but the file ends"
        } else {
            ""
        };
        Fault {
            span: self.place..self.place,
            cause: format!("expected {what}{ending}"),
        }
    }
}
