% The oldest syllogism, as a first TPTP problem.
% Status : Theorem
fof(all_humans_die, axiom, ! [X] : (human(X) => mortal(X))).
fof(socrates_is_human, axiom, human(socrates)).
fof(socrates_dies, conjecture, mortal(socrates)).
