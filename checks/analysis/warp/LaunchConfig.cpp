#include "checks/analysis/warp/LaunchConfig.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/FormatVariadic.h"
#include <bit>

using namespace clang;

namespace cudalint {

/// Launches that differ only in their constant arguments, for each shape.
static constexpr unsigned MaxSettingsPerShape = 4;
static constexpr unsigned UsualThreads = 256;

std::string LaunchConfig::shape() const {
  return llvm::formatv("{0}x{1}x{2}", Block[0], Block[1], Block[2]);
}

Bindings bind(const KernelTrace &Trace, const Launch &From) {
  Bindings Values;
  for (const auto [Symbols, Arguments] :
       llvm::zip(Trace.Parameters, From.Arguments))
    if (Symbols.size() == Arguments.size())
      for (const auto [Symbol, Value] : llvm::zip(Symbols, Arguments))
        Values[Symbol] = Value;
  for (const auto &[Loaded, Value] : From.Uploads)
    if (llvm::none_of(Trace.Accesses, [&](const Access &A) {
          return A.writes() && A.Address->Base == (*Loaded)[0]->Base;
        }))
      Values[Loaded] = Value;
  return Values;
}

/// What a block's extent is when the problem is large: the cap of a `min`, or
/// the larger of two choices.
static std::optional<int64_t> likelyValue(const Term *Extent,
                                          unsigned Depth = 0) {
  if (Extent->is(Op::Constant) || Depth > 6)
    return Extent->constant();
  const auto Operand = [&](unsigned Index) {
    return likelyValue((*Extent)[Index], Depth + 1);
  };
  if (Extent->is(Op::Select)) {
    const auto A = Operand(1);
    const auto B = Operand(2);
    return A && B ? std::max(A, B) : std::nullopt;
  }
  if (Extent->Kind < Op::Add || Extent->Kind > Op::Max)
    return std::nullopt;
  const auto A = Operand(0);
  const auto B = Operand(1);
  if (A && B)
    return compute(Extent->Kind, *A, *B);
  return Extent->is(Op::Min) ? std::max(A, B) : std::nullopt;
}

static std::array<bool, 3> axesUsed(const KernelTrace &Trace) {
  std::vector<const Term *> Roots;
  // A tile may have room for an axis along which there is no work.
  for (const Access &A : Trace.Accesses) {
    Roots.push_back(A.Guard);
    if (A.space() != Space::Shared)
      Roots.push_back(A.Address);
  }
  std::array<bool, 3> Used = {};
  walk(Roots, [&](const Term *Part) {
    if (Part->is(Op::ThreadIdx))
      Used[Part->Value] = true;
    return true;
  });
  return Used;
}

unsigned launchBound(const FunctionDecl *Kernel) {
  if (const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
      Bounds && !Bounds->getMaxThreads()->isValueDependent())
    if (const auto Threads = Bounds->getMaxThreads()->getIntegerConstantExpr(
            Kernel->getASTContext()))
      return std::clamp<int64_t>(Threads->getExtValue(), 1, MostThreads);
  return 0;
}

std::optional<std::array<unsigned, 3>> fixedBlock(const FunctionDecl *Kernel) {
  for (const auto *Note : Kernel->specific_attrs<AnnotateAttr>()) {
    if (Note->getAnnotation() != "block_size")
      continue;
    std::array<unsigned, 3> Block = {1, 1, 1};
    for (const auto [Threads, Given] : llvm::zip(Block, Note->args()))
      if (const auto Value =
              Given->getIntegerConstantExpr(Kernel->getASTContext()))
        Threads = std::clamp<int64_t>(Value->getExtValue(), 1, MostThreads);
    return Block;
  }
  return std::nullopt;
}

/// The rows and columns of a two-dimensional shared array, less any padding.
static std::pair<unsigned, unsigned> sharedTile(const KernelTrace &Trace,
                                                const ASTContext &Context) {
  for (const Access &A : Trace.Accesses) {
    if (A.space() != Space::Shared)
      continue;
    const auto *Rows =
        Context.getAsConstantArrayType(A.Address->Base->About->Type);
    if (const auto *Columns =
            Rows ? Context.getAsConstantArrayType(Rows->getElementType())
                 : nullptr)
      return {std::bit_floor(Rows->getZExtSize()),
              std::bit_floor(Columns->getZExtSize())};
  }
  return {0, 0};
}

/// Fills in the axes that are zero. A wide block is the safe guess: a narrow
/// one would make well-ordered rows look wasteful.
static void assumeRest(LaunchConfig &S, const FunctionDecl *Kernel,
                       const KernelTrace &Trace) {
  S.Assumed = true;
  const std::array<bool, 3> Used = axesUsed(Trace);
  for (const unsigned Axis : {1U, 2U})
    if (S.Block[Axis] == 0 && !Used[Axis])
      S.Block[Axis] = 1;
  const auto [Rows, Columns] = sharedTile(Trace, Kernel->getASTContext());
  const bool Flat = S.Block[1] == 1 && S.Block[2] == 1;
  unsigned Threads = launchBound(Kernel);
  // A bound that any block meets says nothing of the launches.
  if (Threads == 0 || Threads == MostThreads)
    Threads = !Flat && Rows == 32 && Columns == 32 ? MostThreads : UsualThreads;
  if (S.Block[0] == 0 && Flat)
    S.Block[0] = Threads;
  if (S.Block[0] == 0)
    S.Block[0] = Columns == 16 ? 16 : 32;
  if (S.Block[2] == 0)
    S.Block[2] = 2;
  if (S.Block[1] == 0)
    S.Block[1] = std::max(Threads / S.Block[0] / S.Block[2], 1U);
}

/// Whether `Blocks` is `Bound / Threads`, rounded up in one of the usual ways.
static bool covers(const Term *Blocks, const Term *Threads,
                   const Polynomial &Bound) {
  Expander Host;
  const Polynomial Sum = Host(Blocks);
  for (const auto &[Factors, Weight] : Sum.products()) {
    if (Weight != 1 || Factors.size() != 1 || !Factors[0]->is(Op::Div) ||
        Host((*Factors[0])[1]) != Host(Threads))
      continue;
    const Polynomial Added = (Sum - Polynomial(Factors[0])) * Host(Threads);
    const auto Spare =
        (Host((*Factors[0])[0]) + Added - Bound - Host(Threads)).constant();
    return Spare && *Spare >= -1;
  }
  return false;
}

static bool takesOneTrip(const Loop &Repeated, const Launch &From,
                         const Bindings &Arguments) {
  const Term &Test = *Repeated.Condition;
  if ((!Test.is(Op::Less) && !Test.is(Op::LessUnsigned)) ||
      !Test[0]->is(Op::Recurrence) || Test[1]->has(FromIndex))
    return false;
  const std::optional<Polynomial> Step = stepOf(Test[0]);
  if (!Step || Step->products().size() != 1)
    return false;
  const auto &[Factors, Weight] = *Step->products().begin();
  return Weight == 1 && Factors.size() == 2 &&
         Factors[0]->Value == Factors[1]->Value &&
         std::minmax(Factors[0]->Kind, Factors[1]->Kind) ==
             std::minmax(Op::BlockDim, Op::GridDim) &&
         covers(From.Grid[Factors[0]->Value], From.Block[Factors[0]->Value],
                Expander(Expander::KeepLoopVariables, Arguments)(Test[1]));
}

static LaunchConfig settingOf(const Launch &From, const KernelTrace &Trace) {
  LaunchConfig S{.From = &From};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const int64_t Extent = likelyValue(From.Block[Axis]).value_or(0);
    S.Block[Axis] = Extent > 0 && Extent <= MostThreads ? Extent : 0;
    S.Assumed |= !From.Block[Axis]->is(Op::Constant);
    S.Grid[Axis] =
        std::max<int64_t>(From.Grid[Axis]->constant().value_or(0), 0);
  }
  if (S.threads() == 0)
    assumeRest(S, From.Kernel, Trace);
  const Bindings Arguments = bind(Trace, From);
  for (const auto &[Symbol, Value] : Arguments) {
    if ((Value->is(Op::Constant) || Value->is(Op::FloatConstant)) &&
        (!Symbol->Base || Value->isConstant(0)))
      S.Constants[Symbol] = Value;
    if (Trace.Contiguous.contains(Symbol) &&
        llvm::is_contained(From.Views, Value))
      S.Views.insert(Symbol);
  }
  llvm::SmallPtrSet<const Loop *, 8> Seen;
  for (const Access &A : Trace.Accesses)
    for (const Loop *Around = A.Inside; Around && Seen.insert(Around).second;
         Around = Around->Parent)
      if (takesOneTrip(*Around, From, Arguments))
        S.SingleTrips.insert(Around);
  return S;
}

std::vector<LaunchConfig> launchConfigsOf(const FunctionDecl *Kernel,
                                          const KernelTrace &Trace,
                                          ArrayRef<const Launch *> Launches) {
  std::vector<LaunchConfig> Configs;
  for (const Launch *From : Launches) {
    LaunchConfig New = settingOf(*From, Trace);
    unsigned SameShape = 0;
    bool Repeated = false;
    for (const LaunchConfig &Old : Configs) {
      SameShape += Old.Block == New.Block;
      Repeated |= Old.Block == New.Block && Old.Constants == New.Constants &&
                  Old.SingleTrips == New.SingleTrips && Old.Views == New.Views;
    }
    if (!Repeated && SameShape < MaxSettingsPerShape)
      Configs.push_back(std::move(New));
  }
  if (Configs.empty())
    assumeRest(Configs.emplace_back(LaunchConfig{.Block = {}}), Kernel, Trace);
  if (const auto Block = fixedBlock(Kernel))
    for (LaunchConfig &Each : Configs) {
      Each.Block = *Block;
      Each.Assumed = false;
      // The launch counts clusters.
      Each.Grid = {};
    }
  return Configs;
}

} // namespace cudalint
