// A forward FFT of SIZE complex floats, by decimation in time, in two passes over global memory.
//
// A pass sees the signal as a matrix of HELD x `radix` rows, and each group transforms a tile of neighbouring
// columns. A work-item holds HELD points of LANES columns in private memory, and does a stage of radix HELD on
// them. The group exchanges its points through local memory, and a stage of radix `radix` follows. The first
// pass writes its columns as rows. The second works in place, and leaves the spectrum in natural order.
//
// The host defines the base-2 logarithms HELD_BITS, FIRST_BITS and SECOND_BITS (of each pass's `radix`),
// ROW_POINTS (a tile has HELD times as many), and PTX on NVIDIA's driver.
#define HELD (1 << HELD_BITS)
#define SIZE (1 << (2 * HELD_BITS + FIRST_BITS + SECOND_BITS))
#define ITEMS (ROW_POINTS / LANES)
// The padding spreads the work-items that read together over the banks of local memory.
#define PITCH(first) (ROW_POINTS + ((first) ? 1 : ROW_POINTS >> SECOND_BITS))
#define INLINE __attribute__((always_inline))

#if WIDE
// One work-item does a whole tile's items in turn, which keeps each one's points in the nearest cache. Nothing
// outlives its turn, so local memory holds both the real and the imaginary parts. The points would not fit in
// registers, and unrolling would make the build take longer than the benchmark.
#define GROUP 1
#define EACH_ITEM UNROLL for (uint item = 0; item < ITEMS; ++item)
#define TILE_PARTS 2
#define UNROLL _Pragma("unroll 1")
#else
// The points stay in registers, and the two parts take turns in local memory.
#define GROUP ITEMS
#define EACH_ITEM
#define TILE_PARTS 1
#define UNROLL _Pragma("unroll")
#endif

typedef union {
  VECTOR all;
  float lane[LANES];
} Lanes;

// cos(pi i / 16)
__constant float cosines[9] = {1.0f,         0.980785280f, 0.923879533f, 0.831469612f, 0.707106781f,
                               0.555570233f, 0.382683432f, 0.195090322f, 0.0f};

// A table, since LLVM turns the shifts into an intrinsic that Oclgrind lacks.
__constant int reversals[32] = {0, 16, 8, 24, 4, 20, 12, 28, 2, 18, 10, 26, 6, 22, 14, 30,
                                1, 17, 9, 25, 5, 21, 13, 29, 3, 19, 11, 27, 7, 23, 15, 31};

INLINE int reversed(int i, int bits) {
  return reversals[i] >> (5 - bits);
}

// In memory, real and imaginary parts alternate. `once` marks data that is not wanted again, so that the cache
// keeps what lies between the passes instead. OpenCL C has no way to say that.
INLINE void load_points(VECTOR* re, VECTOR* im, __global const float2* from, bool once) {
#if PTX
  if (once) {
    asm volatile("ld.global.cs.v2.f32 {%0, %1}, [%2];" : "=f"(*re), "=f"(*im) : "l"(from));
    return;
  }
#endif
#if LANES == 1
  const float2 point = *from;
  *re = point.x;
  *im = point.y;
#else
  const VECTOR low = ((__global const VECTOR*)from)[0], high = ((__global const VECTOR*)from)[1];
  *re = (VECTOR)(low.even, high.even);
  *im = (VECTOR)(low.odd, high.odd);
#endif
}

INLINE void store_points(VECTOR re, VECTOR im, __global float2* to, bool once) {
#if PTX
  if (once) {
    asm volatile("st.global.cs.v2.f32 [%2], {%0, %1};" : : "f"(re), "f"(im), "l"(to));
    return;
  }
#endif
#if LANES == 1
  *to = (float2)(re, im);
#else
  VECTOR low, high;
  low.even = re.lo;
  low.odd = im.lo;
  high.even = re.hi;
  high.odd = im.hi;
  ((__global VECTOR*)to)[0] = low;
  ((__global VECTOR*)to)[1] = high;
#endif
}

// A CPU does not foresee strides of a page and more, and PoCL's prefetch() does nothing.
INLINE void prefetch_points(__global const float2* from) {
#if WIDE && __has_builtin(__builtin_prefetch) && (defined(__x86_64__) || defined(__aarch64__))
  for (int i = 0; i < LANES; i += 8) __builtin_prefetch((const void*)(size_t)(from + i), 0, 2);
#endif
}

