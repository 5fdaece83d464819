#ifndef CUDALINT_TOOL_PARSE_DIALECT_EMBEDDEDHEADERS_H
#define CUDALINT_TOOL_PARSE_DIALECT_EMBEDDEDHEADERS_H

#include "tool/load/StandIns.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudalint {

struct EmbeddedHeader {
  llvm::StringRef Name;
  llvm::StringRef Text;
};

llvm::ArrayRef<EmbeddedHeader> embeddedHeaders();

} // namespace cudalint

#endif
