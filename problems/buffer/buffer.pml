/* The two-place buffer: a controller and two cells, which only exchange messages, against what a queue would answer. */
#ifndef VALUES
#define VALUES 3
#endif

mtype = { put, get };

chan command = [0] of { mtype, byte };
chan answer = [0] of { byte };
chan to_cell[2] = [1] of { mtype, byte };
chan from_cell[2] = [1] of { byte };

bool is_waiting;

proctype cell(chan input; chan output) {
  byte value;
end:
  do
  :: input?put(value)
  :: input?get(_) -> output!value
  od
}

/* The older value is always in cell 0. */
active proctype controller() {
  byte held, value;
  atomic { run cell(to_cell[0], from_cell[0]); run cell(to_cell[1], from_cell[1]) }
end:
  do
  :: command?put(value) -> to_cell[held]!put(value); held++
  :: command?get(_) ->
     to_cell[0]!get(0); from_cell[0]?value; answer!value; held--;
     if
     :: held == 1 -> to_cell[1]!get(0); from_cell[1]?value; to_cell[0]!put(value)
     :: else
     fi
  od
}

active proctype user() {
  chan queue = [2] of { byte };
  byte value, expected;
  do
  :: nfull(queue) -> select(value : 1 .. VALUES); command!put(value); queue!value
  :: queue?expected ->
     is_waiting = true; command!get(0); answer?value; is_waiting = false;
     assert(value == expected)
  od
}

ltl answered { [] (is_waiting -> <> !is_waiting) }
