/*!
[config]
name: Each of 17 million work-items runs once

[test]
kernel_name: mark
global_size: 17825728 1 1
local_size: 64 1 1
arg_in: 0 buffer uchar[17825728] repeat 0
arg_out: 0 buffer uchar[17825728] repeat 1
!*/

kernel void mark(global uchar* marks) {
  marks[get_global_id(0)] += get_global_id(0) == get_group_id(0) * get_local_size(0) + get_local_id(0);
}
