#include "runtime/compile/Symbols.h"
#include "runtime/base/Text.h"
#include <algorithm>
#include <cstring>
#include <cxxabi.h>
#include <elf.h>
#include <memory>

namespace cudalint::verify {
namespace {

/// The bit of st_other with which a cubin marks a kernel.
constexpr unsigned EntryPoint = 0x10;

template <typename T> T readAt(std::string_view Image, uint64_t Offset) {
  if (Offset > Image.size() || Image.size() - Offset < sizeof(T))
    throw Error("nvcc wrote a truncated cubin");
  T Value;
  std::memcpy(&Value, Image.data() + Offset, sizeof Value);
  return Value;
}

std::string stringAt(std::string_view Image, uint64_t Offset) {
  std::string Text;
  while (char C = readAt<char>(Image, Offset + Text.size()))
    Text += C;
  return Text;
}

/// Under -rdc, a name with internal linkage follows `__nv_static_N_`, N
/// characters that name the unit, and `_`.
std::string withoutUnit(const std::string &Symbol) {
  constexpr std::string_view Mark = "__nv_static_";
  if (!Symbol.starts_with(Mark))
    return Symbol;
  char *End = nullptr;
  size_t Length = std::strtoul(&Symbol[Mark.size()], &End, 10);
  size_t Start = End - Symbol.data() + std::min(Length, Symbol.size()) + 2;
  return Start < Symbol.size() ? Symbol.substr(Start) : Symbol;
}

std::string demangle(const std::string &Symbol) {
  // Without this check, a variable 'f' would be read as the type 'float'.
  if (!Symbol.starts_with("_Z"))
    return Symbol;
  std::unique_ptr<char, decltype(&std::free)> Text(
      abi::__cxa_demangle(Symbol.c_str(), nullptr, nullptr, nullptr),
      std::free);
  return Text ? Text.get() : Symbol;
}

/// Erases each stretch from `Start` to the next `End`, inclusive.
void eraseAll(std::string &Text, std::string_view Start, std::string_view End) {
  for (size_t At; (At = Text.find(Start)) != Text.npos;) {
    size_t Stop = Text.find(End, At);
    if (Stop == Text.npos)
      return;
    Text.erase(At, Stop + End.size() - At);
  }
}

} // namespace

CubinSymbols readSymbols(std::string_view Image) {
  auto Header = readAt<Elf64_Ehdr>(Image, 0);
  if (!Image.starts_with(ELFMAG) || Header.e_ident[EI_CLASS] != ELFCLASS64)
    throw Error("nvcc wrote something other than a cubin");
  auto Section = [&](uint64_t Index) {
    return readAt<Elf64_Shdr>(Image,
                              Header.e_shoff + Index * Header.e_shentsize);
  };
  CubinSymbols Result;
  for (unsigned I = 0; I < Header.e_shnum; ++I) {
    Elf64_Shdr Table = Section(I);
    if (stringAt(Image, Section(Header.e_shstrndx).sh_offset + Table.sh_name)
            .starts_with(".nv.shared."))
      Result.SharedBytes += Table.sh_size;
    if (Table.sh_type != SHT_SYMTAB)
      continue;
    uint64_t Names = Section(Table.sh_link).sh_offset;
    for (uint64_t At = 0; At < Table.sh_size; At += sizeof(Elf64_Sym)) {
      auto Symbol = readAt<Elf64_Sym>(Image, Table.sh_offset + At);
      std::string Name = stringAt(Image, Names + Symbol.st_name);
      if (Symbol.st_shndx == SHN_UNDEF)
        continue;
      if (ELF64_ST_TYPE(Symbol.st_info) == STT_OBJECT)
        Result.Variables.push_back(Name);
      else if (Symbol.st_other & EntryPoint)
        Result.Kernels.push_back(Name);
    }
  }
  return Result;
}

Signature::Signature(const std::string &Symbol)
    : Name(demangle(withoutUnit(Symbol))) {
  eraseAll(Name, "_INTERNAL_", "::");
  eraseAll(Name, "(anonymous namespace)", "::");
  eraseAll(Name, "__device_stub__", "stub__");
  if (!Name.ends_with(')'))
    return;
  size_t Open = Name.size() - 1;
  for (int Depth = 1; Depth > 0 && Open > 0;) {
    char C = Name[--Open];
    Depth += (C == ')') - (C == '(');
  }
  Parameters = Name.substr(Open);
  Name.erase(Open);
}

std::string Signature::plainName() const {
  constexpr std::string_view Returned = "void ";
  return Name.substr(Name.starts_with(Returned) ? Returned.size() : 0);
}

static bool haveOneName(const Signature &A, const Signature &B) {
  std::string First = A.plainName(), Second = B.plainName();
  std::erase(First, ' ');
  std::erase(Second, ' ');
  return First == Second;
}

bool isKernel(const std::string &Symbol, const std::string &Wanted) {
  Signature Each(Symbol), Target(Wanted);
  return Target.Parameters.empty() ? haveOneName(Each, Target) : Each == Target;
}

std::optional<std::string> matchSymbol(const std::vector<std::string> &Symbols,
                                       const std::string &Wanted,
                                       const std::vector<std::string> &Others) {
  if (std::ranges::count(Symbols, Wanted))
    return Wanted;
  Signature Target(Wanted);
  std::vector<std::string> Same, Namesakes;
  for (const std::string &Symbol : Symbols) {
    Signature Each(Symbol);
    auto IsEach = [&](const std::string &S) { return Signature(S) == Each; };
    if (Each == Target)
      Same.push_back(Symbol);
    else if (haveOneName(Each, Target) && std::ranges::none_of(Others, IsEach))
      Namesakes.push_back(Symbol);
  }
  const std::vector<std::string> &Found = Same.empty() ? Namesakes : Same;
  return Found.size() == 1 ? std::optional(Found[0]) : std::nullopt;
}

} // namespace cudalint::verify
