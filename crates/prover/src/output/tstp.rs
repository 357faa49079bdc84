//! Refutations in TSTP, as the verifier GDV wants them.

use super::formula::{Printer, Style, write_declarations};
use super::names::{Names, label, quoted};
use super::origins::suppositions;
use mep_kernel::logic::{
    Derivation, FreeVariables, Law, Problem, Role, Rule, Step, StepId, Symbol, Term, TermMap, Terms,
};
use std::collections::BTreeMap;
use std::io::{Result, Write};

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Axiom | Role::Lemma | Role::Obligation => "axiom",
        Role::Hypothesis => "hypothesis",
        Role::NegatedConjecture => "negated_conjecture",
        Role::Conjecture => "conjecture",
    }
}

pub(super) fn write(out: &mut dyn Write, problem: &Problem, derivation: &Derivation) -> Result<()> {
    let mut writer = Writer {
        out,
        problem,
        derivation,
        names: Names::of(derivation, &derivation.signature),
        terms: derivation.terms.clone(),
    };
    write_declarations(writer.out, &writer.names, &problem.datatypes)?;
    writer.define_subterm_relations()?;
    let suppositions = suppositions(derivation);
    for (id, step) in (0..).map(StepId).zip(&derivation.steps) {
        let note = match (&step.rule, suppositions[id.index()]) {
            (Rule::Discharge { supposition, .. }, _) => {
                format!(", discharge(discharge, [{}])", step_name(*supposition))
            }
            (_, Some(open)) if open != id => format!(", assumptions([{}])", step_name(open)),
            _ => String::new(),
        };
        match &step.rule {
            Rule::Skolemize { parent, witnesses } => {
                writer.skolemization(id, *parent, witnesses, &note)?
            }
            _ => writer.step(id, step, &note)?,
        }
    }
    Ok(())
}

fn step_name(step: StepId) -> String {
    format!("f{}", step.0 + 1)
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    problem: &'a Problem,
    derivation: &'a Derivation,
    names: Names<'a>,
    terms: Terms,
}

