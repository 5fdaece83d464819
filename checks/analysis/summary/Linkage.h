// Between a unit's AST and the summaries: names that all units share, and
// stand-in nodes, by which checks can point at code in other files.

#ifndef CUDALINT_CHECKS_ANALYSIS_SUMMARY_LINKAGE_H
#define CUDALINT_CHECKS_ANALYSIS_SUMMARY_LINKAGE_H

#include "checks/analysis/summary/Summary.h"
#include "clang/AST/Expr.h"

namespace cudalint {

const Symbol &symbolOf(const clang::NamedDecl *Declaration);

/// A function of the project that another unit has to define.
bool isExternal(const clang::FunctionDecl *Function);

/// A definition that is this unit's alone, and that others can call.
bool isExport(const clang::FunctionDecl *Function);

/// Also of a stand-in's location.
SourceSite siteOf(clang::SourceLocation Where,
                  const clang::ASTContext &Context);

/// Null unless the location is a stand-in's.
const SourceSite *importedSiteOf(clang::SourceLocation Where,
                                 const clang::ASTContext &Context);

/// A location for a site, with `Text` written there.
clang::SourceLocation standInLocation(const SourceSite &Site,
                                      llvm::StringRef Text,
                                      clang::ASTContext &Context);

/// A function with no body and no parameters.
clang::FunctionDecl *standInFunction(const Symbol &Id, const SourceSite &Site,
                                     clang::ASTContext &Context);

/// The call that a step makes. Its arguments have the types of the callee's
/// parameters and the texts that the step has for them, and are opaque.
const clang::CallExpr *standInCall(const SummaryStep &Step,
                                   const clang::FunctionDecl *Callee);

} // namespace cudalint

#endif
