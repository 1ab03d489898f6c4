"""What every layer needs: errors, sparse rows, kernels' compilation, threads, progress and folders."""
