// Which buffers may overlap, and so which stores a load may see. Nothing is
// taken from a kernel's launches: code out of view may pass any pointers.

#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_ALIASING_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_ALIASING_H

#include "checks/analysis/trace/Store.h"

namespace cudalint {

/// Whether two bases of a kernel's addresses may be in one buffer. A null base
/// may be in any.
bool mayAlias(const Term *A, const Term *B);

/// The buffers that an address may lie in, as after `c ? p : q`.
llvm::SmallVector<const Term *, 2> basesOf(const Term *Address);

/// False if a branch or a loop may point an address into another buffer than
/// that of its `Base`.
bool hasOneBase(const Term *Address);

/// Gives memory a new version at each store. The versions are kept in a `Store`
/// like variables, so branches join them and loops carry them.
class MemoryVersions {
public:
  MemoryVersions(Terms &T, Store &Objects, const clang::ASTContext &Context,
                 llvm::ArrayRef<std::vector<const Term *>> Parameters);

  /// Null for memory that a kernel cannot change.
  const Term *at(const Term *Address);
  void write(const Term *Address);
  void writeAll();

private:
  const Term *cellOf(const Term *Address) const;
  void renew(const Term *Cell);

  Terms &T;
  Store &Objects;
  clang::QualType Type;
  /// One for each `__restrict__` pointer, one for shared memory, and one for
  /// all other memory.
  llvm::MapVector<const Term *, const Term *> Restricted;
  const Term *SharedCell;
  const Term *OtherCell;
};

} // namespace cudalint

#endif
