#ifndef CUDALINT_CHECKS_ANALYSIS_AST_MEMO_H
#define CUDALINT_CHECKS_ANALYSIS_AST_MEMO_H

#include "clang/AST/ASTContext.h"
#include <map>
#include <mutex>

namespace cudalint {

/// An AST's one `T`, which lives as long as the AST. It keeps answers that
/// follow from the AST alone, for code that has no `Program` to ask.
template <typename T> T &memoOf(const clang::ASTContext &Context) {
  // An editor has several ASTs, each on a thread that may outlast `main`.
  static auto &Lock = *new std::mutex;
  static auto &All = *new std::map<const void *, T>;
  const std::scoped_lock Held(Lock);
  const auto [Entry, IsNew] = All.try_emplace(&Context);
  if (IsNew)
    Context.AddDeallocation(
        [](void *Key) {
          const std::scoped_lock Held(Lock);
          All.erase(Key);
        },
        const_cast<clang::ASTContext *>(&Context));
  return Entry->second;
}

} // namespace cudalint

#endif
