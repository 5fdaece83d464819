#ifndef CUDALINT_TOOL_PARSE_DIALECT_EMBEDDEDHEADERS_H
#define CUDALINT_TOOL_PARSE_DIALECT_EMBEDDEDHEADERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudalint {

/// Where the parser sees the headers of `tool/parse/include`.
inline constexpr llvm::StringLiteral EmbeddedIncludeDir =
    "/cuda-access-lint/include";

struct EmbeddedHeader {
  llvm::StringRef Name;
  llvm::StringRef Text;
};

llvm::ArrayRef<EmbeddedHeader> embeddedHeaders();

} // namespace cudalint

#endif
