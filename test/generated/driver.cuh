// What the generated callers share with driver.cu.

#pragma once

struct Case {
  char *buffers[3];
  int sizes[2];
  int width, height;

  template <typename T> T *buffer(int index) const {
    return reinterpret_cast<T *>(buffers[index]);
  }
};

// Constructing one tells the driver how to launch a kernel.
struct Caller {
  Caller(const char *name, int elementBytes, void (*launch)(const Case &));
};
