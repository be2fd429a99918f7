// Package program builds and runs a whole program, with its own main().
//
// nvcc builds it as it would for the user. For a GPU it is linked with CUDA's
// runtime and runs natively. For the CPU device it is linked with the library of
// package hostcode, which starts warpcup as the other end of its pipe (see
// Serve). On both, linked/launches.cpp tells of the launches that fail.
//
// It is the user's own program on their own machine, so nothing is confined.
package program
