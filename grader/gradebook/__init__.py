"""From raw results to grades: the instructor's marks, the policy, the term and its exports."""
