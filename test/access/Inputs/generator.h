// A library's state for each thread, in the manner of cuRAND's.
struct GeneratorState {
  unsigned counter, words[11];
};