// Joins element k of 2^bits spectra of `span` points each, given in bit-reversed order, into the elements
// k, k + span ... of one spectrum. roots[span * (level + 1) + k] is exp(-pi i k / (span << level)).
INLINE void stage(VECTOR* re, VECTOR* im, int bits, __global const float2* roots, int span, int k) {
  UNROLL for (int level = 0; level < bits; ++level) {
    VECTOR root_re = 1, root_im = 0, w_re = 1, w_im = 0;
    if (span > 1) load_points(&root_re, &root_im, roots + span * (level + 1) + k, false);
    const int block_bits = bits - 1 - level;
    UNROLL for (int butterfly = 0; butterfly < (1 << bits) / 2; ++butterfly) {
      const int place = butterfly >> block_bits;
      const int block = butterfly & ((1 << block_bits) - 1);
      if (block == 0) {
        const int sixteenths = place << (4 - level);
        const float c = cosines[sixteenths & 7], s = cosines[8 - (sixteenths & 7)];
        const VECTOR turned_re = sixteenths & 7 ? root_re * c + root_im * s : root_re;
        const VECTOR turned_im = sixteenths & 7 ? root_im * c - root_re * s : root_im;
        w_re = sixteenths & 8 ? turned_im : turned_re;
        w_im = sixteenths & 8 ? -turned_re : turned_im;
      }
      const int a = (block << (level + 1)) + place, b = a + (1 << level);
      // a + w b, and a - w b as twice a less that: six multiply-adds.
      const VECTOR sum_re = w_re * re[b] + (re[a] - w_im * im[b]);
      const VECTOR sum_im = w_re * im[b] + (im[a] + w_im * re[b]);
      re[b] = 2.0f * re[a] - sum_re;
      im[b] = 2.0f * im[a] - sum_im;
      re[a] = sum_re;
      im[a] = sum_im;
    }
  }
}

// The row and the column of the tile at which an item does its nth transform of the second stage. Neighbours
// take neighbouring addresses of the pass's output.
INLINE int2 second_place(uint item, int nth, bool first, int columns) {
  const uint index = (item + nth * ITEMS) * LANES;
  return first ? (int2)(index % HELD, index / HELD) : (int2)(index / columns, index % columns);
}

INLINE void put_part(const VECTOR* part, __local float* tile, uint item, int pitch) {
  UNROLL for (int row = 0; row < HELD; ++row) {
    const Lanes lanes = {part[row]};
    for (int i = 0; i < LANES; ++i) tile[row * pitch + (int)item * LANES + i] = lanes.lane[i];
  }
}

INLINE void get_part(VECTOR* part, __local const float* tile, uint item, bool first, int bits) {
  const int pitch = PITCH(first), columns = ROW_POINTS >> bits;
  UNROLL for (int point = 0; point < HELD; ++point) {
    const int2 place = second_place(item, point >> bits, first, columns);
    __local const float* from = tile + place.x * pitch + place.y;
    from += reversed(point & ((1 << bits) - 1), bits) * columns;
    Lanes lanes;
    for (int i = 0; i < LANES; ++i) lanes.lane[i] = from[i * (first ? pitch : 1)];
    part[point] = lanes.all;
  }
}

INLINE void pass(__global const float2* input, __global float2* output, __global const float2* roots,
                 __local float* tile, bool first, int bits) {
  const int rows = HELD << bits, width = SIZE / rows, columns = ROW_POINTS >> bits;
  const int left = (int)get_group_id(0) * columns, pitch = PITCH(first);
  __local float* im_tile = tile + (TILE_PARTS - 1) * HELD * pitch;
  const uint item = get_local_id(0);
  VECTOR re[HELD], im[HELD];

  EACH_ITEM {
    const int column = left + item * LANES % columns;
    __global const float2* from = input + item * LANES / columns * width + column;
    UNROLL for (int i = 0; i < HELD; ++i) {
      prefetch_points(from + ((i << bits) + 1) * width);
      load_points(re + i, im + i, from + (reversed(i, HELD_BITS) << bits) * width, first);
    }
    stage(re, im, HELD_BITS, roots, first ? 1 : width, column);
    put_part(re, tile, item, pitch);
#if !WIDE
    barrier(CLK_LOCAL_MEM_FENCE);
    get_part(re, tile, item, first, bits);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    put_part(im, im_tile, item, pitch);
  }
#if !WIDE
  // The global fence is for the second pass, which overwrites what other work-items have read.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif

  const int span = first ? HELD : HELD * width;
  EACH_ITEM {
    if (WIDE) get_part(re, tile, item, first, bits);
    get_part(im, im_tile, item, first, bits);
    UNROLL for (int nth = 0; nth < HELD >> bits; ++nth) {
      const int2 place = second_place(item, nth, first, columns);
      const int k = first ? place.x : place.x * width + left + place.y;
      stage(re + (nth << bits), im + (nth << bits), bits, roots, span, k);
      __global float2* to = output + (first ? (left + place.y) * rows : 0) + k;
      UNROLL for (int i = 0; i < 1 << bits; ++i) {
        store_points(re[(nth << bits) + i], im[(nth << bits) + i], to + i * span, !first);
      }
    }
  }
}

// The range's second dimension counts signals from `first_signal`. The first `half_done` of them get their
// second pass and the others their first, so that one launch can do a step of a pipeline.
KERNEL __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void fft(__global const float2* restrict signals, __global float2* spectra, __global const float2* restrict roots,
         uint first_signal, uint half_done) {
  __local float tile[TILE_PARTS * HELD * PITCH(false)];
  const size_t start = (first_signal + get_group_id(1)) * SIZE;
  if (get_group_id(1) < half_done) {
    pass(spectra + start, spectra + start, roots, tile, false, SECOND_BITS);
  } else {
    pass(signals + start, spectra + start, roots, tile, true, FIRST_BITS);
  }
}
