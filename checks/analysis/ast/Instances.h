// A dispatch over several arguments makes hundreds of instantiations of one
// kernel, and most repeat what others show. These pick the ones to read.

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_INSTANCES_H
#define CUDALINT_CHECKS_ANALYSIS_AST_INSTANCES_H

#include "checks/analysis/ast/Index.h"
#include <set>

namespace cudalint {

/// With its scope and its template arguments.
std::string instanceName(const clang::FunctionDecl *Function);

/// The order of a template's instantiations, by name. The first is reported.
bool isEarlierInstance(llvm::StringRef A, llvm::StringRef B);

/// Where a template has many large instantiations, those without a new argument
/// in any position. It takes no bodies to tell, so a parser may leave them out.
llvm::DenseSet<const clang::FunctionDecl *>
repetitionsOf(const clang::FunctionTemplateDecl *Template);

/// Picks those instantiations of one kernel that stand for all.
class InstanceSampler {
public:
  InstanceSampler(const clang::FunctionDecl *Written, const Index &Functions);

  /// Expects them in order. True for the first few, and then for one that has
  /// something new: an argument in some position or, unless there are
  /// repetitions, a function that it reaches or an error. Numbers with the same
  /// highest bit count as one.
  bool takes(const clang::FunctionDecl *Instance);

  /// The arguments seen so far, each with its position.
  using Arguments = std::set<std::pair<size_t, unsigned>>;

private:
  const Index &Functions;
  llvm::DenseSet<const clang::FunctionDecl *> Repetitions, Reached;
  unsigned Taken = 0;
  Arguments Seen;
};

} // namespace cudalint

#endif
