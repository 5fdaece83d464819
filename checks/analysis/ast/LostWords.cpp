#include "checks/analysis/ast/LostWords.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {

/// Only its name tells `LOG_INFO("sum")` from `CHECK_KERNEL("sum")`. The first
/// list that has a part of the name decides.
static constexpr StringRef CheckingWords[] = {"check", "chk", "verify", "last",
                                              "cuda",  "gpu", "sync"};
static constexpr StringRef LoggingWords[] = {"log",   "print", "info",
                                             "debug", "trace", "warn"};
static constexpr StringRef FailureWords[] = {"err", "kernel", "launch"};
/// The classes in which a check gets a message, a place or a stream.
static constexpr StringRef MessageClasses[] = {
    "basic_string", "basic_string_view", "source_location", "CUstream_st"};

StringRef LostWord::text() const {
  return Tokens[Index].is(tok::lesslessless) ? "<<<" : wordOf(Tokens[Index]);
}

tok::TokenKind LostWord::kindAt(ptrdiff_t Distance) const {
  const size_t At = Index + Distance;
  return At < Tokens.size() ? Tokens[At].getKind() : tok::semi;
}

bool LostWord::isMember() const {
  return kindAt(-1) == tok::period ||
         (kindAt(-1) == tok::arrow &&
          !(Index >= 2 && wordOf(Tokens[Index - 2]) == "this"));
}

/// How far from a word the token after its template arguments is.
static ptrdiff_t pastArguments(const LostWord &Word) {
  if (Word.kindAt(1) != tok::less)
    return 1;
  for (ptrdiff_t At = 2, Depth = 1; Word.kindAt(At) != tok::semi; ++At) {
    const tok::TokenKind Kind = Word.kindAt(At);
    Depth += (Kind == tok::less) - (Kind == tok::greater) -
             2 * (Kind == tok::greatergreater);
    if (Depth <= 0)
      return At + 1;
  }
  return 1;
}

bool LostWord::isCalled() const {
  return kindAt(pastArguments(*this)) == tok::l_paren;
}

bool isBroken(const Expr *E) {
  bool Broken = E->getType().isNull();
  if (E->containsErrors())
    forEach<Expr>(E, [&](const Expr *Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(Part);
      Broken |= isa<RecoveryExpr>(Part) || Part->getType().isNull() ||
                Part->isTypeDependent() ||
                (Name && Name->getDecl()->isInvalidDecl());
    });
  return Broken;
}

std::vector<Token> parsedTokens(const FunctionDecl *Function,
                                const ParseRecord &Parse) {
  const ASTContext &Context = Function->getASTContext();
  SourceRange Range = Function->getBody()->getSourceRange();
  if (const FunctionTypeLoc Head = Function->getFunctionTypeLoc();
      Head && isa<CXXConstructorDecl>(Function) &&
      Head.getRParenLoc().isValid())
    Range.setBegin(Head.getRParenLoc());
  std::vector<Token> Tokens;
  if (Range.isInvalid())
    return Tokens;
  const ArrayRef<Token> Written = rawTokens(Range, Context);
  SmallVector<SourceRange> Unread;
  for (const LogicalLine *Line : directivesIn(Range, Context))
    Unread.emplace_back(Line->start(), Line->Tokens.back().getLocation());
  if (!Unread.empty())
    for (const SourceRange Branch : Parse.Skipped)
      if (SourceRange(Written.front().getLocation(),
                      Written.back().getLocation())
              .fullyContains(Branch))
        Unread.push_back(Branch);
  llvm::copy_if(Written, std::back_inserter(Tokens), [&](const Token &T) {
    return llvm::none_of(Unread, [&](SourceRange Part) {
      return Part.fullyContains(T.getLocation());
    });
  });
  return Tokens;
}

namespace {

class WordFinder {
public:
  explicit WordFinder(Preprocessor &Macros)
      : Macros(Macros), Sources(Macros.getSourceManager()) {}

  void keep(const Stmt *Root) {
    for (SmallVector<const Stmt *> Pending = {Root}; !Pending.empty();) {
      const Stmt *S = Pending.pop_back_val();
      const auto *E = dyn_cast_or_null<Expr>(S);
      // An empty statement is what remains of a branch that was dropped.
      if (!S || isa<NullStmt>(S) || (E && isBroken(E)))
        continue;
      keepToken(S->getBeginLoc());
      if (E)
        keepToken(E->getExprLoc());
      if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        keepToken(Name->getLocation());
      else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        for (const Decl *Parameter : Lambda->getCallOperator()->parameters())
          keepToken(Parameter->getLocation());
      else if (const auto *Declarations = dyn_cast<DeclStmt>(S))
        for (const Decl *Declared : Declarations->decls())
          if (!Declared->isInvalidDecl())
            keepToken(Declared->getLocation());
      llvm::append_range(Pending, S->children());
    }
  }

