#include "runtime/capture/Request.h"
#include "runtime/base/Text.h"
#include "runtime/compile/Symbols.h"
#include <fnmatch.h>
#include <iomanip>

namespace cudalint::verify {

constexpr const char *RequestVariable = "CUDA_ACCESS_CAPTURE";

bool CaptureRequest::wants(const std::string &Symbol) const {
  std::string Name = Signature(Symbol).plainName();
  std::string Template = Name.substr(0, Name.find('<'));
  std::string Unqualified = Template.substr(Template.rfind(':') + 1);
  return Kernels.empty() ||
         std::ranges::any_of(Kernels, [&](const std::string &Pattern) {
           return isKernel(Symbol, Pattern) ||
                  std::ranges::any_of(std::array{Name, Template, Unqualified},
                                      [&](const std::string &Form) {
                                        return fnmatch(Pattern.c_str(),
                                                       Form.c_str(), 0) == 0;
                                      });
         });
}

void CaptureRequest::putInEnvironment() const {
  std::ostringstream Out;
  Out << std::quoted(Staging.string()) << std::quoted(CuptiPath)
      << std::quoted(CuptiFolders) << MostBytes << ' ' << Ordinals.size();
  for (uint64_t Ordinal : Ordinals)
    Out << ' ' << Ordinal;
  for (const std::string &Pattern : Kernels)
    Out << ' ' << std::quoted(Pattern);
  setenv(RequestVariable, Out.str().c_str(), 1);
}

CaptureRequest CaptureRequest::fromEnvironment() {
  const char *Text = std::getenv(RequestVariable);
  std::istringstream In(Text ? Text : "");
  In.imbue(std::locale::classic());
  CaptureRequest R;
  std::string Word;
  size_t Count = 0;
  In >> std::quoted(Word) >> std::quoted(R.CuptiPath) >>
      std::quoted(R.CuptiFolders) >> R.MostBytes >> Count;
  R.Staging = Word;
  R.Ordinals.clear();
  for (uint64_t Ordinal = 0; R.Ordinals.size() < Count && In >> Ordinal;)
    R.Ordinals.push_back(Ordinal);
  if (!In)
    throw Error("run the program through 'cuda-access-verify capture'");
  while (In >> std::quoted(Word))
    R.Kernels.push_back(Word);
  return R;
}

} // namespace cudalint::verify
