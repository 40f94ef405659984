"""Any loss with any learner, in the run and under the certifier of PEGASOS."""
