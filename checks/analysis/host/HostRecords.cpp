// What the host trace keeps of each API call and of the place where it is made.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

/// Descriptors are small. Beyond this, a struct is data or a device's record.
static constexpr size_t MaxFields = 64;

/// The type of the object that an argument is or points to.
static QualType objectOf(const Expr *Argument) {
  const QualType Type = Argument->getType();
  return Type->isPointerType() && Argument->isPRValue() ? Type->getPointeeType()
                                                        : Type;
}

ApiCall HostTracer::describeCall(const Call &C) {
  ApiCall Record{.Site = cast<CallExpr>(C.Site),
                 .Path = Top->Path,
                 .Name = apiNameOf(C.Callee),
                 .Order = Result.Calls.size() + Result.Launches.size(),
                 .Scope = valuesInScope(C.Site)};
  if (const ApiFunction *Model = apiFunction(Record.Name);
      Model && C.Arguments.size() >= Model->Arguments)
    Record.Model = Model;
  for (const auto [Site, Value] : llvm::zip(C.ArgumentSites, C.Arguments)) {
    ApiCall::Argument &Passed = Record.Arguments.emplace_back();
    Passed.Value = Value;
    Passed.Source = Site;
    const QualType Type = objectOf(Site);
    const std::vector<Leaf> &Leaves = Types.of(Type).Leaves;
    if (!Type->isRecordType() || Value->isConstant(0) ||
        Leaves.size() > MaxFields)
      continue;
    for (const auto [Field, Held] : llvm::zip(Leaves, leavesAt(Value, Type)))
      Passed.Fields[Field.Path] = {
          Held, Objects.sourceOf(T.add(Value, Field.Offset))};
  }
  return Record;
}

void HostTracer::addResults(ApiCall &Record, const Call &C) {
  if (C.Result)
    Record.Returned = leavesAt(C.Result, C.Site->getType());
  for (ApiCall::Argument &Passed : Record.Arguments) {
    const QualType Type = objectOf(Passed.Source);
    if (Passed.Source->getType()->isPointerType() && !Type.isConstQualified() &&
        Passed.Value->Base && Passed.Value->space() != Space::Global &&
        Types.of(Type).Leaves.size() <= MaxFields)
      Passed.Results = leavesAt(Passed.Value, Type);
  }
}

void HostTracer::noteHandOver(const Call &C) {
  if (!HasPitch || (C.Callee && isLibrary(C.Callee) && C.Callee->isVariadic()))
    return;
  SmallVector<const Term *> Given;
  const auto AddObject = [&](const Term *Address, const Expr *Site) {
    // A cast, or the decay of an array, hides what can be reached.
    const QualType Type =
        Address->is(Op::Region) ? Address->About->Type : objectOf(Site);
    if (!Type.isNull() && Address->Base && Address->space() != Space::Global)
      for (const Leaf &Scalar :
           ArrayRef(Types.of(Type).Leaves).take_front(MaxFields))
        Given.push_back(
            Objects.valueOf(splitAddress(T.add(Address, Scalar.Offset))));
  };
  for (const auto [Site, Value] : llvm::zip(C.ArgumentSites, C.Arguments)) {
    // What the API is given directly is in its call's record.
    if (!C.Callee || !isCudaApi(C.Callee))
      Given.push_back(Value);
    AddObject(Value, Site);
  }
  if (C.Object && C.ObjectSite)
    AddObject(C.Object, C.ObjectSite);
  for (Allocation &Made : Result.Allocations) {
    if (!Made.Pitch || llvm::none_of(Given, [&](const Term *Value) {
          return Value->Base == Made.Address;
        }))
      continue;
    bool HasOwnPitch = false;
    walk(Given, [&](const Term *Part) {
      return !(HasOwnPitch |= Part == Made.Pitch);
    });
    if (!HasOwnPitch)
      Made.HandedTo = C.Site;
    else if (!C.Callee || !isLibrary(C.Callee))
      Made.SharedWith = C.Site;
  }
}

