// warpcup: challenge=vector-add
// expect: invalid_entry unsupported: a host function cannot call cudaGraphCreate
void never_called() { cudaDeviceReset(); }

extern "C" void solve(const float* a, const float* b, float* c, int n) {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);  // here
}

// depth: full
