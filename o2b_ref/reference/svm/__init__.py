"""The SVM and its relatives without rounding: PEGASOS, the dual, other losses and boosting."""
