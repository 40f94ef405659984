"""The SVM solved in its dual. The methods only propose points, and ``certificates.svm_dual`` gives each its gap."""
