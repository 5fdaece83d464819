#include "runtime/compile/SharedMemory.h"
#include "runtime/base/Text.h"
#include "runtime/compile/Symbols.h"
#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace cudalint::verify {
namespace {

std::vector<std::string> wordsOf(std::string Line) {
  Line.erase(std::min(Line.find("//"), Line.size()));
  std::ranges::replace_if(
      Line,
      [](unsigned char C) {
        return !std::isalnum(C) && C != '_' && C != '$' && C != '.';
      },
      ' ');
  std::istringstream In(Line);
  std::vector<std::string> Words;
  for (std::string Word; In >> Word;)
    Words.push_back(Word);
  return Words;
}

struct Need {
  uint64_t StaticBytes = 0;
  bool Dynamic = false;
};

/// The functions of a module of PTX, and its shared variables.
struct Listing {
  struct Function {
    bool IsKernel = false, IsVisible = false;
    std::set<std::string> Mentions;
  };

  explicit Listing(const std::string &Ptx) {
    std::istringstream In(Ptx);
    Function *Current = nullptr;
    for (std::string Line; std::getline(In, Line);) {
      std::vector<std::string> Words = wordsOf(Line);
      auto Has = [&](const char *Word) {
        return std::ranges::count(Words, Word) > 0;
      };
      if (Has(".func") || Has(".entry")) {
        // The name ends the line; the parameters have lines of their own.
        Current = &Functions[Words.back()];
        Current->IsKernel = Has(".entry");
        Current->IsVisible = Has(".visible");
      } else if (Has(".shared")) {
        declare(Words);
      } else if (Current) {
        Current->Mentions.insert(Words.begin(), Words.end());
      }
    }
  }

  /// Reads `.shared .align 4 .b8 name 128`, where the count may be absent.
  void declare(const std::vector<std::string> &Words) {
    bool IsArray = std::isdigit(Words.back()[0]);
    if (Words.size() < 3u + IsArray)
      return;
    auto Name = Words.end() - 1 - IsArray;
    const std::string &Type = Name[-1];
    uint64_t Bits = std::atoi(Type.c_str() + std::min<size_t>(2, Type.size()));
    uint64_t Count = IsArray ? std::atoll(Words.back().c_str()) : 1;
    Variables[*Name] =
        Words[0] == ".extern" ? Need{0, true} : Need{Bits / 8 * Count, false};
  }

  /// With all that the function calls.
  Need needOf(const std::string &Name) const {
    Need Sum;
    std::set<std::string> Seen{Name};
    for (std::vector<std::string> Pending{Name}; !Pending.empty();) {
      std::string Next = std::move(Pending.back());
      Pending.pop_back();
      if (auto V = Variables.find(Next); V != Variables.end())
        Sum = {Sum.StaticBytes + V->second.StaticBytes,
               Sum.Dynamic || V->second.Dynamic};
      if (auto F = Functions.find(Next); F != Functions.end())
        for (const std::string &Word : F->second.Mentions)
          if (Seen.insert(Word).second)
            Pending.push_back(Word);
    }
    return Sum;
  }

  std::map<std::string, Function> Functions;
  std::map<std::string, Need> Variables;
};

} // namespace

void compareSharedMemory(const std::string &Before, const std::string &After,
                         bool OtherUnits) {
  Listing Old(Before), New(After);
  std::vector<std::string> Names;
  for (const auto &[Name, F] : New.Functions)
    Names.push_back(Name);
  for (const auto &[Name, F] : Old.Functions) {
    Need Was = Old.needOf(Name);
    if (F.IsKernel ? !Was.Dynamic : !(F.IsVisible && OtherUnits))
      continue;
    std::optional<std::string> Same = matchSymbol(Names, Name);
    if (uint64_t Now = Same ? New.needOf(*Same).StaticBytes : 0;
        Now > Was.StaticBytes)
      throw Error("adds {} bytes of shared memory to '{}', {}",
                  Now - Was.StaticBytes, Signature(Name).plainName(),
                  F.IsKernel
                      ? "whose launches could use them as dynamic shared memory"
                      : "which kernels of other units may call under -rdc "
                        "with none to spare");
  }
}

} // namespace cudalint::verify
