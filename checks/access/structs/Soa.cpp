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
#include "checks/analysis/summary/Linkage.h"
#include "checks/rewrite/legality/Builds.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Target.h"
#include "checks/rewrite/steps/Profit.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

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

static bool isConverted(const Prediction &P, const SoaConversion &Conversion,
                        Program &Unit, const Kernel &K) {
  const ParmVarDecl *Parameter = parameterOf(*P.Subject, Unit, K);
  return Parameter && Conversion.converts(Parameter);
}

/// A gather finds a whole struct in a sector or two, but not its arrays.
static bool hasGather(const SoaConversion &Conversion, Program &Unit) {
  const auto Changed = Conversion.kernels();
  for (const Kernel &K : Unit.kernels())
    if (llvm::is_contained(Changed, K.Written))
      for (const KernelPrediction &Under : Unit.predictions(K))
        for (const Prediction &P : Under.Accesses)
          if (P.State != Prediction::Unreached &&
              isConverted(P, Conversion, Unit, K) &&
              !walksStructs(P, Unit.arena().Types) &&
              (P.State != Prediction::Predicted || P.Pattern.Stride != 0))
            return true;
  return false;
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
  if (Extent == SoaConversion::WholeUnit)
    Draft.ChangedInterfaces = Conversion.kernels();
  if (Extent != SoaConversion::DeviceCode)
    Draft.When = hasGather(Conversion, Unit)
                     ? Applies::OnRequest
                     : appliesAt(gainIfMended(Wanted, [&](const Prediction &P) {
                         return isConverted(P, Conversion, Unit, Subject);
                       }));
  return Conversion.finish(std::move(Draft), Style::of(Subject.Written));
}

std::vector<RewriteResult> continueSplit(Program &Unit,
                                         const SharedChange &Change) {
  const Mentions &Code = Unit.memo<Mentions>();
  QualType Element;
  const auto Consider = [&](const ValueDecl *Variable) {
    const QualType Target = SoaConversion::typeOf(Variable)->getPointeeType();
    const RecordDecl *Record =
        Target.isNull() ? nullptr : Target->getAsRecordDecl();
    if (Record && Element.isNull() && !isLibrary(Record) &&
        symbolOf(Record).Usr == Change.Type)
      Element = Target;
  };
  for (const ValueDecl *Named : Code.named()) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Named))
      llvm::for_each(Function->parameters(), Consider);
    Consider(Named);
  }
  if (Element.isNull())
    return {};
  SoaConversion Conversion(Unit, Code, Element, SoaConversion::Project);
  Conversion.resume(Change);
  if (!Conversion.convertsAny())
    return {};
  return {Conversion.finish(
      {.Shared = {.MayLose = hasGather(Conversion, Unit)}}, {})};
}

std::vector<RewriteResult> splitStructs(const Target &Wanted) {
  const Prediction &Reported = *Wanted.Wasteful.front();
  if (!walksStructs(Reported, Wanted.Unit.arena().Types))
    return {};
  if (!parameterOf(*Reported.Subject, Wanted.Unit, Wanted.Subject))
    return {Refusal{.Reason = "the array is not a parameter of the kernel"}};

  const Mentions &Code = Wanted.Unit.memo<Mentions>();
  std::vector<RewriteResult> Offers;
  Fix Draft{.Assumes = {{Assumption::Layout,
                         "changes the buffer's layout on the device and the "
                         "signatures that take it"},
                        {Assumption::Resources,
                         "converts copies through a temporary buffer"}}};
  RewriteResult Whole = convert(Wanted, Code, SoaConversion::WholeUnit, Draft);
  // Where other files may launch the kernel, they may yet rule that fix out.
  const LaunchSites Launches = findLaunchSites(Wanted.Unit, Wanted.Subject);
  std::string Escape = Launches.IsInHeader
                           ? "a header has it, so other files may launch it"
                           : Launches.Incomplete;
  if (const auto *No = std::get_if<Refusal>(&Whole))
    Escape = No->Reason;
  else
    Offers.push_back(std::move(Whole));
  if (Escape.empty())
    return Offers;
  Draft.Assumes.add(Assumption::Callers,
                    "assumes that no code outside the project uses them");
  Draft.Assumes.add(Assumption::Build,
                    "assumes that each file that includes the struct's "
                    "header can include <cuda_runtime.h>");
  if (RewriteResult Part = convert(Wanted, Code, SoaConversion::Project, Draft);
      std::holds_alternative<Fix>(Part))
    Offers.push_back(std::move(Part));
  Offers.push_back(
      convert(Wanted, Code, SoaConversion::DeviceCode,
              {.Assumes = {{Assumption::Callers,
                            "leaves the host code to you: " + Escape}},
               .When = Applies::Never}));
  return Offers;
}

} // namespace cudalint
