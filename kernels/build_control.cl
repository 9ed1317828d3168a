// Valid under every option and version, so a failure to build it is not the user's source's. Its names are
// unlikely to meet a -D.
__kernel void hat_control(__global float4* hat_control_data) {
  const size_t hat_control_id = get_global_id(0);
  hat_control_data[hat_control_id] = sqrt(hat_control_data[hat_control_id]);
}
