#include "checks/rewrite/legality/Resources.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Workload.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// For each thread of the largest block.
static constexpr int64_t MostRegisters = 64;

static Workload heaviestInstance(Program &Unit, const Kernel &Subject) {
  Workload Heaviest;
  for (const Kernel *Instance : instantiationsOf(Unit, Subject)) {
    Workload Own =
        workloadOf(Instance->Function->getBody(), Unit.arena().Types);
    Heaviest.Registers = std::max(Heaviest.Registers, Own.Registers);
    Heaviest.HasLargeCallee |= Own.HasLargeCallee;
    llvm::append_range(Heaviest.Loops, Own.Loops);
  }
  return Heaviest;
}

bool hasRegistersToSpare(Program &Unit, const Kernel &Subject, int64_t Extra) {
  return heaviestInstance(Unit, Subject).Registers + Extra <= MostRegisters;
}

/// Whether `__launch_bounds__` can stand before the kernel's name in every
/// build.
static bool acceptsBounds(Program &Unit, const FunctionDecl *Kernel) {
  const SourceManager &Sources = Unit.context().getSourceManager();
  const SourceLocation Name = Kernel->getLocation();
  const std::optional<Token> Next =
      Lexer::findNextToken(Name, Sources, Unit.context().getLangOpts());
  // A macro may do more with a name than declare it.
  if (Name.isMacroID() || !Next || !Next->isOneOf(tok::l_paren, tok::less))
    return false;
  // With that header, a host compiler can read a kernel, but not its bounds.
  return !mentionsWord(Unit, "__maxnreg__") &&
         !mentionsWord(Unit, "__block_size__") &&
         (Sources.isInMainFile(Name) ||
          !mentionsWord(Unit, "device_launch_parameters"));
}

void takeRegisters(Program &Unit, const Kernel &Subject, int64_t Extra,
                   Fix &Draft, Editor &Edits) {
  const FunctionDecl *Written = Subject.Written;
  const Workload Load = heaviestInstance(Unit, Subject);
  const int64_t Registers = Load.Registers + Extra;
  if (Written->hasAttr<CUDALaunchBoundsAttr>() ||
      (Load.Loops.empty() && Registers <= MostRegisters / 2))
    return;
  if (Registers > MostRegisters || Load.HasLargeCallee ||
      !acceptsBounds(Unit, Written))
    Draft.Assumes.add(
        Assumption::Resources,
        "assumes that the kernel's blocks leave it more registers");
  else
    Edits.insertBefore(Written->getQualifierLoc()
                           ? Written->getQualifierLoc().getBeginLoc()
                           : Written->getLocation(),
                       formatv("__launch_bounds__({0}) ", MostThreads));
}

/// An instantiation's own, and what its launches in view ask for.
static int64_t sharedBytesOf(Program &Unit, const Kernel &Instance) {
  llvm::DenseSet<const VarDecl *> Variables;
  for (const FunctionDecl *Function :
       Unit.index().reachableFrom(Instance.Function))
    forEach<DeclRefExpr>(
        Function->getBody(), [&](const DeclRefExpr *Reference) {
          if (Reference->getDecl()->hasAttr<CUDASharedAttr>())
            Variables.insert(cast<VarDecl>(Reference->getDecl()));
        });
  int64_t Bytes = 0;
  for (const Launch *From : Unit.launches(Instance))
    Bytes = std::max(
        Bytes, isImported(From->Path)
                   ? UsualSharedBytes
                   : From->SharedBytes->constant().value_or(UsualSharedBytes));
  for (const VarDecl *Variable : Variables)
    Bytes +=
        Variable->hasExternalStorage()
            ? UsualSharedBytes
            : llvm::alignTo(Unit.arena().Types.sizeOf(Variable->getType()), 16);
  return Bytes;
}

int64_t sharedRoom(Program &Unit, const Kernel &Subject) {
  int64_t Used = 0;
  for (const Kernel *Instance : instantiationsOf(Unit, Subject))
    Used = std::max(Used, sharedBytesOf(Unit, *Instance));
  return std::max<int64_t>(UsualSharedBytes - Used, 0);
}

static bool asksForNoSharedMemory(const LaunchSite &Site) {
  const Expr *Bytes = configurationOf(Site.Call)[2]->IgnoreImpCasts();
  const auto *Number = dyn_cast<IntegerLiteral>(Bytes);
  return isa<CXXDefaultArgExpr>(Bytes) ||
         (Number && Number->getLocation().isFileID() &&
          Number->getValue().isZero());
}

void takeSharedMemory(Program &Unit, const Kernel &Subject, int64_t Bytes,
                      Fix &Draft, Editor &Edits) {
  const int64_t Room = sharedRoom(Unit, Subject);
  if (Bytes > Room)
    return Edits.refuse("'" + Subject.Name +
                        "' may have no shared memory to spare");
  assumeSharedRoom(Unit, Subject, Room == UsualSharedBytes, Draft);
}

void assumeSharedRoom(Program &Unit, const Kernel &Subject,
                      bool IsOwnShareFixed, Fix &Draft) {
  Draft.TakesSharedMemory = true;
  const LaunchSites Launches = findLaunchSites(Unit, Subject);
  if (IsOwnShareFixed && Launches.IsClosed &&
      llvm::all_of(Launches.Sites, asksForNoSharedMemory))
    Draft.ChangedInterfaces.push_back(Subject.Written);
  else
    Draft.Assumes.add(Assumption::Resources,
                      formatv("assumes that every launch of '{0}' leaves room "
                              "for the shared memory that it adds",
                              Subject.Written->getNameAsString()));
}

unsigned largestBlock(Program &Unit, const Kernel &Subject) {
  unsigned Threads = 1;
  for (const Kernel *Instance : instantiationsOf(Unit, Subject))
    for (const KernelPrediction &Under : Unit.predictions(*Instance))
      Threads = std::max(Threads, Under.Launched.threads());
  return llvm::alignTo(Threads, WarpSize);
}

} // namespace cudalint
