// Ordinary scalar code, to gauge a device: 64 operations for each work-item, and next to no memory traffic.
__kernel void pace(__global uint* output, uint never) {
  uint x = (uint)get_global_id(0);
  for (int round = 0; round < 16; ++round) x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1u;
  if (x == never) output[0] = x;
}
