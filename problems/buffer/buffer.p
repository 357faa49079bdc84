% A distributed buffer B refines an abstract buffer A, for any data values (Schumann and Breitling, 1999).
% Prove it whole with: mep prove --lemmas buffer.p
% Status : Theorem

tff(value, type, value: $tType).

tff(message, type-datatype, message: $tType).
tff(tick, type-datatype_constructor, tick: message).
tff(req, type-datatype_constructor, req: message).
tff(datum, type-datatype_constructor, datum: value > message).

tff(stream, type-datatype, stream: $tType).
tff(nil, type-datatype_constructor, nil: stream).
tff(snoc, type-datatype_constructor, snoc: (stream * message) > stream).

% A has a control state and the values q1 and q2.
tff(control, type-datatype, control: $tType).
tff(empty, type-datatype_constructor, empty: control).
tff(one, type-datatype_constructor, one: control).
tff(two, type-datatype_constructor, two: control).
tff(wait1, type-datatype_constructor, wait1: control).
tff(wait2, type-datatype_constructor, wait2: control).
tff(wait3, type-datatype_constructor, wait3: control).
tff(wait4, type-datatype_constructor, wait4: control).
tff(state_a, type-datatype, state_a: $tType).
tff(a, type-datatype_constructor, a: (control * value * value) > state_a).
tff(next_a, type, next_a: (state_a * message) > state_a).
tff(output_a, type, output_a: state_a > message).
tff(start_a, type, start_a: state_a > $o).
tff(step_a, type, step_a: (state_a * message * message * state_a) > $o).

tff(a_starts, axiom, ! [Z: state_a] : (start_a(Z) <=> ? [Q1: value, Q2: value] : Z = a(empty,Q1,Q2))).
tff(a_moves, axiom, ! [Q1: value, Q2: value, D: value, X: message] : (
    next_a(a(empty,Q1,Q2), datum(D)) = a(one,D,Q2)
  & next_a(a(one,Q1,Q2), datum(D))   = a(two,Q1,D)
  & next_a(a(one,Q1,Q2), req)        = a(wait1,Q1,Q2)
  & next_a(a(wait1,Q1,Q2), X)        = a(wait2,Q1,Q2)
  & next_a(a(wait2,Q1,Q2), X)        = a(empty,Q1,Q2)
  & next_a(a(two,Q1,Q2), req)        = a(wait3,Q1,Q2)
  & next_a(a(wait3,Q1,Q2), X)        = a(wait4,Q1,Q2)
  & next_a(a(wait4,Q1,Q2), X)        = a(one,Q2,Q2))).
tff(a_stays, axiom, ! [Q1: value, Q2: value, D: value] : (
    next_a(a(empty,Q1,Q2), tick)   = a(empty,Q1,Q2)
  & next_a(a(empty,Q1,Q2), req)    = a(empty,Q1,Q2)
  & next_a(a(one,Q1,Q2), tick)     = a(one,Q1,Q2)
  & next_a(a(two,Q1,Q2), tick)     = a(two,Q1,Q2)
  & next_a(a(two,Q1,Q2), datum(D)) = a(two,Q1,Q2))).
tff(a_writes, axiom, ! [Q1: value, Q2: value] : (
    output_a(a(wait2,Q1,Q2)) = datum(Q1) & output_a(a(wait4,Q1,Q2)) = datum(Q1)
  & output_a(a(empty,Q1,Q2)) = tick & output_a(a(one,Q1,Q2)) = tick & output_a(a(two,Q1,Q2)) = tick
  & output_a(a(wait1,Q1,Q2)) = tick & output_a(a(wait3,Q1,Q2)) = tick)).
tff(a_steps, axiom, ! [Z: state_a, X: message, Y: message, Z2: state_a] :
  (step_a(Z,X,Y,Z2) <=> (Y = output_a(Z) & Z2 = next_a(Z,X)))).

% B has the controller's phase, the cells' values b1 and b2, and the channels x1, x2, y1 and y2.
tff(phase, type-datatype, phase: $tType).
tff(b_empty, type-datatype_constructor, b_empty: phase).
tff(b_one, type-datatype_constructor, b_one: phase).
tff(b_two, type-datatype_constructor, b_two: phase).
tff(b_wait, type-datatype_constructor, b_wait: phase).
tff(b_trans, type-datatype_constructor, b_trans: phase).
tff(state_b, type-datatype, state_b: $tType).
tff(b, type-datatype_constructor, b: (phase * value * value * message * message * message * message) > state_b).
tff(start_b, type, start_b: state_b > $o).
tff(step_b, type, step_b: (state_b * message * message * state_b) > $o).

