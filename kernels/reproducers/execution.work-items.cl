/*!
# A work-item that runs adds 1 to its element. It also sets a bit for each wrong answer: 0x2 for get_work_dim,
# and from 0x100 up, in a byte for each dimension: get_global_size, get_local_size, get_num_groups,
# get_global_offset, get_local_id, get_group_id.
[config]
name: The work-item functions
clc_version_min: 11
kernel_name: describe

[test]
name: One dimension
global_size: 259 1 1
local_size: 7 1 1
global_offset: 100003 0 0
arg_in: 0 buffer uint[259] repeat 0
arg_out: 0 buffer uint[259] repeat 1
arg_in: 1 buffer uint[10] 259 1 1 7 1 1 100003 0 0 1

[test]
name: Two dimensions
dimensions: 2
global_size: 15 28 1
local_size: 5 4 1
global_offset: 9 70 0
arg_in: 0 buffer uint[420] repeat 0
arg_out: 0 buffer uint[420] repeat 1
arg_in: 1 buffer uint[10] 15 28 1 5 4 1 9 70 0 2

[test]
name: Three dimensions
dimensions: 3
global_size: 10 21 24
local_size: 2 3 4
global_offset: 11 22 33
arg_in: 0 buffer uint[5040] repeat 0
arg_out: 0 buffer uint[5040] repeat 1
arg_in: 1 buffer uint[10] 10 21 24 2 3 4 11 22 33 3
!*/

kernel void describe(global uint* out, global const uint* asked) {
  global const uint *size = asked, *group = asked + 3, *offset = asked + 6;
  uint wrong = (get_work_dim() != asked[9]) << 1;
  size_t place = 0, stride = 1;
  for (uint d = 0; d < 3; ++d) {
    const size_t at = get_global_id(d) - offset[d];
    if (at >= size[d]) return;
    wrong |= ((get_global_size(d) != size[d]) | (get_local_size(d) != group[d]) << 1 |
              (get_num_groups(d) != size[d] / group[d]) << 2 | (get_global_offset(d) != offset[d]) << 3 |
              (get_local_id(d) != at % group[d]) << 4 | (get_group_id(d) != at / group[d]) << 5)
             << (8 + 8 * d);
    place += stride * at;
    stride *= size[d];
  }
  out[place] += 1 + wrong;
}
