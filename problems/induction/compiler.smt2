; The code for an expression leaves its value on the stack. A machine that lacks operands stops.
(declare-datatype Expression
  ((number (value Int)) (variable (name Int))
   (sum (augend Expression) (addend Expression)) (difference (minuend Expression) (subtrahend Expression))))
(declare-datatype Instruction ((push (constant Int)) (load (address Int)) (add) (subtract)))
(declare-datatype List (par (a) ((nil) (cons (head a) (tail (List a))))))
(declare-fun memory (Int) Int)

(define-fun-rec append ((p (List Instruction)) (q (List Instruction))) (List Instruction)
  (match p ((nil q) ((cons i rest) (cons i (append rest q))))))
(define-fun-rec evaluate ((e Expression)) Int
  (match e (((number n) n)
            ((variable v) (memory v))
            ((sum l r) (+ (evaluate l) (evaluate r)))
            ((difference l r) (- (evaluate l) (evaluate r))))))
(define-fun-rec compile ((e Expression)) (List Instruction)
  (match e (((number n) (cons (push n) (_ nil Instruction)))
            ((variable v) (cons (load v) (_ nil Instruction)))
            ((sum l r) (append (compile l) (append (compile r) (cons add (_ nil Instruction)))))
            ((difference l r) (append (compile l) (append (compile r) (cons subtract (_ nil Instruction))))))))
(define-fun-rec run ((p (List Instruction)) (stack (List Int))) (List Int)
  (match p ((nil stack)
            ((cons i rest)
             (match i (((push n) (run rest (cons n stack)))
                       ((load v) (run rest (cons (memory v) stack)))
                       (_ (match stack
                            ((nil stack)
                             ((cons r below)
                              (match below
                                ((nil stack)
                                 ((cons l others) (run rest (cons (ite (= i add) (+ l r) (- l r)) others)))))))))))))))

(prove (forall ((e Expression)) (= (run (compile e) (_ nil Int)) (cons (evaluate e) (_ nil Int)))))
