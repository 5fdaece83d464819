#include "tool/clangd/Hints.h"
#include "checks/Catalog.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

/// Of the protocol's `DiagnosticSeverity`.
static constexpr int64_t Warning = 2, Hint = 4;

void softenLowImpact(json::Value &Published) {
  // clangd puts notes in the message or beside it, as the client can take them,
  // and may capitalize them.
  for (json::Value &Each : *Published.getAsObject()->getArray("diagnostics"))
    if (json::Object &Diagnostic = *Each.getAsObject();
        Diagnostic.getInteger("severity") == Warning &&
        StringRef(formatv("{0}", Each).str())
            .contains_insensitive(LowImpactNote))
      Diagnostic["severity"] = Hint;
}

void dropDeadLinks(json::Value &Published) {
  for (json::Value &Each : *Published.getAsObject()->getArray("diagnostics"))
    if (json::Object &Diagnostic = *Each.getAsObject();
        findCheck(Diagnostic.getString("code").value_or("")))
      Diagnostic.erase("codeDescription");
}

} // namespace cudalint
