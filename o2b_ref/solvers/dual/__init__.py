"""The SVM solved in its dual. The methods only propose points; ``gaps`` says what is certain of each."""
