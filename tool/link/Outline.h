// What a file defines and which names each definition uses, from its tokens
// alone. It tells which few files of a project are worth a parse.

#ifndef CUDALINT_TOOL_LINK_OUTLINE_H
#define CUDALINT_TOOL_LINK_OUTLINE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <vector>

namespace cudalint {

/// The hash of an identifier. A collision costs a parse, and no more.
using Word = uint32_t;

/// Of a name's identifier: `~Image` counts as `Image`, `operator()` as
/// `operator`. Zero for an empty name.
Word wordFor(llvm::StringRef Name);

/// What code has to do with CUDA.
enum Trait : uint8_t {
  UsesCuda = 1,
  Launches = 2,
  /// It may fetch the last error.
  Fetches = 4,
  /// It makes a pitched buffer, an array or a texture.
  SetsUp = 8,
};
using Traits = uint8_t;

/// A function with a body, a macro, or the initialiser of a global.
struct Definition {
  /// `Scope` is the class, or what qualifies the name.
  Word Name = 0, Scope = 0;
  /// It is a function that is not `static`.
  bool IsLinkable = false;
  Traits Does = 0;
  /// Both are sorted. `Others` has the names that it uses and does not call.
  std::vector<Word> Called, Others;

  void fields(auto &Visit) {
    Visit(Name, Scope, IsLinkable, Does, Called, Others);
  }
};

/// Reads every branch of the text's conditionals.
std::vector<Definition> outline(llvm::StringRef Text);

} // namespace cudalint

#endif