impl Writer<'_> {
    fn printer(&self) -> Printer<'_> {
        Printer {
            terms: &self.terms,
            names: &self.names,
            style: Style::Tptp,
        }
    }

    fn line(
        &mut self,
        name: &str,
        role: &str,
        formula: Term,
        may_be_clause: bool,
        source: &str,
    ) -> Result<()> {
        let printer = Printer {
            terms: &self.terms,
            names: &self.names,
            style: Style::Tptp,
        };
        let (language, formula) = printer.statement(formula, may_be_clause);
        writeln!(self.out, "{language}({name}, {role}, {formula}, {source}).")
    }

    fn step(&mut self, id: StepId, step: &Step, note: &str) -> Result<()> {
        let (role, source) = self.role_and_source(step, note);
        let may_be_clause = !matches!(role, "conjecture" | "definition" | "assumption")
            && !matches!(step.rule, Rule::Negate(_) | Rule::Discharge { .. });
        self.line(&step_name(id), role, step.formula, may_be_clause, &source)
    }

    fn role_and_source(&self, step: &Step, note: &str) -> (&'static str, String) {
        let parents: Vec<String> = step.rule.parents().iter().copied().map(step_name).collect();
        let inference = |status| {
            let rule = step.rule.name();
            let parents = parents.join(", ");
            format!("inference({rule}, [status({status}){note}], [{parents}])")
        };
        match &step.rule {
            Rule::Input(index) => {
                let statement = &self.problem.statements[*index];
                let file = quoted(&statement.file, '\'');
                let name = label(&statement.name);
                (role_name(statement.role), format!("file({file}, {name})"))
            }
            Rule::Negate(_) => ("negated_conjecture", inference("cth")),
            Rule::Define => {
                let symbol = self.terms.head(self.terms.args(step.formula)[0]);
                ("definition", self.definition_source(symbol))
            }
            Rule::Evaluate => ("plain", "introduced(theory, [lop_built_in], [])".into()),
            Rule::Datatype(Law::Acyclic) => {
                let definition = self.subterm_relation(step.formula).index();
                (
                    "plain",
                    format!("inference(datatype_acyclic, [status(thm)], [d{definition}])"),
                )
            }
            // GDV takes no `theory`. It gives its prover the declarations, under which the laws are valid.
            Rule::Datatype(law) => (
                "plain",
                format!("introduced(tautology, [datatype_{}], [])", law.name()),
            ),
            Rule::Sum(coefficients) => {
                let coefficients = Vec::from_iter(coefficients.iter().map(ToString::to_string));
                let note = format!("arithmetic([{}])", coefficients.join(", "));
                ("plain", format!("introduced(tautology, [{note}], [])"))
            }
            // TPTP gives arrays and selectors no meaning, so there their laws are no tautologies.
            Rule::Axiom(axiom) if !axiom.is_about_numbers() => (
                "axiom",
                format!("introduced(theory, [{}], [])", axiom.name()),
            ),
            Rule::Axiom(axiom) => (
                "plain",
                format!("introduced(tautology, [{}], [])", axiom.name()),
            ),
            Rule::Suppose => ("assumption", "introduced(assumption, [], [])".into()),
            _ if parents.is_empty() => ("plain", "introduced(tautology, [], [])".into()),
            _ => ("plain", inference("thm")),
        }
    }

    fn definition_source(&self, symbol: Symbol) -> String {
        let symbol = self.names.tptp(symbol);
        format!("introduced(definition, [new_symbols(definition, [{symbol}])], [])")
    }

    /// The symbol for "is a proper part of" that a law of acyclicity concludes.
    fn subterm_relation(&self, law: Term) -> Symbol {
        let literals = self
            .terms
            .as_clause(law)
            .expect("the kernel has seen a clause");
        self.terms.head(literals[literals.len() - 1].atom)
    }

    /// Each such symbol is new, so its laws make one definition.
    fn define_subterm_relations(&mut self) -> Result<()> {
        let mut laws: BTreeMap<Symbol, Vec<Term>> = BTreeMap::new();
        let mut variables_used = 0;
        for step in &self.derivation.steps {
            if step.rule == Rule::Datatype(Law::Acyclic) {
                let closed = FreeVariables::default().closure(&mut self.terms, step.formula);
                let law = self.terms.with_new_variables(closed, &mut variables_used);
                laws.entry(self.subterm_relation(step.formula))
                    .or_default()
                    .push(law);
            }
        }
        for (symbol, laws) in laws {
            let formula = self.terms.junction(Symbol::AND, &laws);
            let name = format!("d{}", symbol.index());
            self.line(
                &name,
                "definition",
                formula,
                false,
                &self.definition_source(symbol),
            )?;
        }
        Ok(())
    }

    /// One line for each variable, because GDV reads only one new symbol in a step.
    fn skolemization(
        &mut self,
        id: StepId,
        parent: StepId,
        witnesses: &[Term],
        note: &str,
    ) -> Result<()> {
        let mut formula = self.derivation.formula(parent);
        let mut parent = step_name(parent);
        for (done, &witness) in (1..).zip(witnesses) {
            let mut replaced = None;
            formula = self.terms.replace_existentials(
                formula,
                &mut TermMap::new(),
                &mut |_, _, variable, _| {
                    if replaced.is_some() {
                        return None;
                    }
                    replaced = Some(variable);
                    Some(witness)
                },
            );
            let mut name = step_name(id);
            if done < witnesses.len() {
                name += &format!("_{done}");
            }
            let record = format!(
                "new_symbols(skolem, [{}]), skolemize({}, {})",
                self.names.tptp(self.terms.head(witness)),
                self.printer().show(replaced.unwrap_or(witness)),
                self.printer().show(witness)
            );
            let source = format!("inference(skolemize, [status(esa), {record}{note}], [{parent}])");
            self.line(&name, "plain", formula, false, &source)?;
            parent = name;
        }
        Ok(())
    }
}
