#ifndef CUDALINT_CHECKS_REWRITE_PITCHFIXES_H
#define CUDALINT_CHECKS_REWRITE_PITCHFIXES_H

#include "checks/analysis/Units.h"
#include "checks/rewrite/Fix.h"

namespace cudalint {

/// Scales a width or pitch. `All` are the unit's faults: the expression must be
/// wrong in the same way wherever it is used.
RewriteResult correctUnit(Program &Unit, const WrongUnit &Fault,
                          llvm::ArrayRef<WrongUnit> All);

/// Adds a byte pitch to a `char` pointer rather than to a typed one.
RewriteResult stepInBytes(Program &Unit, const WrongStep &Fault,
                          llvm::ArrayRef<WrongStep> All);

/// Makes a kernel step through a buffer's rows by its pitch, which it is passed
/// if it has none.
RewriteResult indexThroughPitch(Program &Unit, const RowUse &Fault);

/// Gives a 2D call the buffer's own pitch, or makes a flat call a 2D one. `All`
/// are the unit's uses.
RewriteResult transferWithPitch(Program &Unit, const RowUse &Fault,
                                llvm::ArrayRef<RowUse> All);

/// A name for a value among those in scope, the shortest first. Empty if there
/// is none.
std::string nameIn(llvm::ArrayRef<NamedValue> Scope, const Polynomial &Value,
                   Pitches &View);

} // namespace cudalint

#endif
