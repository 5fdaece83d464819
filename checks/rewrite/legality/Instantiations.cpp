#include "checks/rewrite/legality/Instantiations.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace clang;

namespace cudalint {

std::vector<const Kernel *> instantiationsOf(Program &Unit,
                                             const Kernel &Subject) {
  std::vector<const Kernel *> Found;
  // They stand next to each other.
  const Kernel *Other = &Subject;
  while (Other != Unit.allKernels().begin() &&
         Other[-1].Written == Subject.Written)
    --Other;
  for (; Other != Unit.allKernels().end() && Other->Written == Subject.Written;
       ++Other)
    Found.push_back(Other);
  return Found;
}

std::vector<const Kernel *> samplesOf(Program &Unit, const Kernel &Subject) {
  std::vector<const Kernel *> Found = instantiationsOf(Unit, Subject);
  std::erase_if(Found, [](const Kernel *K) { return !K->IsSampled; });
  return Found;
}

static bool isSameEdit(const Edit &A, const Edit &B) {
  return A.Range.getAsRange() == B.Range.getAsRange() && A.Text == B.Text;
}

namespace {
struct RigorousTraces {
  explicit RigorousTraces(Program & /*Unit*/) {}

  std::map<std::pair<const Kernel *, Rigour>, KernelTrace> Known;
};
} // namespace

const KernelTrace &rigorousTrace(Program &Unit, const Kernel &Instance,
                                 Rigour Level) {
  const auto [Known, IsNew] =
      Unit.memo<RigorousTraces>().Known.try_emplace({&Instance, Level});
  if (IsNew)
    Known->second =
        traceKernel(Unit.arena(), Instance.Function, Instance.Guessed, Level);
  return Known->second;
}

using Rewriter =
    llvm::function_ref<RewriteResult(const Kernel &, const KernelTrace &)>;

/// False unless another instantiation comes to the same edits.
static bool join(Fix &Agreed, const RewriteResult &Other) {
  const auto *Made = std::get_if<Fix>(&Other);
  if (!Made || !llvm::equal(Made->Edits, Agreed.Edits, isSameEdit))
    return false;
  Agreed.Assumes.add(Made->Assumes);
  Agreed.When = std::max(Agreed.When, Made->When);
  Agreed.Tolerance = std::max(Agreed.Tolerance, Made->Tolerance);
  return true;
}

static RewriteResult agreeOn(const Target &Wanted, Rigour Level,
                             Rewriter Rewrite) {
  Program &Unit = Wanted.Unit;
  RewriteResult Result =
      Rewrite(Wanted.Subject, rigorousTrace(Unit, Wanted.Subject, Level));
  auto *Agreed = std::get_if<Fix>(&Result);
  if (!Agreed)
    return Result;
  for (const Kernel *Instance : instantiationsOf(Unit, Wanted.Subject)) {
    if (!Unit.whyNotAnalysed(*Instance).empty() ||
        !rigorousTrace(Unit, *Instance, Level).Failure.empty())
      return Refusal{.Reason =
                         "'" + Instance->Name + "' could not be analysed"};
    if (Instance == &Wanted.Subject)
      continue;
    if (!join(*Agreed,
              Rewrite(*Instance, rigorousTrace(Unit, *Instance, Level))))
      return Refusal{.Reason =
                         "it does not suit '" + Instance->Name + "' as well"};
  }
  return Result;
}

/// No trace shows a branch that an instantiation discards.
static bool discardsCode(const KernelTrace &Trace) {
  bool Discards = false;
  for (const FunctionDecl *Function : Trace.Functions)
    if (Function->isTemplateInstantiation() && !isLibrary(Function))
      forEach<IfStmt>(Function->getBody(),
                      [&](const IfStmt *If) { Discards |= If->isConstexpr(); });
  return Discards;
}

RewriteResult rewriteInstantiations(const Target &Wanted, Sway Least,
                                    Rewriter Rewrite) {
  const KernelTrace &Open =
      rigorousTrace(Wanted.Unit, Wanted.Subject, Rigour::AnyBuild);
  RewriteResult Result = agreeOn(Wanted, Rigour::AnyBuild, Rewrite);
  const bool NeedsValues =
      std::holds_alternative<Refusal>(Result) && !Open.Constants.empty();
  if (NeedsValues)
    Result = agreeOn(Wanted, Rigour::ThisBuild, Rewrite);
  auto *Made = std::get_if<Fix>(&Result);
  if (!Made)
    return Result;
  if (NeedsValues) {
    std::set<std::string> Names;
    for (const Term *Constant : Open.Constants)
      Names.insert(Constant->About->Name.empty()
                       ? "the kernel's constants"
                       : "'" + Constant->About->Name + "'");
    Made->Assumes.add(Assumption::Build, "assumes this build's value of " +
                                             llvm::join(Names, ", "));
  }
  if (discardsCode(Open))
    Made->Assumes.add(
        Assumption::Build,
        "assumes that no build takes another branch of an 'if constexpr'");
  assumeThisBuild(Wanted.Unit, Wanted.Subject, Least, *Made);
  return Result;
}

RewriteResult rewriteCallee(const Target &Wanted, const FunctionDecl *Callee,
                            Rewriter Rewrite) {
  Program &Unit = Wanted.Unit;
  const std::string Name = Callee->getNameAsString();
  if (isOthersCode(Callee) || runsOnHost(Callee) || isa<CXXMethodDecl>(Callee))
    return Refusal{.Reason =
                       "'" + Name + "' is not a plain '__device__' function"};
  std::optional<Fix> Agreed;
  for (const FunctionDecl *Function :
       llvm::make_first_range(Unit.index().functions())) {
    if (writtenForm(Function) != writtenForm(Callee))
      continue;
    const KernelTrace Trace =
        traceKernel(Unit.arena(), Function, false, Rigour::AnyBuild);
    if (!Trace.Failure.empty() || Unit.index().isDamaged(Function) ||
        discardsCode(Trace))
      return Refusal{.Reason = "'" + Name + "' could not be analysed"};
    RewriteResult Result =
        Rewrite({Function, writtenForm(Function), Name}, Trace);
    if (!Agreed && std::holds_alternative<Refusal>(Result))
      return Result;
    if (!Agreed)
      Agreed = std::get<Fix>(std::move(Result));
    else if (!join(*Agreed, Result))
      return Refusal{.Reason = "it does not suit every instantiation of '" +
                               Name + "'"};
  }
  if (!Agreed)
    return Refusal{.Reason = "'" + Name + "' could not be analysed"};
  assumeThisBuild(Unit, Wanted.Subject, Sway::Type, *Agreed);
  return std::move(*Agreed);
}

} // namespace cudalint
