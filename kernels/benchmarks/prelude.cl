// Goes ahead of every benchmark. The host defines SCALAR, LANES and VECTOR (LANES of SCALAR), and WIDE where the
// kernel's own vectors fill a CPU's registers.
#ifdef USES_double
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef USES_half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

// The hint keeps Intel's compiler from taking the vectors apart in order to vectorise across work-items.
#if WIDE
#define KERNEL __kernel __attribute__((vec_type_hint(VECTOR)))
#else
#define KERNEL __kernel
#endif

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

// For output that nothing reads soon. With a plain store, a CPU first reads the line that it is to overwrite.
#if WIDE && __has_builtin(__builtin_nontemporal_store)
#define STREAM_OUT(address, value) __builtin_nontemporal_store(value, address)
#else
#define STREAM_OUT(address, value) (*(address) = (value))
#endif
