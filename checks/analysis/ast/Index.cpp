#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/LostCode.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

void forEachStatement(const Stmt *Root,
                      llvm::function_ref<void(const Stmt *)> Visit) {
  SmallVector<const Stmt *, 32> Pending = {Root};
  while (!Pending.empty()) {
    const Stmt *Current = Pending.pop_back_val();
    if (!Current)
      continue;
    Visit(Current);
    // The object of a property, such as `threadIdx`, is no child of anything.
    if (const auto *Property = dyn_cast<MSPropertyRefExpr>(Current))
      if (const auto *Object =
              dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()))
        Pending.push_back(Object->getSourceExpr());
    const size_t First = Pending.size();
    // The range would be walked twice, once for its size.
    for (const Stmt *Child : Current->children())
      Pending.push_back(Child);
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

bool holds(const Stmt *Outer, const Stmt *Inner) {
  bool Found = false;
  forEachStatement(Outer, [&](const Stmt *S) { Found |= S == Inner; });
  return Found;
}

bool isKernel(const FunctionDecl *Function) {
  return Function->hasAttr<CUDAGlobalAttr>();
}

bool runsOnHost(const FunctionDecl *Function) {
  return !isKernel(Function) && (Function->hasAttr<CUDAHostAttr>() ||
                                 !Function->hasAttr<CUDADeviceAttr>());
}

Index::Index(ASTContext &Context, const ParseRecord &Record)
    : Sources(Context.getSourceManager()), Parse(Record) {
  llvm::erase(Parse.Errors, SourceLocation());
  for (SourceLocation &Error : Parse.Errors)
    Error = Sources.getExpansionLoc(Error);
  llvm::sort(Parse.Errors);
  for (const Decl *Declaration : Record.Precompiled)
    addDeclaration(Declaration);
  // The rest of a precompiled header stays unloaded unless it is used.
  for (const Decl *Declaration :
       Context.getTranslationUnitDecl()->noload_decls())
    addDeclaration(Declaration);
  for (size_t Next = 0; Next < Defined.size(); ++Next)
    for (const FunctionDecl *Used :
         llvm::to_vector(Defined.begin()[Next].second.Uses))
      if (writtenForm(Used)->isFromASTFile())
        addDeclaration(Used);
}

void Index::addDeclaration(const Decl *Declaration) {
  if (!Declaration || isLibrary(Declaration) ||
      !Seen.insert(Declaration).second)
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
    addFunction(Function);
  } else if (const auto *Template =
                 dyn_cast<FunctionTemplateDecl>(Declaration)) {
    addDeclaration(Template->getTemplatedDecl());
    for (const FunctionDecl *Instance : Template->specializations())
      addDeclaration(Instance->getDefinition());
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(Declaration)) {
    addDeclaration(Class->getTemplatedDecl());
    for (const CXXRecordDecl *Instance : Class->specializations())
      addDeclaration(Instance->getDefinition());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(Declaration)) {
    addDeclaration(Friend->getFriendDecl());
  } else if (const auto *Variable = dyn_cast<VarDecl>(Declaration)) {
    Globals.push_back(Variable);
  } else if (const auto *Scope = dyn_cast<DeclContext>(Declaration)) {
    for (const Decl *Member : Scope->decls())
      addDeclaration(Member);
  }
}

bool Index::holdsError(SourceRange Range) const {
  const CharSourceRange InFile = Sources.getExpansionRange(Range);
  const auto First = llvm::lower_bound(Parse.Errors, InFile.getBegin());
  return First != Parse.Errors.end() && *First <= InFile.getEnd();
}

static bool isFunctor(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  const CXXRecordDecl *Class = E && !E->getType().isNull()
                                   ? E->getType()->getAsCXXRecordDecl()
                                   : nullptr;
  if (!Class || !Class->hasDefinition() || isLibrary(Class))
    return false;
  return Class->getNumBases() > 0 ||
         !Class->getDefinition()
              ->lookup(
                  Class->getASTContext().DeclarationNames.getCXXOperatorName(
                      OO_Call))
              .empty();
}

