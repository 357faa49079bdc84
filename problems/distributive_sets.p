% Intersection distributes over union. Equal sets must be shown to have the same members.
% Status : Theorem
fof(extensionality, axiom, ! [A, B] : (! [X] : (in(X, A) <=> in(X, B)) => A = B)).
fof(union, definition, ! [X, A, B] : (in(X, union(A, B)) <=> (in(X, A) | in(X, B)))).
fof(meet, definition, ! [X, A, B] : (in(X, meet(A, B)) <=> (in(X, A) & in(X, B)))).
fof(distributes, conjecture, ! [A, B, C] : meet(A, union(B, C)) = union(meet(A, B), meet(A, C))).
