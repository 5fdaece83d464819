// What stage-rows adds to a user's file.

#ifndef CUDA_ACCESS_COPY_ROWS
#define CUDA_ACCESS_COPY_ROWS
// Copies `count` elements from each thread's `row` to its line of `tile`, or
// with `Store` back. A whole warp with evenly spaced rows moves them together,
// neighbouring lanes taking neighbouring elements.
template <bool Store, typename T, int Width>
__device__ __forceinline__ void copyRows(T (*tile)[Width], const T *row, int count) {
  const int columns = Width - 1; // One more keeps the lines in different banks.
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int lane = thread % 32;
  if (__activemask() == ~0u) {
    const long long first = __shfl_sync(~0u, (long long)row, 0);
    const long long pitch = __shfl_sync(~0u, (long long)row, 1) - first;
    const bool sameCount = __shfl_sync(~0u, count, 0) == count;
    if (__all_sync(~0u, sameCount && (long long)row == first + lane * pitch)) {
      const int column = lane % columns, line = lane / columns, step = 32 / columns;
      char *const from = (char *)row + (first - (long long)row) + line * pitch + column * sizeof(T);
      tile += thread - lane + line;
      T values[columns];
      __syncwarp();
#pragma unroll
      for (int k = 0; k < columns; ++k)
        if (column < count)
          values[k] = Store ? tile[k * step][column] : *(T *)(from + k * step * pitch);
      __syncwarp(); // Keeps all the loads in flight at once.
#pragma unroll
      for (int k = 0; k < columns; ++k)
        if (column < count)
          (Store ? *(T *)(from + k * step * pitch) : tile[k * step][column]) = values[k];
      __syncwarp();
      return;
    }
  }
  for (int k = 0; k < count; ++k) {
    if (Store)
      ((T *)row)[k] = tile[thread][k]; // NOLINT(cuda-access-*)
    else
      tile[thread][k] = row[k]; // NOLINT(cuda-access-*)
  }
}
#endif
