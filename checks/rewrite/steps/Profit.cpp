#include "checks/rewrite/steps/Profit.h"
#include "checks/analysis/warp/CostModel.h"

namespace cudalint {

static CostModel modelOf(const Target &Wanted, const KernelPrediction &Under) {
  return {Wanted.Unit.trace(Wanted.Subject), Wanted.Unit.ranges(Wanted.Subject),
          Under};
}

static double timeAsWritten(const Target &Wanted) {
  const CostModel Before = modelOf(Wanted, Wanted.Under);
  return Before.cyclesPerThread(Before.asWritten());
}

double gainOf(const Target &Wanted, const KernelPrediction &After,
              double Busier) {
  const CostModel New = modelOf(Wanted, After);
  Load Busy = New.asWritten();
  Busy.Issue *= Busier;
  return timeAsWritten(Wanted) / New.cyclesPerThread(Busy);
}

double gainIfMended(const Target &Wanted, Picker IsMended) {
  const CostModel Time = modelOf(Wanted, Wanted.Under);
  return Time.cyclesPerThread(Time.asWritten()) /
         Time.cyclesPerThread(Time.with(IsMended));
}

double gainIfWidened(const Target &Wanted, Picker IsWidened, int64_t Width) {
  const CostModel Time = modelOf(Wanted, Wanted.Under);
  return Time.cyclesPerThread(Time.asWritten()) /
         Time.cyclesPerThread(Time.withWider(IsWidened, Width));
}

Applies appliesAt(double Gain) {
  return Gain >= ClearGain ? Applies::Always : Applies::OnRequest;
}

static const Term *substitute(const Term *Root, Bindings &Known, Terms &T) {
  if (const Term *Found = Known.lookup(Root))
    return Found;
  if (!Root->has(FromThread) || !(*Root)[0])
    return Root;
  if (Root->is(Op::Recurrence)) {
    Term *Variable =
        T.recurrence(*Root->Owner, substitute((*Root)[0], Known, T));
    Known[Root] = Variable;
    Variable->Next = Root->Next ? substitute(Root->Next, Known, T) : nullptr;
    return Variable;
  }
  std::array<const Term *, 3> Operands = {};
  for (const auto [New, Old] : llvm::zip(Operands, Root->operands()))
    New = substitute(Old, Known, T);
  return Known[Root] = T.withOperands(Root, Operands);
}

KernelTrace withAddresses(const Target &Wanted, const Bindings &Replaced) {
  KernelTrace Changed = Wanted.Unit.trace(Wanted.Subject);
  Bindings Known = Replaced;
  for (Access &A : Changed.Accesses)
    A.Address = substitute(A.Address, Known, Wanted.Unit.arena().T);
  return Changed;
}

KernelPrediction predictAnew(const Target &Wanted, const KernelTrace &Trace,
                             const LaunchConfig &Launched, LaneOrder Order) {
  return predict(Trace, Wanted.Unit.ranges(Wanted.Subject),
                 Wanted.Unit.arena().Types, Launched, Order);
}

bool mendsWithoutHarm(const Target &Wanted, const KernelPrediction &After) {
  return llvm::all_of(llvm::zip(Wanted.Under.Accesses, After.Accesses),
                      [&](const auto &Pair) {
                        const auto &[Old, New] = Pair;
                        if (llvm::is_contained(Wanted.Wasteful, &Old))
                          return New.State == Prediction::Predicted &&
                                 !New.wastes(WastefulRatio);
                        return Old.wastes(WastefulRatio) ||
                               New.Sectors < WastefulRatio * New.Ideal ||
                               New.Sectors <= Old.Sectors;
                      });
}

} // namespace cudalint
