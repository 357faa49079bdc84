//! Small random models. Each uses a few of the features whose meaning depends on what else can move.

use fastrand::Rng;

pub struct RandomModel {
    pub text: String,
    /// The name of its one property of infinite runs.
    pub claim: &'static str,
    pub is_fair: bool,
    /// The same, with each assertion of a process turned into a `printf`.
    pub without_assertions: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Shared,
    Buffered,
    /// Each process sends to the next.
    Ring,
    Rendezvous,
    ChannelValues,
    ChannelTests,
    Atomic,
    DStep,
    Unless,
    Timeout,
    Provided,
    Priorities,
    Run,
    Remote,
    Counting,
    Goto,
    Assertions,
    Widths,
    /// Run-time errors, endless atomic sequences and `X`, which SPIN cannot be asked about.
    Wild,
}

use Feature::*;

/// Each with its chance in percent.
#[rustfmt::skip]
const FEATURES: [(Feature, u8); 19] = [
    (Shared, 60), (Buffered, 30), (Ring, 35), (Rendezvous, 40), (ChannelValues, 20), (ChannelTests, 20), (Atomic, 50),
    (DStep, 30), (Unless, 20), (Timeout, 25), (Provided, 12), (Priorities, 15), (Run, 30), (Remote, 20), (Counting, 15),
    (Goto, 25), (Assertions, 70), (Widths, 20), (Wild, 30),
];

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
struct Context {
    depth: u32,
    is_in_loop: bool,
    is_atomic: bool,
    /// Whether it is the first of an option or a block, where SPIN allows no label and no second `else`.
    is_first: bool,
}

struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    processes: usize,
    process: usize,
    /// The prefix of the labels that the claim is about.
    mark: &'static str,
    labels: usize,
}

