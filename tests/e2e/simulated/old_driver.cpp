// libcuda.so.1 of a driver for CUDA 11.8.

// NOLINTNEXTLINE(readability-identifier-naming): NVIDIA's name
extern "C" int cuDriverGetVersion(int* version) {
  *version = 11080;
  return 0;
}
