// Reads from a macro's tokens whether it checks a status, and where it fits.

#include "checks/unchecked/Checkers.h"

using namespace clang;

namespace cudalint {

/// How many macros deep a checker may be built.
constexpr unsigned MaxDepth = 4;

/// A macro's tokens, with the macros that it hands its argument to put in.
struct Checkers::Body {
  std::vector<Token> Tokens;
  /// Where the argument is evaluated. Every parameter is a `tok::unknown`.
  std::vector<size_t> Uses;
  /// The calls of those macros.
  std::vector<Token> Passed;

  /// False beyond either end.
  template <typename... Kinds> bool is(size_t I, Kinds... Wanted) const {
    return I < Tokens.size() && (Tokens[I].is(Wanted) || ...);
  }
  template <typename... Kinds> bool has(Kinds... Wanted) const {
    return llvm::any_of(Tokens,
                        [&](const Token &T) { return (T.is(Wanted) || ...); });
  }
  /// Empty if there is no `if`.
  ArrayRef<Token> firstCondition() const {
    const auto Parts =
        splitCall(ArrayRef(Tokens).drop_until([](const Token &T) {
          return T.is(tok::kw_if);
        })).first;
    return Parts.empty() ? ArrayRef<Token>() : Parts.front();
  }
};

void Checkers::expand(const MacroInfo &Macro, unsigned Parameter,
                      unsigned Depth, Body &Into) const {
  const ArrayRef<Token> Tokens = Macro.tokens();
  const auto IsStatus = [&](const Token &T) {
    return T.getIdentifierInfo() == Macro.params()[Parameter];
  };
  for (size_t I = 0; I < Tokens.size(); ++I) {
    Token Next = Tokens[I];
    const IdentifierInfo *Name = Next.getIdentifierInfo();
    const MacroInfo *Inner = Name ? PP.getMacroInfo(Name) : nullptr;
    if (Name && Macro.getParameterNum(Name) >= 0) {
      if (IsStatus(Next) && (I == 0 || Tokens[I - 1].isNot(tok::hash)))
        Into.Uses.push_back(Into.Tokens.size());
      Next.startToken();
    } else if (Inner && Inner->isFunctionLike() && Depth < MaxDepth) {
      const auto [Arguments, Length] = splitCall(Tokens.drop_front(I));
      const size_t Number = llvm::find_if(Arguments,
                                          [&](ArrayRef<Token> Argument) {
                                            return any_of(Argument, IsStatus);
                                          }) -
                            Arguments.begin();
      if (Number < Arguments.size() && Number < Inner->getNumParams()) {
        expand(*Inner, Number, Depth + 1, Into);
        // The other arguments may name the value of success.
        llvm::append_range(Into.Passed, Tokens.slice(I, Length));
        I += Length - 1;
        continue;
      }
    }
    Into.Tokens.push_back(Next);
  }
}

/// The kind of status that a type or a value is of, also behind a project's
/// own name for it.
const StatusKind *Checkers::kindNamedBy(StringRef Word, unsigned Depth) const {
  if (Word.empty())
    return nullptr;
  for (const NamedDecl *Found : lookUp(Word)) {
    if (const auto *Type = dyn_cast<TypedefNameDecl>(Found))
      return statusKindOf(Type->getUnderlyingType());
    if (const auto *Value = dyn_cast<ValueDecl>(Found))
      return statusKindOf(Value->getType());
  }
  const MacroInfo *Alias = PP.getMacroInfo(&Context.Idents.get(Word));
  return Alias && Alias->getNumTokens() == 1 && Depth < MaxDepth
             ? kindNamedBy(wordOf(Alias->tokens().front()), Depth + 1)
             : nullptr;
}

/// Whether the argument is used as a status, and not as a message or a buffer.
/// `IsUsed` says that the unit gives it statuses.
bool Checkers::testsArgument(const Body &B, bool IsUsed) const {
  size_t Before = B.Uses[0] - 1, Behind = B.Uses[0] + 1;
  for (; B.is(Before, tok::l_paren) && B.is(Behind, tok::r_paren); ++Behind)
    --Before;
  const auto IsSuccess = [&](size_t I) {
    return IsUsed ||
           (B.is(I, tok::identifier) && kindNamedBy(wordOf(B.Tokens[I])));
  };
  if ((B.is(Behind, tok::exclaimequal) && IsSuccess(Behind + 1)) ||
      (B.is(Before, tok::exclaimequal) && IsSuccess(Before - 1)) ||
      (B.is(Before, tok::kw_if) && IsUsed))
    return true;
  if (!B.is(Before, tok::equal) || !B.is(Before - 1, tok::identifier))
    return false;
  // The variable that takes it must come up in the first condition, if any.
  const ArrayRef<Token> Condition = B.firstCondition();
  if (Condition.empty())
    return IsUsed;
  const auto Has = [&](tok::TokenKind Kind) {
    return any_of(Condition, [&](const Token &T) { return T.is(Kind); });
  };
  return (!Has(tok::equalequal) || Has(tok::exclaim) ||
          B.has(tok::kw_else, tok::kw_break)) &&
         any_of(Condition, [&](const Token &T) {
           return wordOf(T) == wordOf(B.Tokens[Before - 1]);
         });
}

/// Adds the functions that the argument is handed to.
void Checkers::addReceivers(const Body &B, Checker &To) {
  auto Around = parenthesesAround(B.Tokens, B.Uses[0]);
  while (Around && !B.is(Around->Open - 1, tok::identifier))
    Around = parenthesesAround(B.Tokens, Around->Open);
  if (!Around)
    return;
  const StringRef Name = wordOf(B.Tokens[Around->Open - 1]);
  if (B.is(Around->Open - 2, tok::coloncolon)) {
    for (const FunctionDecl *Function : Defined.lookup(Name))
      addFunction(Function, Around->Argument, To);
    To.Scope = nullptr;
    return;
  }
  for (const NamedDecl *Found : lookUp(Name))
    addFunction(Found->getAsFunction(), Around->Argument, To);
}

/// Sorts out the variables that a macro declares, and those of its caller.
void Checkers::addNames(const Body &B, Checker &To) const {
  for (size_t I = 0; I < B.Tokens.size(); ++I) {
    if (!B.is(I, tok::identifier))
      continue;
    const IdentifierInfo *Word = B.Tokens[I].getIdentifierInfo();
    const auto Around = I > 0 && B.is(I - 1, tok::r_paren)
                            ? parenthesesAround(B.Tokens, I - 1)
                            : std::nullopt;
    const bool FollowsType =
        I > 0 &&
        (B.Tokens[I - 1].getIdentifierInfo() || B.is(I - 1, tok::star) ||
         (Around && B.is(Around->Open - 1, tok::identifier)));
    if (B.is(I + 1, tok::equal, tok::semi, tok::l_brace) && FollowsType &&
        !B.is(I - 1, tok::kw_return, tok::kw_goto, tok::kw_throw))
      To.Locals.insert(Word->getName());
    else if (lookUp(Word->getName()).empty() && !Word->hasMacroDefinition() &&
             !Word->getFETokenInfo() && !To.Locals.contains(Word->getName()) &&
             lookUp(("cuda" + Word->getName()).str()).empty() &&
             !B.is(I - 1, tok::period, tok::arrow, tok::coloncolon) &&
             !B.is(I + 1, tok::coloncolon))
      To.NeedsContext = true;
  }
}

Checker Checkers::describe(StringRef Name, const MacroInfo &Macro) {
  Checker C{.Name = Name.str(),
            .Complete = Macro.getDefinitionLoc(),
            .Macro = &Macro,
            .Uses = usesOf(Name),
            .NeedsArguments = Macro.getNumParams() - Macro.isVariadic() > 1};
  const unsigned Status =
      C.Uses.empty() ? 0 : std::min(C.Uses[0].Status, Macro.getNumParams() - 1);
  Body B;
  expand(Macro, Status, 0, B);
  if (B.Uses.empty())
    return C;
  const ArrayRef<Token> Tokens = B.Tokens;
  const bool IsBlock = Tokens[0].isOneOf(tok::kw_do, tok::l_brace, tok::kw_if);
  C.IsOneStatement = Tokens[0].is(tok::kw_do) ? Tokens.back().is(tok::r_paren)
                                              : !IsBlock && !B.has(tok::semi);
  C.NeedsVariable = B.Uses.size() > 1;
  C.NeedsContext = B.has(tok::kw_return, tok::kw_goto, tok::kw_break,
                         tok::kw_continue, tok::kw_this);
  addNames(B, C);
  addReceivers(B, C);
  if (B.has(tok::kw_if))
    for (const Token &T : llvm::concat<Token>(B.Tokens, B.Passed))
      if (const StatusKind *Kind = kindNamedBy(wordOf(T)))
        C.Kinds.push_back(Kind);
  for (const CheckerUse &Use : C.Uses)
    C.Kinds.push_back(Use.Kind);
  const ArrayRef<Token> Condition = B.firstCondition();
  const bool TakesStatus =
      (Condition.empty() || &Tokens[B.Uses[0]] < Condition.end()) &&
      (!C.Functions.empty() || testsArgument(B, !C.Uses.empty()));
  // Variables declared outside any block would clash on a second use.
  if (!TakesStatus ||
      (!IsBlock && Tokens[0].isNot(tok::l_paren) && !C.Locals.empty()) ||
      (!C.Kinds.empty() && !evaluatesAlways(Name, Status, C, 0)))
    C.Kinds.clear();
  return C;
}

} // namespace cudalint
