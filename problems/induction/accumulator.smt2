; Reversing with an accumulator gives the same list as reversing by append.
(declare-datatype List (par (a) ((nil) (cons (head a) (tail (List a))))))
(define-fun-rec append (par (a) (((xs (List a)) (ys (List a))) (List a)))
  (match xs ((nil ys) ((cons x rest) (cons x (append rest ys))))))
(define-fun-rec reverse (par (a) (((xs (List a))) (List a)))
  (match xs ((nil xs) ((cons x rest) (append (reverse rest) (cons x (_ nil a)))))))
(define-fun-rec onto (par (a) (((xs (List a)) (done (List a))) (List a)))
  (match xs ((nil done) ((cons x rest) (onto rest (cons x done))))))

(prove (par (a) (forall ((xs (List a))) (= (onto xs (_ nil a)) (reverse xs)))))
