// Clang's CUDA wrapper includes this cuRAND header. This empty one is found
// last, and only where cuRAND is not installed.
