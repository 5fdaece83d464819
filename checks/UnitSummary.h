#ifndef CUDALINT_CHECKS_UNITSUMMARY_H
#define CUDALINT_CHECKS_UNITSUMMARY_H

#include "checks/analysis/summary/Summary.h"

namespace cudalint {

class Program;

/// What the unit tells the others. It rests on no imports. A whole program,
/// which has `main` and lacks no function, tells them nothing.
UnitSummary summariseUnit(Program &P);

} // namespace cudalint

#endif
