//! The control flow of one body, as its statements were written.
//!
//! Nodes are numbered in the order in which their text ends, as SPIN's states are. So a compound statement is a range of them.

use crate::program::Marks;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Atomicity {
    #[default]
    Outside,
    /// The process keeps its hold after this node.
    Inside,
    /// The last node of an atomic sequence.
    Last,
}

pub enum Kind {
    Statement(usize),
    /// A `goto` or `break`, or the way out of a selection or loop. It is a step only where it cannot be passed over.
    Jump(usize),
    /// An `if` or `do`, with the first node of each option.
    Choice(Vec<usize>),
    /// A sequence in braces, with its first node.
    Block(usize),
    /// With the first node of its body.
    Unless(usize),
}

pub struct Node {
    pub kind: Kind,
    /// Where control goes after a statement or a jump.
    pub next: Option<usize>,
    pub atomicity: Atomicity,
    pub d_step: Option<DStep>,
    /// The first nodes of the escapes around it, the innermost first.
    pub escapes: Vec<usize>,
    pub marks: Marks,
    /// Whether it is a jump whose label has a meaning.
    pub is_pinned: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct DStep {
    pub block: usize,
    /// The statement that has its text.
    pub statement: usize,
}

/// The nodes of a statement or a sequence.
#[derive(Clone, Copy)]
pub struct Fragment {
    pub first: usize,
    /// It has no `next` yet, unless it jumps.
    pub last: usize,
}

#[derive(Default)]
pub struct Flow {
    pub nodes: Vec<Node>,
}

impl Flow {
    pub fn add(&mut self, kind: Kind) -> Fragment {
        let node = self.nodes.len();
        self.nodes.push(Node {
            kind,
            next: None,
            atomicity: Atomicity::Outside,
            d_step: None,
            escapes: Vec::new(),
            marks: Marks::empty(),
            is_pinned: false,
        });
        Fragment {
            first: node,
            last: node,
        }
    }

    /// The targets of `goto` and `break` are set later, and replace this.
    pub fn link(&mut self, from: Fragment, to: usize) {
        self.nodes[from.last].next = Some(to);
    }

    pub fn join(&mut self, before: Fragment, after: Fragment) -> Fragment {
        self.link(before, after.first);
        Fragment {
            last: after.last,
            ..before
        }
    }

    /// `way_out` is the statement of the node where the options meet.
    pub fn choice(&mut self, options: &[Fragment], way_out: usize) -> Fragment {
        let firsts = options.iter().map(|option| option.first).collect();
        let choice = self.add(Kind::Choice(firsts));
        let meeting = self.add(Kind::Jump(way_out));
        for &option in options {
            self.link(option, meeting.first);
        }
        Fragment {
            last: meeting.last,
            ..choice
        }
    }

    /// Its last node is the target of its `break`s.
    pub fn repetition(&mut self, options: &[Fragment], way_out: usize) -> Fragment {
        let choice = self.choice(options, way_out);
        self.link(choice, choice.first);
        Fragment {
            last: self.add(Kind::Jump(way_out)).last,
            ..choice
        }
    }

    pub fn block(&mut self, body: Fragment) -> Fragment {
        let block = self.add(Kind::Block(body.first));
        self.nodes[block.first].marks = self.nodes[body.first].marks;
        Fragment {
            last: body.last,
            ..block
        }
    }

    /// The body has the nodes from `start` on.
    pub fn atomic(&mut self, start: usize, body: Fragment) -> Fragment {
        for node in &mut self.nodes[start..] {
            node.atomicity = Atomicity::Inside;
        }
        let last = self.nodes[body.last].d_step;
        let last = last.map_or(body.last, |d_step| d_step.block);
        self.nodes[last].atomicity = Atomicity::Last;
        self.block(body)
    }

    pub fn d_step(&mut self, start: usize, body: Fragment, statement: usize) -> Fragment {
        let block = self.block(body);
        for node in &mut self.nodes[start..block.first] {
            node.d_step = Some(DStep {
                block: block.first,
                statement,
            });
        }
        block
    }

    pub fn unless(
        &mut self,
        guarded: std::ops::Range<usize>,
        body: Fragment,
        escape: Fragment,
        way_out: usize,
    ) -> Fragment {
        for node in &mut self.nodes[guarded] {
            node.escapes.push(escape.first);
        }
        let unless = self.add(Kind::Unless(body.first));
        let meeting = self.add(Kind::Jump(way_out));
        self.link(body, meeting.first);
        self.link(escape, meeting.first);
        Fragment {
            first: unless.first,
            last: meeting.last,
        }
    }

    /// A jump within an atomic sequence keeps the hold just if it lands within one.
    pub fn aim(&mut self, jump: usize, target: usize) {
        let lands = self.nodes[target].atomicity;
        let node = &mut self.nodes[jump];
        node.next = Some(target);
        if node.atomicity != Atomicity::Outside {
            node.atomicity = match lands {
                Atomicity::Outside => Atomicity::Last,
                Atomicity::Inside | Atomicity::Last => Atomicity::Inside,
            };
        }
    }
}
