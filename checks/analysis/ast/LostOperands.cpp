#include "checks/analysis/ast/LostOperands.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "clang/AST/CXXInheritance.h"

using namespace clang;

namespace cudalint {

/// How many functions are searched for what a lost call changes.
static constexpr size_t MaxCallees = 64;

LostOperands::LostOperands(const FunctionDecl *Function)
    : Function(Function), Context(Function->getASTContext()) {
  for (const DeclContext *Scope = Function; Scope; Scope = Scope->getParent())
    if (const auto *Around = dyn_cast<FunctionDecl>(Scope))
      addLocals(Around);
}

void LostOperands::addLocals(const FunctionDecl *Of) {
  const auto Add = [&](const Decl *Declared) {
    if (const auto *Variable = dyn_cast<VarDecl>(Declared);
        Variable && Variable->getIdentifier())
      if (auto &Same = Locals[Variable->getName()];
          !llvm::is_contained(Same, Variable))
        Same.push_back(Variable);
  };
  llvm::for_each(Of->parameters(), Add);
  llvm::for_each(Of->decls(), Add);
  forEach<DeclStmt>(Of->getBody(), [&](const DeclStmt *Declarations) {
    llvm::for_each(Declarations->decls(), Add);
  });
}

void LostOperands::addFromScope(const DeclContext *Scope, StringRef Name,
                                SmallVectorImpl<const NamedDecl *> &To) const {
  for (const NamedDecl *Found : Scope->lookup(&Context.Idents.get(Name)))
    To.push_back(Found->getUnderlyingDecl());
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
      Class && Class->hasDefinition() && To.empty())
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Record = Base.getType()->getAsCXXRecordDecl())
        addFromScope(Record, Name, To);
}

ArrayRef<const NamedDecl *> LostOperands::named(StringRef Name) {
  const auto [Entry, IsNew] = Names.try_emplace(Name);
  if (!IsNew || Name.empty())
    return Entry->second;
  for (const DeclContext *Scope = Function; Scope && Entry->second.empty();
       Scope = Scope->getParent())
    if (Scope->isFileContext() || Scope->isRecord())
      addFromScope(Scope, Name, Entry->second);
  // A local hides a function or a type for good, but a variable only in part.
  if (Locals.contains(Name))
    llvm::erase_if(Entry->second, [](const NamedDecl *Outer) {
      return !isa<VarDecl, FieldDecl>(Outer);
    });
  llvm::append_range(Entry->second, Locals.lookup(Name));
  return Entry->second;
}

ArrayRef<const NamedDecl *> LostOperands::meaningsOf(const LostWord &Word) {
  if (Word.isMember() || Word.IsMacro)
    return {};
  const StringRef Qualifier =
      Word.kindAt(-1) == tok::coloncolon && Word.kindAt(-2) != tok::semi
          ? wordOf(Word.Tokens[Word.Index - 2])
          : "";
  if (Qualifier.empty())
    return named(Word.text());
  const auto [Entry, IsNew] =
      Names.try_emplace((Qualifier + "::" + Word.text()).str());
  auto &Found = Entry->second;
  if (IsNew)
    for (const NamedDecl *Scope : named(Qualifier))
      if (isa<NamespaceDecl, CXXRecordDecl>(Scope))
        addFromScope(cast<DeclContext>(Scope), Word.text(), Found);
  return Found;
}

Expr *LostOperands::refer(const ValueDecl *To, SourceLocation At) {
  auto *Named = const_cast<ValueDecl *>(To);
  const QualType Type = To->getType().getNonReferenceType();
  const auto *Field = dyn_cast<FieldDecl>(To);
  if (!Field) {
    const auto *Variable = dyn_cast<VarDecl>(To);
    return DeclRefExpr::Create(Context, {}, {}, Named,
                               Variable && Variable->isLocalVarDeclOrParm() &&
                                   Variable->getDeclContext() != Function,
                               At, Type, VK_LValue);
  }
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Function->getNonClosureAncestor());
  const auto *Owner = dyn_cast<CXXRecordDecl>(Field->getParent());
  if (!Method || !Method->isImplicitObjectMemberFunction() || !Owner)
    return nullptr;
  Expr *This = CXXThisExpr::Create(Context, At, Method->getThisType(), true);
  if (Owner != Method->getParent()) {
    CXXBasePaths Paths;
    if (!Method->getParent()->isDerivedFrom(Owner, Paths))
      return nullptr;
    CXXCastPath Bases;
    for (const CXXBasePathElement &Step : Paths.front())
      Bases.push_back(const_cast<CXXBaseSpecifier *>(Step.Base));
    This = ImplicitCastExpr::Create(
        Context, Context.getPointerType(Bases.back()->getType()),
        CK_UncheckedDerivedToBase, This, &Bases, VK_PRValue, {});
  }
  return MemberExpr::CreateImplicit(Context, This, /*IsArrow=*/true, Named,
                                    Type, VK_LValue, OK_Ordinary);
}

