% Sorts and a subsort. There is just one building, which says nothing of how many people there are.
% Status : Theorem
tff(person, type, person: $tType).
tff(guard, type, guard: $tType).
tff(guards_are_people, type, guard << person).
tff(building, type, building: $tType).
tff(home, type, home: person > building).
tff(may_enter, type, may_enter: (person * building) > $o).
tff(one_building, axiom, ! [A: building, B: building] : A = B).
tff(own_home, axiom, ! [P: person] : may_enter(P, home(P))).
tff(guards_go_anywhere, conjecture, ! [G: guard, B: building] : may_enter(G, B)).
