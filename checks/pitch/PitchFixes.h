// The fixes of single pitch faults. `PitchRepairs` puts them together.

#ifndef CUDALINT_CHECKS_PITCH_PITCHFIXES_H
#define CUDALINT_CHECKS_PITCH_PITCHFIXES_H

#include "checks/pitch/RowPointers.h"
#include "checks/pitch/faults/Units.h"

namespace cudalint {

inline constexpr llvm::StringLiteral PitchCopy = "pitch-copy";
inline constexpr llvm::StringLiteral PitchRows = "pitch-rows";
inline constexpr llvm::StringLiteral PitchUnit = "pitch-unit";

/// Scales a width or pitch. `All` are the unit's faults: the expression must be
/// wrong in the same way wherever it is used.
RewriteResult correctUnit(Program &Unit, const WrongUnit &Fault,
                          llvm::ArrayRef<WrongUnit> All);

/// Adds a byte pitch to a `char` pointer rather than to a typed one. The step
/// itself is left in `Rows`, to be written.
RewriteResult stepInBytes(Program &Unit, const WrongStep &Fault,
                          llvm::ArrayRef<WrongStep> All,
                          std::vector<RowStep> &Rows);

/// Makes a kernel step through a buffer's rows by its pitch, which it is passed
/// if it has none. The steps are left in `Rows`.
RewriteResult indexThroughPitch(Program &Unit, const RowUse &Fault,
                                std::vector<RowStep> &Rows);

/// Gives a 2D call the buffer's own pitch, or makes a flat call a 2D one. `All`
/// are the unit's uses.
RewriteResult transferWithPitch(Program &Unit, const RowUse &Fault,
                                llvm::ArrayRef<RowUse> All);

/// A use of a buffer that is not seen to go by its pitch, and is at none of the
/// places that get fixed. Empty if there is none.
std::string
unfixedUseOf(const Allocation &Buffer,
             llvm::function_ref<bool(const clang::Expr *Site)> IsFixed,
             Program &Unit);

/// A name for a value among those in scope, the shortest first. Empty if there
/// is none.
std::string nameIn(llvm::ArrayRef<NamedValue> Scope, const Polynomial &Value,
                   Pitches &View);

/// Such as "line 7".
std::string lineOf(const clang::Expr *Site, const clang::ASTContext &Context);

} // namespace cudalint

#endif