% A cell that reads a message keeps a value, and writes a reply.
tff(kept, type, kept: (message * value) > value).
tff(reply, type, reply: (message * value) > message).
tff(cell, axiom, ! [B: value, D: value] : (
    kept(tick,B) = B & kept(req,B) = B & kept(datum(D),B) = D
  & reply(tick,B) = tick & reply(req,B) = datum(B) & reply(datum(D),B) = tick)).

% From its phase, the input, y1 and y2, the controller finds its next phase, x1, x2 and the output.
tff(action, type-datatype, action: $tType).
tff(act, type-datatype_constructor, act: (phase * message * message * message) > action).
tff(row, type, row: (phase * message * message * message) > action).
tff(controller_moves, axiom, ! [D: value, X: message, Y1: message, Y2: message] : (
    row(b_empty,datum(D),Y1,Y2) = act(b_one,datum(D),tick,tick)
  & row(b_one,datum(D),Y1,Y2)   = act(b_two,tick,datum(D),tick)
  & row(b_one,req,Y1,Y2)        = act(b_wait,req,tick,tick)
  & row(b_two,req,Y1,Y2)        = act(b_trans,req,req,tick)
  & (Y1 != tick                => row(b_wait,X,Y1,Y2)  = act(b_empty,tick,tick,Y1))
  & ((Y1 != tick & Y2 != tick) => row(b_trans,X,Y1,Y2) = act(b_one,Y2,tick,Y1)))).
tff(controller_stays, axiom, ! [D: value, X: message, Y1: message, Y2: message] : (
    row(b_empty,tick,Y1,Y2)   = act(b_empty,tick,tick,tick)
  & row(b_empty,req,Y1,Y2)    = act(b_empty,tick,tick,tick)
  & row(b_one,tick,Y1,Y2)     = act(b_one,tick,tick,tick)
  & row(b_two,tick,Y1,Y2)     = act(b_two,tick,tick,tick)
  & row(b_two,datum(D),Y1,Y2) = act(b_two,tick,tick,tick)
  & row(b_wait,X,tick,Y2)     = act(b_wait,tick,tick,tick)
  & row(b_trans,X,tick,Y2)    = act(b_trans,tick,tick,tick)
  & row(b_trans,X,Y1,tick)    = act(b_trans,tick,tick,tick))).

tff(b_starts, axiom, ! [W: state_b] :
  (start_b(W) <=> ? [B1: value, B2: value] : W = b(b_empty,B1,B2,tick,tick,tick,tick))).
tff(b_steps, axiom,
  ! [P: phase, B1: value, B2: value, X1: message, X2: message, Y1: message, Y2: message, X: message, Y: message, W2: state_b] :
  (step_b(b(P,B1,B2,X1,X2,Y1,Y2),X,Y,W2) <=> ? [P2: phase, M1: message, M2: message] : (
      row(P,X,Y1,Y2) = act(P2,M1,M2,Y)
    & W2 = b(P2,kept(X1,B1),kept(X2,B2),M1,M2,reply(X1,B1),reply(X2,B2))))).

