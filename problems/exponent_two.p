% A group in which every element is its own inverse is commutative. It is all equations.
% Status : Theorem
fof(associative, axiom, ! [X, Y, Z] : times(times(X, Y), Z) = times(X, times(Y, Z))).
fof(left_unit, axiom, ! [X] : times(one, X) = X).
fof(squares, axiom, ! [X] : times(X, X) = one).
fof(commutative, conjecture, ! [X, Y] : times(X, Y) = times(Y, X)).
