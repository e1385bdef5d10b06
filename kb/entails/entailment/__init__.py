"""The learned step: premise selection, the entailment classifiers, vetoes and the calibrated gate."""
