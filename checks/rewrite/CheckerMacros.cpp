// Reads from a macro's tokens whether it checks a status, and where it fits.

#include "checks/rewrite/Checkers.h"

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
};

/// The arguments of the call whose name starts `Tokens`, and its length.
static std::pair<SmallVector<ArrayRef<Token>>, size_t>
splitCall(ArrayRef<Token> Tokens) {
  SmallVector<ArrayRef<Token>> Arguments;
  if (Tokens.size() < 3 || Tokens[1].isNot(tok::l_paren))
    return {};
  for (size_t I = 2, Start = 2, Depth = 1; I < Tokens.size(); ++I) {
    Depth += Tokens[I].is(tok::l_paren) - Tokens[I].is(tok::r_paren);
    if (Depth == 0 || (Depth == 1 && Tokens[I].is(tok::comma))) {
      Arguments.push_back(Tokens.slice(Start, I - Start));
      Start = I + 1;
    }
    if (Depth == 0)
      return {Arguments, I + 1};
  }
  return {};
}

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

/// Whether the argument is used as a status, and not as a message or a buffer.
bool Checkers::storesOrCompares(const Body &B) const {
  size_t Before = B.Uses[0] - 1, Behind = B.Uses[0] + 1;
  for (; B.is(Before, tok::l_paren) && B.is(Behind, tok::r_paren); ++Behind)
    --Before;
  const auto IsSuccess = [&](size_t I) {
    return B.is(I, tok::identifier) &&
           any_of(statusKinds(), [&](const StatusKind &Kind) {
             return B.Tokens[I].getIdentifierInfo()->getName() == Kind.Success;
           });
  };
  if ((B.is(Behind, tok::exclaimequal) && IsSuccess(Behind + 1)) ||
      (B.is(Before, tok::exclaimequal) && IsSuccess(Before - 1)))
    return true;
  if (!B.is(Before, tok::equal) || !B.is(Before - 1, tok::identifier))
    return false;
  // The variable that takes it must come up in the first condition.
  const auto If =
      llvm::find_if(B.Tokens, [](const Token &T) { return T.is(tok::kw_if); });
  const auto Condition =
      splitCall(ArrayRef(B.Tokens).drop_front(If - B.Tokens.begin())).first;
  return !Condition.empty() && any_of(Condition[0], [&](const Token &T) {
    return T.getIdentifierInfo() == B.Tokens[Before - 1].getIdentifierInfo();
  });
}

Checker Checkers::describe(StringRef Name, const MacroInfo &Macro) {
  Checker C{.Name = Name.str(), .Macro = &Macro};
  C.Complete = Macro.getDefinitionLoc();
  Body B;
  expand(Macro, 0, 0, B);
  const ArrayRef<Token> Tokens = B.Tokens;
  if (Tokens.empty())
    return C;
  const bool IsBlock = Tokens[0].isOneOf(tok::kw_do, tok::l_brace, tok::kw_if);
  C.IsOneStatement = Tokens[0].is(tok::kw_do) ? Tokens.back().is(tok::r_paren)
                                              : !IsBlock && !B.has(tok::semi);
  C.Throws = B.has(tok::kw_throw);
  C.NeedsContext = B.has(tok::kw_return, tok::kw_goto, tok::kw_break,
                         tok::kw_continue, tok::kw_this);
  for (size_t I = 0; I < Tokens.size(); ++I) {
    if (Tokens[I].isNot(tok::identifier))
      continue;
    const IdentifierInfo *Word = Tokens[I].getIdentifierInfo();
    const auto Found = lookUp(Word->getName());
    if (B.is(I + 1, tok::equal, tok::semi, tok::l_brace) && I > 0 &&
        (Tokens[I - 1].getIdentifierInfo() || B.is(I - 1, tok::star)) &&
        !B.is(I - 1, tok::kw_return, tok::kw_goto, tok::kw_throw))
      C.Locals.insert(Word->getName());
    else if (Found.empty() && !Word->hasMacroDefinition() &&
             !Word->getFETokenInfo() && !C.Locals.contains(Word->getName()) &&
             !B.is(I - 1, tok::period, tok::arrow, tok::coloncolon) &&
             !B.is(I + 1, tok::coloncolon))
      C.NeedsContext = true;
    if (B.is(I + 1, tok::l_paren) && !B.Uses.empty() && I < B.Uses[0] &&
        B.Uses[0] <= I + 3)
      for (const NamedDecl *Callee : Found)
        addFunction(Callee->getAsFunction(), C);
  }
  if (B.has(tok::kw_if))
    for (const Token &T : llvm::concat<Token>(B.Tokens, B.Passed))
      for (const StatusKind &Kind : statusKinds())
        if (T.is(tok::identifier) &&
            llvm::is_contained<StringRef>({Kind.Type, Kind.Success},
                                          T.getIdentifierInfo()->getName()))
          C.Kinds.push_back(&Kind);
  const bool TakesStatus =
      B.Uses.size() == 1 && (!C.Functions.empty() || storesOrCompares(B));
  // Variables declared outside any block would clash on a second use.
  if (!TakesStatus ||
      (!IsBlock && Tokens[0].isNot(tok::l_paren) && !C.Locals.empty()))
    C.Kinds.clear();
  return C;
}

} // namespace cudalint
