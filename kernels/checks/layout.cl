// What the device makes of the types that it shares with the host.
#if HAT_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if HAT_INT64
typedef ulong Wide;
#else
typedef uint2 Wide;
#endif

// Every field but the first needs padding before it, and the last after it.
typedef struct {
  uchar byte;
  uint word;
  uchar three[3];
  ushort pair;
  float4 vector;
  float real;
  Wide wide;
  char last;
} Record;

// A type's size, then its alignment: the padding that it needs after a char.
#define MEASURE(T)                       \
  {                                      \
    struct Padded {                      \
      char before;                       \
      T value;                           \
    };                                   \
    *facts++ = sizeof(T);                \
    *facts++ = sizeof(struct Padded) - sizeof(T); \
  }
#if __OPENCL_VERSION__ >= 110
#define MEASURE_3(T) MEASURE(T##3)
#else
#define MEASURE_3(T) MEASURE(T##4)
#endif
#define MEASURE_ALL(T) MEASURE(T) MEASURE(T##2) MEASURE_3(T) MEASURE(T##4) MEASURE(T##8) MEASURE(T##16)

__kernel void layout(__global const Record* input, __global Record* output, __global uint* facts, uchar byte,
                     uint word, ushort pair, float4 vector, float real, Wide wide, char last) {
  const size_t i = get_global_id(0);
  output[i].byte = input[i].byte + byte;
  output[i].word = input[i].word + word;
  for (int k = 0; k < 3; ++k) output[i].three[k] = input[i].three[2 - k];
  output[i].pair = input[i].pair + pair;
  output[i].vector = input[i].vector + vector;
  output[i].real = input[i].real + real;
  output[i].wide = input[i].wide ^ wide;
  output[i].last = input[i].last ^ last;
  if (i != 0) return;

  *facts++ = *(__global const uchar*)&input->word;
  *facts++ = sizeof(Record);
  *facts++ = sizeof(size_t);
  *facts++ = sizeof(ptrdiff_t);
  *facts++ = sizeof(input);
  MEASURE_ALL(char) MEASURE_ALL(uchar) MEASURE_ALL(short) MEASURE_ALL(ushort)
  MEASURE_ALL(int) MEASURE_ALL(uint) MEASURE_ALL(float)
#if HAT_INT64
  MEASURE_ALL(long) MEASURE_ALL(ulong)
#endif
#if HAT_FP64
  MEASURE_ALL(double)
#endif
}
