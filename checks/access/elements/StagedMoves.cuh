// What stage-elements adds to a user's file.

#ifndef STAGED_MOVES
#define STAGED_MOVES
template <int Alignment> struct StagedWord { typedef unsigned Type; };
template <> struct StagedWord<2> { typedef unsigned short Type; };
template <> struct StagedWord<1> { typedef unsigned char Type; };

template <typename Word, int Length> __device__ inline Word *stagedSlots() {
  __shared__ Word slots[Length];
  return slots;
}

// Moves Count elements, Step apart in memory, to or from a thread's own copy.
// Where a warp's elements fill one range, its lanes move neighbouring words and
// exchange them through shared memory, which has slots for a block's first
// Threads threads. Anywhere else each thread moves its own.
template <bool Store, int Threads, int Step, int Count, typename T>
__device__ __forceinline__ void moveStaged(T *copy, const T *memory) {
  static_assert(__is_trivially_copyable(T), "elements move word by word");
  typedef typename StagedWord<alignof(T)>::Type Word;
  constexpr unsigned Size = sizeof(T) / sizeof(Word), Words = Count * Size;
  constexpr unsigned Passes = (Words - 1) / (Threads <= 256 ? 16 : 8) + 1;
  constexpr unsigned Width = (Words - 1) / Passes + 1, Slot = Width | 1;
  const auto place = [](unsigned lane, unsigned word) {
    return (lane / Step * Count + word / Size) * Step * Size +
           lane % Step * Size + word % Size;
  };
  const auto transfer = [copy](unsigned word, Word *outside) {
    Word value;
    if (Store) {
      memcpy(&value, (Word *)copy + word, sizeof(Word));
      *outside = value;
    } else {
      value = *outside;
      memcpy((Word *)copy + word, &value, sizeof(Word));
    }
  };
  const unsigned thread =
      (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned mask = __activemask(), lanes = __popc(mask);
  const unsigned lane = thread % 32, leader = __ffs(mask) - 1;
  const unsigned warp = __shfl_sync(mask, thread / 32, leader);
  const unsigned long long own = (unsigned long long)memory;
  const unsigned long long first = __shfl_sync(mask, own, leader);
  const bool together = __all_sync(
      mask, warp < Threads / 32 && lane < lanes && lanes % Step == 0 &&
                __isGlobal(memory) && own == first + place(lane, 0) * sizeof(Word));
  Word *const start = (Word *)memory - place(lane * together, 0);
  if (!together) {
    __syncwarp(mask);
#pragma unroll Words <= 128 ? Words : 1
    for (unsigned word = 0; word < Words; ++word)
      transfer(word, start + place(0, word));
    __syncwarp(mask);
    return;
  }
  Word *const slots = stagedSlots<Word, Threads * Slot>() + warp * 32 * Slot;
#pragma unroll Words <= 128 ? Passes : 1
  for (unsigned done = 0; done < Words; done += Width) {
#pragma unroll
    for (unsigned word = 0; word < Width; ++word)
      if (Store && done + word < Words)
        transfer(done + word, slots + lane * Slot + word);
    __syncwarp(mask);
#pragma unroll
    for (unsigned turn = 0; turn < Width; ++turn) {
      const unsigned item = turn * lanes + lane, word = item / Step % Width;
      const unsigned owner = item / Step / Width * Step + item % Step;
      if (Words % Width != 0 && done + word >= Words)
        continue;
      if (Store)
        start[place(owner, done + word)] = slots[owner * Slot + word];
      else
        slots[owner * Slot + word] = start[place(owner, done + word)];
    }
    __syncwarp(mask);
#pragma unroll
    for (unsigned word = 0; word < Width; ++word)
      if (!Store && done + word < Words)
        transfer(done + word, slots + lane * Slot + word);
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
#endif
