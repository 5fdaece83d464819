#include "checks/analysis/host/CallGraph.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Api.h"
#include "checks/analysis/cuda/Launchers.h"
#include "checks/analysis/summary/Linkage.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

static bool isSetUpApi(const FunctionDecl *Function) {
  const ApiFunction *Model =
      isCudaApi(Function) ? apiFunction(apiNameOf(Function)) : nullptr;
  return Model && Model->setsUp();
}

/// Those that a library's template, such as `make_unique`, may call.
static SmallVector<const FunctionDecl *>
constructorsBehind(const FunctionDecl *Used) {
  SmallVector<const FunctionDecl *> Found;
  const TemplateArgumentList *Arguments = Used->getTemplateSpecializationArgs();
  if (const auto *Container =
          dyn_cast<ClassTemplateSpecializationDecl>(Used->getDeclContext()))
    Arguments = &Container->getTemplateArgs();
  if (Arguments && Arguments->size() > 0 &&
      Arguments->get(0).getKind() == TemplateArgument::Type &&
      llvm::is_contained({"make_unique", "make_shared", "emplace_back"},
                         nameOf(Used)))
    if (const CXXRecordDecl *Class = classBehind(Arguments->get(0).getAsType()))
      for (const CXXConstructorDecl *Constructor : Class->ctors())
        Found.push_back(Constructor->isDefined() ? Constructor->getDefinition()
                                                 : Constructor);
  return Found;
}

CallGraph::CallGraph(const Index &Functions, const Imports &Imported)
    : Functions(Functions), Imported(Imported) {
  for (const auto &[Function, Entry] : Functions.functions()) {
    for (const FunctionDecl *Used : Entry.Uses) {
      if (Used != Function)
        Callers[Used].push_back(Function);
      for (const FunctionDecl *Constructor : constructorsBehind(Used))
        Callers[Constructor].push_back(Function);
    }
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
      for (const CXXMethodDecl *Sibling : Method->getParent()->methods())
        for (const CXXMethodDecl *Base : Sibling->overridden_methods())
          Overridden.insert(Base->getCanonicalDecl());
  }
  for (const FunctionSummary &Summary : Imported.Functions)
    for (const SummaryStep &Step : Summary.Steps)
      CalledByImports.insert(Step.Callee.Usr);
  findSummariesSettingUp();
  ReachesCuda = leadingTo([&](const Index::Entry &Entry) {
    return !Entry.Launches.empty() ||
           llvm::any_of(
               Entry.FunctorCalls,
               [](const Expr *Call) { return !handOversIn(Call).empty(); }) ||
           any_of(Entry.Uses, [&](const FunctionDecl *Used) {
             return isCudaApi(Used) || summaryOf(Used);
           });
  });
  SetsUp = leadingTo([&](const Index::Entry &Entry) {
    return any_of(Entry.Uses, [&](const FunctionDecl *Used) {
      return isSetUpApi(Used) || setsUp(Used);
    });
  });
}

void CallGraph::findSummariesSettingUp() {
  for (size_t Known = SIZE_MAX; Known != SummariesSettingUp.size();) {
    Known = SummariesSettingUp.size();
    for (const FunctionSummary &Summary : Imported.Functions)
      if (llvm::any_of(Summary.Steps, [&](const SummaryStep &Step) {
            return cudalint::setsUp(Step) ||
                   SummariesSettingUp.contains(
                       Imported.function(Step.Callee.Usr));
          }))
        SummariesSettingUp.insert(&Summary);
  }
}

CallGraph::FunctionSet CallGraph::leadingTo(
    llvm::function_ref<bool(const Index::Entry &)> Wanted) const {
  SmallVector<const FunctionDecl *> Pending;
  for (const auto &[Function, Entry] : Functions.functions())
    if (Wanted(Entry))
      Pending.push_back(Function);
  FunctionSet Leading;
  while (!Pending.empty())
    if (const FunctionDecl *Next = Pending.pop_back_val();
        runsOnHost(Next) && Leading.insert(Next).second)
      llvm::append_range(Pending, Callers.lookup(Next));
  return Leading;
}

bool CallGraph::setsUp(const FunctionDecl *Function) const {
  return SetsUp.contains(Function) ||
         SummariesSettingUp.contains(summaryOf(Function));
}

bool CallGraph::isCalled(const FunctionDecl *Function) const {
  return Callers.contains(Function) ||
         (!CalledByImports.empty() &&
          CalledByImports.contains(symbolOf(Function).Usr));
}

const FunctionSummary *
CallGraph::summaryOf(const FunctionDecl *Function) const {
  return !Imported.Functions.empty() && isExternal(Function)
             ? Imported.function(symbolOf(Function).Usr)
             : nullptr;
}

const ValueDecl *CallGraph::find(const Symbol &Id) const {
  if (Named.empty()) {
    for (const FunctionDecl *F : llvm::make_first_range(Functions.functions()))
      Named[isa<CXXConstructorDecl>(F) ? "" : F->getNameAsString()].push_back(
          F);
    for (const VarDecl *Variable : Functions.globals())
      Named[Variable->getNameAsString()].push_back(Variable);
  }
  const auto [Found, IsNew] = ByUsr.try_emplace(Id.Usr);
  if (!IsNew)
    return Found->second;
  const auto [Class, Member] = StringRef(Id.Name).split("::");
  for (const ValueDecl *Candidate : Named.lookup(Member.empty()    ? Class
                                                 : Member == Class ? ""
                                                                   : Member))
    if (symbolOf(Candidate).Usr == Id.Usr)
      return Found->second = Candidate;
  return nullptr;
}

const CXXConstructorDecl *
CallGraph::tellingConstructor(const CXXRecordDecl *Class) const {
  for (const CXXConstructorDecl *Constructor : Class->ctors()) {
    const FunctionDecl *Definition = Constructor->getDefinition();
    if (standsAlone(Constructor) &&
        setsUp(Definition ? Definition : Constructor))
      return Constructor;
  }
  return nullptr;
}

bool standsAlone(const CXXConstructorDecl *Constructor) {
  return none_of(Constructor->parameters(), [&](const ParmVarDecl *Parameter) {
    return Parameter->getType()->isPointerType() ||
           declaresSameEntity(classBehind(Parameter->getType()),
                              Constructor->getParent());
  });
}

const CXXRecordDecl *classBehind(QualType Type) {
  Type = Type.getNonReferenceType();
  const CXXRecordDecl *Class =
      (Type->isPointerType() ? Type->getPointeeType() : Type)
          ->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

} // namespace cudalint