impl RandomModel {
    /// One `for_spin` keeps to what SPIN decides as its manual says.
    pub fn new(seed: u64, for_spin: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let chosen = FEATURES
            .iter()
            .filter(|(_, chance)| rng.u8(..100) < *chance);
        let mut features: Vec<Feature> = chosen.map(|(feature, _)| *feature).collect();
        let has_rendezvous = features.contains(&Rendezvous);
        features.retain(|&feature| {
            !(feature == Priorities && has_rendezvous || feature == Wild && for_spin)
        });
        let claim = [
            "formula",
            "formula",
            "formula",
            "never_0",
            "acceptance",
            "progress",
        ][rng.usize(..6)];
        let is_unfair_in_spin = [Rendezvous, Timeout, Priorities, Provided]
            .iter()
            .any(|feature| features.contains(feature));
        let is_fair = rng.u8(..4) == 0 && !(for_spin && is_unfair_in_spin);
        let mut generator = Generator {
            processes: rng.usize(2..=3),
            rng,
            features,
            process: 0,
            mark: match claim {
                "acceptance" => "accept",
                "progress" => "progress",
                _ => "end",
            },
            labels: 0,
        };
        let system = generator.system();
        let property = match claim {
            "formula" => format!("ltl formula {{ {} }}\n", generator.formula(2)),
            "never_0" => generator.never_claim(),
            _ => String::new(),
        };
        Self {
            without_assertions: system.replace("assert(", "printf(\"%d\", ") + &property,
            text: system + &property,
            claim,
            is_fair,
        }
    }
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn pick<'a>(&mut self, texts: &[&'a str]) -> &'a str {
        texts[self.rng.usize(..texts.len())]
    }

    /// One of the texts whose feature the model has, or that need none.
    fn pick_allowed(&mut self, texts: &[(Option<Feature>, &str)]) -> String {
        let allowed = texts
            .iter()
            .filter(|(feature, _)| feature.is_none_or(|feature| self.has(feature)));
        let allowed: Vec<&str> = allowed.map(|(_, text)| *text).collect();
        let mut filled = String::new();
        for letter in self.pick(&allowed).chars() {
            match letter {
                'V' => filled += &self.variable(),
                'E' => filled += &self.value(),
                'C' => filled += &self.condition(),
                'K' => filled += self.pick(&["0", "1", "2"]),
                'O' => filled += self.pick(&["==", "==", "!=", "<", ">", "<=", ">="]),
                'I' => filled += &self.process.to_string(),
                'J' => filled += &((self.process + 1) % self.processes).to_string(),
                'N' => filled += &self.rng.usize(..self.processes).to_string(),
                _ => filled.push(letter),
            }
        }
        filled
    }

    fn system(&mut self) -> String {
        let mut text = String::from(
            "byte a, b = 1, own[3], v[2]; bit f; unsigned u : 2 = 3; short s = 32767\n",
        );
        text += &format!(
            "chan q = [{}] of {{ byte, byte }}; chan ring[3] = [{}] of {{ byte }}\n",
            self.rng.u8(1..=2),
            self.rng.u8(1..=2)
        );
        text += &format!(
            "chan r = [{}] of {{ byte }}; chan r2 = [{0}] of {{ byte }}\n",
            u8::from(!self.has(Rendezvous))
        );
        text += "proctype child(byte k; chan back) { chan mine = [1] of { byte }; mine!k; mine?k; end: back!k }\n";
        let mut runs = Vec::new();
        for process in 0..self.processes {
            self.process = process;
            let is_active = process == 0 || runs.is_empty() && (!self.has(Run) || self.rng.bool());
            let priority = self.pick_allowed(&[
                (None, ""),
                (Some(Priorities), " priority 2"),
                (Some(Priorities), " priority 3"),
            ]);
            let provided = self.pick_allowed(&[(None, ""), (Some(Provided), " provided (a O K)")]);
            if is_active {
                text += &format!("active proctype p{process}(byte z){priority}{provided}");
            } else {
                text += &format!("proctype p{process}(byte z){provided}");
                runs.push(format!(
                    "run p{process}({}){priority}",
                    self.pick(&["0", "1", "a"])
                ));
            }
            text += &format!(" {{\n  byte x, y = z; chan w = r;\n  {}\n}}\n", self.body());
        }
        if !runs.is_empty() {
            text += &format!(
                "init {{ {}{{ {} }} }}\n",
                self.pick(&["", "atomic "]),
                runs.join("; ")
            );
        }
        text
    }

    fn body(&mut self) -> String {
        let context = Context::default();
        let start = self.statement(context);
        let main = match self.rng.u8(..4) {
            0 => self.sequence(context),
            _ => format!(
                "{}do {} od",
                self.pick(&["", "end_loop: "]),
                self.options(Context {
                    is_in_loop: true,
                    ..context
                })
            ),
        };
        let rest = self.pick_allowed(&[
            (None, "V = E"),
            (None, "C"),
            (Some(Run), "run child(K, w)"),
            (Some(Assertions), "assert(C)"),
        ]);
        format!("{start};\n  here: {main};\n  there: {rest}")
    }

    fn variable(&mut self) -> String {
        self.pick_allowed(&[
            (None, "x"),
            (None, "x"),
            (None, "y"),
            (None, "own[I]"),
            (Some(Shared), "a"),
            (Some(Shared), "a"),
            (Some(Shared), "b"),
            (Some(Shared), "v[x % 2]"),
            (Some(Widths), "f"),
            (Some(Wild), "v[y]"),
        ])
    }

    fn value(&mut self) -> String {
        self.pick_allowed(&[
            (None, "K"),
            (None, "V"),
            (None, "(V + 1) % 3"),
            (None, "(2 * V + z + _pid) % 3"),
            (Some(Widths), "(V O K -> 2 - x : V >> 1) & 1"),
            (Some(Widths), "(u + (s < 0)) % 3"),
            (Some(Run), "_nr_pr % 3"),
            (Some(ChannelTests), "len(ring[N])"),
            (Some(Wild), "2 / V"),
        ])
    }

    fn condition(&mut self) -> String {
        self.pick_allowed(&[
            (None, "V O K"),
            (None, "V O K"),
            (None, "V O V"),
            (None, "(V O K || !V)"),
            (None, "(K O V && V)"),
            (Some(Remote), "p0[0]@here"),
            (Some(ChannelTests), "q?[K,y]"),
            (Some(ChannelTests), "q??[eval(V),_]"),
        ])
    }

    fn effect(&mut self) -> String {
        self.pick_allowed(&[
            (None, "V = E"),
            (None, "V = E"),
            (None, "V = E"),
            (Some(Assertions), "assert(C || V != 2)"),
            (Some(Assertions), "assert(V != 2)"),
            (Some(Assertions), "assert(C || V == 0)"),
            (Some(Widths), "u = u + 3"),
            (Some(Widths), "s = (s > 0 -> s + 1 : s - 1)"),
            (Some(Wild), "printf(\"%d\", E)"),
        ])
    }

    fn basic(&mut self) -> String {
        if self.rng.u8(..3) == 0 {
            return self.effect();
        }
        #[rustfmt::skip]
        let choices = [
            (None, "C"), (None, "V = E"),
            (Some(Buffered), "q!E,K"), (Some(Buffered), "q!!E,E"), (Some(Buffered), "q?V,_"), (Some(Buffered), "q?K,V"),
            (Some(Buffered), "q??eval(V),y"), (Some(Buffered), "q?<x,_>"),
            (Some(Ring), "ring[J]!E"), (Some(Ring), "ring[J]!K"), (Some(Ring), "ring[I]?V"), (Some(Ring), "ring[I]?x"), (Some(Ring), "ring[I]?K"),
            (Some(Rendezvous), "r!E"), (Some(Rendezvous), "r!K"), (Some(Rendezvous), "r?V"), (Some(Rendezvous), "r?V"),
            (Some(Rendezvous), "r?K"), (Some(Rendezvous), "r2!E"), (Some(Rendezvous), "r2?eval(V)"),
            (Some(ChannelValues), "w = ring[x]"), (Some(ChannelValues), "w = r2"), (Some(ChannelValues), "w!E"), (Some(ChannelValues), "w?V"),
            (Some(ChannelTests), "nfull(q)"), (Some(ChannelTests), "empty(ring[N])"), (Some(ChannelTests), "full(ring[N])"),
            (Some(Timeout), "timeout"),
            (Some(Priorities), "set_priority(_pid, 1 + V)"),
        ];
        self.pick_allowed(&choices)
    }

    fn sequence(&mut self, context: Context) -> String {
        let count = self.rng.usize(1..=3);
        let statements = (0..count).map(|at| {
            self.statement(Context {
                is_first: context.is_first && at == 0,
                ..context
            })
        });
        statements.collect::<Vec<_>>().join("; ")
    }

    fn options(&mut self, context: Context) -> String {
        let inner = Context {
            depth: context.depth + 1,
            is_first: true,
            ..context
        };
        let mut text = String::new();
        for _ in 0..self.rng.usize(1..=2) {
            text += &format!(
                "\n  {}:: {}",
                "  ".repeat(context.depth as usize),
                self.sequence(inner)
            );
            text += self.jump(context);
        }
        if !context.is_first && self.rng.u8(..3) == 0 {
            text += &format!(" :: else -> {}{}", self.effect(), self.jump(context));
        }
        text
    }

    fn jump(&mut self, context: Context) -> &'static str {
        match self.rng.u8(..8) {
            0 if context.is_in_loop => "; break",
            1 if self.has(Goto) => self.pick(&["; goto here", "; goto there"]),
            _ => "",
        }
    }

    fn statement(&mut self, context: Context) -> String {
        let inner = Context {
            depth: context.depth + 1,
            is_first: true,
            ..context
        };
        let kind = if context.depth < 3 {
            self.rng.u32(..12 + 4 * context.depth)
        } else {
            u32::MAX
        };
        let text = match kind {
            0 => format!("if {} fi", self.options(context)),
            1..=3 if self.has(Atomic) => format!(
                "atomic {{ {} }}",
                self.sequence(Context {
                    is_atomic: true,
                    ..inner
                })
            ),
            4 | 5 if self.has(DStep) => {
                let first = self.pick_allowed(&[
                    (None, "C"),
                    (None, "V = E"),
                    (Some(Ring), "ring[I]?V"),
                    (Some(Rendezvous), "r?V"),
                    (Some(Wild), "C; C"),
                ]);
                format!(
                    "d_step {{ {first}; if :: {} -> {} :: else :: {} fi; {} }}",
                    self.condition(),
                    self.effect(),
                    self.condition(),
                    self.effect()
                )
            }
            6 | 7 if self.has(Unless) && !context.is_first => {
                let body = self.sequence(Context {
                    is_in_loop: false,
                    ..inner
                });
                return format!(
                    "{{ {body} }} unless {{ {}; {} }}",
                    self.basic(),
                    self.effect()
                );
            }
            8 if self.has(Counting) => {
                return self.pick_allowed(&[
                    (None, "select(x : 0 .. 2)"),
                    (None, "select(y : x .. 2)"),
                    (None, "for (x : 0 .. 1) { y = E }"),
                ]);
            }
            9 if !context.is_atomic || self.has(Wild) => format!(
                "do {} od",
                self.options(Context {
                    is_in_loop: true,
                    ..context
                })
            ),
            _ => self.basic(),
        };
        if context.is_first || context.depth == 0 || self.rng.u8(..5) > 0 {
            return text;
        }
        self.labels += 1;
        format!("{}{}: {text}", self.mark, self.labels)
    }

    fn atom(&mut self) -> String {
        let atom = self.pick_allowed(&[
            (None, "own[N] O K"),
            (None, "own[0] O own[1]"),
            (Some(Shared), "a O K"),
            (Some(Shared), "a O b"),
            (Some(Ring), "len(ring[N]) O 1"),
            (Some(Remote), "pN@here"),
            (Some(Remote), "p0[0]@there"),
            (Some(Remote), "p0[0]:x O K"),
        ]);
        format!("({atom})")
    }

    fn formula(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.atom();
        }
        let left = self.formula(depth - 1);
        let operator = self.pick_allowed(&[
            (None, "[]"),
            (None, "<>"),
            (None, "[]<>"),
            (None, "!"),
            (None, ""),
            (None, ""),
            (Some(Wild), "X"),
        ]);
        if !operator.is_empty() {
            return format!("({operator} {left})");
        }
        let infix = self.pick(&["U", "V", "W", "&&", "||", "->", "<->"]);
        let right_depth = self.rng.u32(..depth);
        format!("({left} {infix} {})", self.formula(right_depth))
    }

    fn never_claim(&mut self) -> String {
        let names = ["first", "second", "accept_third"];
        let mut text = String::from("never {\n");
        for name in names {
            text += &format!("{name}: do");
            for _ in 0..self.rng.usize(1..=2) {
                text += &format!(" :: {} -> goto {}", self.atom(), self.pick(&names));
            }
            text += &match self.rng.u8(..8) {
                0 if name != names[0] => format!(" :: {} -> goto done", self.atom()),
                1 => {
                    format!(" :: atomic {{ {} -> assert{} }}", self.atom(), self.atom())
                }
                2 | 3 => " :: else".into(),
                4 => " :: true".into(),
                _ => String::new(),
            };
            text += " od;\n";
        }
        text + "done: skip\n}\n"
    }
}