void Index::scan(const Stmt *Body, Entry &Into,
                 std::vector<const Decl *> &Nested) {
  const auto Use = [&](const Decl *Used) {
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(Used))
      Into.UsesGlobals |= Variable->hasGlobalStorage() &&
                          !Variable->getType().isConstQualified();
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Used)) {
      const FunctionDecl *Definition = Function->getDefinition();
      Into.Uses.insert(Definition ? Definition : Function->getFirstDecl());
    } else if (const auto *Variable = dyn_cast_or_null<VarDecl>(Used);
               Variable && Variable->isFromASTFile() &&
               Variable->isFileVarDecl()) {
      Nested.push_back(Variable);
    }
  };
  forEachStatement(Body, [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S))
      Into.Damaged |= E->containsErrors();
    if (isa<CallExpr, CXXConstructExpr, RecoveryExpr>(S) &&
        llvm::any_of(S->children(), isFunctor))
      Into.FunctorCalls.push_back(cast<Expr>(S));
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S)) {
      Use(Reference->getDecl());
    } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      Use(Member->getMemberDecl());
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(S)) {
      Use(Construction->getConstructor());
    } else if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S)) {
      Into.Launches.push_back(Launch);
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      Nested.push_back(Lambda->getLambdaClass());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *Declared : Declarations->decls()) {
        Into.Damaged |= Declared->isInvalidDecl();
        if (isa<RecordDecl>(Declared))
          Nested.push_back(Declared);
      }
    }
  });
}

void Index::addFunction(const FunctionDecl *Function) {
  if (!Function->doesThisDeclarationHaveABody())
    return;
  if (Function->isDependentContext()) {
    Templates.push_back(Function);
    return;
  }
  Entry Scanned;
  Scanned.Damaged = Function->isInvalidDecl() || !Function->getBody() ||
                    holdsError(writtenForm(Function)->getSourceRange());
  std::vector<const Decl *> Nested;
  const auto ScanAll = [&] {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        scan(Init->getInit(), Scanned, Nested);
    scan(Function->getBody(), Scanned, Nested);
  };
  ScanAll();
  Scanned.Unreadable = Scanned.Damaged;
  if ((Scanned.Damaged || !Parse.Errors.empty()) && runsOnHost(Function) &&
      Function->getBody() && !Function->isDefaulted() &&
      !Function->isImplicit() && !writtenForm(Function)->isFromASTFile())
    if (const Losses *Lost =
            standInForLostCode(Function, Scanned.Damaged, Parse)) {
      Scanned = {.Damaged = true, .Unreadable = !Lost->IsReadable};
      ScanAll();
    }
  Defined.try_emplace(Function, std::move(Scanned));
  for (const Decl *Class : Nested)
    addDeclaration(Class);
}

bool Index::isDamaged(const FunctionDecl *Function) const {
  const auto *Found = Defined.find(Function);
  if (Found != Defined.end())
    return Found->second.Damaged;
  // A body that the parser skipped might hold anything.
  return Function->isInvalidDecl() ||
         (writtenForm(Function)->hasSkippedBody() && !isLibrary(Function));
}

bool Index::isUnreadable(const FunctionDecl *Function) const {
  const auto *Found = Defined.find(Function);
  return Found == Defined.end() ? isDamaged(Function)
                                : Found->second.Unreadable;
}

bool Index::isFormula(const FunctionDecl *Function) const {
  const auto *Found = Defined.find(Function);
  if (!Function->isConstexpr() || Found == Defined.end())
    return false;
  return llvm::all_of(reachableFrom(Function), [&](const FunctionDecl *Used) {
    const auto *Known = Defined.find(Used);
    return Used->isTrivial() ||
           (Used->isConstexpr() && Known != Defined.end() &&
            !Known->second.Damaged && !Known->second.UsesGlobals);
  });
}

llvm::SetVector<const FunctionDecl *>
Index::reachableFrom(ArrayRef<const FunctionDecl *> Roots) const {
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert_range(Roots);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    if (const auto *Found = Defined.find(Reached[Next]); Found != Defined.end())
      Reached.insert_range(Found->second.Uses);
  return Reached;
}

Index::FunctionSet Index::leadingTo(
    llvm::function_ref<bool(const FunctionDecl *)> IsWanted) const {
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 2>>
      Users;
  for (const auto &[Function, Known] : Defined) {
    Users.try_emplace(Function);
    for (const FunctionDecl *Used : Known.Uses)
      Users[Used].push_back(Function);
  }
  auto Pending = llvm::to_vector(
      llvm::make_filter_range(llvm::make_first_range(Users), IsWanted));
  FunctionSet Leading;
  while (!Pending.empty())
    if (const FunctionDecl *Next = Pending.pop_back_val();
        Leading.insert(Next).second)
      llvm::append_range(Pending, Users[Next]);
  return Leading;
}

} // namespace cudalint
