function result = bayes_posterior(p_a, p_b_given_a, p_b_given_not_a)
  % Return P(A | B), from P(A), P(B | A) and P(B | not A).
  %
  % All three are strictly between 0 and 1, and may be as small as 1e-14.

  error('bayes_posterior is not implemented yet');
end
