"""What a process needs to run anyone's code: kernels, its pulse, and the global generators."""
