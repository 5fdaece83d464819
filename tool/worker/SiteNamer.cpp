#include "tool/worker/SiteNamer.h"
#include "tool/parse/dialect/UserFunctions.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/MD5.h"

using namespace clang;

namespace cudalint {

constexpr size_t MaxTokens = 200;
constexpr size_t NearTokens = 8;
constexpr size_t NearDigits = 4;

/// The length of the brackets, template arguments or chevrons that open with
/// the first token. Zero if none do, or they are not closed.
static size_t groupLength(ArrayRef<RawToken> Tokens) {
  const bool Angled = Tokens.front().is(tok::less);
  int Brackets = 0, Angles = 0;
  for (const auto [Index, T] : llvm::enumerate(Tokens)) {
    Brackets += T.is(tok::l_paren) + T.is(tok::l_square) + T.is(tok::l_brace) -
                T.is(tok::r_paren) - T.is(tok::r_square) - T.is(tok::r_brace);
    if (Angled && Brackets == 0) {
      if (T.is(tok::semi) || T.is(tok::ampamp) || T.is(tok::pipepipe))
        return 0;
      Angles += T.is(tok::less) - T.is(tok::greater);
    }
    if (Brackets < 0)
      return 0;
    if (Brackets == 0 && Angles <= 0)
      return Index == 0 ? 0 : Index + 1;
  }
  return Angled ? 0 : Tokens.size();
}

/// The operand that starts with the first token: `a[i].x`, `*(p + i)`,
/// `k<<<g, b>>>(x)`. The rest of the statement may change without affecting it.
static ArrayRef<RawToken> operandAt(ArrayRef<RawToken> Tokens) {
  Tokens = Tokens.take_front(MaxTokens);
  size_t Length = 0;
  while (Length < Tokens.size() &&
         (Tokens[Length].is(tok::star) || Tokens[Length].is(tok::amp)))
    ++Length;
  while (Length < Tokens.size()) {
    const RawToken &T = Tokens[Length];
    size_t Step = T.isWord() || T.is(tok::period) || T.is(tok::arrow) ||
                  T.is(tok::coloncolon);
    if (!Step && !T.is(tok::l_brace))
      Step = groupLength(Tokens.drop_front(Length));
    if (!Step)
      break;
    Length += Step;
  }
  return Tokens.take_front(std::max<size_t>(Length, 1));
}

/// Formatters split strings, so those count without their contents.
static std::string spell(ArrayRef<RawToken> Tokens) {
  std::string Code;
  for (const RawToken &T : Tokens) {
    if (tok::isStringLiteral(T.Kind)) {
      Code += StringRef(Code).ends_with("\"") ? "" : "\"\"";
      continue;
    }
    // A token includes any line splice just before it.
    const StringRef Text = T.Text.ltrim("\\ \t\r\n");
    if (!Code.empty() && !Text.empty() &&
        isAsciiIdentifierContinue(Code.back()) &&
        isAsciiIdentifierContinue(Text.front()))
      Code += ' ';
    Code += Text;
  }
  return Code;
}

std::string SiteNamer::functionAround(SourceLocation Where) {
  if (!Definitions) {
    Definitions.emplace();
    for (const FunctionDecl *Function : userFunctions(Context)) {
      const CharSourceRange Range =
          Context.getSourceManager().getExpansionRange(
              Function->getSourceRange());
      Definitions->try_emplace(Range.getEnd(), Range.getBegin(), Function);
    }
  }
  const auto Next = Definitions->lower_bound(Where);
  if (Next == Definitions->end() || Where < Next->second.Begin)
    return "";
  // Clang's own qualified names spell unnamed scopes with a path and a line.
  const FunctionDecl *Function = Next->second.Function;
  std::string Name = Function->getNameAsString();
  for (const DeclContext *Scope = Function->getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && Named->getIdentifier())
      Name = (Named->getName() + "::" + Name).str();
  return Name;
}

Site SiteNamer::name(SourceLocation Where) {
  Site Named{Places.place(Where)};
  if (Where.isInvalid())
    return Named;
  const SourceManager &Sources = Context.getSourceManager();
  Where = Sources.getFileLoc(Where);
  Named.Function = functionAround(Where);

  const FileID File = Sources.getFileID(Where);
  const StringRef Text = Sources.getBufferData(File);
  auto [Lexed, IsNew] = Tokens.try_emplace(File);
  if (IsNew)
    forEachRawStatement(Text, [&](ArrayRef<RawToken> Statement) {
      llvm::append_range(Lexed->second, Statement);
    });
  const char *Begin = Text.begin() + Named.Offset;
  const ArrayRef<RawToken> All = Lexed->second;
  const ArrayRef<RawToken> Before(
      All.begin(), llvm::partition_point(All, [&](const RawToken &T) {
        return T.Text.end() <= Begin;
      }));
  const ArrayRef<RawToken> Operand = operandAt(All.drop_front(Before.size()));
  const ArrayRef<RawToken> After =
      All.drop_front(Before.size() + Operand.size());
  Named.Code = spell(Operand);
  const std::string Around = spell(Before.take_back(NearTokens)) + ' ' +
                             spell(After.take_front(NearTokens));
  Named.Near = llvm::MD5::hash(llvm::arrayRefFromStringRef(Around))
                   .digest()
                   .substr(0, NearDigits);
  if (!Operand.empty())
    Named.Length = Operand.back().Text.end() - Begin;
  return Named;
}

} // namespace cudalint
