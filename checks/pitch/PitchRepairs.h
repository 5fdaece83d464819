#ifndef CUDALINT_CHECKS_PITCH_PITCHREPAIRS_H
#define CUDALINT_CHECKS_PITCH_PITCHREPAIRS_H

#include "checks/pitch/PitchFixes.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace cudalint {

/// A unit's pitch faults and their fixes. A buffer that is mended in one place
/// only has two layouts, so every fault of a buffer gets the same fix, which
/// mends them all. Buffers that share faulty code count as one. Get it from
/// `Program::memo`.
class PitchRepairs {
public:
  explicit PitchRepairs(Program &Unit);

  const std::vector<RowUse> Uses;
  const std::vector<WrongUnit> Units;
  const std::vector<WrongStep> Steps;

  /// A faulty element of one of those.
  using AnyFault =
      std::variant<const RowUse *, const WrongUnit *, const WrongStep *>;
  RewriteResult of(AnyFault Fault);

private:
  struct Part {
    AnyFault Fault;
    /// The call or the access.
    const clang::Expr *Site = nullptr;
    /// Null for an array.
    const Allocation *Buffer = nullptr;
    /// What it comes to by itself.
    RewriteResult Own;
  };

  void add(Part New);
  RewriteResult mendAlone(const Part &One, std::vector<RowStep> &Rows);
  RewriteResult mendTogether(const void *Group);
  std::string refusalFor(const void *Group, llvm::ArrayRef<Part *> Members);
  const void *groupOf(const clang::Expr *Site) const;

  Program &Unit;
  std::vector<Part> Parts;
  /// Of buffers, and of places in the source.
  llvm::EquivalenceClasses<const void *> Groups;
  std::map<const void *, RewriteResult> Mended;
};

} // namespace cudalint

#endif
