//! The plain text that looks like a piece of LaTeX.

/// Each command, and then its sign.
const SIGNS: &str = "
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ
    pi π rho ρ sigma σ tau τ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Lambda Λ Pi Π Sigma Σ Phi Φ Omega Ω
    cdot · times × div ÷ ast * star ⋆ circ ∘ bullet • oplus ⊕ otimes ⊗ odot ⊙ pm ± setminus \\ backslash \\
    cap ∩ cup ∪ sqcap ⊓ sqcup ⊔ wedge ∧ land ∧ vee ∨ lor ∨ neg ¬ lnot ¬ top ⊤ bot ⊥ perp ⊥
    le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ prec ≺ preceq ≼ succ ≻ sim ∼ approx ≈ cong ≅ equiv ≡ mid ∣ parallel ∥
    in ∈ notin ∉ subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇ sqsubseteq ⊑ vdash ⊢ models ⊨
    to → rightarrow → leftarrow ← leftrightarrow ↔ Rightarrow ⇒ mapsto ↦
    emptyset ∅ varnothing ∅ infty ∞ Box □ Diamond ◇ prime ′ dagger †
    langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ { { } } | ‖ & & % % _ _";

/// These change only the font or the spacing.
const INVISIBLE: [&str; 13] = [
    "mathrm", "mathit", "mathsf", "mathbf", "mathtt", "mathcal", "mathbb", "mathbin", "mathrel",
    "mbox", "left", "right", "!",
];

fn sign(command: &str) -> Option<&'static str> {
    if INVISIBLE.contains(&command) {
        return Some("");
    }
    if [",", ";", " "].contains(&command) {
        return Some(" ");
    }
    let words = Vec::from_iter(SIGNS.split_whitespace());
    let pair = words.chunks(2).find(|pair| pair[0] == command)?;
    Some(pair[1])
}

fn script(mark: char, content: &str) -> String {
    let raise = |next| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺".chars().nth("0123456789-+".find(next)?);
    match content.chars().map(raise).collect::<Option<String>>() {
        Some(raised) if mark == '^' => raised,
        _ if content.trim_start_matches('#').chars().count() == 1 => format!("{mark}{content}"),
        _ => format!("{mark}({content})"),
    }
}

/// None if it has a command that text has no sign for.
pub fn plain_text(latex: &str) -> Option<String> {
    let mut text = String::new();
    let mut rest = latex;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        match first {
            '\\' => {
                let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
                let (command, after) = rest.split_at_checked(letters.max(1))?;
                text += sign(command)?;
                rest = after;
            }
            '^' | '_' if rest.starts_with('{') => {
                let (content, after) = rest[1..].split_once('}')?;
                if content.contains('{') {
                    return None;
                }
                text += &script(first, &plain_text(content)?);
                rest = after;
            }
            '{' | '}' => (),
            _ => text.push(first),
        }
    }
    Some(text)
}
