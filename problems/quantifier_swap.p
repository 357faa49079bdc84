% Every lock has a key, but there need not be a master key.
% Status : CounterSatisfiable
fof(each_lock_opens, axiom, ! [Lock] : ? [Key] : opens(Key, Lock)).
fof(master_key, conjecture, ? [Key] : ! [Lock] : opens(Key, Lock)).
