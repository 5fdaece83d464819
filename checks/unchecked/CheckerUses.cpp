// Learns a project's checkers from the statements that use them.

#include "checks/analysis/ast/Source.h"
#include "checks/unchecked/Checkers.h"
#include "checks/unchecked/StatusUse.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

static constexpr StringRef PlaceNames[] = {
    "__FILE__", "__LINE__", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__",
    "true",     "false",    "nullptr",  "NULL"};

void Checkers::findUses() {
  for (const Flow *In : Unit.onHost())
    for (const FlowStep &S : In->steps()) {
      const CallExpr *Call = asStatusCall(S.Statement);
      if (!Call)
        continue;
      if (useOf(Call, *In, Unit).isSeen())
        addUse(Call, *In);
      // What comes after the function's own test is a handler, and no checker.
      In->search(Call, [&](const FlowStep &Next) {
        const auto *Load = dyn_cast_or_null<ImplicitCastExpr>(Next.Statement);
        if (!Load || Load->getCastKind() != CK_LValueToRValue ||
            !statusKindOf(Load->getType()))
          return Next.Callee ? Meaning::Stop : Meaning::Nothing;
        if (variableNamedBy(Load))
          addUse(Load, *In);
        return Meaning::Goal;
      });
    }
}

void Checkers::addUse(const Expr *Status, const Flow &In) {
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Status->getSourceRange()), Sources,
      Context.getLangOpts());
  if (Written.isInvalid())
    return;
  const WrittenFile &File = WrittenFile::at(Written.getBegin(), Context);
  const ArrayRef<Token> Tokens = File.tokens();
  const size_t First = File.indexOf(Written.getBegin());
  const std::optional<Parentheses> Around = parenthesesAround(Tokens, First);
  if (!Around || Around->Open < 2 || wordOf(Tokens[Around->Open - 1]).empty())
    return;
  size_t Start = Around->Open - 1;
  CheckerUse Use{.Where = Tokens[Start].getLocation(),
                 .In = In.function(),
                 .Kind = statusKindOf(Status->getType()),
                 .Arguments = splitCall(Tokens.drop_front(Start)).first,
                 .Status = Around->Argument,
                 .Variable = variableNamedBy(Status)};
  if (Use.Status >= Use.Arguments.size() ||
      Use.Arguments[Use.Status].begin() != &Tokens[First] ||
      Use.Arguments[Use.Status].back().getEndLoc() != Written.getEnd())
    return;
  std::string Name = wordOf(Tokens[Start]).str();
  for (; Start > 2 && Tokens[Start - 1].is(tok::coloncolon); Start -= 2)
    Name.insert(0, wordOf(Tokens[Start - 2]).str() + "::");
  const Token &Before = Tokens[Start - 1];
  if (!Before.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::r_paren,
                      tok::colon) &&
      wordOf(Before) != "else" &&
      File.lineAt(Before.getLocation()).Directive.empty())
    return;
  // A test may ask for a certain failure.
  for (const auto [Index, Argument] : llvm::enumerate(Use.Arguments))
    if (Index != Use.Status && Argument.size() == 1)
      if (const StatusKind *Kind = kindNamedBy(wordOf(Argument.front()));
          Kind && wordOf(Argument.front()) != Kind->Success)
        return;
  const Stmt *User = In.parent(Status);
  while (isa_and_nonnull<ImplicitCastExpr, MaterializeTemporaryExpr>(User))
    User = In.parent(User);
  if (const auto *Call = dyn_cast_or_null<CallExpr>(User);
      Call && Call->getRParenLoc().isFileID())
    Use.Callee = Call->getDirectCallee();
  Uses[Name].push_back(std::move(Use));
}

/// Whether a token means the same in every function.
bool Checkers::isFreeStanding(const Token &T) const {
  const StringRef Word = wordOf(T);
  return Word.empty() || llvm::is_contained(PlaceNames, Word) ||
         PP.isMacroDefined(Word) ||
         any_of(lookUp(Word), llvm::IsaPred<EnumConstantDecl>);
}

const CheckerUse *Checkers::modelFor(const Checker &C,
                                     const CheckSite &Site) const {
  const CheckerUse *Best = nullptr;
  for (const CheckerUse &Use : C.Uses) {
    const bool IsEarlier =
        Use.In == Site.In && Use.Where < Site.Place && !Site.IsParallel;
    const bool Travels =
        llvm::all_of(llvm::enumerate(Use.Arguments), [&](const auto &Argument) {
          return Argument.index() == Use.Status ||
                 all_of(Argument.value(),
                        [&](const Token &T) { return isFreeStanding(T); });
        });
    const bool IsCloser = !Best || Best->In != Site.In ||
                          Best->Where > Site.Place || Best->Where < Use.Where;
    if (IsEarlier ? IsCloser : Travels && !Best)
      Best = &Use;
  }
  return Best;
}

} // namespace cudalint
