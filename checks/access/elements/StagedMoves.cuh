// What stage-elements adds to a user's file.

#ifndef STAGED_MOVES
#define STAGED_MOVES
// NOLINTBEGIN(cuda-access-*,cuda-bank-*)
template <int Alignment> struct StagedWord { typedef unsigned Type; };
template <> struct StagedWord<2> { typedef unsigned short Type; };
template <> struct StagedWord<1> { typedef unsigned char Type; };

template <typename Word, int Threads, int Slot> __device__ inline Word *stagedSlots() {
  __shared__ Word slots[Threads * Slot];
  return slots;
}

// Moves Count elements, Step apart in memory, to or from a thread's own copy.
// If a whole warp's elements fill one range, its lanes move neighbouring words
// and exchange them through shared memory, Width words of each at a time.
template <bool Store, int Threads, int Step, int Count, typename T>
__device__ __forceinline__ void moveStaged(T *copy, const T *memory) {
  static_assert(__is_trivially_copyable(T), "elements move word by word");
  typedef typename StagedWord<alignof(T)>::Type Word;
  constexpr unsigned Size = sizeof(T) / sizeof(Word), Words = Count * Size;
  constexpr unsigned Passes = (Words - 1) / (Threads <= 256 ? 16 : 8) + 1;
  constexpr unsigned Width = (Words - 1) / Passes + 1, Slot = Width | 1;
  const auto place = [](unsigned lane, unsigned word) {
    return ((lane / Step * Count + word / Size) * Step + lane % Step) * Size + word % Size;
  };
  const auto transfer = [copy](unsigned word, Word &outside) {
    Word value = Store ? 0 : outside;
    if (!Store) memcpy((Word *)copy + word, &value, sizeof value);
    if (Store) memcpy(&value, (Word *)copy + word, sizeof value);
    if (Store) outside = value;
  };
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned lane = thread % 32;
  Word *const start = (Word *)memory - place(lane, 0);
  if (__activemask() != ~0u || thread / 32 >= Threads / 32 ||
      !__all_sync(~0u, __shfl_sync(~0u, (size_t)start, 0) == (size_t)start && __isGlobal(memory))) {
#pragma unroll Words <= 128 ? Words : 1
    for (unsigned word = 0; word < Words; ++word) transfer(word, ((Word *)memory)[place(0, word)]);
    return;
  }
  Word *const slots = stagedSlots<Word, Threads, Slot>() + (thread - lane) * Slot;
#pragma unroll Words <= 128 ? Passes : 1
  for (unsigned done = 0; done < Words; done += Width) {
#pragma unroll
    for (unsigned word = 0; word < Width; ++word)
      if (Store && done + word < Words) transfer(done + word, slots[lane * Slot + word]);
    __syncwarp();
#pragma unroll
    for (unsigned turn = 0; turn < Width; ++turn) {
      const unsigned item = turn * 32 + lane, word = item / Step % Width;
      const unsigned owner = item / Step / Width * Step + item % Step;
      Word *const slot = slots + owner * Slot + word, *const global = start + place(owner, done + word);
      if (Words % Width == 0 || done + word < Words) *(Store ? global : slot) = *(Store ? slot : global);
    }
    __syncwarp();
#pragma unroll
    for (unsigned word = 0; word < Width; ++word)
      if (!Store && done + word < Words) transfer(done + word, slots[lane * Slot + word]);
  }
}

template <int Threads, typename T>
__device__ __forceinline__ T loadStaged(const T &element) {
  union Raw { T value; __device__ Raw() {} } raw;
  moveStaged<false, Threads, 1, 1>(&raw.value, &element);
  return raw.value;
}

template <int Threads, typename T>
__device__ __forceinline__ void storeStaged(T &element, T value) {
  moveStaged<true, Threads, 1, 1>(&value, &element);
}

template <int Threads, int Step = 1, typename T, int Count>
__device__ __forceinline__ void loadStaged(T (&copy)[Count], const T *memory) {
  moveStaged<false, Threads, Step, Count>(copy, memory);
}

template <int Threads, int Step = 1, typename T, int Count>
__device__ __forceinline__ void storeStaged(T *memory, T (&copy)[Count]) {
  moveStaged<true, Threads, Step, Count>(copy, memory);
}
// NOLINTEND(cuda-access-*,cuda-bank-*)
#endif
