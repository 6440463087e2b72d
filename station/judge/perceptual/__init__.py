"""The default judge: pooled excess-to-mask ratios against good units, scored by an ensemble and a novelty detector."""
