// CUDA 12 removed this header. The prelude has what it declared.
