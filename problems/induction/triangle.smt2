; The sum of the numbers up to n.
(define-fun-rec sum ((n Int)) Int (ite (<= n 0) 0 (+ n (sum (- n 1)))))

(prove (forall ((n Int)) (=> (<= 0 n) (= (* 2 (sum n)) (* n (+ n 1))))))
