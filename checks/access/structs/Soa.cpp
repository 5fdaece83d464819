// soa: keeps an array of structs as one array for each field on the device, so
// that neighbouring lanes find a field at neighbouring addresses. Host memory
// keeps its layout, and the copies convert.
//
//   __global__ void advance(Particle *p) { p[i].x += p[i].speed; }
//
//   __global__ void advance(ParticleArrays p) { p.x[i] += p.speed[i]; }

#include "checks/access/structs/SoaConversion.h"
#include "checks/access/structs/StructRewrites.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Builds.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Target.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// The share of a kernel's sectors that must go for the change to pay.
static constexpr double LeastSaving = 0.2;

/// Whether neighbouring lanes use neighbouring structs of an array.
static bool walksStructs(const Prediction &P, const Layouts &Types) {
  const QualType Element = P.Subject->Element;
  return P.State == Prediction::Predicted && !Element.isNull() &&
         Element->getAsCXXRecordDecl() &&
         static_cast<int64_t>(llvm::AbsoluteValue(P.Pattern.Stride)) ==
             Types.sizeOf(Element);
}

/// The pointer parameter that an access goes through, if any.
static const ParmVarDecl *parameterOf(const Access &A, Program &Unit,
                                      const Kernel &K) {
  for (const auto [Symbols, Parameter] :
       llvm::zip(Unit.trace(K).Parameters, K.Function->parameters()))
    if (Parameter->getType()->isPointerType() && Symbols.size() == 1 &&
        Symbols.front() == A.Address->Base)
      return Parameter;
  return nullptr;
}

/// Whether the cache makes up for an access's waste: every sector that it
/// touches is soon used in full, by loads or by the stores of a small struct.
static bool cacheHides(const Access &A, const KernelPrediction &Under,
                       ArrayRef<SoaStruct::Column> Columns) {
  if (A.writes() && Columns.size() > 3)
    return false;
  const Term *Element = splitAddress(A.Address).first;
  int64_t All = 0;
  for (const SoaStruct::Column &Column : Columns)
    All += Column.Size;
  std::map<int64_t, int64_t> Used;
  for (const Prediction &P : Under.Accesses)
    if (const auto [Other, At] = splitAddress(P.Subject->Address);
        Other == Element && P.Subject->Kind == A.Kind)
      Used[At] = std::max(Used[At], P.Subject->Size);
  int64_t Bytes = 0;
  for (const int64_t Size : llvm::make_second_range(Used))
    Bytes += Size;
  return 4 * Bytes > 3 * All;
}

/// Whether the subject is sure to gain, and no kernel that changes to lose.
static bool gains(const SoaConversion &Conversion, const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  const Layouts &Types = Unit.arena().Types;
  const auto Changed = Conversion.kernels();
  double Saved = 0;
  double Total = 0;
  for (const Kernel &K : Unit.kernels()) {
    if (!llvm::is_contained(Changed, K.Written))
      continue;
    for (const KernelPrediction &Under : Unit.predictions(K))
      for (const Prediction &P : Under.Accesses) {
        if (P.State == Prediction::Unreached)
          continue;
        const bool Own = &Under == &Wanted.Under;
        Total += Own ? P.cost() : 0;
        const ParmVarDecl *Parameter = parameterOf(*P.Subject, Unit, K);
        if (!Parameter || !Conversion.converts(Parameter))
          continue;
        // A gather finds a whole struct in a sector or two, but not its arrays.
        if (!walksStructs(P, Types)) {
          if (P.State != Prediction::Predicted || P.Pattern.Stride != 0)
            return false;
          continue;
        }
        if (Own && P.Sectors > 0 &&
            !cacheHides(*P.Subject, Under, Conversion.columns()))
          Saved += P.cost() * (1 - (P.Ideal / P.Sectors));
      }
  }
  return Saved >= LeastSaving * Total;
}

