#include "checks/rewrite/edit/Assumptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace cudalint {

llvm::StringRef Assumption::kindName() const {
  static constexpr llvm::StringLiteral Names[] = {
      "behaviour", "rounding",  "order", "no-overlap", "callers",
      "launch",    "resources", "build", "layout"};
  static_assert(std::size(Names) == Layout + 1);
  return Names[Kind];
}

void Assumptions::add(Assumption::Subject Kind, std::string Text) {
  Assumption New{Kind, std::move(Text)};
  if (!llvm::is_contained(List, New))
    List.push_back(std::move(New));
}

void Assumptions::add(const Assumptions &Others) {
  for (const Assumption &Other : Others)
    add(Other.Kind, Other.Text);
}

std::string Assumptions::text() const {
  return llvm::join(
      llvm::map_range(List, [](const Assumption &A) { return A.Text; }), "; ");
}

} // namespace cudalint
