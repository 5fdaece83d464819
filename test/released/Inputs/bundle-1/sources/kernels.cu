__global__ void scale(float *cells, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols)
    cells[row * cols + col] *= 2;
}

__global__ void rowSums(const float *cells, float *sums, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = 0; k < cols; ++k)
    sum += cells[row * cols + k];
  sums[row] = sum;
}

void run(const float *cells, float *sums, int rows, int cols) {
  rowSums<<<(rows + 127) / 128, 128>>>(cells, sums, rows, cols);
}
