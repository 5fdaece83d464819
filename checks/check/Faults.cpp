#include "checks/check/Faults.h"
#include "checks/analysis/ast/Source.h"

namespace cudalint {

Finding *Faults::add(const clang::Stmt *At, std::string Message,
                     const Kernel *Subject) {
  const clang::SourceLocation Where = placeOf(At->getBeginLoc(), Context);
  if (llvm::any_of(Findings,
                   [&](const Finding &Known) { return Known.Where == Where; }))
    return nullptr;
  return &Findings.emplace_back(Finding{.Where = Where,
                                        .Message = std::move(Message),
                                        .Sites = {Where},
                                        .Subject = Subject});
}

Note Faults::noteAt(const clang::Stmt *At, std::string Message) const {
  return {placeOf(At->getBeginLoc(), Context), std::move(Message)};
}

Fix correction(llvm::StringRef Rewrite, std::string Title, std::string Change) {
  return {.Rewrite = Rewrite.str(),
          .Title = std::move(Title),
          .Assumes = {{Assumption::Behaviour, std::move(Change)}}};
}

} // namespace cudalint
