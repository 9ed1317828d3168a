/*!
# Each work-item offers its number, and writes how far off each function's answer is.
[config]
name: Sub-group functions
build_options: -cl-std=CL3.0

[test]
kernel_name: combine
global_size: 256 1 1
local_size: 64 1 1
arg_out: 0 buffer int[4096] repeat 0
!*/

kernel void combine(global int* errors) {
  const int x = get_sub_group_local_id(), n = get_sub_group_size();
  errors += 16 * get_global_id(0);
  for (int i = 0; i < 16; ++i) errors[i] = 0;
  errors[0] = sub_group_reduce_add(x) - n * (n - 1) / 2;
  errors[1] = sub_group_reduce_min(x);
  errors[2] = sub_group_reduce_max(x) - (n - 1);
  errors[3] = sub_group_scan_inclusive_add(x) - x * (x + 1) / 2;
  errors[4] = sub_group_scan_exclusive_add(x) - x * (x - 1) / 2;
  errors[5] = sub_group_broadcast(x, n / 2) - n / 2;
  errors[6] = sub_group_any(x == n - 1) == 0;
  errors[7] = sub_group_all(x != n - 1) != 0;
  errors[8] = sub_group_scan_inclusive_min(x + 1) - 1;
  errors[9] = sub_group_scan_inclusive_max(-x);
  errors[10] = sub_group_scan_exclusive_min(x + 1) != (x == 0 ? INT_MAX : 1);
  errors[11] = sub_group_scan_exclusive_max(x) != (x == 0 ? INT_MIN : x - 1);
  errors[12] = sub_group_reduce_add((float)x) != n * (n - 1) / 2;
  errors[13] = sub_group_reduce_add(0x100000001L) != n * 0x100000001L;
#ifdef cl_khr_subgroup_shuffle
  errors[14] = sub_group_shuffle(x, n - 1 - x) - (n - 1 - x);
#endif
#ifdef cl_khr_subgroup_ballot
  errors[15] = (sub_group_ballot(x == 0).x & 1) - 1;
#endif
}
