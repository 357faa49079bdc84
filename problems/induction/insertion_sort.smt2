; Insertion sort gives a sorted list, in which each number occurs as often as before.
(declare-datatype List ((nil) (cons (head Int) (tail List))))
(define-fun-rec insert ((x Int) (xs List)) List
  (match xs ((nil (cons x nil)) ((cons y rest) (ite (<= x y) (cons x xs) (cons y (insert x rest)))))))
(define-fun-rec sort ((xs List)) List
  (match xs ((nil nil) ((cons x rest) (insert x (sort rest))))))
(define-fun-rec sorted ((xs List)) Bool
  (match xs ((nil true) ((cons x rest) (match rest ((nil true) ((cons y _) (and (<= x y) (sorted rest)))))))))
(define-fun-rec count ((x Int) (xs List)) Int
  (match xs ((nil 0) ((cons y rest) (+ (ite (= x y) 1 0) (count x rest))))))

(prove (forall ((x Int) (xs List)) (and (sorted (sort xs)) (= (count x (sort xs)) (count x xs)))))
