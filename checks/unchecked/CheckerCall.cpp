#include "checks/unchecked/CheckerCall.h"
#include "checks/analysis/ast/Source.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

/// A message about `Subject` that ends as another does, such as in ": ".
static std::string messageLike(StringRef Other, StringRef Subject) {
  Other = Other.drop_back();
  std::string Text = "\"";
  llvm::copy_if(Subject, std::back_inserter(Text), [](char C) {
    return llvm::isPrint(C) && !StringRef("\"\\%").contains(C);
  });
  const size_t Length =
      Other.ends_with("\\n") ? Other.size() - 2 : Other.rtrim(": ").size();
  return Text + Other.drop_front(Length).str() + "\"";
}

std::pair<std::string, std::string> spellCall(const Checker &C,
                                              const CheckerUse *Model,
                                              StringRef Subject,
                                              Editor &Edits) {
  std::string Open = C.Name + "(", Close;
  if (!Model || (!C.NeedsArguments && !(C.Macro && C.Macro->isVariadic())))
    return {Open, ")"};
  bool HasMessage = false;
  for (const auto [Index, Tokens] : llvm::enumerate(Model->Arguments)) {
    if (Index == Model->Status)
      continue;
    // What follows a format belongs to it.
    if (HasMessage && C.Macro && Index + 1 >= C.Macro->getNumParams() &&
        C.Macro->isVariadic())
      break;
    std::string Text;
    if (!Tokens.empty())
      Text = Edits.text(
          {Tokens.front().getLocation(), Tokens.back().getLocation()});
    if (any_of(Tokens,
               [](const Token &T) { return T.is(tok::string_literal); })) {
      Text = messageLike(Tokens.back().is(tok::string_literal) ? Text : "\"\"",
                         Subject);
      HasMessage = true;
    }
    if (Index < Model->Status)
      Open += Text + ", ";
    else
      Close += ", " + Text;
  }
  return {Open, Close + ")"};
}

/// Whether no code will read what a variable holds at a call.
static bool isDeadAt(const VarDecl *Variable, const CallExpr *At,
                     const Flow &In) {
  const auto Names = [&](const Stmt *S) {
    const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
    return Name && Name->getDecl() == Variable;
  };
  const auto IsStore = [&](const Stmt *S) {
    const auto *Store = dyn_cast_or_null<BinaryOperator>(S);
    return Store && Store->getOpcode() == BO_Assign && Names(Store->getLHS());
  };
  bool Escapes = false;
  forEach<DeclRefExpr>(In.function()->getBody(), [&](const DeclRefExpr *Name) {
    const Stmt *User = In.parent(Name);
    while (isa_and_nonnull<ParenExpr>(User))
      User = In.parent(User);
    Escapes |= Names(Name) &&
               (Name->refersToEnclosingVariableOrCapture() ||
                !(IsStore(User) || isa_and_nonnull<ImplicitCastExpr>(User)));
  });
  return !Escapes && !In.search(At, [&](const FlowStep &S) {
                          if (IsStore(S.Statement))
                            return Meaning::Stop;
                          return Names(S.Statement) &&
                                         !IsStore(In.parent(S.Statement))
                                     ? Meaning::Goal
                                     : Meaning::Nothing;
                        }).Goal;
}

static bool isInScopeAt(const VarDecl *Variable, const Stmt *Inner,
                        const Flow &In) {
  for (const Stmt *Outer = nullptr; (Outer = In.parent(Inner)); Inner = Outer)
    for (const Stmt *Sibling : Outer->children()) {
      if (Sibling == Inner)
        break;
      if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Sibling))
        for (const Decl *Declared : Declarations->decls())
          if (Declared == Variable)
            return true;
    }
  return false;
}

const VarDecl *spareVariable(const Checker &C, const StatusKind &Kind,
                             const CallExpr *At, const Flow &In) {
  for (const CheckerUse &Use : llvm::reverse(C.Uses))
    if (const VarDecl *Variable = Use.Variable;
        Variable && Use.In == In.function() && Use.Kind == &Kind &&
        Variable->hasLocalStorage() && Variable->getLocation().isFileID() &&
        !Variable->getType().isConstQualified() &&
        !Variable->getType()->isReferenceType() &&
        isInScopeAt(Variable, At, In) && isDeadAt(Variable, At, In))
      return Variable;
  return nullptr;
}

Assumptions effectsOf(const Checker &C) {
  StringRef Action = "reports";
  if (C.Throws)
    Action = "throws on";
  else if (C.Exits)
    Action = "ends the program on";
  else if (C.NeedsContext || C.IsOpaque)
    Action = "acts on";
  Assumptions All = {
      {Assumption::Behaviour, Action.str() + " a failure that is ignored now"}};
  for (const FunctionDecl *Function : C.Functions)
    if (!Function->isDefined())
      All.add(Assumption::Callers,
              "assumes that '" + nameOf(Function).str() +
                  "', which is not in view, does not synchronize");
  return All;
}

} // namespace cudalint
