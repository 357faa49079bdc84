/* The alternating-bit protocol, over a line that may lose any message. */
#define VALUES 4

chan data = [1] of { bit, byte };
chan ack = [1] of { bit };

bool has_lost;
byte delivered;

active proctype sender() {
  bit flag;
  byte value;
  do
  :: data!flag,value;
     if
     :: ack?eval(flag) -> flag = !flag; value = (value + 1) % VALUES
     :: timeout
     fi
  od
}

active proctype receiver() {
  bit flag, expected;
  byte value;
  do
  :: data?flag,value;
     if
     :: flag == expected ->
progress:
        assert(value == delivered);
        delivered = (delivered + 1) % VALUES;
        expected = !expected
     :: else
     fi;
     ack!flag
  od
}

active proctype line() {
  do
  :: if :: data?_,_ :: ack?_ fi; has_lost = true; has_lost = false
  od
}

ltl delivers { [] <> (delivered == 1) }
ltl delivers_if_line_recovers { <> [] !has_lost -> [] <> (delivered == 1) }