/// The local variables that can be named at `Site`, outermost first.
static std::vector<const VarDecl *> localsAt(const Expr *Site,
                                             const FunctionDecl *Function) {
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  const SourceLocation Here = Sources.getExpansionLoc(Site->getBeginLoc());
  const auto Holds = [&](const Stmt *S) {
    const CharSourceRange Range =
        Sources.getExpansionRange(S->getSourceRange());
    return Range.getBegin() <= Here && Here <= Range.getEnd();
  };
  std::vector<const VarDecl *> Locals(Function->param_begin(),
                                      Function->param_end());
  for (const Stmt *Inside = Function->getBody(); Inside;) {
    const Stmt *Next = nullptr;
    for (const Stmt *Child : Inside->children()) {
      if (Child && Holds(Child)) {
        Next = Child;
        break;
      }
      if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Child))
        for (const Decl *Declared : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(Declared))
            Locals.push_back(Variable);
    }
    Inside = Next;
  }
  return Locals;
}

std::vector<NamedValue> HostTracer::valuesInScope(const Expr *Site) {
  std::vector<NamedValue> Values;
  const FunctionDecl *Function = Top->Path->Function;
  if (!HasPitch || Probing || isLibrary(Function) || !Function->hasBody())
    return Values;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  llvm::StringSet<> Hidden;
  // `Access` is the "." or "->" before a member; empty for a member of `this`.
  const auto Add = [&](StringRef Name, StringRef Access, const Term *Address,
                       QualType Type) {
    for (const Leaf &Scalar : Types.of(Type).Leaves) {
      const Term *Value =
          Objects.valueOf(splitAddress(T.add(Address, Scalar.Offset)));
      const StringRef Member = StringRef(Scalar.Path).substr(1);
      const bool Visible =
          !Scalar.Field || Scalar.Field->getAccess() == AS_public ||
          Scalar.Field->getAccess() == AS_none ||
          (Method && Method->getParent() == Scalar.Field->getParent());
      if (!Scalar.Type->isIntegerType() || Value->is(Op::Undefined) ||
          !Visible ||
          (Name.empty() && Hidden.contains(Member.split('.').first)))
        continue;
      Values.push_back({Scalar.Path.starts_with(".")
                            ? (Name + Access + Member).str()
                            : Name.str() + Scalar.Path,
                        Value});
    }
  };
  const auto AddVariable = [&](const VarDecl *Variable, const Term *Address) {
    if (!Variable->getIdentifier() ||
        !Hidden.insert(Variable->getName()).second || !Address)
      return;
    const QualType Type = Variable->getType().getNonReferenceType();
    if (Type->isPointerType() && Type->getPointeeType()->isRecordType())
      Add(Variable->getName(), "->", Objects.valueOf(splitAddress(Address)),
          Type->getPointeeType());
    else
      Add(Variable->getName(), ".", Address, Type);
  };

  const std::vector<const VarDecl *> Locals = localsAt(Site, Function);
  for (const VarDecl *Local : llvm::reverse(Locals))
    AddVariable(Local, Local->hasLocalStorage() ? Top->Variables.lookup(Local)
                                                : Shared.Statics.lookup(Local));
  if (Method && Method->getParent()->isLambda())
    return Values;
  if (Method && Top->Invocation.Object) {
    Add("", "", Top->Invocation.Object,
        Method->getFunctionObjectParameterType());
    for (const FieldDecl *Field : Method->getParent()->fields())
      Hidden.insert(Field->getName());
  }
  for (const VarDecl *Global : Calls.Functions.globals())
    if (Global->getDeclContext()->getRedeclContext()->Encloses(Function) &&
        Context.getSourceManager().isBeforeInTranslationUnit(
            Global->getLocation(), Site->getBeginLoc()))
      AddVariable(Global, Shared.Statics.lookup(Global->getCanonicalDecl()));
  return Values;
}

} // namespace cudalint
