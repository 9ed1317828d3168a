/*!
[config]
name: Each of millions of work-items runs once
clc_version_min: 11
kernel_name: mark

[test]
name: One dimension
dimensions: 1
global_size: 17825728 1 1
local_size: 64 1 1
arg_in: 0 buffer uchar[17825728] repeat 0
arg_out: 0 buffer uchar[17825728] repeat 1

[test]
name: An odd size, at an offset, in groups of the driver's choice
dimensions: 1
global_size: 1276275 1 1
local_size: NULL
global_offset: 1001 0 0
arg_in: 0 buffer uchar[1276275] repeat 0
arg_out: 0 buffer uchar[1276275] repeat 1

[test]
name: Many groups along y
dimensions: 2
global_size: 64 66001 1
local_size: 64 1 1
arg_in: 0 buffer uchar[4224064] repeat 0
arg_out: 0 buffer uchar[4224064] repeat 1

[test]
name: Many groups along z
dimensions: 3
global_size: 64 1 66001
local_size: 64 1 1
arg_in: 0 buffer uchar[4224064] repeat 0
arg_out: 0 buffer uchar[4224064] repeat 1
!*/

kernel void mark(global uchar* marks) {
  size_t place = 0;
  bool consistent = true;
  for (int d = 2; d >= 0; --d) {
    const size_t at = get_global_id(d) - get_global_offset(d);
    place = place * get_global_size(d) + at;
    consistent &= at == get_group_id(d) * get_local_size(d) + get_local_id(d);
  }
  marks[place] += consistent;
}
