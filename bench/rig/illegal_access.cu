namespace {

__global__ void store_through(int* pointer) { *pointer = 1; }

}  // namespace

void launch_illegal_access() { store_through<<<1, 1>>>(nullptr); }
