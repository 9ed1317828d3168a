// Each output sums sqrt(u) + sin(u) + cos(u) over the window that starts at its own place in the table. u is
// the table's entry plus 1/256 for each earlier entry of the window, so overlapping windows share no term.
// A window that passes the right edge goes on in the next row.
#if LANES == 1
#define LOAD(address) (*(address))
#else
#define LOAD(address) JOIN(vload, LANES)(0, address)
#endif

KERNEL void lookup(__global const SCALAR* restrict table, __global VECTOR* restrict sums, int window) {
  const size_t place = get_global_id(1) * get_global_size(0) + get_global_id(0);
  __global const SCALAR* row = table + place * LANES;
#ifdef TERMS_ALONE
  const VECTOR entry = ((__global const VECTOR*)table)[place];
#endif
  VECTOR sum = 0;
  SCALAR shift = 0;
#pragma unroll 1
  for (int y = 0; y < window; ++y) {
    VECTOR row_sum = 0;
#pragma unroll 1
    for (int x = 0; x < window; ++x) {
#ifndef TERMS_ALONE
      const VECTOR entry = LOAD(row + x);
#endif
      const VECTOR u = entry + shift;
      row_sum += sqrt(u) + sin(u) + cos(u);
      shift += (SCALAR)0x1p-8f;
    }
    sum += row_sum;
    row += get_global_size(0) * LANES;
  }
  sums[place] = sum;
}
