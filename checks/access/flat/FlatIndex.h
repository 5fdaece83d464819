#ifndef CUDALINT_CHECKS_ACCESS_FLAT_FLATINDEX_H
#define CUDALINT_CHECKS_ACCESS_FLAT_FLATINDEX_H

#include "checks/access/flat/Digits.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// A variable that numbers a kernel's items of work: a thread's index in the
/// grid, or the counter of a grid-stride loop.
struct FlatIndex {
  const clang::VarDecl *Variable = nullptr;
  const Term *Value = nullptr;
  /// Null unless it is a counter.
  const Loop *Repeated = nullptr;
  /// The code that deals with one item.
  llvm::SmallVector<const clang::Stmt *> Statements;
  /// The grid's y counts too.
  bool SpansRows = false;
  /// What the index takes `blockDim.x` to be, unless it reads that.
  std::optional<Polynomial> Width;
  /// The digits that addresses use.
  std::vector<Digit> Digits;
  /// The number of items. Zero if no guard tells.
  Polynomial Total;
  /// A guard compares the index itself with that, and not its slowest digit.
  bool IsGuarded = false;
};

/// The first one that some address takes apart.
std::optional<FlatIndex> findFlatIndex(Program &Unit, const TracedBody &Code);

/// Why other threads cannot take the items. Empty if they can, perhaps under
/// assumptions that are added to `Draft`.
std::string refusalToDeal(const FlatIndex &Flat, Program &Unit,
                          const Kernel &Subject, const TracedBody &Code,
                          Fix &Draft);

} // namespace cudalint

#endif
