/*!
# Each work-item offers its number, and writes how far off each function's answer is.
[config]
name: Work-group functions
build_options: -cl-std=CL3.0

[test]
kernel_name: combine
global_size: 256 1 1
local_size: 64 1 1
arg_out: 0 buffer int[4096] repeat 0
!*/

kernel void combine(global int* errors) {
  const int x = get_local_id(0), n = get_local_size(0);
  errors += 16 * get_global_id(0);
  for (int i = 0; i < 16; ++i) errors[i] = 0;
  errors[0] = work_group_reduce_add(x) - n * (n - 1) / 2;
  errors[1] = work_group_reduce_min(x);
  errors[2] = work_group_reduce_max(x) - (n - 1);
  errors[3] = work_group_scan_inclusive_add(x) - x * (x + 1) / 2;
  errors[4] = work_group_scan_exclusive_add(x) - x * (x - 1) / 2;
  errors[5] = work_group_broadcast(x, n / 2) - n / 2;
  errors[6] = work_group_any(x == n - 1) == 0;
  errors[7] = work_group_all(x != n - 1) != 0;
  errors[8] = work_group_scan_inclusive_min(x + 1) - 1;
  errors[9] = work_group_scan_inclusive_max(-x);
  errors[10] = work_group_scan_exclusive_min(x + 1) != (x == 0 ? INT_MAX : 1);
  errors[11] = work_group_scan_exclusive_max(x) != (x == 0 ? INT_MIN : x - 1);
  errors[12] = work_group_reduce_add((float)x) != n * (n - 1) / 2;
  errors[13] = work_group_reduce_add(0x100000001L) != n * 0x100000001L;
}
