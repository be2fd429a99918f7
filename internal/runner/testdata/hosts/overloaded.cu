// warpcup: challenge=vector-add
// expect: invalid_entry signature: solve cannot be called; it must be one function
void solve(const float* a, const float* b, float* c, int n) {}  // here

void solve(const double* a, const double* b, double* c, int n) {}

// depth: full
