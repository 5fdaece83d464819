#ifndef CUDALINT_CHECKS_ANALYSIS_AST_INSTANCES_H
#define CUDALINT_CHECKS_ANALYSIS_AST_INSTANCES_H

#include "checks/analysis/ast/Index.h"
#include <set>

namespace cudalint {

/// Picks those instantiations of one template that stand for all. A dispatch
/// over several arguments makes hundreds, and most repeat what others show.
class InstanceSampler {
public:
  explicit InstanceSampler(const Index &Functions) : Functions(Functions) {}

  /// True for the first few, and then for one that has something new: a
  /// function that it reaches, an error, or an argument in some position.
  /// Numbers with the same highest bit count as one.
  bool takes(const clang::FunctionDecl *Instance);

private:
  const Index &Functions;
  unsigned Taken = 0;
  llvm::DenseSet<const clang::FunctionDecl *> Reached;
  std::set<std::pair<size_t, unsigned>> Arguments;
};

} // namespace cudalint

#endif