/// Adds the parameters to which some launch passes the same buffer.
static void convertAliases(SoaConversion &Conversion, const Target &Wanted) {
  const auto Parameters = Wanted.Subject.Function->parameters();
  for (const Launch *From : Wanted.Unit.launches(Wanted.Subject))
    for (const auto [Known, Values] : llvm::zip(Parameters, From->Arguments))
      for (const auto [Other, Others] : llvm::zip(Parameters, From->Arguments))
        if (Conversion.converts(Known) && !Values.empty() && Values[0]->Base &&
            llvm::any_of(Others, [&](const Term *Value) {
              return Value->Base == Values[0]->Base;
            }))
          Conversion.convert(Other);
}

static RewriteResult convert(const Target &Wanted, const Mentions &Code,
                             SoaConversion::Reach Extent, Fix Draft) {
  Program &Unit = Wanted.Unit;
  const Kernel &Subject = Wanted.Subject;
  const Access &Reported = *Wanted.Wasteful.front()->Subject;
  const QualType Element = Reported.Element;
  SoaConversion Conversion(Unit, Code, Element, Extent);
  for (const Prediction &P : Wanted.Under.Accesses)
    if (P.wastes(WastefulRatio) && walksStructs(P, Unit.arena().Types) &&
        ASTContext::hasSameUnqualifiedType(P.Subject->Element, Element))
      if (const ParmVarDecl *Parameter = parameterOf(*P.Subject, Unit, Subject))
        Conversion.convert(Parameter);
  convertAliases(Conversion, Wanted);
  assumeThisLayout(Unit, Element, Draft);

  for (const auto [Position, Parameter] :
       llvm::enumerate(Subject.Function->parameters())) {
    if (!Conversion.converts(Parameter))
      continue;
    SplitArray &Split = Draft.Splits.emplace_back();
    Split.Parameter = Position;
    for (const SoaStruct::Column &Column : Conversion.columns()) {
      Split.Offsets.push_back(Column.Offset);
      Split.Sizes.push_back(Column.Size);
    }
  }
  Draft.Title = formatv("keep each field of '{0}' in an array of its own",
                        textOf(Element, Unit.context()));
  if (Extent == SoaConversion::WholeUnit) {
    Draft.ChangedInterfaces = Conversion.kernels();
    Draft.When =
        gains(Conversion, Wanted) ? Applies::Always : Applies::OnRequest;
  }
  return Conversion.finish(std::move(Draft), Subject.Written);
}

std::vector<RewriteResult> splitStructs(const Target &Wanted) {
  const Prediction &Reported = *Wanted.Wasteful.front();
  if (!walksStructs(Reported, Wanted.Unit.arena().Types))
    return {};
  if (!parameterOf(*Reported.Subject, Wanted.Unit, Wanted.Subject))
    return {Refusal{.Reason = "the array is not a parameter of the kernel"}};

  const Mentions &Code = Wanted.Unit.memo<Mentions>();
  std::vector<RewriteResult> Offers;
  RewriteResult Whole =
      convert(Wanted, Code, SoaConversion::WholeUnit,
              {.Assumes = {{Assumption::Layout,
                            "changes the buffer's layout on the device and the "
                            "signatures that take it"},
                           {Assumption::Resources,
                            "converts copies through a temporary buffer"}}});
  // Where other files may launch the kernel, they may yet rule that fix out.
  std::string Escape = findLaunchSites(Wanted.Unit, Wanted.Subject).Incomplete;
  if (const auto *No = std::get_if<Refusal>(&Whole))
    Escape = No->Reason;
  else
    Offers.push_back(std::move(Whole));
  if (!Escape.empty())
    Offers.push_back(
        convert(Wanted, Code, SoaConversion::DeviceCode,
                {.Assumes = {{Assumption::Callers,
                              "leaves the host code to you: " + Escape}},
                 .When = Applies::Never}));
  return Offers;
}

} // namespace cudalint
