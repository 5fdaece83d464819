#include "checks/UnitSummary.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/analysis/host/Summarise.h"
#include "checks/analysis/summary/Linkage.h"
#include "checks/unchecked/ErrorSummary.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace cudalint {
namespace {

class UnitSummariser {
public:
  explicit UnitSummariser(Program &P)
      : P(P), Context(P.context()), Calls(P.index(), Nothing),
        Bodies(Context, Calls) {}

  UnitSummary run() {
    for (const FunctionDecl *F : llvm::make_first_range(P.index().functions()))
      if (isExport(F) && (runsOnHost(F) || isKernel(F)))
        Exports.insert(F);
    findExternals();
    const bool IsWhole =
        Externals.empty() &&
        llvm::any_of(Exports, std::mem_fn(&FunctionDecl::isMain));
    addUnusedKernels(IsWhole);
    if (!IsWhole)
      addFunctions();
    return std::move(Summary);
  }

private:
  bool isInMainFile(const Decl *Declaration) const {
    return Context.getSourceManager().isInMainFile(Declaration->getLocation());
  }

  std::string fileOf(const Decl *Declaration) const {
    return siteOf(Declaration->getLocation(), Context).File;
  }

  /// What headers define counts only as far as the unit's own code uses it.
  void findExternals() {
    llvm::SetVector<const FunctionDecl *> Reached;
    for (const FunctionDecl *F : llvm::make_first_range(P.index().functions()))
      if (runsOnHost(F) && (Exports.contains(F) || isInMainFile(F))) {
        Reached.insert(F);
        if (!Calls.isCalled(F) || Exports.contains(F))
          addHandedObjects(F, Reached);
      }
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const auto *Known = P.index().functions().find(Reached[Next]);
      if (Known == P.index().functions().end() || !runsOnHost(Known->first))
        continue;
      for (const FunctionDecl *Used : Known->second.Uses)
        if (isExternal(Used))
          Externals[Used->getCanonicalDecl()] = true;
        else
          Reached.insert(Used);
    }
    // The constructors that have a summary only for what they tell.
    const Index::FunctionSet Telling =
        P.index().leadingTo([&](const FunctionDecl *F) {
          return Calls.setsUp(F) || isExternal(F);
        });
    for (const FunctionDecl *Constructor : Constructors)
      if (Telling.contains(Constructor))
        Exports.insert(Constructor);
  }

  void addHandedObjects(const FunctionDecl *Function,
                        llvm::SetVector<const FunctionDecl *> &Reached) {
    const auto Add = [&](unsigned Argument, const CXXRecordDecl *Class) {
      if (!Class || isLibrary(Class) || Class->isInvalidDecl())
        return;
      HandedObject Handed{Argument, symbolOf(Class).Usr};
      for (const CXXConstructorDecl *Constructor : Class->ctors()) {
        if (!standsAlone(Constructor) || Constructor->isImplicit() ||
            (Argument == 0 && isa<CXXConstructorDecl>(Function)))
          continue;
        Handed.Constructors.push_back(symbolOf(Constructor));
        if (isExternal(Constructor))
          Externals.try_emplace(Constructor->getCanonicalDecl(), false);
        else if (const FunctionDecl *Definition = Constructor->getDefinition();
                 Definition && Constructors.insert(Definition))
          Reached.insert(Definition);
      }
      if (Classes.insert(Class).second)
        for (const CXXMethodDecl *Method : Class->methods())
          if (isExternal(Method) && Method->isInstance())
            Externals.try_emplace(Method->getCanonicalDecl(), false);
      if (Argument == 0 || !Handed.Constructors.empty())
        Objects[Function].push_back(std::move(Handed));
    };
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
        Method && Method->isInstance())
      Add(0, Method->getParent());
    for (const auto [Position, Parameter] :
         llvm::enumerate(Function->parameters()))
      Add(SummaryStep::FirstParameter + Position,
          classBehind(Parameter->getType()));
  }

  void addFunctions() {
    ErrorSummariser Errors(P.flows(),
                           llvm::to_vector(llvm::make_first_range(Externals)));
    for (const FunctionDecl *Function : Exports) {
      Export &New = Summary.Exports.emplace_back(
          Export{.Body = {symbolOf(Function)},
                 .DeclaredIn = fileOf(Function->getFirstDecl()),
                 .IsKernel = isKernel(Function)});
      if (New.IsKernel)
        continue;
      Errors.describe(Function, New);
      // Without a flow, part of what it does on the host is out of view.
      if (P.flows().of(Function))
        New.Body = Bodies.of(Function);
      New.Body.Objects = Objects.lookup(Function);
    }
    for (const auto [Function, Made] : llvm::zip(Exports, Summary.Exports))
      Made.IsInlined = Bodies.isInlined(Function) || !isExport(Function);
    for (const auto &[Function, IsCalled] : Externals)
      Errors.describe(Function, Summary.Externals.emplace_back(
                                    External{.Id = symbolOf(Function),
                                             .DeclaredIn = fileOf(Function),
                                             .IsCalled = IsCalled}));
    std::ranges::stable_sort(
        Summary.Exports, {},
        [](const Export &E) -> const Symbol & { return E.Body.Id; });
    std::ranges::stable_sort(Summary.Externals, {}, &External::Id);
  }

  void addUnusedKernels(bool IsWhole) {
    llvm::MapVector<const FunctionDecl *, bool> IsUsed;
    for (const Kernel &K : P.allKernels())
      IsUsed[K.Written] |=
          K.isCallable() || (!K.Guessed && K.Function->isReferenced());
    for (const auto &[Written, Used] : IsUsed) {
      const SourceLocation Name = Written->getLocation();
      // A macro may paste its name together, and a driver may look it up.
      if (Used || Name.isMacroID() || Written->isExternC() ||
          !Written->getIdentifier())
        continue;
      const bool IsPrivate = isInMainFile(Written) &&
                             (IsWhole || !Written->isExternallyVisible()) &&
                             WrittenFile::at(Name, Context)
                                     .mentionsOf(Written->getName())
                                     .size() == 1;
      Summary.UnusedKernels.push_back(
          {symbolOf(Written), fileOf(Written), IsPrivate});
    }
  }

  Program &P;
  ASTContext &Context;
  const Imports Nothing;
  const CallGraph Calls;
  Summariser Bodies;
  UnitSummary Summary;
  llvm::SetVector<const FunctionDecl *> Exports, Constructors;
  /// And whether each is called.
  llvm::MapVector<const FunctionDecl *, bool> Externals;
  llvm::DenseSet<const CXXRecordDecl *> Classes;
  llvm::DenseMap<const FunctionDecl *, std::vector<HandedObject>> Objects;
};

} // namespace

UnitSummary summariseUnit(Program &P) {
  const llvm::TimeTraceScope Timed("Summarise");
  return UnitSummariser(P).run();
}

} // namespace cudalint
