function posterior = bayes_posterior(p_a, p_b_given_a, p_b_given_not_a)
  joint = p_b_given_a * p_a;
  posterior = joint / (joint + p_b_given_not_a * (1 - p_a));
end