  /// `Macro` is the one whose body the tokens are, and `Use` its place.
  void find(ArrayRef<Token> Tokens, const MacroInfo *Macro = nullptr,
            SourceLocation Use = {}) {
    for (const auto [Index, T] : llvm::enumerate(Tokens)) {
      LostWord Word{Tokens, Index, Macro ? Use : T.getLocation()};
      if (Word.text().empty() ||
          (Macro && llvm::is_contained(Macro->params(), T.getIdentifierInfo())))
        continue;
      const MacroInfo *Inner = macroNamed(Word);
      Word.IsMacro = Inner != nullptr;
      if (!Kept.contains({Word.Place, T.getLocation()}))
        Lost.push_back(Word);
      if (Inner && !Inner->isBuiltinMacro() &&
          !Sources.isInSystemHeader(Inner->getDefinitionLoc()) &&
          Expanded.insert({Word.Place, Inner}).second)
        find(Inner->tokens(), Inner, Word.Place);
    }
  }

  std::vector<LostWord> Lost;

private:
  void keepToken(SourceLocation At) {
    if (At.isInvalid())
      return;
    const SourceLocation Place = Sources.getFileLoc(At);
    Kept.insert({Place, Sources.getSpellingLoc(At)});
    // The macros that yield the token are accounted for as well.
    while (At.isMacroID()) {
      At = Sources.getImmediateMacroCallerLoc(At);
      Kept.insert({Place, Sources.getSpellingLoc(At)});
    }
  }

  const MacroInfo *macroNamed(const LostWord &Word) const {
    const IdentifierInfo *Name = Macros.getIdentifierInfo(Word.text());
    const MacroInfo *Macro =
        Macros.getMacroDefinitionAtLoc(Name, Word.Place).getMacroInfo();
    return Macro && (Macro->isObjectLike() || Word.kindAt(1) == tok::l_paren)
               ? Macro
               : nullptr;
  }

  Preprocessor &Macros;
  const SourceManager &Sources;
  /// The place in the function of each token, and where it is spelled.
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Kept;
  llvm::DenseSet<std::pair<SourceLocation, const MacroInfo *>> Expanded;
};

} // namespace

std::vector<LostWord> lostWords(ArrayRef<Token> Tokens,
                                ArrayRef<const Stmt *> Kept,
                                Preprocessor &Macros) {
  WordFinder Finder(Macros);
  for (const Stmt *Root : Kept)
    Finder.keep(Root);
  Finder.find(Tokens);
  return std::move(Finder.Lost);
}

/// How far from a word the token after its members and subscripts is.
static ptrdiff_t pastSelectors(const LostWord &Word) {
  ptrdiff_t At = 1;
  for (int Depth = 0; Word.kindAt(At) != tok::semi; ++At) {
    const tok::TokenKind Kind = Word.kindAt(At);
    if (Depth == 0 && (Kind == tok::period || Kind == tok::arrow))
      ++At;
    else if (Depth == 0 && Kind != tok::l_square)
      break;
    Depth += (Kind == tok::l_square) - (Kind == tok::r_square);
  }
  return At;
}

/// How far from a word the token before its qualifiers and objects is.
static ptrdiff_t beforeQualifiers(const LostWord &Word) {
  ptrdiff_t At = -1;
  while (llvm::is_contained({tok::coloncolon, tok::period, tok::arrow},
                            Word.kindAt(At)))
    At -= Word.kindAt(At - 1) == tok::semi ? 1 : 2;
  return At;
}

static bool isFormat(const Token &T) {
  if (!tok::isStringLiteral(T.getKind()) || !T.getLiteralData())
    return false;
  const StringRef Text(T.getLiteralData(), T.getLength());
  return Text.contains('%') || Text.contains('{');
}

static bool takesCopy(const NamedDecl *Callee, unsigned Argument) {
  const FunctionDecl *Function = Callee->getAsFunction();
  if (!Function || Argument >= Function->getNumParams())
    return Function != nullptr;
  const QualType Type = Function->getParamDecl(Argument)->getType();
  return !Type->isReferenceType() ||
         Type.getNonReferenceType().isConstQualified();
}

/// For an object that is a whole argument, or stands in parentheses.
static Effect effectAsArgument(const LostWord &Object, NameLookup Lookup) {
  const auto Around = parenthesesAround(Object.Tokens, Object.Index);
  if (!Around || Around->Open == 0)
    return Effect::PassesOn;
  const Token &Callee = Object.Tokens[Around->Open - 1];
  if (llvm::is_contained({"if", "while", "switch", "sizeof"}, wordOf(Callee)) ||
      llvm::any_of(
          Object.Tokens.slice(Around->Open, Object.Index - Around->Open),
          isFormat))
    return Effect::Reads;
  if (Callee.is(tok::greatergreatergreater))
    return Effect::PassesOn;
  const ArrayRef<const NamedDecl *> Known = Lookup(wordOf(Callee));
  return !Known.empty() &&
                 llvm::all_of(Known,
                              [&](const NamedDecl *Each) {
                                return takesCopy(Each, Around->Argument);
                              })
             ? Effect::PassesOn
             : Effect::Changes;
}

