// What other builds of the same source may compile differently. Numbers are not
// listed: an `AnyBuild` trace makes them symbols.

#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_BUILDS_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_BUILDS_H

#include "checks/analysis/Program.h"
#include "checks/rewrite/edit/Fix.h"
#include "clang/AST/Type.h"

namespace cudalint {

/// How much a definition that a build chooses can alter a kernel, least first.
enum class Sway : uint8_t {
  Number,
  /// The size or precision of values.
  Type,
  /// Addresses and conditions.
  Expression,
  /// Anything, such as which threads work together.
  Code,
};

/// Adds an assumption for each macro, function, type or variable of at least
/// that sway that the kernel uses, and that an `#if` or the command line
/// chooses. A kernel template in a header may also get arguments that are not
/// in view.
void assumeThisBuild(Program &Unit, const Kernel &Subject, Sway Least,
                     Fix &Draft);

/// Adds an assumption if a struct's fields hang on a macro, a constant or an
/// `#if`, for a fix that rests on their sizes in this build.
void assumeThisLayout(Program &Unit, clang::QualType Struct, Fix &Draft);

} // namespace cudalint

#endif
