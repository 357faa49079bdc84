//! Verdicts are told in the order of the properties, in which their traces are numbered.

use crate::{Event, Verdict};

pub struct Answer {
    pub verdict: Verdict,
    /// The events that come before it.
    pub evidence: Vec<Event>,
    /// Whether a shorter trace or a certificate is worth a short wait.
    pub is_provisional: bool,
}

enum Entry {
    Open,
    Answered(Answer),
    /// Its verdict or its refusal has been told.
    Told,
}

pub struct Outbox<'a> {
    watch: &'a mut dyn FnMut(Event),
    /// By the property's place among those that are checked.
    entries: Vec<Entry>,
    told: usize,
    traces: usize,
}

impl<'a> Outbox<'a> {
    pub fn new(watch: &'a mut dyn FnMut(Event), places: usize) -> Self {
        Self {
            watch,
            entries: (0..places).map(|_| Entry::Open).collect(),
            told: 0,
            traces: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn is_open(&self, place: usize) -> bool {
        matches!(self.entries[place], Entry::Open)
    }

    pub fn tell(&mut self, event: Event) {
        if let Event::Refused(place, _) = event {
            self.entries[place] = Entry::Told;
        }
        (self.watch)(event);
    }

    pub fn put(&mut self, place: usize, answer: Answer) {
        self.entries[place] = Entry::Answered(answer);
    }

    /// Tells the verdicts whose turn has come, or at the end all that there are.
    pub fn tell_verdicts(&mut self, is_end: bool) {
        while let Some(entry) = self.entries.get_mut(self.told) {
            let is_settled = match entry {
                Entry::Open => false,
                Entry::Answered(answer) => !answer.is_provisional,
                Entry::Told => true,
            };
            if !is_settled && !is_end {
                return;
            }
            if let Entry::Answered(mut answer) = std::mem::replace(entry, Entry::Told) {
                if let Verdict::False(trace) = &mut answer.verdict {
                    self.traces += 1;
                    trace.number = self.traces;
                }
                answer.evidence.into_iter().for_each(&mut self.watch);
                self.tell(Event::Verdict(self.told, answer.verdict));
            }
            self.told += 1;
        }
    }
}
