#include "tool/merge/Wording.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudalint {

constexpr size_t MaxHeadersNamed = 3;

std::string counted(size_t Count, StringRef Noun) {
  StringRef Plural = Noun.ends_with("x") ? "es" : "s";
  if (Count != 1 && Noun.consume_back("y"))
    Plural = "ies";
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

std::string describe(const Place &Where) {
  if (Where.Line == 0)
    return displayPath(Where.File);
  return formatv("{0}:{1}:{2}", displayPath(Where.File), Where.Line,
                 Where.Column);
}

std::string describe(const FixResult &Fix) {
  std::string Text = "fix '" + Fix.Rewrite + "': " + Fix.Title;
  if (!Fix.isSafe())
    Text = "unsafe " + Text + " (" + Fix.Assumes.text() + ")";
  if (Fix.When == Applies::OnRequest)
    Text += "; not known to gain, so only with --rewrite=" + Fix.Rewrite;
  else if (Fix.When == Applies::Never)
    Text += "; see it with --diff --rewrite=" + Fix.Rewrite;
  return Text;
}

std::string asUtf8(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

std::string percentEncoded(StringRef Bytes,
                           function_ref<bool(char)> IsSpecial) {
  std::string Text;
  for (const char C : Bytes)
    Text += IsSpecial(C) ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Text;
}

std::string logLine(StringRef Text) {
  std::string Line;
  const size_t Start = Text.find_if([](char C) { return C > ' '; });
  for (const auto [At, C] : enumerate(Text)) {
    const StringRef Rest = Text.drop_front(At);
    if (uint8_t(C) < ' ' || (At == Start && Rest.starts_with("::")) ||
        Rest.starts_with("##[") || Rest.starts_with("##vso["))
      Line += "<" + toHex(Rest.take_front()) + ">";
    else
      Line += C;
  }
  return Line + '\n';
}

static std::string describeMissing(ArrayRef<std::string> Headers) {
  std::string Text =
      "missing '" + join(Headers.take_front(MaxHeadersNamed), "', '") + "'";
  if (Headers.size() > MaxHeadersNamed)
    Text += formatv(" and {0} more", Headers.size() - MaxHeadersNamed);
  return Text + " (add '-- -I DIR')";
}

static std::string describeErrors(const UnitResult &Result) {
  std::string Text = counted(Result.Errors, "error");
  if (Result.Errors > 1)
    Text += ", the first";
  if (!Result.FirstError.Where.File.empty())
    Text += " at " + describe(Result.FirstError.Where);
  Text += ": " + Result.FirstError.Message;
  if (!Result.MissingHeaders.empty())
    return Text;
  // Macros are written in capitals.
  if (!Result.UnknownName.empty() && none_of(Result.UnknownName, isLower))
    return Text + " (if the build defines it, add '-- -D" + Result.UnknownName +
           "=VALUE')";
  if (any_of(std::array{"'at'", "'at::", "'c10", "'torch"},
             [&](StringRef Name) {
               return StringRef(Result.FirstError.Message).contains(Name);
             }))
    return Text + " (for PyTorch's own headers, add '--real-torch-headers' and "
                  "the build's flags)";
  return Text + " (give the build's flags with '-p DIR' or after '--')";
}

std::string describeTrouble(const UnitResult &Result) {
  if (!Result.Failure.empty())
    return Result.Failure;
  std::vector<std::string> Parts;
  if (!Result.MissingHeaders.empty())
    Parts.push_back(describeMissing(Result.MissingHeaders));
  if (Result.Errors)
    Parts.push_back(describeErrors(Result));
  return join(Parts, "; ");
}

} // namespace cudalint
