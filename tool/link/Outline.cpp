#include "tool/link/Outline.h"
#include "checks/analysis/cuda/Api.h"
#include "tool/load/text/RawTokens.h"
#include "tool/load/text/SourceScan.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint {

Word wordFor(StringRef Name) {
  Name = Name.ltrim('~');
  if (Name.starts_with("operator"))
    Name = Name.take_while(
        [](char C) { return clang::isAsciiIdentifierContinue(C); });
  return Name.empty() ? 0 : xxh3_64bits(Name);
}

namespace {

/// Words that take parentheses in a head without being its name.
constexpr StringLiteral HeadKeywords[] = {"__attribute__",
                                          "__align__",
                                          "__cluster_dims__",
                                          "__declspec",
                                          "__launch_bounds__",
                                          "__maxnreg__",
                                          "alignas",
                                          "decltype",
                                          "noexcept",
                                          "requires",
                                          "throw"};

Traits traitsOf(StringRef Name) {
  if (Name == "dim3")
    return UsesCuda;
  // These pass the last error on.
  if (Name == "thrust" || Name == "cub")
    return UsesCuda | Fetches;
  if (!isCudaApiName(Name))
    return 0;
  const ApiFunction *Model = apiFunction(Name);
  return UsesCuda | (Name.ends_with("LastError") ? Fetches : 0) |
         (Model && Model->setsUp() ? SetsUp : 0);
}

/// What stands before an opening brace, outside any function.
struct Head {
  enum Kind : uint8_t { Namespace, Class, Function, Data };
  Kind Opens = Data;
  StringRef Name, Scope;
  bool IsStatic = false;
  /// The first token after a function's name.
  size_t Rest = 0;
};

/// The position of the word before `End`, past one list of template arguments.
std::optional<size_t> wordBefore(ArrayRef<RawToken> Tokens, size_t End) {
  for (int Depth = 0; End-- > 0;) {
    if (Tokens[End].is(tok::greater))
      ++Depth;
    else if (Depth == 0)
      return Tokens[End].isWord() ? std::optional(End) : std::nullopt;
    else if (Tokens[End].is(tok::less))
      --Depth;
  }
  return std::nullopt;
}

void nameFunction(ArrayRef<RawToken> Tokens, size_t At, Head &Into) {
  Into.Opens = Head::Function;
  Into.Name = Tokens[At].Text;
  Into.Rest = At + 1;
  At -= At > 0 && Tokens[At - 1].is(tok::tilde);
  const auto Scope = At > 0 && Tokens[At - 1].is(tok::coloncolon)
                         ? wordBefore(Tokens, At - 1)
                         : std::nullopt;
  Into.Scope = Scope ? Tokens[*Scope].Text : "";
}

/// Later words win, as macros with no semicolon may come first.
Head readHead(ArrayRef<RawToken> Tokens) {
  Head Read;
  int Depth = 0;
  for (const auto [At, T] : enumerate(Tokens)) {
    Depth += T.is(tok::l_paren) - T.is(tok::r_paren);
    if (T.is(tok::l_paren) && Depth == 1) {
      const auto Name = wordBefore(Tokens, At);
      if (Name && !is_contained(HeadKeywords, Tokens[*Name].Text))
        nameFunction(Tokens, *Name, Read);
    } else if (Depth != 0) {
      continue;
    } else if (T.Text == "operator") {
      nameFunction(Tokens, At, Read);
      break;
    } else if (T.Text == "namespace" ||
               (T.is(tok::string_literal) && At + 1 == Tokens.size())) {
      Read.Opens = Head::Namespace;
    } else if (T.Text == "class" || T.Text == "struct" || T.Text == "union") {
      Read.Opens = Head::Class;
    } else if (T.is(tok::colon) && Read.Opens != Head::Data) {
      break;
    } else if (T.is(tok::equal) && At + 1 == Tokens.size()) {
      Read.Opens = Head::Data;
    } else if (T.isWord() && Read.Opens == Head::Class && T.Text != "final") {
      Read.Name = T.Text;
    }
    Read.IsStatic |= T.Text == "static";
  }
  return Read;
}

class Outliner {
public:
  void read(ArrayRef<RawToken> Tokens) {
    for (size_t At = 0; At < Tokens.size(); ++At) {
      if (!Tokens[At].InDirective) {
        Now.BodyDepth > 0 ? readInBody(Tokens, At) : readOutside(Tokens[At]);
        continue;
      }
      const size_t Rest = Tokens.drop_front(At + 1)
                              .take_until(std::mem_fn(&RawToken::StartsLine))
                              .size();
      readDirective(Tokens.slice(At, Rest + 1));
      At += Rest;
    }
  }

