"""Running tests: the controller, the sequencer, the evaluator, retest rules and the shift check."""
