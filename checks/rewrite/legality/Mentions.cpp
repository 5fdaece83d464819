#include "checks/rewrite/legality/Mentions.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

const VarDecl *Mentions::asWritten(const VarDecl *Variable) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  if (!Parameter || !Function)
    return Variable->getCanonicalDecl();
  const FunctionDecl *Written = writtenForm(Function);
  const unsigned Position = Parameter->getFunctionScopeIndex();
  return Position < Written->getNumParams() ? Written->getParamDecl(Position)
                                            : Variable;
}

SourceLocation Mentions::keyOf(const ValueDecl *Declaration) {
  if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
    return asWritten(Variable)->getLocation();
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration))
    return writtenForm(Function)->getLocation();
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

void Mentions::see(const Expr *E, const ValueDecl *Named, SourceLocation Name) {
  Seen.insert(Named->getASTContext().getSourceManager().getSpellingLoc(Name));
  if (!isLibrary(Named))
    Uses[keyOf(Named)].push_back(E);
}

Mentions::Mentions(const Program &Unit) {
  const Index &Functions = Unit.index();
  for (const VarDecl *Global : Functions.globals())
    declare(Global);
  for (const FunctionDecl *Function :
       llvm::make_first_range(Functions.functions())) {
    for (const FunctionDecl *Declared : writtenForm(Function)->redecls())
      for (const ParmVarDecl *Parameter : Declared->parameters())
        declare(Parameter);
    forEachStatement(Function->getBody(), [&](const Stmt *S) {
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
    });
  }
}

ArrayRef<const Expr *> Mentions::of(const ValueDecl *Named) const {
  const auto Found = Uses.find(keyOf(Named));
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

std::vector<const VarDecl *>
Mentions::declaredWith(const VarDecl *Variable) const {
  const auto Found = Declarations.find(Variable->getBeginLoc());
  if (Found == Declarations.end())
    return {Variable};
  const auto Variables = llvm::make_second_range(Found->second);
  return {Variables.begin(), Variables.end()};
}

unsigned Mentions::unseenMention(const VarDecl *Variable) const {
  const ASTContext &Context = Variable->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Start = Sources.getExpansionLoc(Variable->getLocation());
  SourceLocation End = Sources.getLocForEndOfFile(Sources.getFileID(Start));
  if (const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext()))
    End = writtenForm(Function)->getEndLoc();
  bool IsMember = false;
  for (const Token &Word : rawTokens({Start, End}, Context)) {
    if (Word.is(tok::raw_identifier) && !IsMember &&
        Word.getRawIdentifier() == Variable->getName() &&
        !Seen.contains(Word.getLocation()))
      return Sources.getSpellingLineNumber(Word.getLocation());
    IsMember = Word.isOneOf(tok::period, tok::arrow);
  }
  return 0;
}

} // namespace cudalint
