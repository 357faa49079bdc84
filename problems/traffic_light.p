% Distinct objects are unequal with no axiom that says so.
% Status : Theorem
fof(colours, axiom, ! [T] : (light(T) = "red" | light(T) = "amber" | light(T) = "green")).
fof(stop, axiom, ! [T] : (moving(T) => light(T) = "green")).
fof(safe, conjecture, ! [T] : (light(T) = "red" => ~ moving(T))).
