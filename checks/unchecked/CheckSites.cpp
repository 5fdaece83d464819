#include "checks/unchecked/CheckSites.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/HostThreads.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudalint {

/// A library's destructor calls a deleter, so that no call of it is in view.
static bool isDeleter(const FunctionDecl *Function, const Index::Entry &Entry) {
  return Function->getOverloadedOperator() == OO_Call &&
         Function->getNumParams() == 1 &&
         Function->getParamDecl(0)->getType()->isPointerType() &&
         any_of(Entry.Uses, [](const FunctionDecl *Used) {
           return roleOf(Used) == CallRole::Teardown;
         });
}

static bool isNoexcept(const FunctionDecl *Function) {
  const auto *Prototype = Function->getType()->getAs<FunctionProtoType>();
  return Prototype &&
         llvm::is_contained({EST_BasicNoexcept, EST_NoexceptTrue,
                             EST_DependentNoexcept, EST_DynamicNone},
                            Prototype->getExceptionSpecType());
}

/// The functions that one registers to run at exit.
static SmallVector<const FunctionDecl *> exitHandlersOf(const FunctionDecl *F) {
  SmallVector<const FunctionDecl *> Handlers;
  forEach<CallExpr>(F->getBody(), [&](const CallExpr *Call) {
    if (!llvm::is_contained<StringRef>({"atexit", "at_quick_exit"},
                                       nameOf(Call->getDirectCallee())))
      return;
    forEachStatement(Call, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        Handlers.push_back(Lambda->getCallOperator());
      else if (Name && Name->getDecl()->getAsFunction() &&
               Name->getDecl()->getAsFunction()->isDefined())
        Handlers.push_back(Name->getDecl()->getAsFunction()->getDefinition());
    });
  });
  return Handlers;
}

CheckSites::CheckSites(Program &P)
    : Context(P.context()), Sources(Context.getSourceManager()),
      Functions(P.index()), Stale(P.flows(), P.imports()) {
  for (const auto &[Function, Entry] : Functions.functions()) {
    if (isa<CXXDestructorDecl>(Function) ||
        Function->hasAttr<DestructorAttr>() || isDeleter(Function, Entry))
      Cleaning.insert_range(Functions.reachableFrom(Function));
    else if (isNoexcept(Function) && runsOnHost(Function))
      Unthrowing.insert_range(Functions.reachableFrom(Function));
    for (const FunctionDecl *Handler : exitHandlersOf(Function))
      Cleaning.insert_range(Functions.reachableFrom(Handler));
    if (Function->isMain())
      Main = Sources.getExpansionLoc(Function->getLocation());
  }
  for (const Flow *In : P.flows().onHost())
    for (const FlowStep &S : In->steps())
      if (const FunctionDecl *Body =
              S.Statement && S.Callee ? threadBodyOf(S) : nullptr)
        Unthrowing.insert_range(Functions.reachableFrom(Body));
}

static bool listsVariables(const LogicalLine &Line) {
  const ArrayRef<Token> Tokens = Line.Tokens;
  return isOpenMP(Line) &&
         llvm::any_of(llvm::seq(Tokens.size()), [&](size_t I) {
           return I + 2 < Tokens.size() && wordOf(Tokens[I]) == "default" &&
                  wordOf(Tokens[I + 2]) != "shared";
         });
}

void CheckSites::addRegions(const Stmt *Inner, const Flow &In,
                            CheckSite &To) const {
  for (; Inner; Inner = In.parent(Inner))
    for (const LogicalLine *Line : openMPDirectivesOf(Inner, Context)) {
      To.IsParallel = true;
      To.ListsVariables |= listsVariables(*Line);
    }
}

CheckSite CheckSites::of(const CallExpr *Call, SourceLocation Place,
                         const Flow &In) const {
  CheckSite Site{.Place = Place,
                 .In = In.function(),
                 .HasStaleError = Stale.at(Call) != nullptr};
  addRegions(Call, In, Site);
  // A lambda may well run where it is written.
  for (const FunctionDecl *Function = In.function(); Function;
       Function = dyn_cast_or_null<FunctionDecl>(
           Function->getParentFunctionOrMethod())) {
    Site.CleansUp |= Cleaning.contains(Function);
    Site.MayThrow &= !Unthrowing.contains(Function);
  }
  Site.MayThrow &= !Site.CleansUp && !Site.IsParallel;
  return Site;
}

bool CheckSites::isInProgram(SourceLocation Place) const {
  return Main.isValid() && Sources.isWrittenInSameFile(Main, Place) &&
         WrittenFile::at(Place, Context).isBuiltWith(Main, Place);
}

bool CheckSites::hasRuntimeInEveryBuild(const CheckSite &Site) const {
  const WrittenFile &File = WrittenFile::at(Site.Place, Context);
  const SourceLocation End = Sources.getExpansionLoc(Site.In->getEndLoc());
  const auto IsThere = [&](SourceLocation Mention) {
    return Mention < End && File.isBuiltWith(Mention, Site.Place);
  };
  bool Found = Context.getLangOpts().CUDA ||
               any_of(File.mentionsOf("cuda_runtime"), IsThere) ||
               any_of(File.mentionsOf("cuda_runtime_api"), IsThere);
  for (const auto &[Function, Known] : Functions.functions())
    if (!Found && Sources.isWrittenInSameFile(
                      Sources.getExpansionLoc(Function->getLocation()), End))
      forEach<CallExpr>(Function->getBody(), [&](const CallExpr *Call) {
        Found |= statusKindOf(Call->getType()) == &runtimeStatus() &&
                 IsThere(Sources.getExpansionLoc(Call->getBeginLoc()));
      });
  return Found;
}

bool CheckSites::listsVariablesAnywhere(SourceLocation Place) const {
  const WrittenFile &File = WrittenFile::at(Place, Context);
  return any_of(File.mentionsOf("omp"), [&](SourceLocation Mention) {
    return listsVariables(File.lineAt(Mention));
  });
}

} // namespace cudalint
