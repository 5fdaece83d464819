#ifndef CUDALINT_CHECKS_CHECK_SUGGESTION_H
#define CUDALINT_CHECKS_CHECK_SUGGESTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cudalint {

/// "did you mean 'x'?", for the known name that `Wrong` is a misspelling or a
/// part of. Nothing if none is close.
std::optional<std::string> didYouMean(llvm::StringRef Wrong,
                                      llvm::ArrayRef<llvm::StringRef> Known);

/// "there is no NOUN 'x'", and then the nearest known name, or all of them.
std::string noSuch(llvm::StringRef Noun, llvm::StringRef Wrong,
                   llvm::ArrayRef<llvm::StringRef> Known);

} // namespace cudalint

#endif
