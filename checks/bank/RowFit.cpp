#include "checks/bank/RowFit.h"
#include "checks/analysis/witness/BlockRun.h"

using namespace clang;

namespace cudalint {
namespace {

class IndexRun : public BlockRun {
public:
  IndexRun(const TracedBody &Code, Scenario &S,
           ArrayRef<const ArraySubscriptExpr *> Subscripts)
      : BlockRun(Code.trace(), S, {}), Code(Code), Subscripts(Subscripts) {}

  Fit judge() {
    run();
    return Seen.size() < Subscripts.size() || Values.isExhausted()
               ? std::max(Worst, Fit::Unknown)
               : Worst;
  }

private:
  bool caresFor(const Access &A) const override {
    return A.space() == Space::Shared;
  }

  void onAccess(const Access &A, const Arrival &Come) override {
    for (const ArraySubscriptExpr *Each : Subscripts)
      if (Code.holds(A.Site, Each)) {
        Seen.insert(Each);
        Worst = std::max(Worst, fitOf(Each, Come.Possible));
      }
  }

  Fit fitOf(const ArraySubscriptExpr *Subscript, const Threads &Acting) {
    const ASTContext &Context = Code.function()->getASTContext();
    const int64_t Extent =
        Context
            .getAsConstantArrayType(
                Subscript->getBase()->IgnoreParenImpCasts()->getType())
            ->getSExtSize();
    Column Index;
    if (const Term *Value = Code.valueOf(Subscript->getIdx()))
      Index = Values.evaluate(Value);
    else if (const auto Number =
                 Subscript->getIdx()->getIntegerConstantExpr(Context))
      Index = {{Number->getExtValue()}, Values.All};
    if (Index.RestsOn || (Acting & ~Index.Known).any())
      return Fit::Unknown;
    for (size_t Thread = 0; Thread < Values.Members.size(); ++Thread)
      if (Acting[Thread] && (Index[Thread] < 0 || Index[Thread] >= Extent))
        return Fit::Outside;
    return Fit::Within;
  }

  const TracedBody &Code;
  ArrayRef<const ArraySubscriptExpr *> Subscripts;
  llvm::DenseSet<const Expr *> Seen;
  Fit Worst = Fit::Within;
};

} // namespace

Fit fitOfIndices(const TracedBody &Code, const LaunchConfig &Launched,
                 ArrayRef<const ArraySubscriptExpr *> Subscripts) {
  std::optional<Scenario> S = scenarioOf(Code.trace(), Launched, Sizes::Round);
  return S ? IndexRun(Code, *S, Subscripts).judge() : Fit::Unknown;
}

} // namespace cudalint
