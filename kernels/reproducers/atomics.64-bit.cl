/*!
[config]
name: 64-bit atomic functions
require_device_extensions: cl_khr_int64_base_atomics cl_khr_int64_extended_atomics

[test]
name: Each function returns the old value and stores the new, in global and then in local memory
kernel_name: each
arg_in: 0 buffer ulong[28] repeat 0x8123456789abcdef
arg_out: 0 buffer ulong[28] repeat 0xfedcba9f7654321 0x9111111181111110 0x713579bd92468ace 0x8123456789abcdf0 \
    0x8123456789abcdee 0xfedcba9f7654321 0x8123456789abcdef 0x121412181214121 \
    0x8fefcfefffefcfef 0x8ece8ece7ece8ece 0xfedcba9f7654321 0x8123456789abcdef \
    0x8123456789abcdef 0xfedcba9f7654321
arg_out: 1 buffer ulong[28] repeat 0x8123456789abcdef
arg_in: 2 ulong 0x8123456789abcdef
arg_in: 3 ulong 0xfedcba9f7654321

[test]
name: No update is lost
kernel_name: count
global_size: 4194304 1 1
local_size: 64 1 1
arg_in: 0 buffer ulong[4] repeat 0 4194304
arg_out: 0 buffer ulong[4] repeat 4194304 0
!*/

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define EACH(space, cells) \
  returned[0] = atom_xchg(cells + 0, x); \
  returned[1] = atom_add(cells + 1, x); \
  returned[2] = atom_sub(cells + 2, x); \
  returned[3] = atom_inc(cells + 3); \
  returned[4] = atom_dec(cells + 4); \
  returned[5] = atom_min(cells + 5, x); \
  returned[6] = atom_max(cells + 6, x); \
  returned[7] = atom_and(cells + 7, x); \
  returned[8] = atom_or(cells + 8, x); \
  returned[9] = atom_xor(cells + 9, x); \
  returned[10] = atom_cmpxchg(cells + 10, old, x); \
  returned[11] = atom_cmpxchg(cells + 11, old + 1, x); \
  returned[12] = atom_min((space long*)cells + 12, (long)x); \
  returned[13] = atom_max((space long*)cells + 13, (long)x);

kernel void each(global ulong* cells, global ulong* returned, ulong old, ulong x) {
  local ulong tile[14];
  EACH(global, cells)
  returned += 14;
  for (int i = 0; i < 14; ++i) tile[i] = old;
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH(local, tile)
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 14; ++i) cells[14 + i] = tile[i];
}

kernel void count(volatile global ulong* counts) {
  atom_add(counts + 0, 1);
  atom_sub(counts + 1, 1);
  atom_inc(counts + 2);
  atom_dec(counts + 3);
}