% The relation R+ between the states.
tff(related, type, related: (state_a * state_b) > $o).
tff(r_plus, axiom,
  ! [Q1: value, Q2: value, P: phase, B1: value, B2: value, X1: message, X2: message, Y1: message, Y2: message] : (
    (related(a(empty,Q1,Q2), b(P,B1,B2,X1,X2,Y1,Y2)) <=>
      (P = b_empty & X1 = tick & X2 = tick & Y1 = tick & Y2 = tick))
  & (related(a(one,Q1,Q2), b(P,B1,B2,X1,X2,Y1,Y2)) <=>
      (P = b_one & (X1 = datum(Q1) | (X1 = tick & B1 = Q1)) & X2 = tick & Y1 = tick & Y2 = tick))
  & (related(a(two,Q1,Q2), b(P,B1,B2,X1,X2,Y1,Y2)) <=>
      (P = b_two & B1 = Q1 & (X2 = datum(Q2) | (X2 = tick & B2 = Q2)) & X1 = tick & Y1 = tick & Y2 = tick))
  & (related(a(wait1,Q1,Q2), b(P,B1,B2,X1,X2,Y1,Y2)) <=>
      (P = b_wait & X1 = req & B1 = Q1 & X2 = tick & Y1 = tick & Y2 = tick))
  & (related(a(wait2,Q1,Q2), b(P,B1,B2,X1,X2,Y1,Y2)) <=>
      (P = b_wait & Y1 = datum(Q1) & X1 = tick & X2 = tick & Y2 = tick))
  & (related(a(wait3,Q1,Q2), b(P,B1,B2,X1,X2,Y1,Y2)) <=>
      (P = b_trans & X1 = req & X2 = req & B1 = Q1 & B2 = Q2 & Y1 = tick & Y2 = tick))
  & (related(a(wait4,Q1,Q2), b(P,B1,B2,X1,X2,Y1,Y2)) <=>
      (P = b_trans & Y1 = datum(Q1) & Y2 = datum(Q2) & X1 = tick & X2 = tick)))).

% Runs and traces.
tff(run_a, type, run_a: (state_a * stream * stream * state_a) > $o).
tff(trace_a, type, trace_a: (stream * stream) > $o).
tff(a_runs, axiom, ! [Z: state_a, Is: stream, Os: stream, Z2: state_a] : (run_a(Z,Is,Os,Z2) <=> (
    (Is = nil & Os = nil & Z = Z2)
  | ? [I: stream, X: message, O: stream, Y: message, Z1: state_a] :
      (Is = snoc(I,X) & Os = snoc(O,Y) & run_a(Z,I,O,Z1) & step_a(Z1,X,Y,Z2))))).
tff(a_traces, axiom, ! [Is: stream, Os: stream] :
  (trace_a(Is,Os) <=> ? [Z: state_a, Z2: state_a] : (start_a(Z) & run_a(Z,Is,Os,Z2)))).

tff(run_b, type, run_b: (state_b * stream * stream * state_b) > $o).
tff(trace_b, type, trace_b: (stream * stream) > $o).
tff(b_runs, axiom, ! [Z: state_b, Is: stream, Os: stream, Z2: state_b] : (run_b(Z,Is,Os,Z2) <=> (
    (Is = nil & Os = nil & Z = Z2)
  | ? [I: stream, X: message, O: stream, Y: message, Z1: state_b] :
      (Is = snoc(I,X) & Os = snoc(O,Y) & run_b(Z,I,O,Z1) & step_b(Z1,X,Y,Z2))))).
tff(b_traces, axiom, ! [Is: stream, Os: stream] :
  (trace_b(Is,Os) <=> ? [Z: state_b, Z2: state_b] : (start_b(Z) & run_b(Z,Is,Os,Z2)))).

% The obligations.
tff(start, lemma, ! [Z: state_a, W: state_b] : ((start_a(Z) & start_b(W)) => related(Z,W))).

tff(step, lemma, ! [Z: state_a, W: state_b, X: message, Y: message, W2: state_b] :
  ((related(Z,W) & step_b(W,X,Y,W2)) => ? [Z2: state_a] : (step_a(Z,X,Y,Z2) & related(Z2,W2)))).

tff(runs_stay_related, lemma, ! [Is: stream, Os: stream, Z0: state_a, W0: state_b, Z: state_a, W: state_b] :
  ((start_a(Z0) & start_b(W0) & run_a(Z0,Is,Os,Z) & run_b(W0,Is,Os,W)) => related(Z,W))).

tff(next_step_matches, lemma,
  ! [Is: stream, Os: stream, Z0: state_a, W0: state_b, Z: state_a, W: state_b, X: message, Y: message, W2: state_b] :
  ((start_a(Z0) & start_b(W0) & run_a(Z0,Is,Os,Z) & run_b(W0,Is,Os,W) & step_b(W,X,Y,W2))
    => ? [Z2: state_a] : step_a(Z,X,Y,Z2))).

tff(refinement, conjecture, ! [Is: stream, Os: stream] : (trace_b(Is,Os) => trace_a(Is,Os))).
