//! The line of an inference, with its chain of equations or its sum.

use super::builder::Builder;
use super::citations::tidied;
use super::{Citation, Line, Link, Move, Source, sugar, sum};
use crate::output::chain::{self, Chain};
use mep_kernel::logic::{Literal, Number, Premise, Rule, StepId, Symbol};

/// A premise as its line has it: without the suppositions of its block.
struct Used<'a> {
    step: StepId,
    literals: Vec<Literal>,
    citations: Vec<Citation<'a>>,
}

impl<'a, 'b> Builder<'a, 'b> {
    /// Without the suppositions of its block.
    fn literals(&mut self, premise: &Premise) -> Vec<Literal> {
        let terms = &mut self.argument.terms;
        let instance = terms.substitute(self.derivation.formula(premise.step), &premise.values);
        let mut literals = terms.as_clause(instance).unwrap_or_default();
        literals.split_off(self.outline.places[premise.step.index()].suppositions)
    }

    pub fn inference(&mut self, step: StepId, premises: &[Premise]) -> Source {
        let places = &self.outline.places;
        let place = places[step.index()];
        let literals = self.literals(&step.into());
        let mut line = Line {
            claim: sugar::rule(&mut self.argument.terms, &literals),
            block: place.block,
            depth: place.depth,
            ..Line::default()
        };
        if premises.is_empty() && place.depth == 0 {
            return Source::Logic;
        } else if premises.is_empty() {
            line.kind = Move::Supposition;
            return Source::Line(self.add_fact(line));
        } else if premises
            .iter()
            .any(|premise| places[premise.step.index()].depth > place.depth)
        {
            line.kind = Move::Discharge;
            line.citations = tidied(
                premises
                    .iter()
                    .flat_map(|premise| self.bare_citations(premise.step))
                    .collect(),
            );
            return Source::Line(self.add(line));
        }

        let clauses = Vec::from_iter(premises.iter().map(|premise| self.literals(premise)));
        let chain = chain::find(&mut self.argument.terms, &literals, &clauses);
        let is_link = |place| {
            chain
                .iter()
                .flat_map(|chain| &chain.links)
                .any(|link| link.1 == place)
        };
        let denial = self
            .claims
            .denial_of_direct_proof(self.origins, step, premises)
            .filter(|&place| !is_link(place));
        let is_applied =
            literals.len() <= 1 && clauses.iter().filter(|clause| clause.len() > 1).count() <= 1;
        let needed = chain.as_ref().map(Chain::premises);
        let mut used = Vec::new();
        for (place, (premise, literals)) in premises.iter().zip(clauses).enumerate() {
            let is_needed = needed.as_ref().is_none_or(|needed| needed.contains(&place));
            let citations = if Some(place) == denial || !is_needed {
                Vec::new()
            } else {
                self.cite(premise, is_applied)
            };
            used.push(Used {
                step: premise.step,
                literals,
                citations,
            });
        }
        if let Some(chain) = chain.filter(|chain| chain.links.len() > 1) {
            line.chain.push(Link {
                term: chain.start,
                citations: Vec::new(),
            });
            let link = |&(term, place): &(_, usize)| Link {
                term,
                citations: used[place].citations.clone(),
            };
            line.chain.extend(chain.links.iter().map(link));
        } else {
            self.take_in_sum(&mut line, &literals, &mut used);
        }
        line.citations = tidied(used.into_iter().flat_map(|used| used.citations).collect());
        Source::Line(match denial {
            Some(place) => self.conclude_directly(line, &premises[place]),
            None if line.chain.is_empty()
                && literals.len() == 1
                && literals[0].atom.is_ground() =>
            {
                self.add_fact(line)
            }
            None => self.add(line),
        })
    }

    /// Facts that follow from the very same citations share a line.
    fn add_fact(&mut self, line: Line<'a>) -> usize {
        let key = (line.block, line.citations.clone());
        let Some(&earlier) = self.fact_lines.get(&key) else {
            self.fact_lines.insert(key, self.argument.lines.len());
            return self.add(line);
        };
        let terms = &mut self.argument.terms;
        let claim = &mut self.argument.lines[earlier].claim;
        let mut facts = Vec::from_iter(*claim);
        if terms.head(facts[0]) == Symbol::AND {
            facts = terms.args(facts[0]).to_vec();
        }
        facts.extend(line.claim.filter(|fact| !facts.contains(fact)));
        *claim = Some(terms.junction(Symbol::AND, &facts));
        earlier
    }

    /// The line of a step that is a sum by itself.
    pub fn sum(&mut self, step: StepId) -> usize {
        let literals = self.literals(&step.into());
        let mut line = Line {
            claim: sugar::rule(&mut self.argument.terms, &literals),
            ..Line::default()
        };
        self.show_sum(&mut line, step, vec![Vec::new(); literals.len()]);
        self.add(line)
    }

    /// If the step only applies a sum to facts, its line shows that sum, with where each comparison comes from.
    fn take_in_sum(
        &mut self,
        line: &mut Line<'a>,
        conclusion: &[Literal],
        used: &mut Vec<Used<'a>>,
    ) -> Option<()> {
        let is_sum = |used: &Used| {
            !used.citations.is_empty()
                && self.coefficients(used.step).len() > 1
                && self.derivation.formula(used.step).is_ground()
        };
        let place = used.iter().position(is_sum)?;
        let terms = &mut self.argument.terms;
        let mut reasons = Vec::new();
        for &literal in &used[place].literals {
            let wanted = chain::oriented(terms, literal);
            let mut is = |other: Literal| chain::oriented(terms, other) == wanted;
            let fact = used
                .iter()
                .find(|used| matches!(used.literals[..], [only] if is(only.negated())));
            reasons.push(match fact {
                Some(fact) if !fact.citations.is_empty() => fact.citations.clone(),
                Some(_) => vec![Source::Otherwise.into()],
                None => conclusion
                    .iter()
                    .any(|&own| is(own))
                    .then(|| vec![Source::Otherwise.into()])?,
            });
        }
        if reasons.len() == 2 && line.claim.is_some() {
            // One comparison is only restated.
            used[place].citations = vec![Source::Arithmetic.into()];
        } else {
            self.show_sum(line, used.remove(place).step, reasons);
        }
        Some(())
    }

    fn coefficients(&self, step: StepId) -> &'b [Number] {
        match &self.derivation.steps[step.index()].rule {
            Rule::Sum(coefficients) => coefficients,
            _ => &[],
        }
    }

    fn show_sum(&mut self, line: &mut Line<'a>, step: StepId, reasons: Vec<Vec<Citation<'a>>>) {
        let coefficients = self.coefficients(step);
        let clause = self.derivation.formula(step);
        let (sum, comparisons) = sum::of_step(
            &self.argument.signature,
            &mut self.argument.terms,
            clause,
            coefficients,
        );
        line.sum = Some(sum);
        for ((term, is_rounded), mut citations) in comparisons.into_iter().zip(reasons) {
            if is_rounded {
                citations.push(Source::Rounding.into());
            }
            line.chain.push(Link { term, citations });
        }
    }
}
