chan c = [0] of { bit };
bit b;
active proctype sender() { do :: c!1 :: c!0 od }
active proctype receiver() { do :: c?b -> assert(b) od }
ltl settles { <> [] b }
never { accept: do :: !b od }