Expr *LostOperands::valueOf(Expr *Object) const {
  return ImplicitCastExpr::Create(
      Context, Object->getType().getUnqualifiedType(), CK_LValueToRValue,
      Object, nullptr, VK_PRValue, {});
}

Expr *LostOperands::selectFields(Expr *Object, const LostWord &Word) const {
  for (ptrdiff_t At = 1; Word.kindAt(At + 1) != tok::semi; At += 2) {
    const QualType Type = Object->getType();
    const bool IsArrow = Word.kindAt(At) == tok::arrow;
    if (IsArrow ? !Type->isPointerType() : Word.kindAt(At) != tok::period)
      break;
    const RecordDecl *Record =
        (IsArrow ? Type->getPointeeType() : Type)->getAsRecordDecl();
    if (!Record)
      break;
    const StringRef Name = wordOf(Word.Tokens[Word.Index + At + 1]);
    const auto Field = llvm::find_if(Record->fields(), [&](FieldDecl *Each) {
      return !Name.empty() && Each->getName() == Name && !Each->isInvalidDecl();
    });
    if (Field == Record->field_end())
      break;
    Object = MemberExpr::CreateImplicit(
        Context, IsArrow ? valueOf(Object) : Object, IsArrow, *Field,
        Field->getType().getNonReferenceType(), VK_LValue, OK_Ordinary);
  }
  return Object;
}

/// Adds the globals, captures and fields that a function may write to.
void LostOperands::addChangedBy(const FunctionDecl *Callee, SourceLocation At,
                                SmallVectorImpl<Expr *> &To) {
  llvm::SetVector<const FunctionDecl *> Reached;
  llvm::SetVector<const ValueDecl *> Changed;
  Reached.insert(Callee);
  for (size_t Next = 0; Next < std::min(Reached.size(), MaxCallees); ++Next) {
    const FunctionDecl *Each = Reached[Next];
    if (isLibrary(Each) || !runsOnHost(Each))
      continue;
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Each);
        Method && !Method->hasBody() && !Method->isConst())
      Changed.insert_range(Method->getParent()->fields());
    llvm::DenseSet<const Stmt *> Read;
    forEach<Expr>(Each->getBody(), [&](const Expr *E) {
      if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
          Cast && Cast->getCastKind() == CK_LValueToRValue)
        Read.insert(Cast->getSubExpr()->IgnoreParens());
      const Decl *Named = isa<DeclRefExpr, MemberExpr>(E) && !Read.contains(E)
                              ? E->getReferencedDeclOfCallee()
                              : nullptr;
      if (const auto *Used = dyn_cast_or_null<FunctionDecl>(Named))
        Reached.insert(Used);
      else if (isa_and_nonnull<VarDecl, FieldDecl>(Named) &&
               (!Named->getParentFunctionOrMethod() ||
                (Each != Function && Named->getDeclContext() == Function)))
        Changed.insert(cast<ValueDecl>(Named));
    });
  }
  for (const ValueDecl *Object : Changed)
    if (Expr *Operand = Object->isInvalidDecl() ? nullptr : refer(Object, At))
      To.push_back(Operand);
}

void LostOperands::add(const LostWord &Word, SmallVectorImpl<Expr *> &To) {
  const auto Lookup = [&](StringRef Name) { return named(Name); };
  for (const NamedDecl *Named : meaningsOf(Word)) {
    if (const auto *Callee = dyn_cast<FunctionDecl>(Named)) {
      To.push_back(refer(Callee, Word.Place));
      addChangedBy(Callee, Word.Place, To);
    }
    Expr *Object = isa<VarDecl, FieldDecl>(Named) && !Named->isInvalidDecl()
                       ? refer(cast<ValueDecl>(Named), Word.Place)
                       : nullptr;
    if (!Object || isBroken(Object))
      continue;
    if (const CXXRecordDecl *Closure = Object->getType()->getAsCXXRecordDecl();
        Closure && Closure->isLambda())
      addChangedBy(Closure->getLambdaCallOperator(), Word.Place, To);
    const Effect Does = effectOf(Word, Lookup);
    Object = selectFields(Object, Word);
    const QualType Type = Object->getType();
    // As in `CHECK_EQ(pitch, width)`, which makes it right to use either.
    if (Type->isIntegerType() &&
        (Does == Effect::Changes || isInComparison(Word)))
      To.push_back(BinaryOperator::Create(
          Context, valueOf(Object),
          RecoveryExpr::Create(Context, Type, Word.Place, Word.Place, {}),
          BO_EQ, Context.BoolTy, VK_PRValue, OK_Ordinary, Word.Place, {}));
    if (Type->isPointerType() && Does != Effect::Reads)
      To.push_back(valueOf(Object));
    if (Does == Effect::Changes ||
        (Does == Effect::PassesOn && Type->isArrayType()))
      To.push_back(Object);
    else if (!Type->isPointerType() || Does == Effect::Reads)
      To.push_back(ImplicitCastExpr::Create(Context, Type.withConst(), CK_NoOp,
                                            Object, nullptr, VK_LValue, {}));
  }
}

} // namespace cudalint
