#include "tool/lint/Help.h"
#include "checks/Catalog.h"
#include "checks/check/Suggestion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

static constexpr std::pair<StringRef, StringRef> Pages[] = {
#include "tool/Pages.inc"
};

std::string helpFooter() {
  std::string Text =
      R"(Other compiler flags may follow '--'. A project keeps its settings in
.cuda-access-lint.yaml.

Examples:
  cuda-access-lint src -Iinclude -DTILE=32
  cuda-access-lint --verify --fix src/matmul.cu

Exit status:
  0  no findings, or none left after --fix
  1  findings
  2  wrong usage, or some CUDA code was not analysed

Checks:)";
  for (const Check &C : allChecks())
    Text += formatv("\n  {0,-28}{1}{2}", C.Name, C.Summary,
                    C.OnByDefault ? "" : " (off by default)");
  return Text;
}

Expected<StringRef> pageOn(StringRef Name) {
  for (const auto &[Own, Text] : Pages)
    if (Own == Name)
      return Text;
  // The fixes of faults are described with their checks.
  if (is_contained(allRewrites(), Name))
    for (const StringRef Text : make_second_range(Pages))
      if (Text.contains(("`" + Name + "`").str()))
        return Text;
  return createStringError(
      noSuch("check or rewrite", Name, to_vector(make_first_range(Pages))));
}

/// It takes names with commas between, each perhaps behind a minus.
static constexpr StringRef ListOption = "--checks";

/// The words that an option takes, with spaces between. Empty if it takes any.
static std::string choicesOf(const OptionHelp &Option) {
  std::vector<StringRef> Words;
  if (Option.Name == ListOption || Option.Name == "--describe")
    for (const Check &C : allChecks())
      Words.push_back(C.Name);
  if (Option.Name == "--rewrite" || Option.Name == "--describe")
    append_range(Words, allRewrites());
  if (StringRef(Option.Form).contains('|'))
    append_range(Words, split(Option.Form, '|'));
  return join(Words, " ");
}

/// Without the characters that any of the shells would need quoted.
static std::string plainly(std::string Text) {
  std::erase_if(Text, [](char C) { return StringRef("'[]").contains(C); });
  return Text;
}

static std::string forBash(ArrayRef<OptionHelp> Options) {
  std::string Names, Cases;
  for (const OptionHelp &Option : Options) {
    Names += Option.Name + " ";
    if (const std::string Choices = choicesOf(Option); !Choices.empty())
      Cases += formatv("  {0}) words='{1}' ;;\n", Option.Name, Choices);
  }
  return R"(_cuda_access_lint() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words= before=
  # bash splits --option=value into three words.
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  case $option in
)" + Cases +
         "  esac\n  [[ $option != --checks && $word == -* ]] && words='" +
         Names + R"('
  [[ $word =~ ^(.*,)?-? ]] && before=$BASH_REMATCH
  [[ $option != --checks && $word == -* ]] && before=
  mapfile -t COMPREPLY < <(compgen -P "$before" -W "$words" -- "${word#"$before"}")
}
complete -o default -F _cuda_access_lint cuda-access-lint
)";
}

static std::string forZsh(ArrayRef<OptionHelp> Options) {
  std::string Text = "_cuda_access_lint() {\n  _arguments \\\n";
  for (const OptionHelp &Option : Options) {
    const std::string Choices = choicesOf(Option);
    const bool IsLong = StringRef(Option.Name).starts_with("--");
    const std::string Action =
        Choices.empty() ? "_files"
        : Option.Name == ListOption
            ? "{compset -P \"*,\"; compset -P -; compadd " + Choices + "}"
            : "(" + Choices + ")";
    Text += formatv("    '*{0}{1}[{2}]{3}' \\\n", Option.Name,
                    Option.Form.empty() ? ""
                    : IsLong            ? "="
                                        : "+",
                    plainly(Option.Description),
                    Option.Form.empty() ? "" : ":value:" + Action);
  }
  return Text +
         "    '*:path:_files'\n}\ncompdef _cuda_access_lint cuda-access-lint\n";
}

static std::string forFish(ArrayRef<OptionHelp> Options) {
  std::string Text;
  for (const OptionHelp &Option : Options) {
    const StringRef Name = StringRef(Option.Name).ltrim('-');
    std::string Choices = choicesOf(Option);
    // Each name is offered behind what is typed up to its start.
    if (Option.Name == ListOption)
      Choices = "(commandline -ct | string replace -r \"^--checks=\" \"\" | "
                "string match -r \"^(?:.*,)?-?\"){" +
                join(split(Choices, ' '), ",") + "}";
    Text +=
        formatv("complete -c cuda-access-lint -{0} {1} -d '{2}'{3}\n",
                Name.size() == 1 ? 's' : 'l', Name, plainly(Option.Description),
                Option.Form.empty() ? ""
                : Choices.empty()   ? " -r"
                                    : " -x -a '" + Choices + "'");
  }
  return Text;
}

std::string completionScript(Shell For, ArrayRef<OptionHelp> Options) {
  constexpr std::array Writers = {forBash, forZsh, forFish};
  return Writers[static_cast<size_t>(For)](Options);
}

} // namespace cudalint
