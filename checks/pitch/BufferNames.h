#ifndef CUDALINT_CHECKS_PITCH_BUFFERNAMES_H
#define CUDALINT_CHECKS_PITCH_BUFFERNAMES_H

#include "checks/pitch/faults/RowUses.h"

namespace cudalint {

/// Names buffers for one finding, each differently.
///
/// A buffer is called what its allocation calls it. In a class or a helper that
/// is the name of all buffers, so it is called what the faulty code calls it.
class BufferNames {
public:
  /// The fault is in a kernel under `Where`, in `Call`, or in a host `Step`.
  BufferNames(Program &Unit, const CallPath *Path, LaunchContext Where,
              const ApiCall *Call, const Step *Taken = nullptr)
      : Unit(Unit), Path(Where.From ? Where.From->Path : Path), Where(Where),
        Call(Call), Taken(Taken) {}

  /// In quotes, or "another buffer" if its name is taken.
  std::string operator()(const Allocation &Buffer);

private:
  bool hasOwnName(const Allocation &Buffer) const;
  std::string nameAtFault(const Allocation &Buffer) const;

  Program &Unit;
  /// In host code.
  const CallPath *Path;
  LaunchContext Where;
  const ApiCall *Call;
  const Step *Taken;
  llvm::SmallVector<std::pair<const Allocation *, std::string>, 2> Given;
};

/// The pointer that an expression offsets or casts, as written.
std::string pointerText(const clang::Expr *E, const clang::ASTContext &Context);

} // namespace cudalint

#endif
