//! The order of the lines, and their sections. A line stands in the first section that needs it.

use super::{Argument, Line, Move, Purpose, Section, Source, Variables};
use hashbrown::{HashMap, HashSet};
use mep_kernel::logic::{Term, Terms};

/// A main proof with more lines gets lemmas.
const LONG: usize = 30;

/// A section whose lines are not yet known.
pub(super) struct Part<'a> {
    pub purpose: Purpose,
    pub last: usize,
    pub arbitrary: Vec<(Term, Term)>,
    pub variables: Variables<'a>,
}

struct Arranger<'a, 'b> {
    lines: &'b [Line<'a>],
    /// By line, its place in `order`.
    places: Vec<Option<usize>>,
    order: Vec<usize>,
    sections: Vec<Section<'a>>,
}

/// Also drops the lines that the main proof does not rest on, and numbers the others anew.
pub(super) fn arrange<'a>(argument: &mut Argument<'a>, parts: Vec<Part<'a>>, main: Part<'a>) {
    let lines = &argument.lines;
    let mut arranger = Arranger {
        lines,
        places: vec![None; lines.len()],
        order: Vec::new(),
        sections: Vec::new(),
    };
    let needed = arranger.unplaced(main.last);
    let is_law = |&line: &usize| matches!(lines[line].kind, Move::Law(_) | Move::Axiom(_));
    arranger.add(
        Purpose::Laws,
        needed.iter().copied().filter(is_law).collect(),
    );
    for part in parts
        .into_iter()
        .filter(|part| needed.binary_search(&part.last).is_ok())
    {
        arranger.add_part(arranger.unplaced(part.last), part);
    }
    arranger.add_main(&argument.terms, main);

    let Arranger {
        places,
        order,
        mut sections,
        ..
    } = arranger;
    let renumber = |line: &mut usize| *line = places[*line].expect("what is cited has a place");
    sections.retain(|section| !section.lines.is_empty() || section.purpose == Purpose::Main);
    for section in &mut sections {
        if let Purpose::Case { induction, .. } = &mut section.purpose {
            renumber(induction);
        }
    }
    let take = |&line: &usize| std::mem::take(&mut argument.lines[line]);
    argument.lines = order.iter().map(take).collect();
    argument.sections = sections;
    for line in &mut argument.lines {
        for citation in line.citations_mut() {
            if let Source::Line(cited) = &mut citation.source {
                renumber(cited);
            }
        }
        line.citations.sort_by_key(|citation| citation.source);
    }
}

impl<'a> Arranger<'a, '_> {
    /// In order, the lines that `last` rests on and that have no place yet. It is one of them.
    fn unplaced(&self, last: usize) -> Vec<usize> {
        let mut seen = HashSet::new();
        let mut pending = vec![last];
        while let Some(line) = pending.pop() {
            if self.places[line].is_none() && seen.insert(line) {
                pending.extend(self.lines[line].cited_lines());
            }
        }
        let mut unplaced = Vec::from_iter(seen);
        unplaced.sort_unstable();
        unplaced
    }

    fn add(&mut self, purpose: Purpose, mut lines: Vec<usize>) -> &mut Section<'a> {
        lines.sort_by_key(|&line| !self.lines[line].is_supposed());
        let mut blocks = HashMap::<usize, Vec<usize>>::new();
        for line in lines {
            blocks.entry(self.lines[line].block).or_default().push(line);
        }
        let first = self.order.len();
        self.place_block(0, &mut blocks);
        let section = Section {
            purpose,
            arbitrary: Vec::new(),
            variables: "",
            new_names: Vec::new(),
            lines: first..self.order.len(),
        };
        self.sections.push_mut(section)
    }

    /// An inner block stands just before the line that follows from it.
    fn place_block(&mut self, block: usize, blocks: &mut HashMap<usize, Vec<usize>>) {
        let lines = self.lines;
        for line in blocks.remove(&block).unwrap_or_default() {
            if let Some(inner) = lines[line]
                .cited_lines()
                .find(|&cited| lines[cited].depth > lines[line].depth)
            {
                self.place_block(lines[inner].block, blocks);
            }
            self.places[line] = Some(self.order.len());
            self.order.push(line);
        }
    }

    fn add_part(&mut self, lines: Vec<usize>, part: Part<'a>) {
        let section = self.add(part.purpose, lines);
        section.arbitrary = part.arbitrary;
        section.variables = part.variables;
    }

    fn add_main(&mut self, terms: &Terms, main: Part<'a>) {
        let last = main.last;
        let all = self.unplaced(last);
        if all.len() <= LONG {
            return self.add_part(all, main);
        }
        let lines = self.lines;
        let is_opening = |&line: &usize| lines[line].is_supposed() && lines[line].depth == 0;
        self.add_part(all.iter().copied().filter(is_opening).collect(), main);
        let mut uses = vec![0; lines.len()];
        for &line in &all {
            for cited in HashSet::<usize>::from_iter(lines[line].cited_lines()) {
                uses[cited] += 1;
            }
        }
        for line in all
            .into_iter()
            .filter(|&line| line != last && lines[line].depth == 0)
        {
            let Some(claim) = lines[line].claim else {
                continue;
            };
            let proof = self.unplaced(line);
            if is_lemma(terms.size(claim) as usize, proof.len(), uses[line]) {
                self.add(Purpose::Lemma, proof);
            }
        }
        self.add(Purpose::Conclusion, self.unplaced(last));
    }
}

/// A lemma is short, takes several lines to prove, and serves often. Any line will do to end a long stretch.
fn is_lemma(size: usize, lines: usize, uses: usize) -> bool {
    lines >= 3 && lines * uses >= size.clamp(10, LONG)
}
