"""Speed and accuracy, measured beside peers. Run from the checkout: `python -m benchmarks`."""