Effect effectOf(const LostWord &Object, NameLookup Lookup) {
  using namespace tok;
  const ptrdiff_t Start = beforeQualifiers(Object);
  const TokenKind Before = Object.kindAt(Start),
                  After = Object.kindAt(pastSelectors(Object));
  if (llvm::is_contained({amp, plusplus, minusminus, greatergreater}, Before) ||
      llvm::is_contained({plusplus, minusminus, l_paren, coloncolon}, After) ||
      getBinOpPrecedence(After, true, true) == prec::Assignment)
    return Effect::Changes;
  const bool IsWhole =
      llvm::is_contained({r_paren, comma, r_brace, semi}, After);
  // `T &r = x` and `for (T &e : x)` give the object another name.
  if (IsWhole &&
      (Before == colon || (Before == equal && Object.kindAt(Start - 2) == amp)))
    return Effect::Changes;
  if (IsWhole && llvm::is_contained({l_paren, comma, l_brace, star}, Before))
    return Before == star ? Effect::PassesOn : effectAsArgument(Object, Lookup);
  return Before == lessless ? Effect::Reads : Effect::PassesOn;
}

bool isInComparison(const LostWord &Word) {
  for (const ptrdiff_t Step : {-1, 1})
    for (ptrdiff_t At = Step; !llvm::is_contained(
             {tok::semi, tok::l_brace, tok::r_brace}, Word.kindAt(At));
         At += Step)
      if (llvm::is_contained({tok::equalequal, tok::exclaimequal, tok::percent},
                             Word.kindAt(At)))
        return true;
  return false;
}

static bool isMessagePart(const NamedDecl *Named) {
  const auto *Variable = dyn_cast<ValueDecl>(Named);
  if (!Variable || Variable->isInvalidDecl())
    return true;
  const QualType Type = Variable->getType().getNonReferenceType();
  const clang::Type *Object = Type->getPointeeOrArrayElementType();
  if (const RecordDecl *Record = Object->getAsRecordDecl())
    return llvm::is_contained(MessageClasses, Record->getName());
  return Object->isCharType() ||
         (Type->isIntegerType() && !Type->isEnumeralType());
}

bool looksLikeCheck(const LostWord &Name, NameLookup Lookup) {
  const auto Has = [&](ArrayRef<StringRef> Words) {
    return llvm::any_of(Words, [&](StringRef Word) {
      return Name.text().contains_insensitive(Word);
    });
  };
  // Thrust's algorithms throw the last error, and CUB's return it.
  for (ptrdiff_t At = -1;
       Name.isCalled() && Name.kindAt(At) == tok::coloncolon &&
       Name.kindAt(At - 1) != tok::semi;
       At -= 2)
    if (llvm::is_contained({"thrust", "cub"},
                           wordOf(Name.Tokens[Name.Index + At - 1])))
      return true;
  if (!Has(CheckingWords) && Has(LoggingWords))
    return false;
  const bool IsTelling = Has(CheckingWords) || Has(FailureWords);
  const ptrdiff_t Open = pastArguments(Name);
  const ArrayRef<Token> Call = Name.Tokens.drop_front(Name.Index + Open - 1);
  const size_t Length = splitCall(Call).second;
  for (size_t I = 2; I < Length; ++I) {
    if (Call[I].isOneOf(tok::equalequal, tok::exclaimequal, tok::less,
                        tok::greater, tok::lessequal, tok::greaterequal))
      return false;
    const StringRef Word = wordOf(Call[I]);
    if (Word.empty() || Word.starts_with("__") ||
        Call[I - 1].isOneOf(tok::period, tok::arrow) ||
        (IsTelling && Call[I + 1].isOneOf(tok::period, tok::arrow)))
      continue;
    const ArrayRef<const NamedDecl *> Known = Lookup(Word);
    if (Known.empty() ? !IsTelling : !llvm::all_of(Known, isMessagePart))
      return false;
  }
  const ptrdiff_t End = Length ? Open - 1 + ptrdiff_t(Length) : 1;
  const ptrdiff_t Start = beforeQualifiers(Name);
  const bool StartsStatement =
      llvm::is_contained(
          {tok::semi, tok::l_brace, tok::r_brace, tok::r_paren, tok::colon},
          Name.kindAt(Start)) ||
      wordOf(Name.Tokens[Name.Index + Start]) == "else";
  if (IsTelling)
    return Length != 0 ||
           (StartsStatement && Name.kindAt(End) != tok::coloncolon &&
            getBinOpPrecedence(Name.kindAt(End), true, true) !=
                prec::Assignment);
  // A macro may bring its own semicolon.
  return StartsStatement && !Name.isMember() &&
         (llvm::is_contained({tok::semi, tok::r_brace}, Name.kindAt(End)) ||
          Name.Tokens[Name.Index + End].isAtStartOfLine()) &&
         Name.kindAt(End) != tok::lessless;
}

} // namespace cudalint
