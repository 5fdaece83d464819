#ifndef CUDALINT_TOOL_PARSE_DIALECT_BRACEDLAUNCHES_H
#define CUDALINT_TOOL_PARSE_DIALECT_BRACEDLAUNCHES_H

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace cudalint {

/// nvcc takes `k<<<{4, 16}, {32, 8}>>>`, and Clang does not. This puts `dim3`
/// before each list, as a token, so that no location moves.
class BracedLaunches {
public:
  /// Call with each token on its way to the parser.
  void watch(clang::Preprocessor &PP, clang::Token &Next);

private:
  /// How many of the grid and the block are yet to end.
  unsigned ShapesLeft = 0;
  unsigned Depth = 0;
  bool AtStart = false;
};

} // namespace cudalint

#endif
