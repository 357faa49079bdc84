//! Simulating 64 runs at once, one in each bit of a word.

use crate::Signal;
use crate::netlist::Netlist;
use fastrand::Rng;

/// How often inputs that break a constraint are drawn again.
const REDRAWS: usize = 3;

pub struct Simulator {
    /// By node.
    pub words: Vec<u64>,
    /// The runs that have met all constraints before this step.
    pub alive: u64,
    pub rng: Rng,
    /// By input: the runs in which it is seldom true, and those in which it is seldom false.
    biases: Vec<[u64; 2]>,
    next_state: Vec<u64>,
    pub work: u64,
}

impl Simulator {
    pub fn new(netlist: &Netlist) -> Self {
        Self {
            words: vec![0; netlist.len()],
            alive: !0,
            rng: Rng::with_seed(0),
            biases: vec![[0; 2]; netlist.inputs],
            next_state: Vec::new(),
            work: 0,
        }
    }

    #[inline]
    pub fn word(&self, signal: Signal) -> u64 {
        self.words[signal.node()] ^ u64::from(signal.is_negated()).wrapping_neg()
    }

    /// Goes to initial states. The seed determines all that follows.
    pub fn restart(&mut self, netlist: &Netlist, seed: u64) {
        self.rng.seed(seed);
        self.alive = !0;
        for (node, latch) in netlist.latch_nodes().zip(&netlist.latches) {
            self.words[node] = match latch.reset {
                Some(value) => u64::from(value).wrapping_neg(),
                None => self.rng.u64(..),
            };
        }
        // Resets and enables must stay put for long before anything deep happens.
        for bias in &mut self.biases {
            let is_biased = self.rng.u64(..) << 16;
            let is_high = self.rng.u64(..);
            *bias = [is_biased & !is_high, is_biased & is_high];
        }
    }

    /// Draws inputs, which meet the constraints with some luck, and evaluates the gates.
    pub fn evaluate_randomly(&mut self, netlist: &Netlist) {
        let mut unsettled = !0;
        for _ in 0..=REDRAWS {
            for (node, [low, high]) in netlist.input_nodes().zip(&self.biases) {
                let draw = self.rng.u64(..);
                let usual = !(0..4).fold(!0, |rare, _| rare & self.rng.u64(..));
                let word = draw & !(low & usual) | high & usual;
                self.words[node] = self.words[node] & !unsettled | word & unsettled;
            }
            self.work += netlist.inputs as u64 / 2;
            self.evaluate(netlist);
            unsettled = self.alive & !self.allowed(netlist);
            if unsettled == 0 {
                break;
            }
        }
    }

    pub fn evaluate(&mut self, netlist: &Netlist) {
        for (node, &[left, right]) in (netlist.first_gate()..).zip(&netlist.gates) {
            self.words[node] = self.word(left) & self.word(right);
        }
        self.work += 2 + netlist.len() as u64 / 5;
    }

    /// The runs that meet all constraints, in this step too.
    pub fn allowed(&self, netlist: &Netlist) -> u64 {
        let constraints = netlist.constraints.iter();
        constraints.fold(self.alive, |all, &signal| all & self.word(signal))
    }

    /// Gives the latches their next values.
    pub fn advance(&mut self, netlist: &Netlist) {
        self.alive = self.allowed(netlist);
        let mut next_state = std::mem::take(&mut self.next_state);
        next_state.clear();
        next_state.extend(netlist.latches.iter().map(|latch| self.word(latch.next)));
        self.words[netlist.latch_nodes()].copy_from_slice(&next_state);
        self.next_state = next_state;
    }
}
