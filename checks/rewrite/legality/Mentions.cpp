#include "checks/rewrite/legality/Mentions.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

const DeclaratorDecl *Mentions::asWritten(const DeclaratorDecl *Variable) {
  if (const auto *Field = dyn_cast<FieldDecl>(Variable)) {
    const CXXRecordDecl *Pattern = cast<CXXRecordDecl>(Field->getParent())
                                       ->getTemplateInstantiationPattern();
    const auto *Own =
        Pattern ? Pattern->lookup(Field->getDeclName()).find_first<FieldDecl>()
                : nullptr;
    return Own ? Own : Field;
  }
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  const auto *Function = dyn_cast<FunctionDecl>(
      Parameter ? cast<Decl>(Variable->getDeclContext()) : Variable);
  if (!Function)
    return cast<DeclaratorDecl>(Variable->getCanonicalDecl());
  const FunctionDecl *Written = writtenForm(Function);
  if (!Written->hasBody())
    Written = Written->getCanonicalDecl();
  if (!Parameter)
    return Written;
  const unsigned Position = Parameter->getFunctionScopeIndex();
  return Position < Written->getNumParams() ? Written->getParamDecl(Position)
                                            : Variable;
}

SourceLocation Mentions::keyOf(const ValueDecl *Declaration) {
  if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
    return asWritten(Variable)->getLocation();
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration))
    return writtenForm(Function)->getCanonicalDecl()->getLocation();
  return Declaration->getLocation();
}

void Mentions::declare(const VarDecl *Variable) {
  Seen.insert(Variable->getASTContext().getSourceManager().getSpellingLoc(
      Variable->getLocation()));
  Declarations[Variable->getBeginLoc()].try_emplace(Variable->getLocation(),
                                                    Variable);
  if (Variable->isLocalVarDecl() && Variable->getInit())
    Initialized[Variable->getInit()] = Variable;
}

void Mentions::see(const Expr *E, const ValueDecl *Used, SourceLocation Name) {
  Seen.insert(Used->getASTContext().getSourceManager().getSpellingLoc(Name));
  if (isLibrary(Used))
    return;
  Uses[keyOf(Used)].push_back(E);
  Named.insert(Used);
}

Mentions::Mentions(const Program &Unit) {
  const Index &Functions = Unit.index();
  const SourceManager &Sources = Unit.context().getSourceManager();
  for (const VarDecl *Global : Functions.globals()) {
    Named.insert(Global);
    for (const VarDecl *Declared : Global->redecls())
      declare(Declared);
  }
  for (const FunctionDecl *Function :
       llvm::make_first_range(Functions.functions())) {
    for (const FunctionDecl *Declared : writtenForm(Function)->redecls()) {
      Seen.insert(Sources.getSpellingLoc(Declared->getLocation()));
      for (const ParmVarDecl *Parameter : Declared->parameters())
        declare(Parameter);
    }
    Named.insert(Function);
    SmallVector<const Stmt *> Roots = {Function->getBody()};
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        if (Init->isWritten() && Init->getMember()) {
          Seen.insert(Sources.getSpellingLoc(Init->getMemberLocation()));
          Named.insert(Init->getMember());
          Roots.push_back(Init->getInit());
        }
    const auto Visit = [&](const Stmt *S) {
      // A lambda's body belongs to the function around it, which comes first.
      for (const Stmt *Child : S->children())
        Places.try_emplace(Child, Place{S, Function});
      if (holder(S) != Function)
        return;
      if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
        see(Reference, Reference->getDecl(), Reference->getLocation());
      else if (const auto *Member = dyn_cast<MemberExpr>(S))
        see(Member, Member->getMemberDecl(), Member->getMemberLoc());
      else if (const auto *Statement = dyn_cast<DeclStmt>(S))
        for (const Decl *Declared : Statement->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(Declared))
            declare(Variable);
    };
    for (const Stmt *Root : Roots)
      forEachStatement(Root, Visit);
  }
}

ArrayRef<const Expr *> Mentions::of(const ValueDecl *Used) const {
  const auto Found = Uses.find(keyOf(Used));
  if (Found == Uses.end())
    return {};
  return Found->second;
}

const Expr *Mentions::outermost(const Expr *E) const {
  for (;;) {
    const Stmt *Around = parent(E);
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Around);
    const bool Keeps = Cast && llvm::is_contained({CK_NoOp, CK_LValueToRValue,
                                                   CK_FunctionToPointerDecay},
                                                  Cast->getCastKind());
    if (!Keeps && !isa_and_nonnull<ParenExpr, ExprWithCleanups>(Around))
      return E;
    E = cast<Expr>(Around);
  }
}

std::vector<const DeclaratorDecl *>
Mentions::declaredWith(const DeclaratorDecl *Variable) const {
  if (const auto *Field = dyn_cast<FieldDecl>(Variable)) {
    std::vector<const DeclaratorDecl *> Fields;
    llvm::copy_if(Field->getParent()->fields(), std::back_inserter(Fields),
                  [&](const FieldDecl *Other) {
                    return Other->getBeginLoc() == Field->getBeginLoc();
                  });
    return Fields;
  }
  const auto Found = Declarations.find(Variable->getBeginLoc());
  if (Found == Declarations.end())
    return {Variable};
  const auto Variables = llvm::make_second_range(Found->second);
  return {Variables.begin(), Variables.end()};
}

unsigned Mentions::unseenMention(const DeclaratorDecl *Variable) const {
  const ASTContext &Context = Variable->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const auto ToEnd = [&](SourceLocation Start) {
    return SourceRange(Start,
                       Sources.getLocForEndOfFile(Sources.getFileID(Start)));
  };
  const SourceLocation Start = Sources.getExpansionLoc(
      (isa<FunctionDecl>(Variable) ? Variable->getCanonicalDecl() : Variable)
          ->getLocation());
  SmallVector<SourceRange> Scopes = {ToEnd(Start)};
  if (const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext()))
    Scopes[0].setEnd(writtenForm(Function)->getEndLoc());
  else if (!Sources.isWrittenInMainFile(Start))
    Scopes.push_back(
        ToEnd(Sources.getLocForStartOfFile(Sources.getMainFileID())));
  for (const SourceRange Scope : Scopes) {
    bool IsMember = false;
    for (const Token &Word : rawTokens(Scope, Context)) {
      if (Word.is(tok::raw_identifier) &&
          (!IsMember || isa<FieldDecl, CXXMethodDecl>(Variable)) &&
          Word.getRawIdentifier() == Variable->getName() &&
          Word.getLocation() != Start && !Seen.contains(Word.getLocation()))
        return Sources.getSpellingLineNumber(Word.getLocation());
      IsMember = Word.isOneOf(tok::period, tok::arrow);
    }
  }
  return 0;
}

SmallVector<const Expr *> initializersOf(const FieldDecl *Field) {
  SmallVector<const Expr *> Found;
  if (Field->getInClassInitializer())
    Found.push_back(Field->getInClassInitializer());
  for (const CXXConstructorDecl *Declared :
       cast<CXXRecordDecl>(Field->getParent())->ctors())
    if (const FunctionDecl *Defined = Declared->getDefinition())
      for (const CXXCtorInitializer *Init :
           cast<CXXConstructorDecl>(Defined)->inits())
        if (Init->isWritten() && Init->getMember() == Field)
          Found.push_back(Init->getInit());
  return Found;
}

} // namespace cudalint
