"""Quality statistics over the stored results: yields, error rates, process control and gauge studies."""
