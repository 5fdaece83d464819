#include "tool/link/Resolver.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace cudalint {

/// How many files are looked into for one name.
constexpr size_t MaxFilesPerName = 32;
/// How many macros and inline functions may lead to one function.
constexpr size_t MaxForwarders = 16;

static bool isHeader(StringRef File) {
  return kindOf(File) != FileKind::Cuda && !isHostSource(File);
}

/// The class is zero for a free function.
static std::pair<Word, Word> classAndName(const Symbol &Id) {
  const auto [First, Second] = StringRef(Id.Name).split("::");
  return Second.empty() ? std::pair(Word(0), wordFor(First))
                        : std::pair(wordFor(First), wordFor(Second));
}

const NameGraph &Resolver::graphOf(StringRef File) {
  const std::string Root = Tree.projectRoot(File);
  return Graphs.try_emplace(Root, Root, Tree.projectFiles(Root), CacheDir)
      .first->second;
}

const Unit &Resolver::unitOf(const std::string &File) {
  const auto [Known, IsNew] = Units.try_emplace(File);
  if (IsNew)
    Known->second = Finder.unitsOf(File).front();
  return Known->second;
}

std::vector<Neighbour>
Resolver::nearest(Nodes Candidates, const std::string &From,
                  function_ref<bool(const std::string &)> Belongs) {
  MapVector<const NameGraph::File *, Traits> ByFile;
  for (const NameGraph::Node *N : Candidates)
    if (N->In->Path != From)
      ByFile[N->In] |= N->Does;
  auto Files = ByFile.takeVector();
  const size_t Count = std::min(Files.size(), MaxFilesPerName);
  std::partial_sort(Files.begin(), Files.begin() + Count, Files.end(),
                    [&](const auto &A, const auto &B) {
                      return isNearer(A.first->Path, B.first->Path, From);
                    });
  std::vector<Neighbour> Found;
  for (const auto &[File, Does] : ArrayRef(Files).take_front(Count)) {
    const auto [Owner, IsNew] = Owners.try_emplace(File->Path);
    std::string &Main = Owner->second;
    if (IsNew && !Finder.isMainFile(Main = canonicalPath(File->Path))) {
      const std::vector<std::string> Mains = Finder.mainFilesIncluding(Main);
      Main = Mains.empty() ? "" : Mains.front();
    }
    if (const auto Same =
            find_if(Found, [&](auto &N) { return N.File == Main; });
        Same != Found.end())
      Same->Does |= Does;
    else if (!Main.empty() && Main != From && Belongs(Main))
      Found.push_back(
          {Main, Does, File->ShowsCuda || graphOf(From).file(Main).ShowsCuda});
  }
  return Found;
}

const std::vector<Neighbour> &Resolver::definersOf(const std::string &From,
                                                   const External &Wanted) {
  const auto [Known, IsNew] = Definers.try_emplace({From, Wanted.Id.Usr});
  if (!IsNew)
    return Known->second;
  const NameGraph &Names = graphOf(From);
  const NameGraph::File Caller = Names.file(From);
  const auto [Class, Name] = classAndName(Wanted.Id);
  const bool IsShared = isHeader(Wanted.DeclaredIn);
  Nodes InSources, InHeaders;
  for (const NameGraph::Node *N : Names.definitionsOf(Name))
    if (N->IsLinkable && (Class == 0 || N->Scope == Class) &&
        (IsShared || mayCall(Caller, *N->In)))
      (isHeader(N->In->Path) ? InHeaders : InSources).push_back(N);
  const auto Belongs = [&](const std::string &File) {
    const NameGraph::File Callee = Names.file(File);
    return mayCall(Caller, Callee) ||
           (IsShared && !(Caller.DefinesMain && Callee.DefinesMain) &&
            unitOf(File).MayRead.contains(Wanted.DeclaredIn));
  };
  return Known->second =
             nearest(InSources.empty() ? InHeaders : InSources, From, Belongs);
}

std::vector<Neighbour> Resolver::callersOf(const std::string &Home,
                                           const Export &Called) {
  const NameGraph &Names = graphOf(Home);
  const NameGraph::File Callee = Names.file(Home);
  const auto [Class, Name] = classAndName(Called.Body.Id);
  const bool IsShared = isHeader(Called.DeclaredIn);
  SetVector<Word> Ways;
  Ways.insert(Name);
  Nodes Users;
  for (size_t Next = 0; Next < std::min(Ways.size(), MaxForwarders); ++Next)
    for (const NameGraph::Node *N : Names.usersOf(Ways[Next])) {
      if (!isHeader(N->In->Path)) {
        if (IsShared || mayCall(*N->In, Callee))
          Users.push_back(N);
      } else if (N->Name != 0 &&
                 (Class == 0 ? mayCall(*N->In, Callee) : N->Scope == Class)) {
        Ways.insert(N->Name);
      }
    }
  return nearest(Users, Home, [&](const std::string &File) {
    const NameGraph::File Caller = Names.file(File);
    return (Class == 0 && mayCall(Caller, Callee)) ||
           (IsShared && !(Caller.DefinesMain && Callee.DefinesMain) &&
            unitOf(File).MayRead.contains(Called.DeclaredIn));
  });
}

std::vector<Neighbour> Resolver::usersOf(const std::string &From,
                                         const Symbol &Global, Trait Wanted) {
  const NameGraph &Names = graphOf(From);
  const NameGraph::File Reader = Names.file(From);
  Nodes Users;
  for (const NameGraph::Node *N : Names.usersOf(classAndName(Global).second))
    if ((N->Does & Wanted) != 0 && mayCall(Reader, *N->In) &&
        mayCall(*N->In, Reader))
      Users.push_back(N);
  return nearest(Users, From, [](const std::string &) { return true; });
}

bool Resolver::isNamed(const std::string &From, const UnusedKernel &Kernel) {
  const NameGraph &Names = graphOf(From);
  const NameGraph::File Home = Names.file(Kernel.File);
  return any_of(
      Names.usersOf(wordFor(Kernel.Id.Name)), [&](const NameGraph::Node *N) {
        return N->In->Path == Kernel.File || mayCall(*N->In, Home) ||
               isHeader(N->In->Path) || isHeader(Kernel.File) ||
               unitOf(canonicalPath(N->In->Path)).MayRead.contains(Kernel.File);
      });
}

} // namespace cudalint
