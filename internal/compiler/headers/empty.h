// Stands in for a header that only host code needs, or whose device part NVRTC
// has built in. A file that uses more of it fails here and goes to nvcc.
namespace std {}