  std::vector<Definition> take() {
    for (Definition &D : Found)
      for (std::vector<Word> *Words : {&D.Called, &D.Others}) {
        sort(*Words);
        Words->erase(unique(*Words), Words->end());
      }
    return std::move(Found);
  }

private:
  struct Nesting {
    /// The class of each open scope. Empty for a namespace.
    std::vector<StringRef> Scopes;
    unsigned BodyDepth = 0;
    /// The position in `Found` of the body that is open, or was last.
    size_t Body = 0;
  };

  static void mention(ArrayRef<RawToken> Tokens, size_t At, Definition &Into) {
    const RawToken &T = Tokens[At];
    if (T.is(tok::less) && opensLaunch(Tokens, At))
      Into.Does |= UsesCuda | Launches;
    if (!T.isWord())
      return;
    Into.Does |= traitsOf(T.Text);
    const bool IsCalled =
        At + 1 < Tokens.size() &&
        (Tokens[At + 1].is(tok::l_paren) || Tokens[At + 1].is(tok::less));
    (IsCalled ? Into.Called : Into.Others).push_back(wordFor(T.Text));
  }

  static void mentionAll(ArrayRef<RawToken> Tokens, Definition &Into) {
    for (size_t At = 0; At < Tokens.size(); ++At)
      mention(Tokens, At, Into);
  }

  /// Each branch of a conditional may open the same brace.
  void readDirective(ArrayRef<RawToken> Line) {
    const StringRef Name = Line.size() > 1 ? Line[1].Text : "";
    if (Name == "define" && Line.size() > 3)
      mentionAll(Line.drop_front(3),
                 Found.emplace_back(Definition{wordFor(Line[2].Text)}));
    else if (Name.starts_with("if"))
      Conditionals.push_back(Now);
    else if (Name.starts_with("el") && !Conditionals.empty())
      Now = Conditionals.back();
    else if (Name == "endif" && !Conditionals.empty())
      Conditionals.pop_back();
  }

  void readInBody(ArrayRef<RawToken> Tokens, size_t At) {
    Now.BodyDepth += Tokens[At].is(tok::l_brace) - Tokens[At].is(tok::r_brace);
    mention(Tokens, At, Found[Now.Body]);
  }

  void readOutside(const RawToken &T) {
    const bool EndsLabel =
        T.is(tok::colon) && !Pending.empty() &&
        is_contained({"public", "protected", "private"}, Pending.back().Text);
    if (T.is(tok::l_brace)) {
      open();
    } else if (T.is(tok::r_brace) && !Now.Scopes.empty()) {
      Now.Scopes.pop_back();
    } else if (T.is(tok::semi)) {
      const auto Value = ArrayRef(Pending).drop_until(
          [](const RawToken &Each) { return Each.is(tok::equal); });
      if (!Value.empty())
        mentionAll(Value, Found.emplace_back());
    } else if (!EndsLabel) {
      if (Pending.size() < MaxTokensSearched)
        Pending.push_back(T);
      return;
    }
    Pending.clear();
  }

  void open() {
    Head Read = readHead(Pending);
    // A constructor goes on after an initialiser in braces.
    if (!Found.empty() && (Pending.empty() || Pending.front().is(tok::comma))) {
      mentionAll(Pending, Found[Now.Body]);
    } else if (Read.Opens == Head::Namespace || Read.Opens == Head::Class) {
      Now.Scopes.push_back(Read.Opens == Head::Class ? Read.Name : "");
      return;
    } else {
      const bool IsFunction = Read.Opens == Head::Function;
      const StringRef Class = Now.Scopes.empty() ? "" : Now.Scopes.back();
      Now.Body = Found.size();
      mentionAll(
          ArrayRef(Pending).drop_front(IsFunction ? Read.Rest : Pending.size()),
          Found.emplace_back(Definition{
              .Name = IsFunction ? wordFor(Read.Name) : 0,
              .Scope = wordFor(Read.Scope.empty() ? Class : Read.Scope),
              .IsLinkable = IsFunction && !Read.IsStatic && Class.empty()}));
    }
    Now.BodyDepth = 1;
  }

  std::vector<Definition> Found;
  /// The tokens since the last declaration ended.
  std::vector<RawToken> Pending;
  Nesting Now;
  std::vector<Nesting> Conditionals;
};

} // namespace

std::vector<Definition> outline(StringRef Text) {
  Outliner Reader;
  forEachRawStatement(Text,
                      [&](ArrayRef<RawToken> Tokens) { Reader.read(Tokens); });
  return Reader.take();
}

} // namespace cudalint
