// What the cost model makes of a rewrite: its kernel is predicted as it will
// be, and the two estimates of time are compared.

#ifndef CUDALINT_CHECKS_REWRITE_STEPS_PROFIT_H
#define CUDALINT_CHECKS_REWRITE_STEPS_PROFIT_H

#include "checks/analysis/warp/Prediction.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

using Picker = llvm::function_ref<bool(const Prediction &)>;

/// How many times as fast the target's kernel is with these accesses and this
/// block. `Busier` is how many times as many instructions it then issues.
double gainOf(const Target &Wanted, const KernelPrediction &After,
              double Busier = 1);

/// The same, if some accesses waste nothing.
double gainIfMended(const Target &Wanted, Picker IsMended);

/// The same, if each lane moves the bytes of some accesses `Width` at a time.
double gainIfWidened(const Target &Wanted, Picker IsWidened, int64_t Width);

/// Only a fix that the model holds to gain clearly is applied unasked.
Applies appliesAt(double Gain);

/// The target's trace, with other terms in its addresses.
KernelTrace withAddresses(const Target &Wanted, const Bindings &Replaced);

/// The target's kernel under another trace, block or order of lanes.
KernelPrediction predictAnew(const Target &Wanted, const KernelTrace &Trace,
                             const LaunchConfig &Launched,
                             LaneOrder Order = HardwareOrder);

/// Whether the target's accesses lose their waste, and no other gets any.
bool mendsWithoutHarm(const Target &Wanted, const KernelPrediction &After);

} // namespace cudalint

#endif
