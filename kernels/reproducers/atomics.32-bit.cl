/*!
[config]
name: 32-bit atomic functions
clc_version_min: 11

[test]
name: Each function returns the old value and stores the new, in global and then in local memory
kernel_name: each
arg_in: 0 buffer uint[28] repeat 0x81234567
arg_out: 0 buffer uint[28] repeat 0xfedcba9 0x91111110 0x713579be 0x81234568 0x81234566 0xfedcba9 0x81234567 0x1214121 \
    0x8fefcfef 0x8ece8ece 0xfedcba9 0x81234567 0x81234567 0xfedcba9
arg_out: 1 buffer uint[28] repeat 0x81234567
arg_in: 2 uint 0x81234567
arg_in: 3 uint 0xfedcba9

[test]
name: The same by the names of the extensions
kernel_name: each_by_extension
arg_in: 0 buffer uint[28] repeat 0x81234567
arg_out: 0 buffer uint[28] repeat 0xfedcba9 0x91111110 0x713579be 0x81234568 0x81234566 0xfedcba9 0x81234567 0x1214121 \
    0x8fefcfef 0x8ece8ece 0xfedcba9 0x81234567 0x81234567 0xfedcba9
arg_out: 1 buffer uint[28] repeat 0x81234567
arg_in: 2 uint 0x81234567
arg_in: 3 uint 0xfedcba9

[test]
name: No update is lost
kernel_name: count
global_size: 4194304 1 1
local_size: 64 1 1
arg_in: 0 buffer uint[4] repeat 0 4194304
arg_out: 0 buffer uint[4] repeat 4194304 0
!*/

#define EACH(atomic, space, cells) \
  returned[0] = atomic##_xchg(cells + 0, x); \
  returned[1] = atomic##_add(cells + 1, x); \
  returned[2] = atomic##_sub(cells + 2, x); \
  returned[3] = atomic##_inc(cells + 3); \
  returned[4] = atomic##_dec(cells + 4); \
  returned[5] = atomic##_min(cells + 5, x); \
  returned[6] = atomic##_max(cells + 6, x); \
  returned[7] = atomic##_and(cells + 7, x); \
  returned[8] = atomic##_or(cells + 8, x); \
  returned[9] = atomic##_xor(cells + 9, x); \
  returned[10] = atomic##_cmpxchg(cells + 10, old, x); \
  returned[11] = atomic##_cmpxchg(cells + 11, old + 1, x); \
  returned[12] = atomic##_min((space int*)cells + 12, (int)x); \
  returned[13] = atomic##_max((space int*)cells + 13, (int)x);

#define EACH_IN_BOTH(name, atomic) \
  kernel void name(global uint* cells, global uint* returned, uint old, uint x) { \
    local uint tile[14]; \
    EACH(atomic, global, cells) \
    returned += 14; \
    for (int i = 0; i < 14; ++i) tile[i] = old; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    EACH(atomic, local, tile) \
    barrier(CLK_LOCAL_MEM_FENCE); \
    for (int i = 0; i < 14; ++i) cells[14 + i] = tile[i]; \
  }

EACH_IN_BOTH(each, atomic)

#if defined(cl_khr_global_int32_extended_atomics) && defined(cl_khr_local_int32_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
EACH_IN_BOTH(each_by_extension, atom)
#else
EACH_IN_BOTH(each_by_extension, atomic)
#endif

kernel void count(volatile global uint* counts) {
  atomic_add(counts + 0, 1);
  atomic_sub(counts + 1, 1);
  atomic_inc(counts + 2);
  atomic_dec(counts + 3);
}
